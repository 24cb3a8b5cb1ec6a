"""The mean of aligned frames, in which noise and passing ground fade and the figure stays."""

import numpy as np

from rbfcore.anchored.jit import kernel
from rbfcore.anchored.view import View


class Average:
    """Its view is that of an anchor, whose picture it begins with."""

    def __init__(self, view: View, tag: complex) -> None:
        self.view, self.count, self._tag = view._replace(cells=view.cells.copy()), 1, tag

    def add(self, now: View, position: complex, turn: complex, strain: complex) -> None:
        """`now` shows the target in this pose."""
        self.count += 1
        cells, origin, pitch = self.view
        _blend(
            cells[0], origin - self._tag, pitch, now.cells[0], position - now.origin,
            turn, strain, 1 / self.count,
        )  # fmt: skip


@kernel
def _blend(
    mean: np.ndarray,
    corner: complex,
    pitch: complex,
    pixels: np.ndarray,
    position: complex,
    turn: complex,
    strain: complex,
    share: float,
) -> None:
    end_x, end_y = pixels.shape[1] - 1, pixels.shape[0] - 1
    for row in range(mean.shape[0]):
        for column in range(mean.shape[1]):
            offset = corner + complex(column * pitch.real, row * pitch.imag)
            place = position + turn * offset + strain * offset.conjugate()
            x, y = place.real / pitch.real, place.imag / pitch.imag
            if not (0 <= x < end_x and 0 <= y < end_y):
                continue
            j, i = int(x), int(y)
            upper = pixels[i, j] + (x - j) * (pixels[i, j + 1] - pixels[i, j])
            lower = pixels[i + 1, j] + (x - j) * (pixels[i + 1, j + 1] - pixels[i + 1, j])
            value = upper + (y - i) * (lower - upper)
            if abs(value) < np.inf:
                mean[row, column] += share * (value - mean[row, column])
