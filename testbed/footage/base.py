"""What every kind of footage shares: ranges of frames, times, fields, limits and errors."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rbfcore.errors import InputError
from rbfcore.levels import LUMA_WEIGHTS
from rbfcore.tracker import Image
from testbed.footage.choices import Choices
from testbed.footage.combing import Scan, scan
from testbed.footage.lazy import Field, LazyPicture, Primary
from testbed.footage.orientation import AS_STORED, Orientation
from testbed.model.source import Calibration, Frame, TruncatedError

MAX_PIXELS = 2**26  # twice an 8K frame
STAND_IN_FPS = 30.0  # keeps the clock going for footage that has no times
SAMPLED_PLACES = (0, 1 / 3, 2 / 3)  # shares of the length, where combing is looked for


class Picture(NamedTuple):
    """As it is stored, so that its rows are the camera's lines."""

    grey: np.ndarray
    colour: LazyPicture | None = None
    orientation: Orientation = AS_STORED
    alpha: np.ndarray | None = None


class Footage(ABC):
    """A `Source` on disk. It holds no open file between passes, so it can go to a worker."""

    shape: tuple[int, int]
    pixel_aspect: float = 1.0
    expected_frames: int | None = None
    calibration: Calibration | None = None
    stretch = 1.0  # of the file's own times
    _has_times = False
    _declared_order: str | None = None  # the first field by the stream's header
    _primary: int | None = None  # red, green or blue, where that is read in place of luma

    def __init__(self, path: Path, choices: Choices) -> None:
        self.path = path
        self.fps = choices.fps
        self._interlaced = choices.interlaced
        self._flags_seen: set[str] = set()  # the field orders that sampled frames claim
        self._location = path.absolute()

    @property
    def timed(self) -> bool:
        """Whether frames' times are real: the file's own, or from a rate that was given."""
        return self._has_times or self.fps is not None

    def frames(self, start: int = 0, stop: int | None = None, step: int = 1) -> Iterator[Frame]:
        numbers = range(start, sys.maxsize if stop is None else stop, step)
        return self._read(number for number in numbers if number >= 0)

    def pick(self, numbers: Iterable[int]) -> Iterator[Frame]:
        return self._read(sorted({int(number) for number in numbers if number >= 0}))

    def quick_frames(self, until: int) -> list[int]:
        """Frames that are far quicker to pick than the others, if there are such."""
        return []

    def notes(self) -> list[str]:
        """What the user should know about how this footage is read, a line each."""
        pace = f"{self.path} sets a frame rate: its times are its video's × {self.stretch:.4g}"
        return [pace] * (self.stretch != 1) + self._field_notes()

    def _field_notes(self) -> list[str]:
        if self._interlaced == "no":
            return []
        seen, flags = self._scan, self._flags_seen
        if len(flags) > 1 and not self._interlaced:
            return []
        flag = self._interlaced or (min(flags) if flags else None)
        if flag is None:
            advice = (
                f"it looks {seen.first_field} field first, so add --interlaced {seen.first_field}"
                if seen.first_field
                else "add --interlaced top (most video) or --interlaced bottom (DV)"
            )
            note = f"{self.path} shows combing but does not say that it is interlaced: {advice}"
            return [note] if seen.combed else []
        order = self._interlaced or self._order(flag)
        if order == "no":
            return [
                f"{self.path} is flagged as interlaced, but its fields show one instant, so its "
                f"frames are read whole: --interlaced {flag} reads them by field"
            ]
        if not self._interlaced and self._declared_order not in (None, flag):
            basis = "its motion shows" if seen.first_field else "its frames say"
            return [
                f"{self.path} claims both field orders, and is read {order} field first, as "
                f"{basis}: --interlaced top or bottom sets the order"
            ]
        if seen.first_field not in (None, order):
            return [
                f"{self.path} is read {order} field first, but its motion suggests the other "
                f"order: try --interlaced {seen.first_field}"
            ]
        return []

    @abstractmethod
    def _read(self, numbers: Iterable[int]) -> Iterator[Frame]:
        """The frames with these rising numbers, until the numbers or the footage end."""

    @abstractmethod
    def _samples(self) -> Iterator[list[np.ndarray]]:
        """Short runs of successive frames' stored grey levels, from the `SAMPLED_PLACES`."""

    @property
    @abstractmethod
    def _own_period(self) -> float | None:
        """Seconds from one frame to the next, by the file's own times."""

    @cached_property
    def _scan(self) -> Scan:
        return scan(self._samples())

    def _order(self, flag: str) -> str:
        """Cameras flag progressive pictures as interlaced too, so that yields to the motion.
        Flicker and shaking can mimic an order, so the motion only settles one that is in dispute.
        """
        seen = self._scan
        if seen.progressive and flag in self._flags_seen:
            return "no"
        disputed = self._flags_seen == {flag} and self._declared_order not in (None, flag)
        return (disputed and seen.first_field) or flag

    def _frame(
        self, number: int, picture: Picture, own_time: float | None, flag: str | None = None
    ) -> Frame:
        """`flag` is the field that the file says is this frame's first."""
        picture.grey.flags.writeable = False
        image: Image = picture.grey
        colour, upright = picture.colour, picture.orientation.upright
        if self._primary is not None and colour is not None:
            image, colour = Primary(colour, self._primary), None
        rate = self.fps or STAND_IN_FPS
        time = number / rate if self.fps or own_time is None else own_time * self.stretch
        order = self._interlaced or (self._order(flag) if flag else "no")
        if order == "no":
            return Frame(number, time, upright(image), colour and upright(colour))
        period = (not self.fps and (self._own_period or 0) * self.stretch) or 1 / rate
        first, second = (
            Frame(
                number,
                time + delay,
                upright(Field(image, parity)),
                colour and upright(Field(colour, parity)),
            )
            for parity, delay in zip(
                (0, 1) if order == "top" else (1, 0), (0, period / 2), strict=True
            )
        )
        return first._replace(second_field=second)

    def _truncated(self, unread: int, cause: object) -> TruncatedError:
        """The error for footage whose frame `unread` can't be read."""
        where = f"after frame {unread - 1}" if unread else "before its first frame"
        return TruncatedError(f"{self.path} ends {where}: {cause}")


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


def luma(colours: np.ndarray) -> np.ndarray:
    """The grey of RGB values, on their own scale."""
    grey = colours @ LUMA_WEIGHTS
    return grey if colours.dtype.kind == "f" else grey.round().astype(colours.dtype)
