"""OTB's and VOT's ground truth: one box a line, with no header. The tag is the box's centre."""

import math
import re

from rbfcore.tracker import Point
from testbed.io.marks.table import split_lines
from testbed.io.marks.track import UNNAMED, FormatError, Points, TrackBuilder


def read(text: str, name: str) -> Points | None:
    """The boxes' centres, or None where the text does not begin as a list of boxes."""
    lines = (line.strip() for line in split_lines(text.rstrip(" ,;\t\r\n")))
    track, width = TrackBuilder(), 0
    for frame, line in enumerate(lines):
        values = _values(line)
        if not width and len(values) in (4, 8):
            width = len(values)
        if values in ([0], [1], [2]):  # VOT's codes for skipped, started and failed
            track.lose(frame)
        elif not width and not name.lower().startswith("groundtruth"):
            return None
        elif len(values) not in (4, 8):
            raise FormatError(
                f"line {frame + 1} is not a box of 4 or 8 numbers; each line is a frame"
            )
        elif any(map(math.isnan, values)) or not any(values[2:]):
            track.add(frame, None)
        elif len(values) == 4:
            track.add(frame, _rectangle_centre(values, _first_pixel(name), frame))
        else:
            track.add(frame, _polygon_centre(values, frame))
    return {UNNAMED: track} if width else None


def _values(line: str) -> list[float]:
    if len(line) > 1000:
        return []
    # Commas between semicolons or tabs are decimal commas.
    cells = line.replace(",", ".").split() if "\t" in line and ",\t" not in line else None
    if ";" in line:
        cells = line.replace(",", ".").rstrip(";").split(";")
    try:
        return [float(cell.strip('" ')) for cell in cells or line.replace(",", " ").split()]
    except ValueError:
        return []


def _first_pixel(name: str) -> int:
    """Four numbers look the same in both benchmarks, so only the file's name tells them apart."""
    name = name.lower()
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
