"""Operations on pixels that several effects share."""

from collections.abc import Callable
from functools import cache

import numpy as np

from rbfcore.jit import compiled
from rbfcore.levels import LUMA_WEIGHTS
from testbed.effects.base import Depth, Draw, Window


def luma(pixels: np.ndarray) -> np.ndarray:
    return pixels @ LUMA_WEIGHTS[:, None] if pixels.shape[2] == 3 else pixels


def burn(pixels: np.ndarray, shade: float, opacity: float | np.ndarray, depth: Depth) -> None:
    """Lay a grey level over pixels of any type."""
    change = (depth.level(shade) - pixels.astype(float)) * opacity
    pixels[...] = pixels + (change if pixels.dtype.kind == "f" else np.trunc(change))


def from_whole(
    draw: Draw, shape: tuple[int, int], change: Callable[[np.ndarray], np.ndarray]
) -> Draw:
    """For an effect that needs the whole picture, which is then drawn and changed once."""
    whole = cache(lambda: change(draw((0, 0, shape[1], shape[0]))))

    def drawn(window: Window) -> np.ndarray:
        left, top, width, height = window
        return whole()[top : top + height, left : left + width].copy()

    return drawn


def padded(draw: Draw, shape: tuple[int, int], window: Window) -> np.ndarray:
    """A window that may reach past the picture, where the edge pixels repeat."""
    left, top, width, height = window
    xs = np.arange(left, left + width).clip(0, shape[1] - 1)
    ys = np.arange(top, top + height).clip(0, shape[0] - 1)
    x, y = xs.item(0), ys.item(0)
    inside = draw((x, y, xs.item(-1) + 1 - x, ys.item(-1) + 1 - y))
    if inside.shape[:2] == (height, width):
        return inside
    return inside.take(ys - y, axis=0).take(xs - x, axis=1)


@compiled()
def convolved(pixels: np.ndarray, across: np.ndarray, down: np.ndarray) -> np.ndarray:
    """A separable filter, wherever it fits wholly inside the pixels."""
    rows, columns, channels = pixels.shape
    height, width = rows - len(down) + 1, columns - len(across) + 1
    flat = pixels.reshape(rows, columns * channels)
    result = np.zeros((height, width * channels), np.float32)
    for y in range(height):
        row, out = np.zeros(columns * channels, np.float32), result[y]
        for j in range(len(down)):
            source, weight = flat[y + j], down[j]
            for x in range(len(row)):
                row[x] += weight * source[x]
        for i in range(len(across)):
            source, weight = row[i * channels :], across[i]
            for x in range(len(out)):
                out[x] += weight * source[x]
    return result.reshape(height, width, channels)
