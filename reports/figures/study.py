"""A study as plots: curves over one setting or heat maps over two, and survival curves."""

import math
from collections.abc import Callable
from functools import partial
from itertools import cycle

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from reports.figures.style import FAINT, INK, NARROW, is_narrow, key_below, key_line
from reports.marks import DASHES, looks
from reports.study_trends import knee_rows
from reports.study_words import cell_label, cells_with_curves, evenly, study_subtitle
from reports.sweeps import ERROR, Axis, Measure, axis_of, figures, median_onset, share_diverged
from reports.words import label
from testbed.experiments.studies import Study
from testbed.experiments.studies.results import Event

_MOST_CURVES, _MOST_TICKS, _ACROSS = 8, 12, 3
_ROW_HEIGHT = 3.1  # inches
_ON_DARK, _ON_LIGHT = "#fefefe", "#111111"  # text on a heat map's shades, whatever the paper

Drawing = Callable[[FigureBase, Study], None]


def study_figure(study: Study, titled: bool = True, width: float = 10) -> Figure:
    """`width` is in inches. In a narrow figure, the panels stand one above another."""
    across = 1 if width < NARROW else _ACROSS
    a_tracker = math.ceil(len(study.contestants) / across)
    parts: list[tuple[Drawing, int]] = [(_draw_errors, 1)]
    if len(study.keys) == 1 and len(study.cells) > 1:
        parts = [(_draw_curves, math.ceil(3 / across))]
    elif len(study.keys) == 2:
        measures = share_diverged(study), ERROR
        parts = [(partial(_draw_heat_maps, measure=each), a_tracker) for each in measures]
    parts.append((_draw_survival, a_tracker))
    if any(knee_rows(study)):
        parts.append((partial(_draw_survival, event="knee"), a_tracker))
    heights = [height for _, height in parts]
    height = _ROW_HEIGHT * (0.8 if across == 1 else 1) * sum(heights)
    figure = Figure(figsize=(width, height), layout="constrained")
    if titled:
        figure.suptitle(label(study_subtitle(study), 110), x=0.008, ha="left", color=INK, size=10)
    grid = figure.add_gridspec(len(parts), height_ratios=heights, hspace=0.04)
    for row, (draw, _) in enumerate(parts):
        draw(figure.add_subfigure(grid[row]), study)
    return figure


def _grid(figure: FigureBase, panels: int) -> list[Axes]:
    across = 1 if is_narrow(figure) else min(panels, _ACROSS)
    down = math.ceil(panels / across)
    return [figure.add_subplot(down, across, place + 1) for place in range(panels)]


def _panels(figure: FigureBase, study: Study) -> dict[str, Axes]:
    """One for each tracker but the oracle."""
    return dict(zip(study.contestants, _grid(figure, len(study.contestants)), strict=True))


def _draw_survival(figure: FigureBase, study: Study, event: Event = "onset") -> None:
    cells = cells_with_curves(study, study.contestants, _MOST_CURVES)
    shades = matplotlib.colormaps["viridis"](np.linspace(0.28, 0.85, len(cells)))
    curves = {
        name: [study.summary(c, name).curve(event) for c in cells] for name in study.contestants
    }
    last = max((c.frames.max(initial=1) for each in curves.values() for c in each), default=1)
    for name, axes in _panels(figure, study).items():
        for curve, shade, dashes in zip(curves[name], shades, cycle(DASHES)):
            if not len(curve.frames):
                continue
            colour = shade if study.keys else looks(study.trackers)[name].colour
            steps = np.r_[0, curve.frames], np.r_[1, curve.share]
            axes.step(*steps, where="post", color=colour, linewidth=1.5, linestyle=dashes)
            if curve.median is not None:
                axes.plot(curve.median, 0.5, "o", color=colour, markersize=4)
        axes.axhline(0.5, color=FAINT, linestyle="--", linewidth=0.8)
        title = f"{label(name, 20)}: runs with no {study.event_name(event)} yet"
        axes.set(title=title, xlabel="frame", xlim=(0, last), ylim=(-0.03, 1.03))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    if study.keys and cells:
        lines = [
            Line2D([], [], color=c, lw=1.5, ls=dashes) for c, dashes in zip(shades, cycle(DASHES))
        ]
        some = [f"({len(cells)} of {len(study.cells)} cells)"] * (len(cells) < len(study.cells))
        names = [label(cell_label(cell), 28) for cell in cells]
        key_below(figure, lines, names, "\n".join([label(", ".join(study.keys), 44), *some]))


