"""TrackMate's table of spots. Each track is a point. Its XML and other tables are refused.

A position is a pixel's index times the pixel's size: TrackMate ignores ImageJ's origin.
"""

import re
from collections import defaultdict
from itertools import islice

from rbfcore.tracker import Point
from testbed.io.marks.builder import FormatError, Points, TrackBuilder, frame_number
from testbed.io.marks.document import Document
from testbed.io.marks.footage import Footage, check_inside, is_pixels, pixel_size
from testbed.io.marks.table import Table, is_total, titles

_EXPORT = "in TrackMate, press Tracks, choose the table Spots, and Export to CSV"
_SPOT_COLUMNS = {"track_id", "position_x", "position_y", "frame"}
_UNIT = re.compile(r"\((.+)\)")
_NO_TRACK = ("", "none")


def read(document: Document) -> Points | None:
    root = document.xml
    if root is not None and (root.tag == "TrackMate" or "nTracks" in root.attrib):
        raise FormatError(f"it is TrackMate's XML, which is not read: {_EXPORT}")
    if (table := document.table(_is_header)) is None:
        return None
    at = table.columns()
    if not _SPOT_COLUMNS.issubset(at):
        raise FormatError(f"it is not TrackMate's table of spots in tracks: {_EXPORT}")
    unit = _unit(table, at["position_x"], document.footage)
    width, height = pixel_size(unit, document.footage)
    points: Points = defaultdict(TrackBuilder)
    for (track, frame), spots in _spots(table, at).items():
        # Where a track has split, or is yet to merge, it has no one position.
        if len(spots) == 1:
            x, y = spots.pop()
            points[track].add(frame, (x / width, y / height))
    if document.footage and not is_pixels(unit):
        check_inside(points, document.footage, "give the stack that was measured")
    return points


def _is_header(cells: list[str]) -> bool:
    names = set(titles(cells))
    return {"position_x", "position_y"} <= names or (
        "track_id" in names and not names.isdisjoint({"number_spots", "spot_source_id"})
    )


def _unit(table: Table, column: int, footage: Footage | None) -> str:
    """Since version 7 it is in the third row under the header. Before, only the stack has it."""
    for _, cells in islice(table.rows(), 3):
        if column < len(cells) and (stated := _UNIT.fullmatch(cells[column])):
            return stated[1]
    if footage is None:
        raise FormatError(
            "TrackMate measures in the stack's unit, which this table doesn't state: "
            "give the stack with --video"
        )
    return footage.calibration.unit if footage.calibration else "pixel"


def _spots(table: Table, at: dict[str, int]) -> dict[tuple[str, int], set[Point]]:
    x, y, when, track = at["position_x"], at["position_y"], at["frame"], at["track_id"]
    number = table.numbers([x, y, when])
    spots: dict[tuple[str, int], set[Point]] = defaultdict(set)

    def take(cells: list[str]) -> None:
        if is_total(cells[0]) or cells[track].lower() in _NO_TRACK:
            return
        if (point := number.point(cells[x], cells[y])) is None:
            raise FormatError("it has no position")
        spots[number.name(cells[track]), frame_number(number(cells[when]))].add(point)

    table.for_each_row(take)
    return spots
