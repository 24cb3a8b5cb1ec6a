"""Reticles and text: thin lines of any shade that stay put in the picture while the tag moves."""

import numpy as np

from rbfcore.anchored.jit import kernel
from rbfcore.tracker import Image, Point
from rbfcore.window import read_window

LINE_WIDTH = 1 / 160  # of the picture's shorter side, at most
LEAST_WIDTH = 3  # pixels
STAYED = 0.2  # a line's change, over its contrast
SHADE = 0.2  # of the strongest line's contrast, within which an overlay is of one level
SHADES = 12  # that are told apart
MATTERS = 1.5  # that contrast, over the picture's deviation near the mark

_DIRECTIONS = (0, 1), (1, 0), (1, 1), (1, -1)


class Painted:
    """A picture in which the overlay's pixels are filled in from those on either side."""

    def __init__(self, unpainted: Image, overlay: np.ndarray) -> None:
        self.unpainted, self.shape, self._overlay = unpainted, unpainted.shape, overlay

    def __getitem__(self, window: tuple[slice, slice], /) -> np.ndarray:
        pixels, overlay = self.unpainted[window], self._overlay[window]
        if overlay.shape != pixels.shape[:2] or not overlay.any():
            return pixels
        painted = pixels.astype(np.float32, order="C")
        _paint(painted.reshape(*overlay.shape, -1), np.ascontiguousarray(overlay))
        return painted


def find_overlay(marked: Image, now: Image, mark: Point, size: float) -> np.ndarray | None:
    """Which pixels of the whole picture belong to one, if it is near enough the mark to matter."""
    rows, columns = marked.shape[:2]
    width = max(round(LINE_WIDTH * min(rows, columns)), LEAST_WIDTH)
    reach = int(4 * size) + width
    near = round(mark[0]) - reach, round(mark[1]) - reach, 2 * reach + 1, 2 * reach + 1
    lines, then = _still_lines(marked, now, near, width)
    if not (strongest := lines.max()) > MATTERS * then.std():
        return None
    shares, edges = np.histogram(then, SHADES, weights=lines)
    shade = edges[shares.argmax() :][:2].mean()

    def of_one_shade(lines: np.ndarray, levels: np.ndarray) -> np.ndarray:
        return (lines > SHADE * strongest) & (np.abs(levels - shade) < SHADE * strongest)

    # A line is longer than it is wide, and a spot may be the target.
    if of_one_shade(lines, then).sum() < 2 * reach:
        return None
    overlay = of_one_shade(*_still_lines(marked, now, (0, 0, columns, rows), width))
    # Its soft edges, and the ringing that compression adds.
    wider = np.pad(overlay, 1)
    return overlay | wider[2:, 1:-1] | wider[:-2, 1:-1] | wider[1:-1, 2:] | wider[1:-1, :-2]


def _still_lines(
    marked: Image, now: Image, box: tuple[int, int, int, int], width: int
) -> tuple[np.ndarray, np.ndarray]:
    """By how much each unchanged pixel stands out from both its sides, and the marked levels."""
    left, top, columns, rows = box
    around = left - width, top - width, columns + 2 * width, rows + 2 * width
    before, after = (
        np.atleast_3d(read_window(each, *around)).mean(axis=2) for each in (marked, now)
    )

    def shifted(down: int, right: int) -> np.ndarray:
        return before[width + down :, width + right :][:rows, :columns]

    level, lines = shifted(0, 0), np.zeros((rows, columns), np.float32)
    for down, right in _DIRECTIONS:
        one, other = (level - shifted(way * down, way * right) for way in (width, -width))
        lines = np.fmax(lines, np.maximum(np.minimum(one, other), -np.maximum(one, other)))
    change = np.abs(after[width:-width, width:-width] - level)
    return lines * (change < STAYED * lines), level


@kernel
def _paint(pixels: np.ndarray, overlay: np.ndarray) -> None:
    """Interpolate across the overlay, in the direction in which it is thinnest."""
    rows, columns = overlay.shape
    for y in range(rows):
        for x in range(columns):
            shortest = 1 << 30
            if not overlay[y, x]:
                continue
            for dy, dx in _DIRECTIONS:
                ahead, behind = _way_out(overlay, y, x, dy, dx), _way_out(overlay, y, x, -dy, -dx)
                length = (ahead + behind) * (2 + abs(dx * dy)) * (1 if ahead and behind else 99)
                if 0 < length < shortest:
                    shortest = length
                    share = behind / (ahead + behind) if ahead and behind else 1.0 * (ahead > 0)
                    for k in range(pixels.shape[2]):
                        one = pixels[y + ahead * dy, x + ahead * dx, k]
                        other = pixels[y - behind * dy, x - behind * dx, k]
                        pixels[y, x, k] = other + share * (one - other)


@kernel
def _way_out(overlay: np.ndarray, y: int, x: int, dy: int, dx: int) -> int:
    """The steps to the first clear pixel, or 0 if there is none nearby."""
    for steps in range(1, 8 * LEAST_WIDTH):
        row, column = y + steps * dy, x + steps * dx
        if not (0 <= row < overlay.shape[0] and 0 <= column < overlay.shape[1]):
            break
        if not overlay[row, column]:
            return steps
    return 0
