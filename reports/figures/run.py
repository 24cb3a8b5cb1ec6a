"""A run as plots: the path in the picture, and panels over the frames or over time."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.lines import Line2D
from matplotlib.markers import CARETUPBASE
from matplotlib.ticker import MaxNLocator

from reports.display import in_shown_picture
from reports.events import MOST_NAMED, placed_events
from reports.figures.lanes import LANE_HEIGHT, draw_lanes
from reports.figures.style import (
    FAINT,
    INK,
    PAPER,
    SCRIPT,
    draw_line,
    is_narrow,
    key_below,
    key_line,
    spaced,
)
from reports.marks import looks
from reports.words import label, subtitle
from testbed.measures.error import ERROR_CAP, divergence, errors, score
from testbed.measures.pointing import pointing
from testbed.model.event_words import event_noun
from testbed.model.motion import motion
from testbed.model.run import Run
from testbed.model.track import Status
from testbed.trackers.registry import ORACLE

_PATH_POINTS = 3000
_MOST_BANDS = 200
_MOST_FLAGS = 6  # that are named in one panel
_ARROWS: dict[str, Any] = {"marker": CARETUPBASE, "markersize": 5, "mew": 0, "linestyle": ""}
_BACKING = {"facecolor": PAPER, "alpha": 0.8, "linewidth": 0, "pad": 1}


def run_figure(run: Run) -> Figure:
    figure = Figure(figsize=(11, panels_height(run)), layout="constrained")
    figure.suptitle(label(subtitle(run), 110), x=0.008, ha="left", color=INK, size=10)
    left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=(2, 3))[0]
    draw_path(left.subplots(), run)
    draw_panels(right, run)
    return figure


def in_plane(run: Run, xy: np.ndarray) -> np.ndarray:
    """Pixels as the path's plot has them."""
    return run.axes.place(xy) if run.axes else xy


def along(run: Run) -> np.ndarray:
    """Where each frame stands in the panels: at its time, if the run has real units."""
    return run.times if run.axes and run.timed else run.frames


