"""The size of what stands at a mark, from how firmly the picture fixes a place at each scale."""

import math

import numpy as np

from rbfcore.anchored.jit import kernel
from rbfcore.anchored.view import SQUARE, View, look
from rbfcore.tracker import Image

SMALLEST = 0.85  # pixels
LARGEST = 0.05  # of the picture's shorter side
SMOOTHING, WINDOW = 0.7, 1.1  # deviations, in sizes, for gradients and for their average
NOISE_MARGIN = 3.0  # times the squared gradient that noise would give
BANDING = 0.2  # levels; the gradient that compression leaves in a clear sky
STRAIGHT = 0.1  # the gradient along an edge, over that across it
VALLEY = 1.25  # a rise by this factor is another, larger thing


class NoFigure(Exception):
    def __init__(self, is_edge: bool) -> None:
        self.is_edge = is_edge


def size_at(
    image: Image, aspect: float, mark: complex, basis: np.ndarray, roundness: float
) -> float:
    """The middle of the first range of sizes at which the mark is well fixed on both axes.

    A peak would be ill-defined for a corner, which looks the same at many sizes.
    """
    steps = max(int(2 * np.log2(LARGEST * min(image.shape[:2]) / SMALLEST)), 8)
    sizes = SMALLEST * np.sqrt(2) ** np.arange(steps + 1)
    views = (look(image, aspect, mark, 6 * s * SQUARE, max(1, int(s / 1.2)), basis) for s in sizes)
    tensors = [_gradients(view, mark, size) for view, size in zip(views, sizes, strict=True)]
    squares = np.linalg.eigvalsh(tensors).T
    noise, rounding = _noise(look(image, aspect, mark, 16 * SQUARE, 1, basis).cells)
    expected = noise / (8 * np.pi * SMOOTHING**4 * sizes**2)
    along, across = np.sqrt(np.maximum(squares - NOISE_MARGIN * expected - rounding**2, 0))
    ratio = along / (across + 1e-30)
    if not ratio[1:].max() > STRAIGHT:
        raise NoFigure(is_edge=across[2] > 0.5 * across[5])  # a slope's gradient grows with size
    strength = along * ratio**roundness
    clear = (strength >= strength.max() / 2) & (strength >= np.r_[strength[1:], 0])
    peak = end = int(clear.argmax())
    while end < steps and strength[end + 1] < VALLEY * strength[peak : end + 1].min():
        end += 1
    lobe = np.maximum(strength[: end + 1] - strength[peak] / 2, 0)
    return float(np.exp(np.average(np.log(sizes[: end + 1]), weights=lobe)))


def _gradients(view: View, mark: complex, size: float) -> np.ndarray:
    """The mean products of the changes over one size, down and across."""
    cells = view.cells
    if min(cells.shape[1:]) < 3 or not (known := np.isfinite(cells)).any():
        return np.zeros((2, 2))
    if not known.all():
        cells[~known] = cells[known].mean()
    return _structure_tensor(cells, view.origin - mark, view.pitch, size)


@kernel
def _structure_tensor(
    cells: np.ndarray, corner: complex, pitch: complex, size: float
) -> np.ndarray:
    tensor, total = np.zeros((2, 2)), 0.0
    for plane in cells:
        half = _blurred_down(plane.astype(np.float64), SMOOTHING * size / pitch.imag)
        smooth = _blurred_down(half, SMOOTHING * size / pitch.real)
        total = 0.0
        for y in range(1, smooth.shape[0] - 1):
            for x in range(1, smooth.shape[1] - 1):
                offset = corner + complex(x * pitch.real, y * pitch.imag)
                square = (offset.real**2 + offset.imag**2) / (WINDOW * size) ** 2
                near = math.exp(-0.5 * square) + 1e-60
                down = (smooth[y + 1, x] - smooth[y - 1, x]) * (size / 2 / pitch.imag)
                across = (smooth[y, x + 1] - smooth[y, x - 1]) * (size / 2 / pitch.real)
                tensor[0, 0] += near * down * down
                tensor[0, 1] += near * down * across
                tensor[1, 1] += near * across * across
                total += near
    tensor[1, 0] = tensor[0, 1]
    return tensor / total


@kernel
def _blurred_down(plane: np.ndarray, deviation: float) -> np.ndarray:
    """Its columns blurred, and then transposed, so that a second call blurs the rows."""
    rows, columns = plane.shape
    out, weights = np.zeros((columns, rows)), np.exp(-0.5 * (np.arange(rows) / deviation) ** 2)
    for y in range(rows):
        total = 0.0
        for other in range(rows):
            total += weights[abs(y - other)]
        for other in range(rows):
            for x in range(columns):
                out[x, y] += weights[abs(y - other)] / total * plane[other, x]
    return out


def _noise(cells: np.ndarray) -> tuple[float, float]:
    """The noise's variance, summed over the channels, and the gradient that rounding may give."""
    cells = np.nan_to_num(cells, posinf=0, neginf=0)
    if cells.shape[2] < 3:
        return 0.0, np.inf
    # For Gaussian noise, the median second difference is 1.65 standard deviations.
    deviations = np.median(np.abs(np.diff(cells, 2)), axis=(1, 2)).astype(float) / 1.65
    top = float(np.abs(cells).max())
    is_whole = top > 1 and (len(cells) > 1 or np.array_equal(cells, cells.round()))
    return float(deviations @ deviations), BANDING if is_whole else 1e-6 * top


def offsets(view: View, mark: complex) -> tuple[np.ndarray, np.ndarray]:
    """Of its columns and its rows."""
    (rows, columns), first, pitch = view.cells.shape[1:], view.origin - mark, view.pitch
    return first.real + pitch.real * np.arange(columns), first.imag + pitch.imag * np.arange(rows)


def bell(places: np.ndarray, deviation: float) -> np.ndarray:
    """Gaussian weights, which sum to 1 along the last axis."""
    weights = np.exp(-0.5 * (places / deviation) ** 2) + 1e-30
    return weights / weights.sum(axis=-1, keepdims=True)


def blurring(places: np.ndarray, deviation: float) -> np.ndarray:
    """The matrix that blurs values at these places."""
    return bell(places[:, None] - places, deviation)
