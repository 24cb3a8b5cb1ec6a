"""Which pixels of one picture have moved together into another, and by how much."""

import math

import numpy as np

from rbfcore.anchored.jit import kernel
from rbfcore.anchored.prototype import FACTS, GAIN, HABIT, NOISE, POINTS, SHIFT, X, Y


@kernel
def smoothed(plane: np.ndarray, side: float) -> np.ndarray:
    """By three taps on each axis, the outer two of weight `side`. The border is left as it is."""
    rows, columns = plane.shape
    outer, inner = np.float32(side), np.float32(1 - 2 * side)
    out, line = plane.copy(), np.empty(columns, np.float32)
    for row in range(1, rows - 1):
        above, level, below, result = plane[row - 1], plane[row], plane[row + 1], out[row, 1:]
        for i in range(columns):
            line[i] = inner * level[i] + outer * (above[i] + below[i])
        for i in range(columns - 2):
            result[i] = inner * line[i + 1] + outer * (line[i] + line[i + 2])
    return out


def pooled(plane: np.ndarray) -> np.ndarray:
    """One pixel may match by chance, but not with its neighbours."""
    return smoothed(smoothed(plane, 0.25), 0.25)


def noise_of(fine: np.ndarray) -> float:
    """The noise's deviation, from the finest detail in the smoothest tenth of a picture."""
    rough = smoothed(smoothed(fine * fine, 1 / 3), 1 / 3)[2:-2:3, 2:-2:3].ravel()
    tenth = len(rough) // 10
    return 1.8 * math.sqrt(np.partition(rough, tenth)[tenth]) if len(rough) else 0.0


@kernel
def squared_change(
    then: np.ndarray,
    corner: complex,
    pitch: complex,
    now: np.ndarray,
    position: complex,
    turn: complex,
    strain: complex,
    gain: float,
    level: float,
) -> np.ndarray:
    """For each pixel of `then`, against `now` in this pose and light; 0 where it is not seen."""
    change = np.zeros(then.shape, np.float32)
    end_x, end_y = now.shape[1] - 1, now.shape[0] - 1
    step = (turn + strain) * pitch.real
    dx, dy = np.float32(step.real / pitch.real), np.float32(step.imag / pitch.imag)
    for row in range(then.shape[0]):
        offset = corner + 1j * row * pitch.imag
        first = position + turn * offset + strain * offset.conjugate()
        x0, y0 = np.float32(first.real / pitch.real), np.float32(first.imag / pitch.imag)
        for column in range(then.shape[1]):
            x, y = x0 + dx * np.float32(column), y0 + dy * np.float32(column)
            if not (0 <= x < end_x and 0 <= y < end_y):
                continue
            j, i = np.uint32(x), np.uint32(y)
            x, y, one = x - np.float32(j), y - np.float32(i), np.uint32(1)
            upper = now[i, j] + x * (now[i, j + one] - now[i, j])
            lower = now[i + one, j] + x * (now[i + one, j + one] - now[i + one, j])
            error = upper + y * (lower - upper) - np.float32(gain) * then[row, column]
            error = (error - np.float32(level)) * np.float32(1 / gain)
            change[row, column] = error * error if abs(error) < np.inf else np.float32(0)
    return change


@kernel
def best_shift(
    pixels: np.ndarray,
    pitch: complex,
    prototype: np.ndarray,
    position: complex,
    turn: complex,
    strain: complex,
    light: tuple[float, float],
    reach: int,
) -> complex:
    """The shift, by whole cells up to `reach`, for which most points have their own level."""
    side, noise = 2 * reach + 1, prototype[FACTS, NOISE]
    votes = np.zeros((side, side), np.float32)
    for i in range(POINTS):
        offset = complex(prototype[X, i], prototype[Y, i])
        place = position + turn * offset + strain * offset.conjugate()
        left = round(place.real / pitch.real) - reach
        top = round(place.imag / pitch.imag) - reach
        steep = (prototype[SHIFT, i] ** 2 + prototype[SHIFT + 1, i] ** 2) * pitch.imag**2
        # These pixels are not smoothed, and are up to half a cell off.
        variance = (2 * noise + prototype[HABIT, i] + 0.2 * steep) * light[1] ** 2
        level = np.float32(light[0] + light[1] * prototype[GAIN, i])
        sharpness = np.float32(0.25 / variance)
        first, last = max(-left, 0), min(pixels.shape[1] - left, side)
        for row in range(max(-top, 0), min(pixels.shape[0] - top, side) if last > first else 0):
            line, out = pixels[top + row, left + first :], votes[row, first:]
            for k in range(last - first):
                vote = np.float32(1) - sharpness * (line[k] - level) ** 2
                out[k] += vote if vote > 0 else np.float32(0)
    best_row = best_column = reach
    for row in range(side):
        for column in range(side):
            if votes[row, column] > votes[best_row, best_column]:
                best_row, best_column = row, column
    return complex((best_column - reach) * pitch.real, (best_row - reach) * pitch.imag)
