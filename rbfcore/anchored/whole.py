"""The whole of a small target on a plain ground, which is there however its look has changed."""

from typing import NamedTuple

import numpy as np

from rbfcore.anchored.figure import Figure
from rbfcore.anchored.ground import Memory
from rbfcore.anchored.silhouette import centroid_at
from rbfcore.tracker import Image

RADII = (4.0, 6.0, 9.0, 13.5, 20.0)  # of the circles that are tried, in sizes
FAINT = 0.25  # of its contrast, under which the circle counts as plain
ALIKE = 3.0  # the factor by which its contrast may change


class Whole(NamedTuple):
    middle: complex
    radius: float  # of a plain circle about it
    contrast: float
    level: float  # of the ground


def whole_again(
    figure: Figure, then: Memory, image: Image, expected: complex, plain_below: float
) -> tuple[complex, Whole] | None:
    """Where the tag is on it, if it stood alone when last seen and stands so where expected."""
    if (earlier := then.image_like(image)) is None:
        return None
    if not (before := _whole_at(figure, earlier, then.place, 0.0, plain_below)):
        return None
    offset = then.place - before.middle
    if not (now := _whole_at(figure, image, expected - offset, before.radius, plain_below)):
        return None
    is_alike = 1 / ALIKE < now.contrast / before.contrast < ALIKE
    is_same_ground = abs(now.level - before.level) < before.contrast
    return (now.middle + offset / 2, now) if is_alike and is_same_ground else None


def _whole_at(
    figure: Figure, image: Image, place: complex, least: float, plain_below: float
) -> Whole | None:
    for radius in (each * figure.size + 1 for each in RADII):
        if radius < least:
            continue
        middle, rough, cells = centroid_at(figure, image, place, radius, FAINT)
        if rough < plain_below and abs(middle - place) < radius * 0.7:
            level = float(np.median(cells[0]))
            return Whole(middle, radius, float(np.abs(cells[0] - level).max()) + 1e-30, level)
    return None
