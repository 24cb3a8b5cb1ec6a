"""ImageJ's results table, from the point tool, measured regions or Manual Tracking."""

import re
from collections import defaultdict

from testbed.io.marks import columns
from testbed.io.marks.table import Table, is_total
from testbed.io.marks.track import (
    UNNAMED,
    FormatError,
    Points,
    TrackBuilder,
    frame_number,
    from_corner,
)

_MEASURES = {"area", "mean", "counter", "ch", "label", "slice", "xm"}
_TITLED_BY_A_SPACE = re.compile(r'^"? "?[,;\t]', re.MULTILINE)  # as ImageJ's row numbers are


def is_header(cells: list[str]) -> bool:
    names = set(_names(cells))
    if not ({"x", "y"} <= names or {"xm", "ym"} <= names):
        return False
    # A hyperstack's table has Frame, X and Y as ours does, but ImageJ's untitled row numbers too.
    numbered = cells[0] == "" and "Frame" in cells
    return numbered or ("slice" in names and "frame" not in cells)


def read(table: Table) -> Points:
    at = {name: column for column, name in enumerate(_names(table.header))}
    if _MEASURES.isdisjoint(at) and not _TITLED_BY_A_SPACE.search(table.text):
        return columns.read(table)  # ours, behind the untitled index that pandas writes
    x, y = (at["x"], at["y"]) if "x" in at and "y" in at else (at["xm"], at["ym"])
    when = at.get("frame", at.get("slice", 0))
    series = next((name for name in ("track", "counter") if name in at), None)
    number = table.numbers([x, y])
    points: Points = defaultdict(TrackBuilder)

    def take(cells: list[str]) -> None:
        if is_total(cells[0]) or ("label" in at and is_total(cells[at["label"]])):
            return  # rows added by Summarize
        if "" in (cells[x], cells[y]) or (point := number.point(cells[x], cells[y])) is None:
            raise FormatError("it has no position")
        # ImageJ measures a point from the centre of a pixel, but a region from its corner.
        region = x == at.get("xm") or ("area" in at and number(cells[at["area"]]) > 0)
        track = points[f"{series}:{frame_number(number(cells[at[series]]))}" if series else UNNAMED]
        track.add(frame_number(number(cells[when]), 1), from_corner(*point) if region else point)

    table.for_each_row(take)
    return points


def _names(cells: list[str]) -> list[str]:
    """Manual Tracking's titles are 'Track n°' and 'Slice n°'."""
    return [cell.lower().partition(" n")[0] for cell in cells]
