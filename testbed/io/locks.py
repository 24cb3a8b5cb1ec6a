"""One writer at a time for a file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from rbfcore.errors import InputError


@contextmanager
def locked(path: Path, patience: float, refusal: str) -> Iterator[None]:
    """The lock is beside the file, where every user and machine finds it, and only while held.

    The system frees it when the process ends, however it ends.
    """
    from filelock import FileLock, Timeout  # slow to import, and many commands write no file

    place = path.resolve()
    name = place.with_name(f".rbftrack-{sha256(os.fsencode(place.name)).hexdigest()[:8]}.lock")
    lock = FileLock(name, timeout=patience)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{path} {refusal}") from None
    except OSError as error:
        raise InputError(f"{path} can't be written: {error.strerror}") from error
    try:
        yield
    finally:
        # Whoever waits on the removed file starts again. On Windows, filelock removes it.
        with suppress(OSError):
            name.unlink()
        lock.release()
