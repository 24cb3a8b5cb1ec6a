"""ImageJ's results table, from the point tool, measured regions or Manual Tracking.

On a calibrated image it holds `(x - origin) * pixel size`, and names no unit.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from rbfcore.tracker import Point
from testbed.io.marks.builder import (
    UNNAMED,
    FormatError,
    Points,
    TrackBuilder,
    frame_number,
    from_corner,
)
from testbed.io.marks.document import Document
from testbed.io.marks.footage import Footage, check_inside
from testbed.io.marks.table import Table, is_total
from testbed.model.source import Calibration

_MEASURES = {"area", "mean", "stddev", "min", "max", "intden", "counter", "ch", "slice", "xm"}
_TITLED_BY_A_SPACE = re.compile(r'^"? "?[,;\t]', re.MULTILINE)  # as ImageJ's row numbers are
_PIXELS = Calibration(1, 1, "pixel")
_ROUNDING = 0.001  # ImageJ writes three decimals


class _Row(NamedTuple):
    name: str
    frame: int
    point: Point
    area: float  # 0 for a point, and where it was not measured
    is_region: bool


def read(document: Document) -> Points | None:
    table = document.table(_is_header)
    if table is None or not _counts_from_one(table):
        return None
    rows = _read_rows(table)
    # Manual Tracking writes pixels, whatever the calibration.
    scale = _PIXELS if "track" in _names(table.header) else _scale(rows, document.footage)
    points: Points = defaultdict(TrackBuilder)
    for row in rows:
        # ImageJ measures a point from the centre of a pixel, but a region from its corner.
        point = _in_pixels(row.point, scale)
        points[row.name].add(row.frame, from_corner(*point) if row.is_region else point)
    if document.footage and scale is not _PIXELS:
        check_inside(points, document.footage, "measure it with the scale that the stack has")
    return points


def _names(cells: list[str]) -> list[str]:
    """Manual Tracking's titles are 'Track n°' and 'Slice n°'."""
    return [cell.lower().partition(" n")[0] for cell in cells]


def _is_header(cells: list[str]) -> bool:
    names = set(_names(cells))
    has_time = "slice" in names or "frame" in map(str.lower, cells)
    return has_time and ({"x", "y"} <= names or {"xm", "ym"} <= names) and "status" not in names


def _counts_from_one(table: Table) -> bool:
    """Whether it is ImageJ's. A hyperstack's table has Frame, X and Y, as ours may."""
    cells, names = table.header, _names(table.header)
    if "slice" in names and "frame" not in cells:
        return True
    when = names.index("frame")
    measures = len(_MEASURES.intersection(names))
    titled = cells[when] == "Frame"
    in_order = titled and not {"X", "XM"}.isdisjoint(cells[:when])
    numbered = titled and cells[0] == ""
    if (numbered and _TITLED_BY_A_SPACE.search(table.text)) or (
        measures and (numbered or in_order)
    ):
        return True
    if not (in_order or measures > 1):
        return False
    if any(row[when : when + 1] == ["0"] for _, row in table.rows()):
        return False
    raise FormatError(
        "it may be ImageJ's table, whose frames count from 1, or ours, which count from 0: "
        f"rename the column {cells[when]} to Slice for ImageJ's, or to frame_number for ours"
    )


def _read_rows(table: Table) -> list[_Row]:
    at = {name: column for column, name in enumerate(_names(table.header))}
    x, y = (at["x"], at["y"]) if "x" in at and "y" in at else (at["xm"], at["ym"])
    when = at["frame"] if "frame" in at else at["slice"]
    series = next((name for name in ("track", "counter") if name in at), None)
    number = table.numbers([x, y])
    rows = []

    def take(cells: list[str]) -> None:
        if is_total(cells[0]) or ("label" in at and is_total(cells[at["label"]])):
            return  # rows added by Summarize
        if "" in (cells[x], cells[y]) or (point := number.point(cells[x], cells[y])) is None:
            raise FormatError("it has no position")
        area = max(0, number(cells[at["area"]])) if "area" in at else 0
        name = f"{series}:{frame_number(number(cells[at[series]]))}" if series else UNNAMED
        frame = frame_number(number(cells[when]), 1)
        rows.append(_Row(name, frame, point, area, area > 0 or x == at.get("xm")))

    table.for_each_row(take)
    return rows


def _scale(rows: list[_Row], footage: Footage | None) -> Calibration:
    """The footage's calibration, unless the table speaks against it."""
    if footage and (stated := footage.calibration):
        if _on_grid(rows, _PIXELS) and not _on_grid(rows, stated):
            raise FormatError(
                f"the stack is calibrated in {stated.unit}, but these look like whole pixels: if "
                "they are, give what rbftrack convert makes of this table with no --video"
            )
        return stated
    if any(row.area % 1 for row in rows):
        lack = "give that stack with --video" if footage is None else "this footage has none"
        raise FormatError(
            "its areas are not whole pixels, so ImageJ measured with a scale, and only the "
            f"calibration of the stack that was measured can undo it: {lack}"
        )
    if footage is None and not _on_grid(rows, _PIXELS):
        raise FormatError(
            "ImageJ's table doesn't say whether these are pixels or a unit such as microns: "
            "give the footage that was measured with --video"
        )
    return _PIXELS


def _on_grid(rows: list[_Row], scale: Calibration) -> bool:
    """Whether, on this scale, every area is a count of pixels and every other row is on one."""
    width, height, _, (left, top) = scale

    def whole(value: float, size: float, origin: float = 0) -> bool:
        return abs((value / size + origin + 0.5) % 1 - 0.5) * size < _ROUNDING

    return all(
        whole(area, width * height) if area else whole(x, width, left) and whole(y, height, top)
        for _, _, (x, y), area, _ in rows
    )


def _in_pixels(point: Point, scale: Calibration) -> Point:
    width, height, _, (left, top) = scale
    return point[0] / width + left, point[1] / height + top
