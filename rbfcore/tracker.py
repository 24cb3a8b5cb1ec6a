"""What every tracker takes and gives.

Positions are pixels, x right and y down, with (0, 0) at the centre of the top-left pixel.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

Point = tuple[float, float]


class Image(Protocol):
    """A picture that gives windows of itself: an array, or a frame drawn on demand."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, window: tuple[slice, slice], /) -> np.ndarray: ...


class Estimate(NamedTuple):
    """Where the tag is. A tracker leaves what it does not measure as NaN."""

    x: float
    y: float
    uncertainty: float = math.nan  # pixels
    angle: float = math.nan  # degrees clockwise on screen, since the start
    scale: float = math.nan  # size over the size at the start


@dataclass
class Neuron:
    """The record of one neuron, from which a divergence is explained."""

    frame: int  # where its picture was taken
    x: float
    y: float
    patch: np.ndarray  # that picture, float32
    marked: bool  # placed by a mark, not by the tracker's own answer
    parents: dict[int, float] = field(default_factory=dict)  # neuron index: share in placing it
    votes: float = 0.0  # frames' worth of answers that it decided


class Tracker(Protocol):
    """Any object with these two methods is a tracker."""

    def start(self, image: np.ndarray, point: Point, /) -> object: ...

    def update(self, image: np.ndarray, /) -> Sequence[float] | None: ...


class NetworkTracker(ABC):
    """An RBF tracker. It reads only windows of the image, and keeps a record of its neurons.

    `frame` and `time` (seconds) tell it of skipped frames; without them it counts updates.
    """

    colour = False  # whether it takes rows × columns × RGB as well as grey

    def needs_colour(self, image: Image, point: Point) -> bool:
        """Whether this point of an RGB picture is followed better in colour than in grey."""
        return False

    @abstractmethod
    def start(self, image: Image, point: Point, frame: int = 0, time: float | None = None) -> None:
        """Forget what was learned, and follow `point` from this image on."""

    @abstractmethod
    def update(
        self, image: Image, frame: int | None = None, time: float | None = None
    ) -> Estimate | None:
        """The tag in the next image, or None where it is lost."""

    @abstractmethod
    def teach(self, image: Image, point: Point, frame: int) -> None:
        """Make an exact neuron from a mark. Call it before `start`, which keeps such neurons."""

    @property
    @abstractmethod
    def neurons(self) -> list[Neuron]:
        """The network's record, in order of birth."""

    @property
    def size(self) -> int:
        """How many neurons it holds now."""
        return len(self.neurons)
