"""Our own CSV: a reference of frame, x and y, or a track with its further columns."""

import math
import re
from collections import defaultdict
from contextlib import suppress

from rbfcore.tracker import Point
from testbed.io.marks.builder import (
    UNNAMED,
    FormatError,
    Points,
    TrackBuilder,
    frame_number,
    written_name,
)
from testbed.io.marks.document import Document
from testbed.io.marks.numbers import Numbers
from testbed.io.marks.table import Table, is_total

_STATUSES = ("marked", "tracked", "lost", "hidden")
_PIXELS = ("", "px", "pix", "pixel", "pixels")
_SIZE = ("width", "height")
_SECONDS = ("", "s", "sec", "seconds")
_TITLE = re.compile(
    r"(?P<name>frame)[ _]?(?:s|no\.?|nr\.?|num|number|index|#)?"
    r"|(?P<measure>x|y|width|height|time)(?:[ _]?(?:px|pixels?)|\s*[(\[](?P<unit>.*)[)\]])?"
    r"|(?P<word>status|point|field)"
)


def read(document: Document) -> Points | None:
    table = document.table(lambda cells: {"frame", "x", "y"} <= {_title(cell)[0] for cell in cells})
    return _read_table(table) if table else None


def _read_table(table: Table) -> Points:
    at = _find_columns(table.header)
    number = table.numbers([at[name] for name in ("frame", "time", "x", "y", *_SIZE) if name in at])
    has_boxes = all(name in at for name in _SIZE)
    points: Points = defaultdict(TrackBuilder)

    def take(cells: list[str]) -> None:
        row = {name: cells[column] for name, column in at.items()}
        if is_total(row["frame"]) or not (row["frame"] or row["x"] or row["y"]):
            return
        track = points[written_name(row.get("point", ""))]
        frame = frame_number(number(row["frame"]))
        if "field" in row and _is_second_field(row["field"], number):
            return
        status = row.get("status", "").lower()
        if status and status not in _STATUSES:
            raise FormatError(f"the status {status[:40]!r} is none of {', '.join(_STATUSES)}")
        point = number.point(row["x"], row["y"])
        if point and status in ("lost", "hidden"):
            raise FormatError(f"it has a position, but its status is {status}; clear one of them")
        if status == "lost":
            track.lose(frame)
        else:
            track.add(frame, point, _size(row, number) if has_boxes else None)
        if status == "marked":
            track.marked.add(frame)
        # A person's own time column may hold anything, and positions don't depend on it.
        if row.get("time"):
            with suppress(FormatError):
                if math.isfinite(time := number(row["time"])):
                    track.times[frame] = time

    table.for_each_row(take)
    if "" not in points:
        return points
    if len(points) > 1:
        raise FormatError("some rows name their point and some don't; name it in every row")
    return {UNNAMED: points[""]}


def _size(row: dict[str, str], number: Numbers) -> Point | None:
    try:
        return number.point(row["width"], row["height"])
    except FormatError:
        raise FormatError(
            "width and height must be both numbers, or both empty; "
            "if those columns are not a box about x and y, rename them"
        ) from None


def _is_second_field(cell: str, number: Numbers) -> bool:
    with suppress(FormatError):
        if (field := number(cell or "0")) in (0, 1):
            return field == 1
    raise FormatError(
        f"the field of interlaced video is 0 or 1, not {cell[:40]!r}; "
        "if that column means something else, rename it"
    )


def _title(cell: str) -> tuple[str, str]:
    """The column of ours that a title names, or nothing, and its unit."""
    match = _TITLE.fullmatch(cell.lower().strip("#:' "))
    if match is None:
        return "", ""
    return match["name"] or match["measure"] or match["word"], match["unit"] or ""


def _find_columns(header: list[str]) -> dict[str, int]:
    if header[0] == "t":
        raise FormatError(
            "it looks like a table exported by Tracker, in world units: give the .trk file, "
            "or, if x and y are pixels, rename the column t to time"
        )
    at: dict[str, int] = {}
    for column, cell in enumerate(header):
        name, unit = _title(cell)
        if name in _SIZE and unit not in _PIXELS:
            continue
        if name in at:
            raise FormatError(f"it has two columns for {name}; give each point its own rows")
        if name in ("x", "y") and unit not in _PIXELS:
            raise FormatError(f"the column {cell!r} must be in pixels")
        if name and (name != "time" or unit in _SECONDS):
            at[name] = column
    return at
