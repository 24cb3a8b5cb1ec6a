"""A sweep of one setting as curves, and of two as heat maps."""

import math
from collections.abc import Iterator
from itertools import cycle

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.console import RenderableType
from rich.text import Text

from reports.study_tables import short_keys
from reports.sweeps import Axis, Measure, axis_of, figures
from reports.terminal.plot import BAND, PERCENT, Scale, Strip
from reports.terminal.screen import COLOURS, plain
from reports.terminal.table import FittedTable
from reports.words import label
from testbed.experiments.studies import Study

_ROWS = 6
_WITH_FIGURE = 10  # columns for a map's cell; with fewer, it has only its shade
# Shades as well as colours, so that a map reads when piped.
_SHADES = (("·", "green"), ("░", "green3"), ("▒", "gold3"), ("▓", "dark_orange"), ("█", "red"))


def curves(study: Study, measure: Measure, width: int) -> Iterator[RenderableType]:
    """A panel for each tracker, all to one scale."""
    axis = axis_of(study, study.keys[0])
    found = {name: figures(study, name, measure) for name in study.contestants}
    every = [each.ravel() for each in found.values()]
    scale = PERCENT if measure.unit == "%" else Scale.fitting(every, _ROWS)
    room = 0 if axis.ordered else 1  # for the last one's name
    strip = Strip(axis.places[0], axis.places[-1] + room, width, scale)
    for (name, (value, low, high)), colour in zip(found.items(), cycle(COLOURS)):
        key = f"   {BAND} 95% interval" * (not np.isnan(low).all())
        title = f": {measure.name}, {measure.unit}"
        yield Text.assemble(plain(name, f"bold {colour}"), title, (key, "dim"))
        x, (value, low, high) = _joined(axis, strip, np.array([value, low, high]))
        yield from strip.curve(x, value, colour, band=(x, low, high))
        yield strip.markers([(axis.places, "┬", "dim")])
    yield strip.axis("", zip(axis.places, (label(text, 16) for text in axis.labels), strict=True))
    yield plain(f"       {axis.title}", "dim")


def _joined(axis: Axis, strip: Strip, found: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Numbers are joined through every column. Each of other values is a short bar."""
    x = np.union1d(strip.places, axis.places)
    if axis.ordered:
        return x, np.array([np.interp(x, axis.places, each) for each in found])
    nearest = np.minimum(x.astype(int), len(axis.places) - 1)
    x_and_gaps = np.r_[x, axis.places + 0.5]
    bars = np.c_[np.where(x - nearest < 0.5, found[:, nearest], np.nan), found * np.nan]
    order = np.argsort(x_and_gaps)
    return x_and_gaps[order], bars[:, order]


def _rounded_up(value: float) -> float:
    """To one digit."""
    power = 10.0 ** math.floor(math.log10(value))
    return math.ceil(value / power) * power


def _spread(labels: list[str], pitch: int) -> str:
    """Each at the start of its column, as far as there is room."""
    line, end = "", pitch * len(labels)
    for start, text in zip(range(0, end, pitch), labels, strict=True):
        if cell_len(line) + bool(line) <= start <= end - cell_len(text):
            line = set_cell_size(line, start) + text
    return set_cell_size(line, end)


def heat_maps(study: Study, measure: Measure, width: int) -> Iterator[RenderableType]:
    """A map for each tracker, all in the same shades. One that is zero throughout is left out."""
    down, across = (axis_of(study, key).labels for key in study.keys)
    found = {name: figures(study, name, measure)[0] for name in study.contestants}
    found = {name: grid for name, grid in found.items() if (grid > 0).any()}
    top = max((np.nanmax(grid) for grid in found.values()), default=1)
    step = 20 if measure.unit == "%" else _rounded_up(top / len(_SHADES))
    corner = " \\ ".join(short_keys(study))
    pitch = (width - min(max(map(cell_len, (corner, *down))), 40) - 2) // len(across)

    is_compact = 0 < pitch < _WITH_FIGURE

    def shaded(value: float, columns: int) -> Text:
        if np.isnan(value):
            return Text(" " * columns)
        shade, colour = _SHADES[min(int(value / step), len(_SHADES) - 1)]
        return Text.assemble((shade * columns, colour))

    for name, grid in found.items():
        yield ""
        yield Text.assemble(plain(name, "bold"), f": {measure.name}, {measure.unit}")
        if is_compact:
            headings = [_spread(across, pitch)]
            cells = [[Text().join(shaded(value, pitch) for value in row)] for row in grid]
        else:
            headings = across
            cells = [[shaded(v, 3) + measure.text(v).rjust(5) for v in row] for row in grid]
        rows = ([value, *row] for value, row in zip(down, cells, strict=True))
        yield FittedTable([corner, *headings], rows, 1 + is_compact)
    if found:
        key = [
            Text.assemble(shade, (f" from {place * step:g}", "dim"))
            for place, shade in enumerate(_SHADES)
        ]
        yield Text("   ").join(key)
