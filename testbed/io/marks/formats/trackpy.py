"""trackpy's linked features, as pandas saves them. Each particle is a point."""

from collections import defaultdict

from testbed.io.marks.builder import FormatError, Points, TrackBuilder, frame_number
from testbed.io.marks.document import Document
from testbed.io.marks.table import is_total, titles


def read(document: Document) -> Points | None:
    if (table := document.table(_is_header)) is None:
        return None
    # `filter_stubs` makes the frame the index too, so that column may come twice.
    at = table.columns()
    x, y, when, particle = at["x"], at["y"], at["frame"], at["particle"]
    number = table.numbers([x, y, when])
    points: Points = defaultdict(TrackBuilder)

    def take(cells: list[str]) -> None:
        if is_total(cells[0]):
            return
        if not cells[particle]:
            raise FormatError("it names no particle")
        track, frame = points[number.name(cells[particle])], frame_number(number(cells[when]))
        if point := number.point(cells[x], cells[y]):
            track.add(frame, point)
        else:
            track.lose(frame)

    table.for_each_row(take)
    return points


def _is_header(cells: list[str]) -> bool:
    names = set(titles(cells))
    return {"frame", "x", "y", "particle"} <= names and "point" not in names
