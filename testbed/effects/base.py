"""What an effect is: a step from one picture to another, both drawn a window at a time."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any, ClassVar, NamedTuple

import numpy as np

Window = tuple[int, int, int, int]  # left, top, width and height, inside the picture
Draw = Callable[[Window], np.ndarray]  # gives rows × columns × 1 or 3, which the caller may change


class Stage(IntEnum):
    LENS = 0  # a scene draws these itself, from its geometry
    LIGHT = 1  # users' effects follow these
    SENSOR = 2  # up to here, pixels are float32
    SIGNAL = 3  # from here on, they are of the picture's own type
    STREAM = 4  # these depend on earlier pictures too


class Setup(NamedTuple):
    """What stays the same over a run."""

    shape: tuple[int, int]
    value: Callable[[str, float], Any]  # of the setting with this key, at this time
    stream: Callable[[str], np.random.Generator]  # by name, seeded by the run


class Depth(NamedTuple):
    """A picture's own levels. Settings are in grey levels, from 0 for black to 255 for white."""

    dtype: np.dtype
    black: float = 0.0
    unit: float = 1.0  # one grey level

    def level(self, grey: Any) -> Any:
        return self.black + grey * self.unit

    def grey(self, level: Any) -> Any:
        return (level - self.black) / self.unit


EIGHT_BIT = Depth(np.dtype(np.uint8))
MID_GREY = 128


class Shot(NamedTuple):
    """One picture: a frame or a field, in grey or in colour."""

    number: int
    field: int
    time: float
    depth: Depth


class Effect:
    """`Settings` is a plain class of pydantic fields, which become the camera's.

    The effect is left out of a run in which all of them that declare a `Calm` value keep it.
    """

    Settings: ClassVar[type]
    stage: ClassVar[Stage]

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    def values(self, shot: Shot, *names: str) -> list[Any]:
        """Those of these settings of the camera's, which a script may have changed."""
        return [self.setup.value(f"camera.{name}", shot.time) for name in names]

    def over(self, draw: Draw, shot: Shot) -> Draw:
        """The picture with the effect. Each window must equal the same crop of the whole."""

        def drawn(window: Window) -> np.ndarray:
            pixels = draw(window)
            self.apply(pixels, window[0], window[1], shot)
            return pixels

        return drawn

    def apply(self, pixels: np.ndarray, left: int, top: int, shot: Shot) -> None:
        """Change a window in place. An effect that needs other pixels overrides `over`."""
        raise NotImplementedError


class StreamEffect(Effect):
    """It starts afresh every `period` frames, so that any frame can be had again exactly."""

    stage = Stage.STREAM

    @property
    def period(self) -> int:
        raise NotImplementedError

    def start(self, channels: int) -> Callable[[np.ndarray], np.ndarray]:
        """A function that is given whole 8-bit pictures in order, and returns them changed."""
        raise NotImplementedError
