"""One point's positions as a file gives them."""

import math
import re
import unicodedata
from dataclasses import dataclass, field, replace

import numpy as np

from rbfcore.tracker import Point
from testbed.model.reference import Reference

MAX_FRAME = 2**31 - 1
MAX_COORDINATE = 1e6


class FormatError(Exception):
    """What is wrong with a file. Whoever opened it adds its name."""


@dataclass(frozen=True, eq=False)
class FileTrack:
    """A finished track, ours or another tool's."""

    reference: Reference  # the positions; lost frames are not in it
    marked: np.ndarray  # rising frames whose positions were given to the tracker
    lost: np.ndarray  # rising frames in which it gave no position
    times: dict[int, float]  # seconds by frame, as far as the file has them


@dataclass
class TrackBuilder:
    """Gathers a point's rows in any order, and refuses those that can't be right."""

    marks: dict[int, Point | None] = field(default_factory=dict)
    marked: set[int] = field(default_factory=set)
    lost: set[int] = field(default_factory=set)
    times: dict[int, float] = field(default_factory=dict)
    sizes: dict[int, Point] = field(default_factory=dict)

    def add(self, frame: int, point: Point | None, size: Point | None = None) -> None:
        """Record a position, and a box's `size` about it. None means that the tag can't be seen."""
        if point and size:
            if not (0 <= size[0] < MAX_COORDINATE and 0 <= size[1] < MAX_COORDINATE):
                raise FormatError(f"{size[0]:g}×{size[1]:g} in frame {frame} is no size of a box")
            if any(size):
                self.sizes[frame] = size
        if point and not (abs(point[0]) < MAX_COORDINATE and abs(point[1]) < MAX_COORDINATE):
            raise FormatError(f"({point[0]:g}, {point[1]:g}) in frame {frame} is in no picture")
        if self.marks.setdefault(frame, point) != point or frame in self.lost:
            raise FormatError(
                f"frame {frame} is given twice, with different positions; "
                "several points need a name each"
            )

    def lose(self, frame: int) -> None:
        if frame in self.marks:
            raise FormatError(f"frame {frame} is given twice, once as lost")
        self.lost.add(frame)

    def transform(self, scale: Point, shift: Point) -> None:
        self.marks = {
            frame: point and (point[0] * scale[0] + shift[0], point[1] * scale[1] + shift[1])
            for frame, point in self.marks.items()
        }
        self.sizes = {n: (w * scale[0], h * scale[1]) for n, (w, h) in self.sizes.items()}

    def build(self) -> FileTrack:
        marked, lost = (np.array(sorted(each), np.int64) for each in (self.marked, self.lost))
        reference = Reference.from_marks(self.marks)
        if self.sizes:
            sizes = [self.sizes.get(n, (math.nan, math.nan)) for n in reference.frames.tolist()]
            reference = replace(reference, sizes=np.array(sizes))
        return FileTrack(reference, marked, lost, self.times)


Points = dict[str, TrackBuilder]
UNNAMED = "tag"  # the name of a file's only point, where the file gives it none


def point_name(text: str) -> str:
    """One spelling for names that look the same."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def frame_number(value: float, first: int = 0) -> int:
    """Our number for a frame of a file that counts from `first`."""
    if first <= value <= MAX_FRAME and value % 1 == 0:
        return int(value) - first
    if math.isnan(value):
        raise FormatError("the frame number is missing")
    raise FormatError(f"the frame number must be a whole number from {first}, not {value:g}")


def written_name(cell: str) -> str:
    """A point's name, less the apostrophe that keeps a spreadsheet from running it."""
    return re.sub(r"(^|;)'(?=\s*[-+=@])", r"\1", point_name(cell))


def from_corner(x: float, y: float) -> Point:
    """Our position for one that is measured from the corner of the picture."""
    return x - 0.5, y - 0.5


def xml_number(text: str | None, what: str) -> float:
    try:
        return float(text or "")
    except ValueError:
        raise FormatError(f"{what} is missing or not a number") from None
