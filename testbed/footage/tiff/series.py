"""A series: planes along named axes, such as time, channel and depth."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from rbfcore.errors import InputError
from testbed.footage.units import seconds_in, unescaped
from testbed.model.source import Calibration

MAX_PLANES = 10_000_000
# The file is an index into a list of names, and -1 for a plane that is not at hand. `following`
# counts planes that come after the page's own pixels with no header.
PLANE = np.dtype([("file", "i4"), ("page", "i4"), ("following", "i4"), ("time", "f8")])


@dataclass
class Series:
    axes: str  # tifffile's letters: T is time, C channel, Z depth, and Q or I unknown
    planes: np.ndarray  # of PLANE, with one dimension for each axis
    name: str = ""
    channels: list[str] = field(default_factory=list)
    interval: float | None = None  # seconds
    calibration: Calibration | None = None
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        sizes = zip(self.axes, self.planes.shape, strict=True)
        self.axes = "".join(axis for axis, size in sizes if size > 1)
        self.planes = self.planes.squeeze()


def absent_planes(path: Path, shape: tuple[int, ...]) -> np.ndarray:
    if not 0 < math.prod(shape) <= MAX_PLANES or min(shape, default=1) < 1:
        raise InputError(f"{path} claims {math.prod(shape):,} pictures: it is damaged, or too long")
    return np.full(shape, np.array((-1, 0, 0, np.nan), PLANE))


def seconds(path: Path, amount: object, unit: object, notes: list[str]) -> float:
    """NaN where no time is given, or none that can be understood."""
    if amount is None:
        return math.nan
    size = seconds_in(unit)
    note = f"{path} gives its times in '{unescaped(unit)}', which is no known unit: use --fps"
    if size is None and note not in notes:
        notes.append(note)
    return float(str(amount)) * (size or math.nan)


def positive(amount: float) -> float | None:
    return amount if 0 < amount < math.inf else None
