"""Paints the ready aircraft. Each is 1 long, points right, and has its nose at (0.5, 0)."""

from collections.abc import Callable, Sequence

import numpy as np
import skimage

LENGTH = 400  # pixels from nose to tail
ROWS, COLUMNS = 481, 417
CENTRE = ((COLUMNS - 1) / 2, (ROWS - 1) / 2)
_LIGHT = np.array([0.25, -0.75, 0.61])  # from above, and a little ahead

Outline = Sequence[tuple[float, float]]


class Canvas:
    """Grey levels and coverage. Later parts are painted over earlier ones."""

    def __init__(self) -> None:
        self.grey = np.zeros((ROWS, COLUMNS), np.float32)
        self.alpha = np.zeros((ROWS, COLUMNS), np.float32)
        self._x = (np.arange(COLUMNS) - CENTRE[0]) / LENGTH
        self._y = (np.arange(ROWS) - CENTRE[1]) / LENGTH

    def body(
        self, front: float, back: float, radius: float, grey: float, *,
        y: float = 0, nose: float = 0.2, tail: float = 0.3, bluntness: float = 0.5,
    ) -> None:  # fmt: skip
        """A lit body of revolution. `nose` and `tail` are the tapered shares of its length."""
        along = (front - self._x) / (front - back)
        to_nose, to_tail = np.clip(along / nose, 0, 1), np.clip((1 - along) / tail, 0, 1)
        radii = radius * (to_nose * (2 - to_nose)) ** bluntness * (to_tail * (2 - to_tail)) ** 0.7
        rows, columns = np.nonzero(np.abs(self._y[:, None] - y) < radii)
        up = (self._y[rows] - y) / radii[columns]
        normals = np.stack([-np.gradient(radii, self._x)[columns], up, np.sqrt(1 - up**2)])
        lit = np.clip(_LIGHT @ (normals / np.linalg.norm(normals, axis=0)), 0, 1)
        self.grey[rows, columns] = grey * (0.3 + 0.8 * lit**2) + 90 * lit**24
        self.alpha[rows, columns] = 1

    def panel(self, outline: Outline, grey: float) -> None:
        """A flat part, which darkens from its leading edge to its trailing edge."""
        xs, ys = (np.array(outline) * LENGTH + CENTRE).T
        rows, columns = skimage.draw.polygon(ys, xs, self.alpha.shape)
        leading = np.zeros(ROWS)
        np.maximum.at(leading, rows, columns)
        self.grey[rows, columns] = grey * (0.8 + 0.5 * np.exp((columns - leading[rows]) / 8))
        self.alpha[rows, columns] = 1

    def pair(self, outline: Outline, grey: float) -> None:
        """A panel on each side of the fuselage; the one away from the light is darker."""
        self.panel([(x, -y) for x, y in outline], grey)
        self.panel(outline, grey * 0.8)


def _airliner(canvas: Canvas) -> None:
    canvas.pair([(0.14, 0), (-0.13, 0.47), (-0.18, 0.47), (-0.07, 0.17), (-0.07, 0)], 85)
    canvas.pair([(-0.35, 0), (-0.46, 0.17), (-0.5, 0.17), (-0.46, 0)], 85)
    for y in (-0.16, 0.16):
        canvas.body(0.17, 0.03, 0.03, 80, y=y, nose=0.1, tail=0.5, bluntness=0.3)
    canvas.body(0.5, -0.5, 0.055, 105, nose=0.15, bluntness=0.6)
    canvas.pair([(0.452, 0.003), (0.44, 0.022), (0.425, 0.028), (0.436, 0.003)], 25)
    canvas.panel([(-0.33, 0), (-0.42, 0.008), (-0.5, 0), (-0.42, -0.008)], 40)


def _fighter(canvas: Canvas) -> None:
    canvas.pair([(0.24, 0), (0.02, 0.1), (-0.2, 0.32), (-0.28, 0.32), (-0.28, 0)], 75)
    canvas.pair([(-0.28, 0), (-0.44, 0.19), (-0.5, 0.19), (-0.49, 0)], 70)
    for y in (-0.325, 0.325):
        canvas.body(-0.1, -0.31, 0.008, 110, y=y)
    for y in (-0.04, 0.04):
        canvas.body(0.12, -0.5, 0.036, 70, y=y, nose=0.05, tail=0.08)
    canvas.body(0.5, -0.42, 0.05, 85, nose=0.26, bluntness=0.75)
    canvas.body(0.35, 0.17, 0.024, 35, nose=0.45, tail=0.55)


def _turboprop(canvas: Canvas) -> None:
    """Seen from the side."""
    canvas.panel([(-0.22, -0.04), (-0.34, -0.08), (-0.43, -0.26), (-0.5, -0.26), (-0.46, 0)], 65)
    canvas.body(-0.39, -0.51, 0.009, 70, y=-0.26)
    canvas.panel([(0.1, -0.05), (0.05, -0.17), (0.0, -0.17), (-0.03, -0.05)], 75)
    canvas.body(0.5, -0.49, 0.058, 110, nose=0.14, tail=0.38, bluntness=0.55)
    canvas.panel([(0.45, -0.022), (0.425, -0.043), (0.39, -0.043), (0.39, -0.022)], 22)
    for x in np.arange(-0.24, 0.33, 0.035).tolist():
        canvas.panel([(x, -0.022), (x + 0.013, -0.022), (x + 0.013, -0.006), (x, -0.006)], 30)
    canvas.panel([(0.11, -0.055), (0.04, 0.09), (-0.01, 0.09), (-0.03, -0.055)], 55)
    canvas.body(0.21, 0.0, 0.024, 70, y=-0.02, nose=0.25, tail=0.5)
    canvas.body(0.195, 0.185, 0.09, 30, y=-0.02, nose=0.5, tail=0.5)


def _glider(canvas: Canvas) -> None:
    """White, so brighter than the sky."""
    canvas.pair([(0.2, 0), (0.19, 0.35), (0.16, 0.58), (0.12, 0.58), (0.08, 0)], 240)
    canvas.pair([(-0.42, 0), (-0.45, 0.15), (-0.49, 0.15), (-0.5, 0)], 240)
    canvas.body(0.3, -0.5, 0.02, 240, tail=0.6)
    canvas.body(0.5, -0.1, 0.052, 250, nose=0.35, tail=0.55, bluntness=0.6)
    canvas.body(0.43, 0.22, 0.03, 50, nose=0.5, tail=0.5)


PAINTERS: dict[str, Callable[[Canvas], None]] = {
    "airliner": _airliner,
    "fighter": _fighter,
    "turboprop": _turboprop,
    "glider": _glider,
}
