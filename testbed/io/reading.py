"""Opening users' files, so that every failure is one line that names the file."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import shorten

from rbfcore.errors import InputError


def require_file(path: Path) -> None:
    """Refuse what is missing or empty, and pipes and devices, which may never end."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{path} is not an ordinary file")
    if not status.st_size:
        raise InputError(f"{path} is empty")


@contextmanager
def reading(path: Path, kind: str) -> Iterator[None]:
    """Turn a library's failure into one line. Parsers raise anything at all on damaged files."""
    try:
        yield
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(f"{path}: no such file or folder") from None
    except Exception as error:
        raise InputError(f"{path} can't be read as {kind}: {cause_of(error)}") from error


def cause_of(error: Exception) -> str:
    """A library's failure in one short line."""
    return shorten(getattr(error, "strerror", None) or str(error) or type(error).__name__, 200)
