"""A study as plots: survival curves, the error in each cell, and heat maps."""

import math
from collections.abc import Callable
from functools import partial

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from reports.display import colours, label
from reports.figures.style import FAINT, INK
from reports.study_trends import knee_rows
from reports.study_words import cell_label, cells_with_curves, evenly, study_subtitle
from testbed.experiments.studies import Study
from testbed.experiments.studies.results import Event
from testbed.parts.text import setting_text

_MOST_CURVES, _MOST_TICKS, _ACROSS = 8, 12, 3
_ROW_HEIGHT = 3.1  # inches

Drawing = Callable[[FigureBase, Study], None]


def study_figure(study: Study, titled: bool = True) -> Figure:
    panel_rows = math.ceil(len(study.contestants) / _ACROSS)
    parts: list[tuple[Drawing, int]] = [(_draw_survival, panel_rows), (_draw_errors, 1)]
    if any(knee_rows(study)):
        parts.insert(1, (partial(_draw_survival, event="knee"), panel_rows))
    if len(study.keys) == 2:
        parts.append((_draw_heat_maps, panel_rows))
    heights = [height for _, height in parts]
    figure = Figure(figsize=(10, _ROW_HEIGHT * sum(heights)), layout="constrained")
    if titled:
        figure.suptitle(label(study_subtitle(study), 110), x=0.008, ha="left", color=INK, size=10)
    grid = figure.add_gridspec(len(parts), height_ratios=heights, hspace=0.04)
    for row, (draw, _) in enumerate(parts):
        draw(figure.add_subfigure(grid[row]), study)
    return figure


def _panels(figure: FigureBase, study: Study) -> dict[str, Axes]:
    """One for each tracker but the oracle."""
    across = min(len(study.contestants), _ACROSS)
    down = math.ceil(len(study.contestants) / across)
    return {
        name: figure.add_subplot(down, across, place)
        for place, name in enumerate(study.contestants, 1)
    }


def _draw_survival(figure: FigureBase, study: Study, event: Event = "onset") -> None:
    cells = cells_with_curves(study, study.contestants, _MOST_CURVES)
    shades = matplotlib.colormaps["viridis"](np.linspace(0, 0.88, len(cells)))
    curves = {
        name: [study.summary(c, name).curve(event) for c in cells] for name in study.contestants
    }
    last = max((c.frames.max(initial=1) for each in curves.values() for c in each), default=1)
    for name, axes in _panels(figure, study).items():
        for curve, shade in zip(curves[name], shades, strict=True):
            if not len(curve.frames):
                continue
            colour = shade if study.keys else colours(study.trackers)[name]
            steps = np.r_[0, curve.frames], np.r_[1, curve.share]
            axes.step(*steps, where="post", color=colour, linewidth=1.5)
            if curve.median is not None:
                axes.plot(curve.median, 0.5, "o", color=colour, markersize=4)
        axes.axhline(0.5, color=FAINT, linestyle="--", linewidth=0.8)
        title = f"{label(name, 20)}: runs with no {study.event_name(event)} yet"
        axes.set(title=title, xlabel="frame", xlim=(0, last), ylim=(-0.03, 1.03))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    if study.keys and cells:
        lines = [Line2D([], [], color=shade, linewidth=1.5) for shade in shades]
        some = [f"({len(cells)} of {len(study.cells)} cells)"] * (len(cells) < len(study.cells))
        names = [label(cell_label(cell), 28) for cell in cells]
        figure.legend(lines, names, title="\n".join(study.keys + some), loc="outside right upper")


def _draw_errors(figure: FigureBase, study: Study) -> None:
    axes, palette = figure.subplots(), colours(study.trackers)
    width = 0.8 / len(palette)
    bars = []
    for lane, (name, colour) in enumerate(palette.items()):
        found = [study.summary(cell, name).error or (None,) * 3 for cell in study.cells]
        value, low, high = np.array(found, dtype=float).T
        places = np.arange(len(value)) + (lane - (len(palette) - 1) / 2) * width
        bars.append(axes.bar(places, value, width * 0.9, color=colour)[0])
        axes.vlines(places, low, high, color=INK, linewidth=1)
    ticks = evenly(len(study.cells), _MOST_TICKS) if study.keys else []
    axes.set_xticks(ticks, [label(cell_label(study.cells[tick]), 14) for tick in ticks])
    axes.set(title="Capped error, with 95% intervals", xlabel=", ".join(study.keys), ylabel="px")
    axes.grid(False, axis="x")
    figure.legend(bars, [label(name, 24) for name in palette], loc="outside right upper")


def _draw_heat_maps(figure: FigureBase, study: Study) -> None:
    places = [[setting_text(value) for value in cell.values.values()] for cell in study.cells]
    rows, columns = (list(dict.fromkeys(values)) for values in zip(*places, strict=True))
    panels = _panels(figure, study)
    for name, axes in panels.items():
        shares = np.full((len(rows), len(columns)), np.nan)
        for cell, (row, column) in zip(study.cells, places, strict=True):
            if diverged := study.summary(cell, name).diverged:
                shares[rows.index(row), columns.index(column)] = diverged.value
        mesh = axes.pcolormesh(
            np.arange(len(columns) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5, shares,
            cmap="OrRd", vmin=0, vmax=1, edgecolors="white", linewidth=1,
        )  # fmt: skip
        if max(shares.shape) <= 8:
            for (y, x), share in np.ndenumerate(shares):
                text = "-" if np.isnan(share) else f"{share:.0%}"
                axes.text(x, y, text, ha="center", va="center", color="w" if share > 0.6 else INK)
        for axis, values in ((axes.yaxis, rows), (axes.xaxis, columns)):
            ticks = evenly(len(values), _MOST_TICKS)
            axis.set_ticks(ticks, [label(values[tick], 12) for tick in ticks])
        title = f"{label(name, 20)}: runs that {'drift' if study.drift else 'diverge'}"
        axes.set(title=title, ylabel=study.keys[0], xlabel=study.keys[1])
        axes.invert_yaxis()
        axes.grid(False)
    figure.colorbar(mesh, ax=[*panels.values()], format=PercentFormatter(1), aspect=25, pad=0.02)
