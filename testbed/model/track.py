"""One tracker's answers over a run."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from rbfcore.tracker import Neuron


class Status(IntEnum):
    MISSED = 0  # the tracker never got the frame
    LOST = 1
    TRACKED = 2
    MARKED = 3  # it was given the answer


@dataclass(eq=False)
class Track:
    """Every array has a row for each frame of the run. NaN stands where there is no value."""

    status: np.ndarray  # (n,) uint8, of Status
    xy: np.ndarray  # (n, 2)
    uncertainty: np.ndarray  # pixels
    angle: np.ndarray  # degrees
    scale: np.ndarray
    ready: np.ndarray  # clock time at which the answer was out, in seconds
    neurons: list[Neuron] | None = field(default=None)  # None for a tracker that is no network
    seconds: float = 0.0  # wall time spent in `update`

    @classmethod
    def from_estimates(
        cls,
        status: np.ndarray,
        estimates: np.ndarray,
        ready: np.ndarray,
        neurons: list[Neuron] | None = None,
        seconds: float = 0.0,
    ) -> "Track":
        """From an (n, 5) array whose columns are the fields of an Estimate."""
        uncertainty, angle, scale = estimates[:, 2:].T
        return cls(status, estimates[:, :2], uncertainty, angle, scale, ready, neurons, seconds)
