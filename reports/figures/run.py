"""A run as plots: the path in the picture, and panels over the frames."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from reports.display import colours, in_shown_picture
from reports.events import MOST_NAMED, placed_events
from reports.figures.style import ALARM, FAINT, INK, spaced, thinned
from reports.tracks import reviews
from reports.words import label, subtitle
from testbed.measures.error import ERROR_CAP, divergence, errors, scores
from testbed.measures.pointing import pointing
from testbed.model.event_words import event_noun
from testbed.model.run import Run
from testbed.model.track import Status
from testbed.trackers.registry import ORACLE

_PATH_POINTS = 3000
_HIDDEN, _SCRIPT = "#dfe3e8", "#6b4fc9"
_MOST_BANDS = 200
# Symbols along the foot of a panel, by meaning: the marker and its size.
_EVENTS = {
    "neuron born": ("|", 6),
    "marked": ("o", 3.5),
    "lost": ("x", 4),
    "marked as hidden": ("_", 6),
    "worth a mark": ("^", 6),
}


def run_figure(run: Run) -> Figure:
    figure = Figure(figsize=(11, 4.8), layout="constrained")
    figure.suptitle(label(subtitle(run), 110), x=0.008, ha="left", color=INK, size=10)
    left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=(2, 3))[0]
    draw_path(left.subplots(), run)
    draw_panels(right, run)
    return figure


def draw_path(axes: Axes, run: Run) -> None:
    stride = len(run.frames) // _PATH_POINTS + 1
    if run.has_reference:
        path = run.reference[~np.isnan(run.reference[:, 0]) | run.hidden]
        axes.plot(*path[:: len(path) // _PATH_POINTS + 1].T, color=INK, lw=3.5, alpha=0.22)
    for name, colour in colours(run.tracks).items():
        track = run.tracks[name]
        path = in_shown_picture(run, name, track.xy)[track.status != Status.MISSED][::stride]
        axes.plot(*path.T, color=colour, linewidth=1)
        axes.plot(*path[~np.isnan(path[:, 0])][:1].T, "o", color=colour, markersize=4)
    axes.set(title="Path in the picture, starting at the dot", xlabel="x, px", ylabel="y, px")
    axes.set_aspect("equal", adjustable="datalim")
    axes.invert_yaxis()


def draw_panels(figure: FigureBase, run: Run) -> list[Axes]:
    """Panels over one axis of frames, with their key below."""
    scored = run.has_reference
    count = (2 if ORACLE in run.tracks and len(run.tracks) > 1 else 1) if scored else 3
    count += run.scenario.is_steered
    apart = {"hspace": 0.1}  # or a title would touch the plot above it
    panels = list(figure.subplots(count, sharex=True, squeeze=False, gridspec_kw=apart)[:, 0])
    first, last = run.frames[[0, -1]].tolist()
    panels[-1].set(xlabel="frame", xlim=(first, max(last, first + 1)))
    panels[-1].xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    key = {label(name, 24): Line2D([], [], color=c) for name, c in colours(run.tracks).items()}
    if run.scenario.is_steered:
        others = _draw_errors(panels[:-1], run)
        _draw_pointing(panels[-1], run)
    else:
        others = _draw_errors(panels, run) if scored else _draw_track(panels, run)
    others |= _draw_script(panels, run)
    entries = [*key.items(), *others.items()]
    names, handles = zip(*entries, strict=True)
    figure.legend(
        handles, names, loc="outside lower center", ncols=len(entries) if len(entries) <= 6 else 5,
        handlelength=1.4, columnspacing=1.4,
    )  # fmt: skip
    return panels


def _draw_errors(panels: Sequence[Axes], run: Run) -> dict[str, Line2D]:
    found, palette = scores(run), colours(run.tracks)
    key = {"reference": Line2D([], [], color=INK, lw=3.5, alpha=0.22)}
    titles = ("Error, |Δx| + |Δy|", "Divergence: the error less the oracle's")
    for axes, title, own in zip(panels, titles, (True, False), strict=False):
        names = [name for name in run.tracks if own or name != ORACLE]
        top, beyond = max(ERROR_CAP, 2 * run.scenario.onset.threshold), False
        for lane, name in enumerate(names):
            each = errors(run, name)
            rows = each.scored | run.seen_by(name).hidden
            values = (each.error if own else divergence(run, name))[rows]
            beyond |= bool((values > top).any())
            values = np.minimum(values, top)
            dots = "." if rows.sum() < 60 else ""
            axes.plot(*thinned(run.frames[rows], values), color=palette[name], marker=dots)
            onset = (found[name].drift_onset if own else found[name].onset).frame
            if onset is not None:
                _flag(axes, run, onset, lane, "drift onset" if own else "onset", palette[name])
            if own:
                lost = run.frames[each.scored & np.isnan(each.error)]
                key |= _events(axes, run, lost, lane, "lost", palette[name])
            if axes is panels[-1]:
                births = [n.frame for n in run.tracks[name].neurons or [] if not n.marked]
                key |= _events(axes, run, np.array(births), lane, "neuron born", palette[name])
        axes.axhline(run.scenario.onset.threshold, color=FAINT, linestyle="--", linewidth=0.8)
        title += f" (drawn up to {top:g} px)" * beyond
        axes.set(title=title, ylabel="px", ylim=(0 if own else None, None))
        _make_room(axes, len(names), non_negative=own)
        _shade_hidden(axes, run)
    key["threshold"] = Line2D([], [], color=FAINT, linestyle="--", linewidth=0.8)
    if run.hidden.any():
        key["hidden"] = Line2D([], [], color=_HIDDEN, linewidth=7, solid_capstyle="butt")
    return key


def _draw_pointing(axes: Axes, run: Run) -> None:
    top = math.hypot(*run.shape or ())
    for lane, (name, colour) in enumerate(colours(run.tracks).items()):
        if found := pointing(run, name):
            axes.plot(*thinned(run.frames, np.minimum(found.error, top)), color=colour)
            for frame in run.frames[~found.in_view][:1].tolist():
                _flag(axes, run, frame, lane, "leaves the picture", colour)
    cut = f" (drawn up to {top:.0f} px)" * bool(axes.dataLim.y1 >= top)
    axes.set(title=f"Pointing: the tag from the centre{cut}", ylabel="px", ylim=(0, None))


def _draw_track(panels: Sequence[Axes], run: Run) -> dict[str, Line2D]:
    across, down, uncertainty = panels
    key: dict[str, Line2D] = {}
    found = reviews(run)
    for name, colour in colours(run.tracks).items():
        track = run.tracks[name]
        for axes, values in zip(panels, (*track.xy.T, track.uncertainty), strict=True):
            axes.plot(*thinned(run.frames, values), color=colour)
        for meaning, frames in (
            ("marked", run.frames[track.status == Status.MARKED]),
            ("lost", run.frames[track.status == Status.LOST]),
            ("marked as hidden", run.frames[track.status == Status.HIDDEN]),
            ("worth a mark", np.array(found[name].frames_to_mark)),
        ):
            alone = ALARM if meaning == "lost" else INK
            key |= _events(
                uncertainty, run, frames, 0, meaning, alone if len(found) == 1 else colour
            )
    across.set(title="Position", ylabel="x, px")
    down.set(ylabel="y, px")
    down.invert_yaxis()
    uncertainty.set(title="Uncertainty", ylabel="px", ylim=(0, max(uncertainty.get_ylim()[1], 0.1)))
    _make_room(uncertainty, 3, non_negative=True)
    return key


def _draw_script(panels: Sequence[Axes], run: Run) -> dict[str, Line2D]:
    """A line at the start of each event, and a band for as long as it lasts."""
    if not (placed := placed_events(run)):
        return {}
    starts = spaced(np.array([each.first for each in placed]), np.ptp(run.frames))
    spans = {(each.first, each.last - each.first) for each in placed[:_MOST_BANDS]}
    for axes in panels:
        upright = axes.get_xaxis_transform()
        axes.vlines(starts, 0, 1, transform=upright, color=_SCRIPT, linewidth=0.8, zorder=1)
        axes.broken_barh(sorted(spans), (0, 1), transform=upright, color=_SCRIPT, alpha=0.08, lw=0)
    if len(placed) > MOST_NAMED:
        return {"event": Line2D([], [], color=_SCRIPT, marker="|", markersize=9, linestyle="")}
    for lane, (event, each) in enumerate(zip(run.events, placed, strict=True)):
        below = len(run.tracks) + lane
        _note(panels[0], run, each.first, below, label(event_noun(event), 60), _SCRIPT)
    return {}


def _make_room(axes: Axes, lanes: int, non_negative: bool) -> None:
    """Keep the foot of a panel clear for its symbols."""
    low, high = axes.get_ylim()
    if non_negative:
        axes.set_yticks([tick for tick in axes.get_yticks() if 0 <= tick <= high])
    axes.set_ylim(low - (high - low) * (0.03 + 0.06 * min(lanes, 5)), high)


def _events(
    axes: Axes, run: Run, frames: np.ndarray, lane: int, meaning: str, colour: str
) -> dict[str, Line2D]:
    """Symbols along the foot of a panel. Gives their entry in the key, if there are any."""
    if not len(frames):
        return {}
    marker, size = _EVENTS[meaning]
    frames = spaced(frames, np.ptp(run.frames))
    height = 0.04 + 0.05 * (lane % 5) if run.has_reference else 0.08
    axes.plot(
        frames, np.full(len(frames), height), marker, color=colour, markersize=size,
        transform=axes.get_xaxis_transform(), clip_on=False,
    )  # fmt: skip
    ink = colour if colour == ALARM else INK
    return {meaning: Line2D([], [], marker=marker, markersize=size, color=ink, linestyle="")}


def _flag(axes: Axes, run: Run, frame: int, lane: int, what: str, colour: str) -> None:
    axes.axvline(frame, color=colour, linewidth=0.9, linestyle=":")
    _note(axes, run, frame, lane, f"{what} {frame}", colour)


def _note(axes: Axes, run: Run, frame: int, lane: int, text: str, colour: str) -> None:
    late = frame > run.frames[[0, -1]].mean()
    axes.annotate(
        text, (frame, 1), (-4 if late else 4, -2 - 11 * lane),
        xycoords=axes.get_xaxis_transform(), textcoords="offset points",
        ha="right" if late else "left", va="top", color=colour, size=8,
        bbox={"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1},
    )  # fmt: skip


def _shade_hidden(axes: Axes, run: Run) -> None:
    firsts, afters = np.flatnonzero(np.diff(run.hidden, prepend=0, append=0)).reshape(-1, 2).T
    spans = np.c_[run.frames[firsts] - 0.5, run.frames[afters - 1] - run.frames[firsts] + 1]
    axes.broken_barh(
        spans.tolist(), (0, 1), transform=axes.get_xaxis_transform(), color=_HIDDEN, linewidth=0
    )