def _draw_errors(figure: FigureBase, study: Study) -> None:
    axes = figure.subplots()
    for lane, name in enumerate(study.trackers):
        found = [study.summary(cell, name).error or (None,) * 3 for cell in study.cells]
        _points(axes, np.array(found, dtype=float).T, lane, study)
    ticks = evenly(len(study.cells), _MOST_TICKS) if study.keys else []
    axes.set_xticks(ticks, [label(cell_label(study.cells[tick]), 14) for tick in ticks])
    axes.set(title="Capped error, with 95% intervals", xlabel=", ".join(study.keys), ylabel="px")
    axes.set(xlim=(-0.5, len(study.cells) - 0.5), ylim=(0, None))
    _key(figure, study)


def _draw_curves(figure: FigureBase, study: Study) -> None:
    axis = axis_of(study, study.keys[0])
    measures = [ERROR, share_diverged(study), median_onset(study)]
    found = {m: [figures(study, name, m) for name in study.contestants] for m in measures}
    found[ERROR] = [figures(study, name, ERROR) for name in study.trackers]
    measures = [m for m in measures if m is ERROR or not np.isnan(found[m]).all()]
    for axes, measure in zip(_grid(figure, len(measures)), measures, strict=True):
        for lane, (value, low, high) in enumerate(found[measure]):
            look = looks(study.trackers)[study.trackers[lane]]
            if axis.ordered:
                colour, marker = look.colour, look.marker
                axes.plot(
                    axis.places,
                    value,
                    color=colour,
                    marker=marker,
                    ms=4,
                    ls=look.dashes,
                    clip_on=False,
                )
                axes.fill_between(axis.places, low, high, color=colour, alpha=0.18, linewidth=0)
                axes.vlines(axis.places, low, high, color=colour, alpha=0.3, linewidth=1)
            else:
                _points(axes, found[measure][lane], lane, study)
        ticks = _apart(axis)
        axes.set_xticks(axis.places[ticks], [label(axis.labels[tick], 12) for tick in ticks])
        axes.tick_params("x", labelrotation=0 if axis.ordered else 30)
        title = f"{measure.name.capitalize()}, with 95% {'bands' if axis.ordered else 'intervals'}"
        axes.set(title=title, xlabel=label(axis.title), ylabel=measure.unit)
        axes.set_ylim(0, 103 if measure.unit == "%" else None)
    _key(figure, study)


def _apart(axis: Axis) -> list[int]:
    """The values whose labels have room."""
    ticks, least = [0], np.ptp(axis.places) / 8
    for tick, place in enumerate(axis.places):
        if tick and place - axis.places[ticks[-1]] >= least:
            ticks.append(tick)
    return ticks


def _points(axes: Axes, found: np.ndarray, lane: int, study: Study) -> None:
    """One tracker's values with their intervals, side by side with the others'."""
    (value, low, high), lanes = found, len(study.trackers)
    look = looks(study.trackers)[study.trackers[lane]]
    places = np.arange(len(value)) + (lane - (lanes - 1) / 2) * 0.6 / lanes
    axes.plot(places, value, look.marker, color=look.colour, ms=5, clip_on=False)
    axes.vlines(places, low, high, color=look.colour, linewidth=1.2)
    axes.grid(False, axis="x")


def _key(figure: FigureBase, study: Study) -> None:
    lines = [key_line(look) for look in looks(study.trackers).values()]
    key_below(figure, lines, [label(name, 24) for name in study.trackers])


def _draw_heat_maps(figure: FigureBase, study: Study, measure: Measure) -> None:
    """All in the same shades."""
    down, across = (axis_of(study, key) for key in study.keys)
    found = {name: figures(study, name, measure)[0] for name in study.contestants}
    top = 100 if measure.unit == "%" else np.nanmax(list(found.values()), initial=0.01)
    panels = _panels(figure, study)
    for name, axes in panels.items():
        grid = found[name]
        mesh = axes.pcolormesh(
            np.arange(grid.shape[1] + 1) - 0.5, np.arange(grid.shape[0] + 1) - 0.5, grid,
            cmap="OrRd", vmin=0, vmax=top, edgecolors="face",
        )  # fmt: skip
        if max(grid.shape) <= 8:
            for (y, x), value in np.ndenumerate(grid):
                ink = INK if np.isnan(value) else _ON_DARK if value > 0.6 * top else _ON_LIGHT
                axes.text(x, y, measure.text(value), ha="center", va="center", color=ink)
        for side, axis in ((axes.yaxis, down), (axes.xaxis, across)):
            ticks = evenly(len(axis.labels), 8)
            side.set_ticks(ticks, [label(axis.labels[tick], 12) for tick in ticks])
        axes.tick_params("x", labelrotation=0 if across.ordered else 30)
        title = f"{label(name, 20)}: {measure.name}"
        axes.set(title=title, ylabel=label(down.key), xlabel=label(across.key))
        axes.invert_yaxis()
        axes.grid(False)
    bar = figure.colorbar(mesh, ax=[*panels.values()], label=measure.unit, aspect=25, pad=0.02)
    bar.ax.grid(False)
