"""Under a run's plots, a lane for each track: where it is lost, hidden or marked."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from reports.figures.style import FAINT, INK, SHADE, is_narrow, spaced
from reports.marks import looks
from reports.stretches import hidden_rows, lost_rows, stretches
from reports.words import label
from testbed.measures.review import frames_to_mark
from testbed.model.run import Run
from testbed.model.track import Status

LANE_HEIGHT = 0.17  # inches
_HIDDEN: dict[str, Any] = {"facecolor": SHADE, "edgecolor": FAINT, "hatch": "/////", "linewidth": 0}
_SYMBOLS = {"neuron born": ("|", 7), "marked": ("o", 3.5), "worth a mark": ("*", 7)}
_THINNEST = 1 / 300  # of the run; a shorter stretch could not be seen


def draw_lanes(axes: Axes, run: Run, x: np.ndarray) -> dict[str, Artist]:
    """`x` is where each frame stands. Gives the key's entries."""
    key: dict[str, Artist] = {}
    for lane, (name, look) in enumerate(looks(run.tracks).items()):
        lost: dict[str, Any] = {"facecolor": look.colour, "linewidth": 0}
        for meaning, rows, style, entry in (
            ("hidden", hidden_rows(run, name), _HIDDEN, _HIDDEN),
            ("lost", lost_rows(run, name), lost, lost | {"facecolor": FAINT}),
        ):
            if rows.any():
                axes.broken_barh(_bars(x, rows), (lane - 0.35, 0.7), label=meaning, **style)
                key[meaning] = Patch(**entry)
        for meaning, frames in _frames(run, name).items():
            if len(frames):
                marker, size = _SYMBOLS[meaning]
                places = spaced(
                    x[np.searchsorted(run.frames, frames).clip(max=len(x) - 1)], np.ptp(x)
                )
                axes.plot(
                    places,
                    [lane] * len(places),
                    marker,
                    color=INK,
                    ms=size,
                    mew=1 if marker == "|" else 0,
                    clip_on=False,
                )
                key[meaning] = Line2D([], [], marker=marker, ms=size, color=INK, linestyle="")
    most = 8 if is_narrow(axes.figure) else 14
    axes.set_yticks(range(len(run.tracks)), [label(name, most) for name in run.tracks], size=8)
    axes.set_ylim(len(run.tracks) - 0.4, -0.6)
    axes.tick_params("y", length=0)
    axes.spines["left"].set_visible(False)
    return key


def _frames(run: Run, name: str) -> dict[str, Any]:
    track = run.tracks[name]
    if run.has_reference:
        return {"neuron born": [each.frame for each in track.neurons or [] if not each.marked]}
    marked = run.frames[track.status == Status.MARKED]
    return {"marked": marked, "worth a mark": frames_to_mark(track, run.frames)}


def _bars(x: np.ndarray, rows: np.ndarray) -> list[tuple[float, float]]:
    """The left and the width of each stretch. Those that would touch are one."""
    half = max(np.ptp(x) / max(len(x) - 1, 1), np.ptp(x) * _THINNEST) / 2
    lefts, rights = (x[stretches(rows)] + (-half, half)).T
    apart = lefts[1:] > rights[:-1]
    lefts, rights = lefts[np.r_[True, apart]], rights[np.r_[apart, True]]
    return list(zip(lefts.tolist(), (rights - lefts).tolist(), strict=True))
