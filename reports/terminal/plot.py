"""Line plots in braille dots, with round ticks."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import plotille
from rich.text import Text

GUTTER = 7  # columns left of the plot, for the labels of the y axis

Series = tuple[np.ndarray, np.ndarray, str]  # x, y with NaN for gaps, and a style


def round_up(value: float) -> float:
    """The least of 1, 2, 5, 10, 20, ... that is at or above a positive value."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value)


class Strip:
    """Panels and rows of markers, stacked over one x axis."""

    def __init__(self, first: float, last: float, width: int) -> None:
        self._first, self._last = first, max(last, first + 1)
        self._columns = max(width - GUTTER - 1, 10)

    def panel(
        self, series: Sequence[Series], low: float, high: float, height: int, unit: str = ""
    ) -> list[Text]:
        """Values outside the range are drawn at its edge. The last series is on top."""
        cells = [[(" ", "")] * self._columns for _ in range(height)]
        for x, y, style in series:
            for row, line in enumerate(self._dots(x, y, low, high, height)):
                for column, dots in enumerate(line):
                    if dots != "\u2800":
                        cells[row][column] = (dots, style)
        labels = {0: high, height - 1: low}
        if low < 0 < high:
            labels.setdefault(int(high / (high - low) * height), 0)
        return [
            Text.assemble(
                (f"{labels[row]:g}{unit} ┤" if row in labels else "│").rjust(GUTTER), *line
            )
            for row, line in enumerate(cells)
        ]

    def markers(self, kinds: Iterable[tuple[Iterable[float], str, str]]) -> Text:
        """A row of (places, symbol, style). Later kinds cover earlier ones."""
        cells = [("─", "dim")] * self._columns
        for places, symbol, style in kinds:
            for place in places:
                cells[self._column(place)] = (symbol, style)
        return Text.assemble("└".rjust(GUTTER), *cells)

    def spans(self, name: str, spans: Sequence[tuple[float, float, str]]) -> Text:
        """A row of (first, last, symbol), each as its symbol and a line to its end."""
        cells = [(" ", "")] * self._columns
        for first, last, _ in spans:
            for column in range(self._column(first), self._column(last) + 1):
                cells[column] = ("━", "dim")
        for first, _, symbol in reversed(spans):
            cells[self._column(first)] = (symbol, "bold")
        return Text.assemble((name.ljust(GUTTER), "dim"), *cells)

    def axis(self, name: str) -> Text:
        step = max(round_up((self._last - self._first) / (self._columns / 10)), 1)
        line = name.ljust(GUTTER)
        for tick in np.arange(math.ceil(self._first / step) * step, self._last + 1e-9, step):
            label = f"{tick:.0f}"
            start = GUTTER + self._column(tick)
            if len(line) <= start <= GUTTER + self._columns - len(label):
                line = line.ljust(start) + label
        return Text(line, "dim")

    def _column(self, x: float) -> int:
        share = (x - self._first) / (self._last - self._first)
        return min(max(round(share * (2 * self._columns - 1)) // 2, 0), self._columns - 1)

    def _dots(self, x: np.ndarray, y: np.ndarray, low: float, high: float, rows: int) -> list[str]:
        # Work in whole dots, so that a long run draws each distinct stroke only once.
        width, height = 2 * self._columns, 4 * rows
        across = (x - self._first) / (self._last - self._first) * (width - 1)
        dots = np.c_[across, (y.clip(low, high) - low) / (high - low) * (height - 1)].round()
        strokes = np.vstack([np.c_[dots[:-1], dots[1:]], np.c_[dots, dots]])
        canvas = plotille.Canvas(self._columns, rows, xmax=width, ymax=height)
        for x0, y0, x1, y1 in np.unique(strokes[~np.isnan(strokes).any(axis=1)], axis=0).tolist():
            canvas.line(x0, y0, x1, y1)
        return canvas.plot("\n").split("\n")
