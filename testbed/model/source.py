"""Where frames come from, synthetic or recorded."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from rbfcore.errors import InputError
from rbfcore.tracker import Image, Point


class Frame(NamedTuple):
    """Its pictures are upright and read-only, and `picture[:, :]` is the whole array."""

    number: int  # from 0, in display order
    time: float  # seconds from frame 0
    image: Image  # grey; of interlaced video, the first field at the frame's full height
    colour: Image | None = None  # rows × columns × RGB, made only when it is sliced
    second_field: Frame | None = None  # of interlaced video, with its own later time
    field: int = 0  # 1 for such a second field, once the engine plays it on its own

    def rgb(self) -> np.ndarray:
        """The whole picture in colour, which for grey footage is three equal channels."""
        return np.dstack([self.image[:, :]] * 3) if self.colour is None else self.colour[:, :]


class Calibration(NamedTuple):
    """The size of a pixel, as an image stack states it."""

    pixel_width: float
    pixel_height: float
    unit: str
    origin: Point = (0.0, 0.0)  # pixels; where ImageJ's calibrated coordinates are zero


class TruncatedError(InputError):
    """Raised after the last readable frame of footage that is cut short or damaged."""


class Source(Protocol):
    """Frames that can be read again and again, over any range."""

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns of the upright picture."""

    @property
    def pixel_aspect(self) -> float:
        """A pixel's width over its height, in the upright picture."""

    @property
    def timed(self) -> bool:
        """False where the frames' times are stand-ins, as in a folder of images with no rate."""

    @property
    def expected_frames(self) -> int | None:
        """The likely length: good for a progress bar, never to be relied on."""

    def frames(self, start: int = 0, stop: int | None = None, step: int = 1) -> Iterator[Frame]:
        """The frames of `range(start, stop, step)` that exist, streamed; `step` is positive."""

    def pick(self, numbers: Iterable[int]) -> Iterator[Frame]:
        """Those of these frames that exist, in rising order."""