def draw_path(axes: Axes, run: Run) -> None:
    stride = len(run.frames) // _PATH_POINTS + 1
    if run.has_reference:
        path = run.reference[~np.isnan(run.reference[:, 0]) | run.hidden]
        axes.plot(*path[:: len(path) // _PATH_POINTS + 1].T, color=INK, lw=3.5, alpha=0.22)
    for name, look in looks(run.tracks).items():
        track = run.tracks[name]
        path = in_plane(run, in_shown_picture(run, name, track.xy))
        path = path[track.status != Status.MISSED][::stride]
        axes.plot(*path.T, color=look.colour, linewidth=1, linestyle=look.dashes)
        axes.plot(*path[~np.isnan(path[:, 0])][:1].T, look.marker, color=look.colour, ms=5)
    if not np.isnan(path).all():
        start = path[~np.isnan(path[:, 0])][0]
        axes.annotate("start", start, (5, 5), textcoords="offset points", size=8, bbox=_BACKING)
    unit, title = _unit(run), "Path in the world" if run.axes else "Path in the picture"
    if run.has_reference:
        title = "Paths over the reference"
    axes.set(title=title, xlabel=f"x, {unit}", ylabel=f"y, {unit}")
    axes.set_aspect("equal", adjustable="datalim")
    axes.yaxis.set_inverted(not run.axes)


def panels_height(run: Run) -> float:
    """Inches."""
    return max(1.2 + 1.15 * _panel_count(run), 4.4) + 1.3 * LANE_HEIGHT * len(run.tracks)


def draw_panels(figure: FigureBase, run: Run) -> list[Axes]:
    """Panels over one axis, then the lanes, with their key below."""
    count, x = _panel_count(run), along(run)
    lanes_height = LANE_HEIGHT * (len(run.tracks) + 0.2)
    heights = [max(2.6 / count, 0.85)] * count + [lanes_height]
    grid = figure.subplots(count + 1, sharex=True, squeeze=False, height_ratios=heights)
    *panels, lanes = grid[:, 0]
    by_frame = x is run.frames
    lanes.set(
        xlabel="frame" if by_frame else "time, s", xlim=(x[0], x[-1] if np.ptp(x) else x[0] + 1)
    )
    lanes.xaxis.set_major_locator(MaxNLocator("auto", integer=by_frame, steps=[1, 2, 5, 10]))
    others: dict[str, Artist] = {}
    if run.has_reference:
        others = _draw_errors(panels[: count - run.scenario.is_steered], run)
    else:
        _draw_track(panels, run)
    if run.scenario.is_steered:
        _draw_pointing(panels[-1], run)
    others |= draw_lanes(lanes, run, x) | _draw_script(panels, run)
    tracks = [(label(name, 24), key_line(look)) for name, look in looks(run.tracks).items()]
    names, handles = zip(*tracks, *others.items(), strict=True)
    key_below(figure, handles, names)
    return [*panels, lanes]


def _panel_count(run: Run) -> int:
    if not run.has_reference:
        return 5 if run.axes and run.timed else 3
    return (2 if ORACLE in run.tracks and len(run.tracks) > 1 else 1) + run.scenario.is_steered


def _unit(run: Run) -> str:
    return label(run.axes.unit, 12) if run.axes else "px"


def _draw_errors(panels: Sequence[Axes], run: Run) -> dict[str, Artist]:
    threshold = run.scenario.onset.threshold
    key: dict[str, Artist] = {}
    found = {name: score(run, name) for name in run.tracks}
    titles = ("Error, |Δx| + |Δy|", "Divergence from the oracle")
    for axes, title, own in zip(panels, titles, (True, False), strict=False):
        series, flags = {}, []
        for name, look in looks(run.tracks).items():
            if own or name != ORACLE:
                each = errors(run, name)
                rows = each.scored | run.seen_by(name).hidden
                series[name] = (
                    run.frames[rows],
                    (each.error if own else divergence(run, name))[rows],
                )
                onset = (found[name].drift_onset if own else found[name].onset).frame
                flags += [] if onset is None else [(onset, name, look.colour)]
        key |= _draw_capped(axes, run, series, max(ERROR_CAP, 2 * threshold))
        _draw_flags(axes, run, flags, "drift onset" if own else "onset")
        axes.axhline(threshold, color=FAINT, linestyle="--", linewidth=0.8)
        axes.set(title=title, ylabel="px", ylim=(0 if own else None, None))
    return {f"{threshold:g} px": Line2D([], [], color=FAINT, linestyle="--", linewidth=0.8)} | key


def _draw_capped(
    axes: Axes, run: Run, series: dict[str, tuple[np.ndarray, np.ndarray]], top: float
) -> dict[str, Artist]:
    """Values over `top` are each track's row of arrows, and the greatest is written."""
    every, peak, height = looks(run.tracks), 0.0, top
    for name, (x, values) in series.items():
        draw_line(axes, x, np.where(values > top, np.nan, values), every[name])
        if len(places := spaced(x[values > top], 10 * np.ptp(x) if len(x) else 0)):
            peak, height = max(peak, np.nanmax(values)), height + top / 12
            axes.plot(places, [height] * len(places), color=every[name].colour, **_ARROWS)
    if not peak:
        return {}
    axes.set_title(f"peak {peak:,.0f}", loc="right", size=8)
    return {f"over {top:.0f} px": Line2D([], [], color=INK, **_ARROWS)}


def _draw_pointing(axes: Axes, run: Run) -> None:
    found = {name: each for name in run.tracks if (each := pointing(run, name))}
    series = {name: (run.frames, each.error) for name, each in found.items()}
    _draw_capped(axes, run, series, math.hypot(*run.shape or ()))
    flags = [
        (frame, name, looks(run.tracks)[name].colour)
        for name, each in found.items()
        for frame in run.frames[~each.in_view][:1].tolist()
    ]
    _draw_flags(axes, run, flags, "tag leaves at")
    axes.set(title="Pointing: tag from centre", ylabel="px", ylim=(0, None))


def _draw_track(panels: Sequence[Axes], run: Run) -> None:
    *others, uncertainty = panels
    unit = _unit(run)
    for name, look in looks(run.tracks).items():
        columns = np.hstack(motion(run, name)[1:]) if run.axes else run.tracks[name].xy
        for axes, values in zip(others, columns.T, strict=False):
            draw_line(axes, along(run), values, look)
        draw_line(uncertainty, along(run), run.tracks[name].uncertainty, look)
    names = (f"x, {unit}", f"y, {unit}", f"vx, {unit}/s", f"vy, {unit}/s")
    for axes, name, title in zip(others, names, ("Position", "", "Velocity", ""), strict=False):
        axes.set(title=title, ylabel=name)
    if len(others) == len(names):
        others[3].sharey(others[2])  # or a steady velocity's noise would fill its panel
        others[2].autoscale(axis="y")
    others[1].yaxis.set_inverted(not run.axes)
    uncertainty.set(title="Uncertainty", ylabel="px", ylim=(0, max(uncertainty.get_ylim()[1], 0.1)))


def _draw_script(panels: Sequence[Axes], run: Run) -> dict[str, Artist]:
    """A line at the start of each event, and a band for as long as it lasts."""
    if not (placed := placed_events(run)):
        return {}
    starts = spaced(np.array([each.first for each in placed]), np.ptp(run.frames))
    spans = {(each.first, each.last - each.first) for each in placed[:_MOST_BANDS]}
    for axes in panels:
        upright = axes.get_xaxis_transform()
        axes.vlines(starts, 0, 1, transform=upright, color=SCRIPT, linewidth=0.8, zorder=1)
        axes.broken_barh(sorted(spans), (0, 1), transform=upright, color=SCRIPT, alpha=0.08, lw=0)
    if len(placed) > MOST_NAMED:
        return {"event": Line2D([], [], color=SCRIPT, marker="|", markersize=9, linestyle="")}
    for event, each in zip(run.events, placed, strict=True):
        _note(panels[0], run, each.first, event_noun(event), SCRIPT)
    return {}


def _draw_flags(axes: Axes, run: Run, flags: list[tuple[int, str, str]], what: str) -> None:
    for frame, name, colour in flags:
        axes.axvline(frame, color=colour, linewidth=0.9, linestyle=":")
        if len(flags) <= _MOST_FLAGS:
            _note(axes, run, frame, f"{label(name, 10)}: {what} {frame}", colour)


def _note(axes: Axes, run: Run, frame: int, text: str, colour: str) -> None:
    """Below the panel's other notes."""
    late = frame > run.frames[[0, -1]].mean()
    axes.annotate(
        label(text, 26 if is_narrow(axes.figure) else 60), (frame, 1),
        (-4 if late else 4, -2 - 11 * len(axes.texts)),
        xycoords=axes.get_xaxis_transform(), textcoords="offset points",
        ha="right" if late else "left", va="top", color=colour, size=8, bbox=_BACKING,
    ).set_in_layout(False)  # fmt: skip
