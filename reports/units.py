"""A run's real units, in words."""

import numpy as np

from testbed.model.axes import WorldAxes
from testbed.model.run import Run


def units_sentences(run: Run) -> list[str]:
    """None without a ruler."""
    if (axes := run.axes) is None:
        return []
    speeds = f", and velocities in {axes.unit}/s" * run.timed
    turn = f"x is turned {axes.angle:.4g}° anticlockwise" if axes.angle else "y is up"
    origin = "({:g}, {:g})".format(*np.round(axes.origin, 2))
    return [
        f"World positions are in {axes.unit}{speeds}. {_pixel(axes)}, "
        f"the origin is at {origin}, and {turn}."
    ]


def loader_advice(run: Run) -> str:
    """What DeepLabCut's layout has no place for."""
    sentence = "DeepLabCut's layout holds pixels, with y down, and no times."
    if run.timed and len(run.frames) > 1:
        periods = np.diff(run.times) / np.diff(run.frames)
        period = np.ptp(run.times) / np.ptp(run.frames)
        uneven = ", on average: the times are uneven" * bool(np.ptp(periods) > 0.1 * period)
        sentence += f" The rate is {1 / period:.6g} frames a second{uneven}." if period else ""
    return f"{sentence} {_pixel(run.axes)}." if run.axes else sentence


def _pixel(axes: WorldAxes) -> str:
    sides = dict.fromkeys(f"{side:.5g}" for side in (axes.pixel_width, axes.pixel_height))
    return f"A pixel is {' by '.join(sides)} {axes.unit}"
