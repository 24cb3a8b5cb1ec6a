"""A track's positions and velocities in real units."""

from typing import NamedTuple

import numpy as np

from rbfcore.errors import InputError, unknown_name
from testbed.model.axes import WorldAxes
from testbed.model.run import Run
from testbed.model.track import Status


class Motion(NamedTuple):
    """A row for each frame. NaN stands where there is no value."""

    times: np.ndarray  # seconds
    xy: np.ndarray  # (n, 2), in the ruler's unit
    velocity: np.ndarray  # (n, 2), in that unit a second


def motion(run: Run, name: str) -> Motion:
    """Of one point of a run that was tracked with a ruler."""
    if run.axes is None:
        raise InputError(f"{run.scenario.name} has no real units: track it with a ruler")
    if name not in run.tracks:
        raise unknown_name("point", name, list(run.tracks))
    track = run.tracks[name]
    times = run.times if run.timed else run.times * np.nan
    xy, velocity = np.full((2, *track.xy.shape), np.nan)
    seen = track.status != Status.MISSED
    _, xy[seen], velocity[seen] = measured(run.axes, times[seen], track.xy[seen])
    return Motion(times, xy, velocity)


def measured(axes: WorldAxes, times: np.ndarray, pixels: np.ndarray) -> Motion:
    """Velocities are central differences, so there is none at either end or beside a gap.

    Where the steps are uneven, the nearer neighbour weighs more, which is exact for a parabola.
    """
    xy, steps = axes.place(pixels), np.diff(times)[:, None]
    steps = np.where(steps > 0, steps, np.nan)
    slopes, velocity = np.diff(xy, axis=0) / steps, np.full(xy.shape, np.nan)
    velocity[1:-1] = (slopes[:-1] * steps[1:] + slopes[1:] * steps[:-1]) / (steps[1:] + steps[:-1])
    return Motion(times, xy, velocity)
