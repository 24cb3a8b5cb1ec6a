"""SLEAP's analysis CSV: a row for each instance in a frame, and columns for each node."""

import math
from collections import defaultdict

from testbed.io.marks.builder import FormatError, Points, TrackBuilder, frame_number, point_name
from testbed.io.marks.document import Document
from testbed.io.marks.table import is_total, titles


def read(document: Document) -> Points | None:
    if (table := document.table(_is_header)) is None:
        return None
    at = table.columns()
    nodes = _find_nodes(table.header)
    number = table.numbers([column for pair in nodes.values() for column in pair])
    points: Points = defaultdict(TrackBuilder)
    untracked: dict[int, list[str]] = {}

    def take(cells: list[str]) -> None:
        if is_total(cells[0]):
            return
        track = point_name(cells[at["track"]]) if "track" in at else ""
        frame = frame_number(number(cells[at["frame_idx"]]))
        if not track and untracked.setdefault(frame, cells) != cells:
            raise FormatError(f"frame {frame} has two instances with no track; track them in SLEAP")
        # A person's instance has no score, and lacks the nodes that they marked as not visible.
        labelled = "instance.score" in at and math.isnan(number(cells[at["instance.score"]]))
        for node, (x, y) in nodes.items():
            rows = points[f"{track}:{node}" if track else node]
            if (point := number.point(cells[x], cells[y])) or labelled:
                rows.add(frame, point)
            else:
                rows.lose(frame)

    table.for_each_row(take)
    return points


def _is_header(cells: list[str]) -> bool:
    names = titles(cells)
    return "frame_idx" in names and any(name.endswith(".x") for name in names)


def _find_nodes(header: list[str]) -> dict[str, tuple[int, int]]:
    """For each node, the columns of its x and y."""
    axes: dict[str, dict[str, int]] = defaultdict(dict)
    for column, title in enumerate(header):
        node, dot, axis = point_name(title).rpartition(".")
        axis = axis.lower()
        if dot and axis in ("x", "y") and axes[node].setdefault(axis, column) != column:
            raise FormatError(f"it has two columns for {axis} of {node}")
    if any(len(at) < 2 for at in axes.values()):
        raise FormatError("every node needs the columns x and y")
    return {node: (at["x"], at["y"]) for node, at in axes.items()}
