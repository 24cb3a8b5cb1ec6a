"""Cutting the figure from a still ground: it is the pixels at the mark that have changed since."""

import math

import numpy as np

from rbfcore.anchored.jit import kernel
from rbfcore.anchored.scale import bell, blurring
from rbfcore.tracker import Image, Point
from rbfcore.window import read_window

# Shares of the change at the mark that are left at a place: over this, the figure is not there,
# and under that it is.
STAYED, UNEXPLAINED = 0.7, 0.4
NUDGED = 0.55  # in place of the first, for a tag within one size of the mark
SILHOUETTE = 0.15  # of the squared change at the mark, over which a pixel is the figure's
STILL, CLUTTERED = 0.3, 0.15  # shares of the surroundings, and of their contrast, that must stay
WIDEST = 3.0  # sizes from the mark


class Excerpt:
    """A copy of a picture around a point. Beyond that, its edge pixels repeat."""

    def __init__(self, image: Image, point: Point, reach: int) -> None:
        self.shape, side = image.shape, 2 * reach + 1
        self._left, self._top = round(point[0]) - reach, round(point[1]) - reach
        window = read_window(image, self._left, self._top, side, side)
        self.pixels = window.reshape(side, side, -1)

    def __getitem__(self, window: tuple[slice, slice], /) -> np.ndarray:
        rows, columns = (np.arange(n)[part] for n, part in zip(self.shape, window, strict=False))
        pixels = self.pixels.take(rows - self._top, axis=0, mode="clip")
        pixels = pixels.take(columns - self._left, axis=1, mode="clip")
        return pixels.reshape(len(rows), len(columns), *self.shape[2:])


def has_changed(
    marked: Image, now: Image, mark: Point, there: Point, size: float, least: float
) -> bool:
    """Whether what is `there` differs from what was at the mark, by `least` of its variance."""
    spread = _variance(Excerpt(marked, mark, int(2 * size) + 2).pixels)
    return bool(_difference(marked, mark, now, there, size) > least * spread)


def is_left_behind(
    marked: Image, now: Image, mark: Point, tag: Point | None, size: float, least: float
) -> bool:
    """Whether what was at the mark is gone from there, and is not at `tag` either."""
    if not has_changed(marked, now, mark, mark, size, least):
        return False
    if tag is None:
        return True
    # On a busy ground, some small shift will always explain a part of any change.
    share = NUDGED if math.dist(mark, tag) < size else STAYED
    there, here = (_difference(marked, mark, now, each, size) for each in (tag, mark))
    return there > share * here


def unexplained(marked: Image, now: Image, mark: Point, tag: Point, size: float) -> float:
    """The share of the change at both places that a move from `mark` to `tag` does not explain."""
    change = min(_difference(marked, each, now, each, size) for each in (mark, tag))
    return _difference(marked, mark, now, tag, size) / (change + 1e-60)


def _difference(one: Image, here: Point, other: Image, there: Point, size: float) -> float:
    """The mean square between the middles of a figure at two places."""
    reach = int(size / 2) + 1
    x, y = (round(h) + t - h for h, t in zip(here, there, strict=True))
    pixels = Excerpt(other, (x // 1, y // 1), reach + 1).pixels
    return _mean_square(Excerpt(one, here, reach).pixels, pixels, x % 1.0, y % 1.0)


@kernel
def _mean_square(one: np.ndarray, other: np.ndarray, x: float, y: float) -> float:
    """`other` is a pixel wider all round, and is read at this fraction right of and below `one`."""
    total = 0.0
    for row, column, k in np.ndindex(one.shape):
        (a, b), (c, d) = other[row + 1 : row + 3, column + 1 : column + 3, k]
        total += ((1 - y) * (a + x * (b - a)) + y * (c + x * (d - c)) - one[row, column, k]) ** 2
    return total / one.size


@kernel
def _variance(pixels: np.ndarray) -> float:
    """The mean of the channels'."""
    total = 0.0
    for k in range(pixels.shape[2]):
        total += pixels[:, :, k].var()
    return total / pixels.shape[2]


def cut_figure(marked: Image, now: Image, mark: Point, size: float) -> Excerpt | None:
    """The marked figure on a plain ground, or None if there is no still clutter to cut it from."""
    reach = int(2 * WIDEST * size) + 4
    picture, places = Excerpt(marked, mark, reach), np.arange(-reach, reach + 1.0)
    then, blur = picture.pixels, blurring(places, max(0.6, size / 6))
    change = blur @ ((then - Excerpt(now, mark, reach).pixels) ** 2).mean(axis=2) @ blur.T
    near, around = (np.outer(*[bell(places, sizes * size)] * 2) for sizes in (0.5, 2.5))
    share = change**2 / (change**2 + (SILHOUETTE * (change * near).sum()) ** 2 + 1e-60)
    ground = around * (1 - share)
    if not ground.sum() > STILL:
        return None
    level = np.tensordot(ground, then, 2) / ground.sum()
    contrast = ((then - level) ** 2).mean(axis=2)
    if (contrast * ground).sum() < CLUTTERED * (contrast * around).sum():
        return None
    share /= 1 + (np.add.outer(places**2, places**2) / (WIDEST * size) ** 2) ** 4
    then[:] = level + share[..., None] * (then - level)
    return picture
