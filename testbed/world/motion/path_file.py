"""A path from a CSV: by frame or by time, in pixels or in metres."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.interpolate import CubicSpline

from rbfcore.errors import InputError
from testbed.io.marks.builder import FormatError
from testbed.io.marks.document import MAX_BYTES, Document
from testbed.io.marks.table import Table, is_total
from testbed.io.reading import reading, require_file

_TITLE = re.compile(r"(frame|time|t|x|y|z)(?:[ _/]+(\w+)|\s*[(\[](.*)[)\]])?")
_UNITS = dict.fromkeys(("", "px", "pixel", "pixels"), "px") | dict.fromkeys(
    ("m", "metres", "meters"), "m"
)
_FARTHEST = 1e8


@dataclass(frozen=True)
class Waypoints:
    """A smooth curve through the rows, which stays at the first before it and the last after."""

    curve: CubicSpline
    in_metres: bool

    @property
    def span(self) -> tuple[float, float]:
        return self.curve.x[0], self.curve.x[-1]

    @property
    def has_depth(self) -> bool:
        return self.curve.c.shape[-1] == 3

    def at(self, times: np.ndarray) -> np.ndarray:
        return self.curve(np.clip(times, *self.span))


def read_path(path: Path, fps: float) -> Waypoints:
    with reading(path, "a path"):
        require_file(path)
        size = path.stat().st_size
        document = Document(path, size, path.read_bytes() if size <= MAX_BYTES else b"", None)
        try:
            table = document.table(lambda cells: {"x", "y"} <= _columns(cells).keys())
            if table is None:
                raise FormatError("a path needs the columns frame or time, x and y")
            return _waypoints(table, fps)
        except FormatError as error:
            raise InputError(f"{path}: {error}") from error


def _columns(header: list[str]) -> dict[str, tuple[int, str]]:
    """By name, each column's place and unit."""
    matches = [_TITLE.fullmatch(cell.lower().strip("#:' ")) for cell in header]
    return {m[1]: (place, m[2] or m[3] or "") for place, m in enumerate(matches) if m}


def _waypoints(table: Table, fps: float) -> Waypoints:
    columns = _columns(table.header)
    clock = next((name for name in ("time", "t", "frame") if name in columns), None)
    axes = [name for name in "xyz" if name in columns]
    units = {_UNITS.get(columns[name][1]) for name in axes}
    if clock is None or (clock != "frame" and columns[clock][1] not in ("", "s", "seconds")):
        raise FormatError("a path needs a column of frames, or of time in seconds")
    if units != {"m"} and (units != {"px"} or "z" in axes):
        raise FormatError("a path's columns are x and y in pixels, or x (m), y (m) and maybe z (m)")
    places = [columns[name][0] for name in (clock, *axes)]
    number, rows = table.numbers(places), list[list[float]]()

    def take(cells: list[str]) -> None:
        if is_total(cells[places[0]]):
            return
        row = [number(cells[place]) for place in places]
        if all(map(math.isnan, row[1:])):  # as in a reference, where the tag is hidden
            return
        if not all(abs(value) <= _FARTHEST for value in row):
            raise FormatError(f"a number is missing, or is over {_FARTHEST:g}")
        if rows and row[0] <= rows[-1][0]:
            raise FormatError(f"its {clock} is not after that of the row before")
        rows.append(row)

    table.for_each_row(take)
    if len(rows) < 2:
        raise FormatError("a path needs at least two rows")
    values = np.array(rows)
    times = values[:, 0] / (fps if clock == "frame" else 1)
    return Waypoints(CubicSpline(times, values[:, 1:]), units == {"m"})
