"""OTB's and VOT's ground truth: one box a line, with no header. The tag is the box's centre."""

import math
import re
from functools import cache

from rbfcore.tracker import Point
from testbed.io.marks.builder import UNNAMED, FormatError, Points, TrackBuilder
from testbed.io.marks.document import Document
from testbed.io.marks.footage import Footage
from testbed.io.marks.numbers import Numbers
from testbed.io.marks.table import Table, TableFinder

_CODES = re.compile(r"(?:[012][ ,;\t]*(?:\r\n?|\n))*")  # VOT's for skipped, started and failed
_MASK = re.compile(r"\nm-?\d+,-?\d+,\d+,\d+")
_NUMBER = re.compile(r"[-+−]?[\d.,]+(?:e[-+]?\d+)?|nan", re.IGNORECASE)
_MISCOUNT = 2  # frames by which a video's header may be wrong


def read(document: Document) -> Points | None:
    name, text = document.path.name.lower(), document.text
    if _MASK.search("\n" + text):
        raise FormatError(
            "it holds VOT's masks, which are not read: turn each into a box with the toolkit's "
            "Rectangle.convert, and save them with write_trajectory('vot.txt', boxes)"
        )
    codes = text[: _CODES.match(text).end()]  # type: ignore[union-attr]
    table = TableFinder(text[len(codes) :]).find(_is_box)
    if table is None or (table.header_line > 1 and not name.startswith("groundtruth")):
        return None
    track = _read_boxes(Table(text, table.delimiter, [], 0), name)
    if document.footage and "groundtruth_rect" in name:
        _check_length(len(track.marks) + len(track.lost), document.footage)
    return {UNNAMED: track}


def _is_box(cells: list[str]) -> bool:
    filled = list(filter(None, cells))
    return len(filled) in (4, 8) and all(map(_NUMBER.fullmatch, filled))


def _read_boxes(table: Table, name: str) -> TrackBuilder:
    number, track = table.numbers(range(8)), TrackBuilder()
    first_pixel = cache(lambda: _first_pixel(name))
    for frame, (line, cells) in enumerate(table.lines()):
        values = _values(cells, number) if line == frame + 1 else []
        if len(values) == 1 and values[0] in (0, 1, 2):
            track.lose(frame)
        elif len(values) not in (4, 8):
            raise FormatError(
                f"line {frame + 1} is not a box of 4 or 8 numbers; each line is a frame"
            )
        elif any(map(math.isnan, values)) or not any(values[2:]):
            track.add(frame, None)
        elif len(values) == 4:
            track.add(
                frame, _rectangle_centre(values, first_pixel(), frame), (values[2], values[3])
            )
        else:
            xs, ys = values[::2], values[1::2]
            track.add(frame, _polygon_centre(values, frame), (max(xs) - min(xs), max(ys) - min(ys)))
    return track


def _values(cells: list[str], number: Numbers) -> list[float]:
    try:
        # Some of OTB's files have a line with spaces for tabs.
        return list(map(number, " ".join(cells).split()))
    except FormatError:
        return []


def _check_length(boxes: int, footage: Footage) -> None:
    """Some of OTB's sequences are marked only in part, and their files don't say from where."""
    frames = footage.expected_frames or 0
    if frames > boxes + _MISCOUNT:
        raise FormatError(
            f"it has {boxes:,} lines for {frames:,} frames, and doesn't say where they begin: "
            "add a line that holds only 0 for each frame without a box, before or after them"
        )


def _first_pixel(name: str) -> int:
    """Four numbers look the same in both benchmarks, so only the file's name tells them apart."""
    words = re.findall("[a-z]+", name)
    if "groundtruth_rect" in name or "otb" in words:
        return 1
    if "groundtruth" in words or "vot" in words:
        return 0
    raise FormatError(
        "four numbers a line may be OTB boxes, which count pixels from 1, or VOT's, which count "
        "from 0: put 'otb' or 'vot' in its name; for a table exported by Tracker, give the .trk; "
        "for any other, add a header that names frame, x and y"
    )


def _rectangle_centre(values: list[float], first_pixel: int, frame: int) -> Point:
    left, top, width, height = values
    if width <= 0 or height <= 0:
        raise FormatError(f"line {frame + 1} is not a box: its width and height must be positive")
    return left - first_pixel + (width - 1) / 2, top - first_pixel + (height - 1) / 2


def _polygon_centre(values: list[float], frame: int) -> Point:
    a, b, c, d = (complex(x, y) for x, y in zip(values[::2], values[1::2], strict=True))
    # A box's diagonals cross near their middles. Other tables of eight columns seldom do.
    if abs((a + c) - (b + d)) > (abs(a - c) + abs(b - d)) / 2:
        raise FormatError(f"line {frame + 1} is not the four corners of a box, in order")
    centre = (a + b + c + d) / 4
    return centre.real, centre.imag
