"""The files of which a recording of stills is made, each holding one frame or many."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable
from pathlib import Path

import numpy as np

from rbfcore.errors import InputError
from testbed.footage.base import Picture
from testbed.footage.choices import Choices, choose, choose_primary
from testbed.footage.pictures import count_pictures, decode_picture, open_picture
from testbed.io.suffixes import TIFF_SUFFIXES
from testbed.model.source import Calibration

Pictures = Generator[Picture]


class Part(ABC):
    """The frames of one file that the user's choices leave."""

    count: int
    loss: str | None = None  # why frames are missing after the last, where some are
    stamps: np.ndarray | None = None  # each frame's time in seconds, from any origin
    interval: float | None = None  # seconds
    calibration: Calibration | None = None
    chosen = ""  # which channel and series these are, for other parts to be held against
    has_channels = False  # if so, the choice of a channel is spent
    notes: tuple[str, ...] = ()

    @abstractmethod
    def read(self, indices: Iterable[int]) -> Pictures:
        """The pictures at these rising indices. Any that can't be read raises `InputError`."""

    def primary(self, path: Path, choice: str | None, first: Picture) -> int | None:
        return None if self.has_channels else choose_primary(path, choice, bool(first.colour))


def open_part(path: Path, choices: Choices, alone: bool) -> Part:
    """`alone` is false for one of several files, which then follow each other in time."""
    if path.suffix.lower() in TIFF_SUFFIXES:
        from testbed.footage.tiff.stack import open_stack

        return open_stack(path, choices, alone)
    choose(path, "series", choices.series, [""])
    return _PictureFile(path)


class SinglePicture(Part):
    """A file that is expected to hold one picture, so that it need be opened only once."""

    count = 1

    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self, indices: Iterable[int]) -> Pictures:
        with open_picture(self._path) as file:
            check_single(self._path, count_pictures(file))
            picture = decode_picture(self._path, file)
        yield from (picture for _ in indices)


def check_single(path: Path, count: int) -> None:
    if count > 1:
        raise InputError(f"{path.name} holds {count} frames, but the folder's first file holds one")


class _PictureFile(Part):
    """A picture, or an animated GIF, PNG, WebP or AVIF."""

    def __init__(self, path: Path) -> None:
        self._path = path.absolute()
        with open_picture(path) as file:
            self.count = count_pictures(file)
            delays = []
            for index in range(self.count if self.count > 1 else 0):
                file.seek(index)
                file.load()
                delays.append(file.info.get("duration", 0) / 1000)
        if delays and min(delays) > 0:
            self.stamps = np.cumsum([0, *delays[:-1]])
            self.interval = delays[0] if len(set(delays)) == 1 else None

    def read(self, indices: Iterable[int]) -> Pictures:
        with open_picture(self._path) as file:
            for index in indices:
                file.seek(index)
                yield decode_picture(self._path, file)
