"""The paper's figures and tables drawn again, with its published numbers beside ours."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase

from reports.figures.style import ALARM, FAINT, INK, NARROW, is_narrow, key_below, thinned
from reports.marks import PALETTE
from reports.words import count
from testbed.experiments.findings import Chart, ErrorTable, Findings, Trajectory

_TRACKER, _OTHER = PALETTE[:2]
_MARKS = 50  # on a trajectory


def paper_figure(findings: Findings, width: float = 10) -> Figure:
    """`width` is in inches. In a narrow figure, the panels stand one above another."""
    targets = [(each, name) for each in findings.trajectories for name in each.targets]
    across = 1 if width < NARROW else len(targets)
    down = len(targets) // across
    heights = [3, *[4.6] * down, 0.7 + 2.5 * down]
    figure = Figure(figsize=(width, sum(heights)), layout="constrained")
    grid = figure.add_gridspec(len(heights), across, height_ratios=heights, hspace=0.02)
    _draw_divergence(figure.add_subfigure(grid[0, :]), findings.charts[0])
    for place, (each, name) in enumerate(targets):
        part = figure.add_subfigure(grid[across + place])
        _draw_trajectory(part, f"{each.title}: {name}", each.frames, each.targets[name])
    _draw_tables(figure.add_subfigure(grid[-1, :]), findings.error_tables)
    return figure


def _draw_divergence(figure: FigureBase, chart: Chart) -> None:
    axes = figure.subplots()
    for name, curve in chart.curves.items():
        known = ~np.isnan(curve)
        axes.plot(*thinned(chart.frames[known], curve[known]), color=_TRACKER, label=name)
        if chart.band:
            low, high = (edge[known] for edge in chart.band)
            axes.fill_between(
                chart.frames[known], low, high, facecolor=_TRACKER, alpha=0.2, label="80% of seeds"
            )
    frames, values = zip(*chart.published, strict=True)
    axes.plot(frames, values, "o--", color=INK, markersize=4, label="the paper, by its text")
    axes.set(title=chart.title, xlabel="frame", xlim=(chart.frames[0], chart.frames[-1]))
    axes.legend(loc="upper left")


def _draw_trajectory(figure: FigureBase, title: str, frames: np.ndarray, path: Trajectory) -> None:
    """In the picture, and below it the difference on each axis."""
    picture, difference = figure.subplots(2, height_ratios=(3, 2))
    known = ~np.isnan(path.tag[:, 0])
    picture.plot(*path.tag[known].T, color=INK, linewidth=0.8, label="tag")
    marks = path.tracker[:: max(len(frames) // _MARKS, 1)]
    picture.plot(*marks.T, "x", color=_TRACKER, markersize=4, label="tracker")
    picture.set(title=title, xlabel="x, px", ylabel="y, px")
    picture.invert_yaxis()
    picture.legend(loc="best")
    offsets = (path.tracker - path.tag)[known]
    for offset, name, colour, line in zip(offsets.T, "xy", PALETTE, ("-", ":"), strict=False):
        difference.plot(*thinned(frames[known], offset), line, color=colour, label=name)
    if lost := int(np.isnan(offsets[:, 0]).sum()):
        difference.set_title(f"lost in {count(lost, 'frame')}", color=ALARM)
    difference.axhline(0, color=FAINT, linewidth=0.8)
    difference.set(xlabel="frame", ylabel="tracker less tag, px", xlim=(frames[0], frames[-1]))
    difference.legend(loc="best", ncols=2)


def _draw_tables(figure: FigureBase, tables: list[ErrorTable]) -> None:
    rows, columns = (len(tables), 1) if is_narrow(figure) else (1, len(tables))
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    for axes, table in zip(panels, tables, strict=True):
        _draw_table(axes, table)
    panels[0].set(ylabel="mean error ± std, px", ylim=(0, None))
    key_below(figure, *panels[0].get_legend_handles_labels())


def _draw_table(axes: Axes, table: ErrorTable) -> None:
    places = np.arange(len(table.rows))
    styles = zip(table.figures.items(), (INK, _TRACKER, _OTHER), "osD", strict=False)
    for lane, ((whose, figures), colour, marker) in enumerate(styles):
        shift = 0.2 * (lane - (len(table.figures) - 1) / 2)
        mean, std, _ = figures.T
        axes.errorbar(places + shift, mean, std, fmt=marker, color=colour, ms=4, lw=1, label=whose)
    axes.set_xticks(places, table.rows)
    axes.set(title=table.title.partition(" (")[0], xlabel=table.heading)
    axes.grid(False, axis="x")
