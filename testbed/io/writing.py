"""The one way to write a file: never over an input, and never half of it."""

import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rbfcore.errors import InputError
from testbed.io.drafts import draft_folder
from testbed.io.reading import cause_of
from testbed.io.suffixes import PICTURE_SUFFIXES

VIDEO_SUFFIXES = (".mp4", ".mov")
FIGURE_SUFFIXES = (".png", ".svg", ".pdf")
STANDARD_OUTPUT = Path("-")

Paths = Iterable[Path | None]  # None stands for an option that was not given


def check_outputs(outputs: Paths, inputs: Paths = (), force: bool = False) -> None:
    """Refuse what `writing` would refuse. Call it before the long work."""
    present = [path for path in inputs if path and path.exists()]
    taken: set[Path] = set()
    for path in filter(None, outputs):
        if path == STANDARD_OUTPUT:
            raise InputError("only a track or marks can go to standard output, '-': name a file")
        place = Path(os.path.realpath(path))
        if place in taken:
            raise InputError(f"{path} is named for two outputs: give each its own file")
        taken.add(place)
        with _naming(path):
            _check_not_input(path, place, present)
            _check_writable(path, place, force)


def check_suffix(path: Path, suffixes: Collection[str], kind: str) -> None:
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: the name of {kind} must end in {' or '.join(suffixes)}")


def check_table_name(path: Path | None) -> None:
    """Under a name such as track.xlsx, no program would open it."""
    if path and path.suffix:
        check_suffix(path, (".csv", ".txt"), "a CSV file")


@contextmanager
def writing(path: Path, inputs: Paths = (), force: bool = False) -> Iterator[Path]:
    """Gives a draft to write, with the same name. It takes the file's place once it is whole."""
    inputs = list(inputs)
    check_outputs([path], inputs, force)
    place = Path(os.path.realpath(path))
    with _naming(path), draft_folder(place.parent) as folder:
        draft = folder / path.name
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        check_outputs([path], inputs, force)  # a file may have appeared meanwhile
        if place.exists():
            shutil.copymode(place, draft)
        draft.replace(place)


def write_text(path: Path, lines: Iterable[str], inputs: Paths = (), force: bool = False) -> None:
    with (
        writing(path, inputs, force) as draft,
        draft.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        file.writelines(lines)


def unused_name(path: Path, note: str) -> Path:
    """`path` if it is free, or else a free name like `track.partial.csv` beside it."""
    candidate, attempt = path, 0
    while os.path.lexists(candidate):
        attempt += 1
        candidate = path.with_stem(f"{path.stem}.{note}{attempt if attempt > 1 else ''}")
    return candidate


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Turn a failure into one line that names the file. Encoders raise anything at all."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{path} can't be written: {cause_of(error)}") from error


def _check_writable(path: Path, place: Path, force: bool) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        path.stat()  # unlike `exists`, it tells of a name that is too long
    if path.exists() and not path.is_file():
        kind = "a folder" if path.is_dir() else "not an ordinary file"
        raise InputError(f"{path} is {kind}: name a file to write")
    if path.exists() and not force:
        raise InputError(f"{path} exists: choose another name, or replace it with --force")
    if not place.parent.is_dir():
        raise InputError(f"{path} can't be written: there is no folder {path.parent}")
    if not all(os.access(each, os.W_OK) for each in (place.parent, place) if each.exists()):
        raise InputError(f"{path} can't be written: permission denied")


def _check_not_input(path: Path, place: Path, inputs: list[Path]) -> None:
    is_picture = place.suffix.lower() in PICTURE_SUFFIXES
    for source in inputs:
        if place.exists() and place.samefile(source):
            raise InputError(f"{path} is an input, and is never replaced: choose another name")
        if is_picture and place.parent == source.resolve():
            raise InputError(f"{path} would be one of the frames in {source}: write it elsewhere")
