"""How each track looks, in every picture. Tracks differ by shape and line as well as by colour."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np

# In the terminal's order. Each shows on white paper, on a dark page and on grey footage.
PALETTE = ("#f0760b", "#1a9bf0", "#17a866", "#d155c4", "#c9a400", "#0fb5b5", "#e5484d", "#8b6fe8")
DASHES: tuple[Any, ...] = (
    "-", (0, (4, 1.2)), (0, (1, 1)), (0, (5, 1, 1, 1)), (0, (8, 1.5)), (0, (2, 2)),
    (0, (4, 1, 1, 1, 1, 1)), (0, (1, 2.5)),
)  # fmt: skip
# A letter, matplotlib's marker, the corners, and the first one's degrees clockwise from the top.
_SHAPES = (
    ("○", "o", 32, 0), ("□", "s", 4, 45), ("◇", "D", 4, 0), ("△", "^", 3, 0), ("▽", "v", 3, 180),
    ("◁", "<", 3, 270), ("▷", ">", 3, 90),
)  # fmt: skip


@dataclass(frozen=True)
class Look:
    colour: str
    dashes: Any
    letter: str
    marker: str
    corners: int
    turn: float

    @property
    def outline(self) -> np.ndarray:
        """The corners of its shape, with y down. It has the area of a circle of radius 1."""
        angles = np.radians(self.turn + np.arange(self.corners) * 360 / self.corners)
        radius = math.sqrt(2 * math.pi / self.corners / math.sin(2 * math.pi / self.corners))
        return radius * np.c_[np.sin(angles), -np.cos(angles)]


def looks(names: Iterable[str]) -> dict[str, Look]:
    """There is one shape fewer than colours, so 56 tracks are all unlike."""
    parts = zip(names, cycle(PALETTE), cycle(DASHES), cycle(_SHAPES))
    return {name: Look(colour, dashes, *shape) for name, colour, dashes, shape in parts}
