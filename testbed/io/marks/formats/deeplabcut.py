"""DeepLabCut's labels and predictions, for one animal or several."""

import re
from dataclasses import replace
from itertools import islice

from testbed.io.marks.builder import FormatError, Points, TrackBuilder, frame_number, written_name
from testbed.io.marks.document import Document
from testbed.io.marks.numbers import Numbers
from testbed.io.marks.table import Table, is_total

MIN_LIKELIHOOD = 0.6  # DeepLabCut's own default `pcutoff`

_IMAGE = re.compile(r"\D*(\d+)\.[A-Za-z]+")


def read(document: Document) -> Points | None:
    table = document.table(lambda cells: cells[0].lower() == "scorer")
    return _read_table(table) if table else None


def _read_table(table: Table) -> Points:
    levels = {cells[0].lower(): cells for _, cells in islice(table.rows(), 3)}
    titles = [levels[level] for level in ("individuals", "bodyparts", "coords") if level in levels]
    if "bodyparts" not in levels or "coords" not in levels:
        raise FormatError("DeepLabCut's rows 'bodyparts' and 'coords' must follow 'scorer'")
    columns = _find_columns(titles)
    table = replace(table, header=levels["coords"])  # the row that gives the table its width
    first = min(min(at.values()) for at in columns.values())
    number = table.numbers(range(first, len(table.header)))
    points = {name: TrackBuilder() for name in columns}
    folders = set()

    def take(cells: list[str]) -> None:
        if is_total(cells[0]):
            return
        folder, frame = _source(cells[:first], number)
        folders.add(folder)
        if len(folders) > 1:
            raise FormatError("it holds labels of several videos; give one video's file")
        for name, at in columns.items():
            point = number.point(cells[at["x"]], cells[at["y"]])
            predicted = "likelihood" in at
            if predicted and not (point and number(cells[at["likelihood"]]) >= MIN_LIKELIHOOD):
                points[name].lose(frame)
            elif point:
                points[name].add(frame, point)

    table.for_each_row(take, skip=len(titles) - 1)
    return points


def _find_columns(titles: list[list[str]]) -> dict[str, dict[str, int]]:
    """For each point, the columns of its x, y and likelihood."""
    columns: dict[str, dict[str, int]] = {}
    for column, (*parts, coordinate) in enumerate(zip(*titles, strict=False)):
        if coordinate.lower() in ("x", "y", "z", "likelihood"):
            name = written_name(":".join(parts))
            if columns.setdefault(name, {}).setdefault(coordinate.lower(), column) != column:
                raise FormatError(f"it has two columns for {coordinate} of {name}")
    if not columns or any(not {"x", "y"} <= set(at) or "z" in at for at in columns.values()):
        raise FormatError("every body part needs the columns x and y, in pixels of one camera")
    return columns


def _source(cells: list[str], number: Numbers) -> tuple[str, int]:
    """A row's video and frame. Predictions give a number; labels give an extracted image's path."""
    *folders, name = re.split(r"[/\\]", "/".join(filter(None, cells)))
    if image := _IMAGE.fullmatch(name):
        return "/".join(folders), frame_number(float(image[1]))
    if folders:
        raise FormatError(
            f"the image's name {name[:40]!r} does not tell its frame, as img012.png does"
        )
    return "", frame_number(number(name))
