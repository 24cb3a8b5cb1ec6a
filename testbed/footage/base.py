"""What every kind of footage shares: ranges of frames, times, limits and errors."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from rbfcore.errors import InputError
from testbed.model.source import Calibration, Frame, TruncatedError

MAX_PIXELS = 2**26  # twice an 8K frame
STAND_IN_FPS = 30.0  # keeps the clock going for footage that has no times


class Footage(ABC):
    """A `Source` on disk. It holds no open file between passes, so it can go to a worker."""

    shape: tuple[int, int]
    pixel_aspect: float = 1.0
    expected_frames: int | None = None
    calibration: Calibration | None = None

    def __init__(self, path: Path, fps: float | None) -> None:
        self.path = path
        self.fps = fps
        self._location = path.absolute()

    @property
    def timed(self) -> bool:
        """Whether frames' times are real: the file's own, or from a rate that was given."""
        return self.fps is not None

    def frames(self, start: int = 0, stop: int | None = None, step: int = 1) -> Iterator[Frame]:
        numbers = range(start, sys.maxsize if stop is None else stop, step)
        return self._read(number for number in numbers if number >= 0)

    def pick(self, numbers: Iterable[int]) -> Iterator[Frame]:
        return self._read(sorted({int(number) for number in numbers if number >= 0}))

    def notes(self) -> list[str]:
        """What the user should know about how this footage is read, a line each."""
        return []

    @abstractmethod
    def _read(self, numbers: Iterable[int]) -> Iterator[Frame]:
        """The frames with these rising numbers, until the numbers or the footage end."""

    def _frame(self, number: int, image: np.ndarray, own_time: float | None = None) -> Frame:
        image.flags.writeable = False
        if own_time is None or self.fps is not None:
            return Frame(number, number / (self.fps or STAND_IN_FPS), image)
        return Frame(number, own_time, image)

    def _truncated(self, unread: int, cause: object) -> TruncatedError:
        """The error for footage whose frame `unread` can't be read."""
        where = f"after frame {unread - 1}" if unread else "before its first frame"
        return TruncatedError(f"{self.path} ends {where}: {cause}")


class Stills(Footage):
    """Footage made of separate pictures, all of which must be of the first one's kind."""

    def _adopt(self, first: np.ndarray) -> None:
        self.shape, self._first_kind = first.shape, _kind(first)

    def _still(self, number: int, image: np.ndarray, name: str) -> Frame:
        if _kind(image) != self._first_kind:
            cause = f"{name} is {_kind(image)}, but the first is {self._first_kind}"
            raise self._truncated(number, cause)
        return self._frame(number, image)


def _kind(image: np.ndarray) -> str:
    return f"{image.shape[1]}×{image.shape[0]} at {8 * image.itemsize} bits"


def check_size(path: Path, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(
            f"{path}: {width}×{height} is over the limit of {MAX_PIXELS:,} pixels a picture"
        )


def trackable(levels: np.ndarray) -> np.ndarray:
    """The same grey levels as uint8, uint16 or finite float32, in this machine's byte order."""
    if levels.dtype.kind == "b":
        return np.where(levels, np.uint8(255), np.uint8(0))
    if levels.dtype.kind == "u" and levels.itemsize <= 2:
        return levels.astype(levels.dtype.newbyteorder("="), copy=False)
    return np.nan_to_num(levels.astype(np.float32), copy=False, posinf=0, neginf=0)
