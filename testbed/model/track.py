"""One tracker's answers for one point, over a run."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np

from rbfcore.tracker import Neuron

ARRAYS = ("status", "xy", "uncertainty", "angle", "scale", "ready")


class Status(IntEnum):
    MISSED = 0  # the tracker never got the frame
    LOST = 1
    TRACKED = 2
    MARKED = 3  # it was given the answer
    HIDDEN = 4  # it was told that the tag can't be seen


class View(NamedTuple):
    """The truth in the pictures of a camera that one tracker steered, by frame."""

    pointing: np.ndarray  # (n, 2): the pixels by which the camera was turned
    tag: np.ndarray  # (n, 2), even where it is hidden or outside the picture
    hidden: np.ndarray


@dataclass(eq=False)
class Track:
    """Every array has a row for each frame of the run. NaN stands where there is no value."""

    status: np.ndarray  # (n,) uint8, of Status
    xy: np.ndarray  # (n, 2)
    uncertainty: np.ndarray  # pixels
    angle: np.ndarray  # degrees
    scale: np.ndarray
    ready: np.ndarray  # clock time at which the answer was out, in seconds
    neurons: list[Neuron] | None = None  # None for a tracker that doesn't tell when it learns
    seconds: float = 0.0  # wall time spent in `update`
    failure: str | None = None  # why the tracker gave no more answers, if it broke down
    second_field: Track | None = None  # of interlaced video: the answers at `Run.field_times`
    view: View | None = None  # with a steered mount; its positions are in those pictures

    @classmethod
    def from_estimates(
        cls,
        status: np.ndarray,
        estimates: np.ndarray,
        ready: np.ndarray,
        neurons: list[Neuron] | None = None,
    ) -> Self:
        """From an (n, 5) array whose columns are the fields of an Estimate."""
        uncertainty, angle, scale = estimates[:, 2:].T
        return cls(status, estimates[:, :2], uncertainty, angle, scale, ready, neurons)

    def at(self, rows: np.ndarray) -> Self:
        return replace(self, **{name: getattr(self, name)[rows] for name in ARRAYS})
