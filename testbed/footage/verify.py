"""Whether footage is that on which a run was made, or a copy of it, by what the run remembers."""

from contextlib import suppress
from itertools import product

import numpy as np

from rbfcore.errors import InputError
from rbfcore.tracker import Image, Neuron
from rbfcore.window import check_features, read_window
from testbed.model.run import Run
from testbed.model.source import Source

LEAST_CORRELATION = 0.8
_MOST_NEURONS = 8
_SLACK = 3  # pixels by which a patch may lie off centre


def difference(run: Run, source: Source) -> str | None:
    """What shows that this footage, which has the run's size, is not the run's."""
    neurons = _samples(run)
    times = dict(zip(run.frames.tolist(), run.times.tolist(), strict=True))
    recording, last = run.scenario.recording, int(run.frames[-1])
    own_times = run.timed and source.timed and not (recording and recording.fps)
    # Other containers round times, though never by a whole frame.
    slack = np.diff(run.times).max(initial=0) or np.inf
    reached = -1
    for frame in source.pick({last, *(neuron.frame for neuron in neurons)}):
        reached = frame.number
        for neuron in neurons:
            if neuron.frame == reached and correlation(neuron, frame.image) < LEAST_CORRELATION:
                return f"frame {reached} shows something else at ({neuron.x:.0f}, {neuron.y:.0f})"
        if own_times and abs(frame.time - times.get(reached, frame.time)) > slack:
            return f"frame {reached} is at {frame.time:.3f} s, not {times[reached]:.3f} s"
    return f"it ends before frame {last}" if reached < last else None


def correlation(neuron: Neuron, image: Image) -> float:
    """The best correlation of a neuron's patch with the picture where it was taken.

    A patch is some crop about the neuron, which the picture's edge may have cut off.
    """
    height, width = neuron.patch.shape
    rows, columns = image.shape
    wanted = _detail(neuron.patch)
    corners = product(_starts(neuron.x, width, columns), _starts(neuron.y, height, rows))
    return max(
        float(np.vdot(wanted, _detail(read_window(image, left, top, width, height))))
        for left, top in corners
    )


def _starts(centre: float, side: int, length: int) -> list[int]:
    middle = round(centre - (side - 1) / 2)
    edges = [start for start in (0, length - side) if start - 1 <= centre <= start + side]
    return [*range(middle - _SLACK, middle + _SLACK + 1), *edges]


def _detail(patch: np.ndarray) -> np.ndarray:
    """Of unit length, without the grain that compression changes or the slope that any sky has."""
    from scipy.ndimage import gaussian_filter  # slow to import, and a scene needs no such check

    levels = np.nan_to_num(patch.astype(float))
    detail = gaussian_filter(levels, 1.5) - gaussian_filter(levels, 8)
    return detail / (np.linalg.norm(detail) or 1)


def _samples(run: Run) -> list[Neuron]:
    """A few marked neurons from all through the run. Featureless ones prove nothing."""
    marked = [n for track in run.tracks.values() for n in track.neurons or [] if n.marked]
    marked.sort(key=lambda neuron: neuron.frame)
    telling = []
    for neuron in marked[:: len(marked) // _MOST_NEURONS + 1]:
        height, width = neuron.patch.shape
        with suppress(InputError):
            check_features(neuron.patch, (width / 2, height / 2), neuron.frame, min(height, width))
            telling.append(neuron)
    return telling
