"""ImageJ's results table, from the point tool, measured regions or Manual Tracking.

On a calibrated image it holds `(x - origin) * pixel size`, and names no unit.
"""

import re
from collections import defaultdict

import numpy as np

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


def read(document: Document) -> Points | None:
    table = document.table(_is_header)
    if table is None or not _counts_from_one(table):
        return None
    if "track" in _names(table.header):
        return _read_rows(table, _PIXELS)[0]  # Manual Tracking ignores the calibration
    footage = document.footage
    stated = footage.calibration if footage else None
    points, measures = _read_rows(table, stated or _PIXELS)
    _check_unit(measures, footage)
    if footage and stated:
        check_inside(points, footage, "measure it with the scale that the stack has")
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


def _read_rows(table: Table, scale: Calibration) -> tuple[Points, np.ndarray]:
    """The points, and each row's x, y and area as written. A point's area is 0."""
    at = {name: column for column, name in enumerate(_names(table.header))}
    x, y = (at["x"], at["y"]) if "x" in at and "y" in at else (at["xm"], at["ym"])
    when = at["frame"] if "frame" in at else at["slice"]
    series = next((name for name in ("track", "counter") if name in at), None)
    number = table.numbers([x, y])
    label, centres_of_mass = at.get("label"), x == at.get("xm")
    width, height, _, (left, top) = scale
    points: Points = defaultdict(TrackBuilder)
    measures: list[float] = []

    def take(cells: list[str]) -> None:
        if is_total(cells[0]) or (label and is_total(cells[label])):
            return  # rows added by Summarize
        if (point := number.point(cells[x], cells[y])) is None:
            raise FormatError("it has no position")
        area = number(cells[at["area"]]) if "area" in at else 0
        name = f"{series}:{frame_number(number(cells[at[series]]))}" if series else UNNAMED
        measures.extend((point[0], point[1], area))
        point = point[0] / width + left, point[1] / height + top
        # ImageJ measures a point from the centre of a pixel, but a region from its corner.
        if area > 0 or centres_of_mass:
            point = from_corner(*point)
        points[name].add(frame_number(number(cells[when]), 1), point)

    table.for_each_row(take)
    return points, np.array(measures).reshape(-1, 3)


def _check_unit(measures: np.ndarray, footage: Footage | None) -> None:
    """The unit is taken to be the footage's. Refuse numbers that belie it, or leave it open."""
    if footage and (stated := footage.calibration):
        if _on_grid(measures, _PIXELS) and not _on_grid(measures, stated):
            raise FormatError(
                f"the stack is calibrated in {stated.unit}, but these look like whole pixels: if "
                "they are, give what rbftrack convert makes of this table with no --video"
            )
    elif not _on_grid(measures[measures[:, 2] > 0], _PIXELS):
        lack = "give that stack with --video" if footage is None else "this footage has none"
        raise FormatError(
            "its areas are not whole pixels, so ImageJ measured with a scale, and only the "
            f"calibration of the stack that was measured can undo it: {lack}"
        )
    elif footage is None and not _on_grid(measures, _PIXELS):
        raise FormatError(
            "ImageJ's table doesn't say whether these are pixels or a unit such as microns: "
            "give the footage that was measured with --video"
        )


def _on_grid(measures: np.ndarray, scale: Calibration) -> bool:
    """Whether, on this scale, every area is a count of pixels and every other row is on one."""
    width, height, _, origin = scale
    size = np.array([width, height, width * height])
    pixels = np.nan_to_num(measures, posinf=0, neginf=0) / size + [*origin, 0]
    x, y, area = (abs(pixels - pixels.round()) * size < _ROUNDING).T
    return bool(np.where(measures[:, 2] > 0, area, x & y).all())
