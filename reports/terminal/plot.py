"""Plots in a terminal's rows and columns. Every row is labelled with the value at its middle."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Self

import numpy as np
import plotille
from rich.cells import cell_len
from rich.text import Text

_GUTTER, _WIDEST = 7, 120  # columns: left of the plot at the least, and in all at the most
_DOTS_ACROSS, _DOTS_DOWN = 2, 4  # in a braille character
_BLANK, _NO_DOTS = (" ", ""), "\u2800"
BEYOND, BAND, LEVEL = "↑", "░", "·"


def round_steps(least: float, digits: Sequence[float] = (1, 2, 5)) -> Iterator[float]:
    """1, 2, 5, 10, 20 and so on, from the first that is at or above a positive value."""
    for power in count(math.floor(math.log10(least))):
        yield from (step for digit in digits if (step := float(f"{digit}e{power}")) >= least)


@dataclass(frozen=True)
class Scale:
    """Rows at whole multiples of `step`. A value belongs to the row that is nearest to it."""

    step: float
    lowest: int
    highest: int
    overflow: bool = False  # there is one more row, for all that is higher
    unit: str = ""

    @classmethod
    def fitting(cls, values: Iterable[np.ndarray], rows: int, cap: float = math.inf) -> Self:
        """The finest that holds zero, and all these values up to `cap`, in so many rows."""
        every = np.concatenate([[0.0], *values])
        low, high = float(np.nanmin(every)), float(np.nanmax(every))
        for step in round_steps(0.01, (1, 2, 2.5, 5)):
            lowest, highest, needed = (_nearest(v, step) for v in (low, min(high, cap), high))
            highest = max(highest, 1)
            if highest - lowest + 1 + (needed > highest) <= max(rows, 3):
                break
        return cls(step, lowest, highest, needed > highest)

    @property
    def labels(self) -> list[str]:
        """From the top down."""
        rows = range(self.highest, self.lowest - 1, -1)
        above = [f">{(self.highest + 0.5) * self.step:g}"] * self.overflow
        return [text + self.unit for text in (*above, *(f"{row * self.step:g}" for row in rows))]

    def labelled(self, value: float) -> bool:
        row = _nearest(value, self.step)
        return self.lowest <= row <= self.highest and math.isclose(row * self.step, value)

    def beyond(self, values: np.ndarray) -> np.ndarray:
        return values / self.step + 0.5 >= self.highest + 1

    def dots(self, values: np.ndarray) -> np.ndarray:
        """Heights in braille dots from the foot of the plot."""
        heights = np.floor((values / self.step + 0.5) * _DOTS_DOWN) - self.lowest * _DOTS_DOWN
        rows = self.highest - self.lowest + 1
        return heights.clip(0, rows * _DOTS_DOWN - (not self.overflow))

    def rows(self, values: np.ndarray) -> np.ndarray:
        """Counted from the top."""
        return (len(self.labels) - 1 - self.dots(values) // _DOTS_DOWN).astype(int)


PERCENT = Scale(20, 0, 5, unit="%")


def _nearest(value: float, step: float) -> int:
    return math.floor(value / step + 0.5)


class Strip:
    """Panels and rows of markers, stacked over one x axis. The panels share one scale."""

    def __init__(self, first: float, last: float, width: int, scale: Scale) -> None:
        self._first, self._last, self._scale = first, last if last > first else first + 1, scale
        self._gutter = max(_GUTTER, max(map(len, scale.labels)) + 2)
        self._columns = max(min(width, _WIDEST) - self._gutter - 1, 10)

    @property
    def places(self) -> np.ndarray:
        """The x in the middle of each column."""
        dots = _DOTS_ACROSS * np.arange(self._columns) + 0.5
        return self._first + dots / (_DOTS_ACROSS * self._columns - 1) * (self._last - self._first)

    def curve(
        self,
        x: np.ndarray,
        y: np.ndarray,
        style: str,
        level: float | None = None,
        band: tuple[np.ndarray, np.ndarray, np.ndarray] | None = None,
    ) -> list[Text]:
        """A line with gaps at NaN, over a dotted `level` and a `band` of x, lows and highs."""
        scale, cells = self._scale, self._blank()
        if level is not None:
            for column in range(0, self._columns, 2):
                cells[scale.rows(np.array(level))][column] = (LEVEL, "dim")
        if band:
            for at, low, high in np.c_[band][~np.isnan(band).any(axis=0)]:
                top, foot = scale.rows(np.array([high, low]))
                for row in range(top, foot + 1):
                    cells[row][self._column(at)] = (BAND, f"dim {style}")
        for row, line in enumerate(self._line(x, y)):
            for column, dots in enumerate(line):
                if dots != _NO_DOTS:
                    cells[row][column] = (dots, style)
        for column in np.unique(self._across(x[scale.beyond(y)]) // _DOTS_ACROSS):
            cells[0][column] = (BEYOND, f"bold {style}")
        return self._labelled(cells)

    def lettered(self, curves: Iterable[tuple[np.ndarray, str, str]]) -> list[Text]:
        """Curves of (values at `places`, letter, style). Where they coincide, they take turns."""
        claims: dict[tuple[int, int], list[tuple[str, str]]] = {}
        for values, letter, style in curves:
            known = np.flatnonzero(~np.isnan(values))
            for row, column in np.c_[self._scale.rows(values[known]), known].tolist():
                claims.setdefault((row, column), []).append((letter, style))
        cells = self._blank()
        for (row, column), marks in claims.items():
            cells[row][column] = marks[column % len(marks)]
        return self._labelled(cells)

    def markers(self, kinds: Iterable[tuple[Iterable[float], str, str]] = ()) -> Text:
        """A row of (places, symbol, style). Later kinds cover earlier ones."""
        cells = [("─", "dim")] * self._columns
        for places, symbol, style in kinds:
            for column in np.unique(self._across(np.fromiter(places, float)) // _DOTS_ACROSS):
                cells[column] = (symbol, style)
        return _row("└".rjust(self._gutter), cells)

    def spans(
        self, name: str, spans: Sequence[tuple[float, float, float, str]], style: str = ""
    ) -> Text:
        """A row of (first, last, place, symbol), each as a line with its symbol on it."""
        cells = [_BLANK] * self._columns
        for first, last, _, _ in spans:
            for column in range(self._column(first), self._column(last) + 1):
                cells[column] = ("━", f"dim {style}")
        for _, _, place, symbol in reversed(spans):
            cells[self._column(place)] = (symbol, f"bold {style}")
        return _row((name.ljust(self._gutter), "dim"), cells)

    def axis(self, name: str, ticks: Iterable[tuple[float, str]] | None = None) -> Text:
        """Round frames, by default. A label begins at its tick, or ends at the last column."""
        span = self._last - self._first
        if ticks is None:
            step = next(round_steps(max(span / (self._columns / 10), 1)))
            frames = np.arange(math.ceil(self._first / step) * step, self._last + 1e-9, step)
            ticks = ((frame, f"{frame:.0f}") for frame in frames)
        line, end = name.ljust(self._gutter - 1), self._gutter + self._columns
        for place, label in ticks:
            start = self._gutter + self._column(place)
            if start == end - 1:
                start = end - cell_len(label)
            if cell_len(line) < start <= end - cell_len(label):
                line += " " * (start - cell_len(line)) + label
        return Text(line, "dim")

    def _blank(self) -> list[list[tuple[str, str]]]:
        return [[_BLANK] * self._columns for _ in self._scale.labels]

    def _labelled(self, cells: list[list[tuple[str, str]]]) -> list[Text]:
        pairs = zip(self._scale.labels, cells, strict=True)
        return [_row(f"{label} ┤".rjust(self._gutter), line) for label, line in pairs]

    def _across(self, x: np.ndarray) -> np.ndarray:
        share = ((x - self._first) / (self._last - self._first)).clip(0, 1)
        return (share * (_DOTS_ACROSS * self._columns - 1)).round().astype(int)

    def _column(self, x: float) -> int:
        return int(self._across(np.array([x]))[0]) // _DOTS_ACROSS

    def _line(self, x: np.ndarray, y: np.ndarray) -> list[str]:
        # Work in whole dots, so that a long run draws each distinct stroke only once.
        rows, dots = len(self._scale.labels), np.c_[self._across(x), self._scale.dots(y)]
        strokes = np.vstack([np.c_[dots[:-1], dots[1:]], np.c_[dots, dots]])
        width, height = _DOTS_ACROSS * self._columns, _DOTS_DOWN * rows
        canvas = plotille.Canvas(self._columns, rows, xmax=width, ymax=height)
        for x0, y0, x1, y1 in np.unique(strokes[~np.isnan(strokes).any(axis=1)], axis=0).tolist():
            canvas.line(x0, y0, x1, y1)
        return canvas.plot("\n").split("\n")


def _row(gutter: str | tuple[str, str], cells: list[tuple[str, str]]) -> Text:
    row = Text.assemble(gutter, *cells)
    row.rstrip()
    return row
