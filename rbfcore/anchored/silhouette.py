"""The centroid of a figure that stands alone on a plain ground, whatever its shape."""

import math

import numpy as np

from rbfcore.anchored.figure import Figure
from rbfcore.anchored.jit import kernel
from rbfcore.anchored.view import SQUARE, look
from rbfcore.tracker import Image

RAYS = 24
_RING = np.exp(1j * math.tau / RAYS * np.arange(RAYS))


def centroid_at(
    figure: Figure, image: Image, place: complex, radius: float, cut: float
) -> tuple[complex, float, np.ndarray]:
    """`centroid` in a picture, with the cells that were looked at."""
    cells, origin, pitch = look(
        image, figure.aspect, place, 1.4 * radius * SQUARE, figure.grain, figure.mix
    )
    start = complex((place - origin).real / pitch.real, (place - origin).imag / pitch.imag)
    cell, rough = centroid(cells, start, radius / figure.grain, cut)
    return origin + complex(cell.real * pitch.real, cell.imag * pitch.imag), rough, cells


@kernel
def centroid(cells: np.ndarray, place: complex, radius: float, cut: float) -> tuple[complex, float]:
    """Of what differs from the circle about `place`, by `cut` of its usual contrast, in cells.

    The second figure is the share of that circle that is not plain ground.
    """
    channels, rows, columns = cells.shape
    ring, rough = np.empty((channels, RAYS), np.float32), 1.0
    squares = np.empty((rows, columns), np.float32)
    for _ in range(2 if rows * columns else 0):
        for ray in range(RAYS):
            at = place + radius * _RING[ray]
            x, y = min(max(round(at.real), 0), columns - 1), min(max(round(at.imag), 0), rows - 1)
            for k in range(channels):
                ring[k, ray] = cells[k, y, x]
        ground = _medoid(ring)
        power, weight = 0.0, 1e-60
        for y in range(rows):
            for x in range(columns):
                square = 0.0
                if (x - place.real) ** 2 + (y - place.imag) ** 2 < radius**2:
                    for k in range(channels):
                        square += (cells[k, y, x] - ring[k, ground]) ** 2
                squares[y, x] = square
                power += square**2
                weight += square
        bar = (cut * cut * power / weight) ** 2
        if not 0 < bar < np.inf:
            return place, 1.0
        moment, area, rough = 0j, 0.0, 0.0
        for y in range(rows):
            for x in range(columns):
                share = 1 - bar / (np.float64(squares[y, x]) ** 2 + bar)
                moment += complex(share * x, share * y)
                area += share
        for ray in range(RAYS):
            square = 0.0
            for k in range(channels):
                square += (ring[k, ray] - ring[k, ground]) ** 2
            rough += square**2 / (square**2 + bar) / RAYS
        place = moment / area
    return place, rough


@kernel
def _medoid(ring: np.ndarray) -> int:
    """The column that is nearest to all the others."""
    best, least = 0, np.float32(np.inf)
    for ray in range(RAYS):
        total = np.float32(0)
        for k in range(len(ring)):
            for other in range(RAYS):
                total += abs(ring[k, ray] - ring[k, other])
        best, least = (ray, total) if total < least else (best, least)
    return best
