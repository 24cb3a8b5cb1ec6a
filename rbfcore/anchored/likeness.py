"""How much each place in a view is like a template of the figure.

Both are taken as contrast: each cell less the mean of its surroundings. Filters run over whole
planes as flat arrays, so that they vectorise. Each leaves REACH cells of waste at the edges.
"""

import math

import numpy as np

from rbfcore.anchored.jit import kernel

REACH = 6  # cells from a template's middle to its side
SIDE = 2 * REACH + 1
MARGIN = 2 * REACH + 1  # cells that are read around the places that are judged
SHORTLIST = 48  # peaks whose clutter is measured
_FINE = np.array([0.25, 0.5, 0.25], np.float32)


@kernel
def contrast(
    cells: np.ndarray, left: int, top: int, columns: int, rows: int, surround: np.ndarray
) -> np.ndarray:
    """The contrast and the level of the cells from (`left`, `top`) on, with REACH more all round.

    Rows end in waste. Past the view's edge its last cells repeat, as does one before a missing one.
    """
    height, width = rows + 2 * MARGIN, columns + 2 * MARGIN
    result = np.zeros((2, len(cells), rows + 2 * REACH, width), np.float32)
    padded = np.empty(height * width, np.float32)
    for channel in range(len(cells)):
        _pad(cells[channel], left - MARGIN, top - MARGIN, padded.reshape(height, width))
        fine = _three_taps(_three_taps(padded, width), 1)
        around = _taps(_taps(fine, surround, width), surround, 1)
        centre = fine[REACH * width + REACH :]
        out, level = result[0, channel].reshape(-1), result[1, channel].reshape(-1)
        for i in range(around.size):
            out[i], level[i] = centre[i] - around[i], centre[i]
    return result


@kernel
def _pad(plane: np.ndarray, left: int, top: int, padded: np.ndarray) -> None:
    rows, columns = plane.shape
    height, width = padded.shape
    first = min(max(-left, 0), width)
    last = max(min(columns - left, width), first)
    for row in range(height):
        line, out = plane[min(max(top + row, 0), rows - 1)], padded[row]
        source, inner = line[left + first :], out[first:]
        for i in range(first):
            out[i] = line[0]
        for i in range(last - first):
            inner[i] = source[i]
        for i in range(last, width):
            out[i] = line[columns - 1]
    flat, total, known = padded.reshape(-1), np.float32(0), np.float32(0)
    for i in range(flat.size):
        total += abs(flat[i])
    for i in range(0 if total < np.inf else flat.size):
        flat[i] = known = flat[i] if abs(flat[i]) < np.inf else known


@kernel
def _three_taps(flat: np.ndarray, step: int) -> np.ndarray:
    out = np.empty(flat.size - 2 * step, np.float32)
    middle, last = flat[step:], flat[2 * step :]
    for i in range(out.size):
        out[i] = _FINE[0] * (flat[i] + last[i]) + _FINE[1] * middle[i]
    return out


@kernel
def _taps(flat: np.ndarray, weights: np.ndarray, step: int) -> np.ndarray:
    out = np.zeros(flat.size - 2 * REACH * step, np.float32)
    _add_taps(out, flat, weights, step)
    return out


@kernel
def _add_taps(sums: np.ndarray, flat: np.ndarray, weights: np.ndarray, step: int) -> None:
    a, b, c, d, e, f, g, h, j, k, m, n, p = weights  # in registers, whatever `sums` may overlap
    s = np.uint64(step)
    for index in range(sums.size):
        i, u = np.uint64(index), np.uint64
        sums[i] += (
            a * flat[i] + b * flat[i + s] + c * flat[i + u(2) * s] + d * flat[i + u(3) * s]
            + e * flat[i + u(4) * s] + f * flat[i + u(5) * s] + g * flat[i + u(6) * s]
            + h * flat[i + u(7) * s] + j * flat[i + u(8) * s] + k * flat[i + u(9) * s]
            + m * flat[i + u(10) * s] + n * flat[i + u(11) * s] + p * flat[i + u(12) * s]
        )  # fmt: skip


@kernel
def without_ground(
    now: np.ndarray, ground: np.ndarray, slack: float, hole: complex, radius: float
) -> np.ndarray:
    """The contrast of `now`, less where it is unchanged from the ground's own.

    The figure hid the ground within `radius` of `hole`, so nothing is taken off there.
    """
    channels, rows, columns = now.shape[1:]
    change, clutter = (
        np.full(rows * columns, np.float32(1e-30)),
        np.zeros(rows * columns, np.float32),
    )
    for channel in range(channels):
        level, before = now[1, channel].reshape(-1), ground[1, channel].reshape(-1)
        own = ground[0, channel].reshape(-1)
        for i in range(change.size):
            change[i] += (level[i] - before[i]) ** 2
            clutter[i] += np.float32(slack) * own[i] * own[i]
    for i in range(change.size):
        change[i] /= change[i] + clutter[i]
    for y in range(max(int(hole.imag - 2 * radius), 0), min(int(hole.imag + 2 * radius) + 1, rows)):
        for x in range(
            max(int(hole.real - 2 * radius), 0), min(int(hole.real + 2 * radius) + 1, columns)
        ):
            square = ((x - hole.real) ** 2 + (y - hole.imag) ** 2) / radius**2
            change[y * columns + x] += (1 - change[y * columns + x]) / (1 + square**3)
    left = np.empty_like(now[0])
    for channel in range(channels):
        seen, out = now[0, channel].reshape(-1), left[channel].reshape(-1)
        for i in range(out.size):
            out[i] = seen[i] * change[i]
    return left


@kernel
def likeness(
    planes: np.ndarray, templates: np.ndarray, weights: np.ndarray, contrast_share: float
) -> tuple[np.ndarray, np.ndarray]:
    """At each place, the likeness of the best template, and which that is; rows end in waste.

    It is a correlation whose divisor leans, by `contrast_share`, from the geometric mean of both
    energies to their arithmetic mean. So it minds contrast, and a faint copy does not match.
    """
    channels, height, width = planes.shape
    squares = np.zeros(height * width, np.float32)
    for channel in range(channels):
        flat = planes[channel].reshape(-1)
        for i in range(squares.size):
            squares[i] += flat[i] * flat[i]
    energy = _taps(_taps(squares, weights, width), weights, 1)
    best = np.zeros((height - 2 * REACH, width), np.float32)
    which = np.zeros(best.shape, np.int32)
    mean = np.float32(contrast_share / 2)
    most, chosen = best.reshape(-1), which.reshape(-1)
    products, line = np.empty(energy.size, np.float32), np.empty(SIDE, np.float32)
    for index in range(len(templates)):
        own = np.float32(1e-30)
        products[:] = 0
        for channel in range(channels):
            flat = planes[channel].reshape(-1)
            for row in range(SIDE):
                for k in range(SIDE):
                    line[k] = weights[row] * weights[k] * templates[index, channel, row, k]
                    own += line[k] * templates[index, channel, row, k]
                _add_taps(products, flat[row * width :], line, 1)
        root = np.float32((1 - contrast_share) * math.sqrt(own))
        for i in range(products.size):
            like = products[i] / (mean * (energy[i] + own) + root * np.sqrt(energy[i]))
            chosen[i] = np.int32(index) if like > most[i] else chosen[i]
            most[i] = like if like > most[i] else most[i]
    return best, which


@kernel
def peaks(
    like: np.ndarray, which: np.ndarray, least: float, centre: complex, spread: float, count: int
) -> np.ndarray:
    """Rows of likeness, x, y, template and clutter for the best peaks over `least`.

    Those near `centre` or on a plain ground are preferred, or twins could crowd them out.
    """
    rows, columns = like.shape[0], like.shape[1] - 2 * MARGIN
    found, size = np.zeros((SHORTLIST + 1, 6)), 0
    bar = np.float32(least)
    for y in range(1, rows - 1):
        above, line, below = like[y - 1], like[y], like[y + 1]
        any_over = False
        for x in range(columns):
            any_over |= line[x] > bar
        for x in range(1, columns - 1 if any_over else 0):
            top = line[x]
            if not (top > bar and top > line[x - 1] and top >= line[x + 1]):
                continue
            if top <= max(above[x - 1], above[x], above[x + 1]):
                continue
            if top < max(below[x - 1], below[x], below[x + 1]):
                continue
            dx, rise_x = _vertex(line[x - 1], top, line[x + 1])
            dy, rise_y = _vertex(above[x], top, below[x])
            value, at = min(top + rise_x + rise_y, 1.0), size
            rank = value + 1 / (1 + abs(complex(x, y) - centre) / spread)
            while at and found[at - 1, 5] < rank:
                for k in range(6):
                    found[at, k] = found[at - 1, k]
                at -= 1
            found[at, 0], found[at, 1], found[at, 2] = value, x + dx, y + dy
            found[at, 3], found[at, 5], size = which[y, x], rank, min(size + 1, SHORTLIST)
    for at in range(size):
        found[at, 4] = _clutter(like, columns, int(found[at, 1] + 0.5), int(found[at, 2] + 0.5))
        found[at, 5] -= 2 * found[at, 4]
    for at in range(min(size, count)):
        best = at
        for other in range(at, size):
            best = other if found[other, 5] > found[best, 5] else best
        for k in range(6):
            found[at, k], found[best, k] = found[best, k], found[at, k]
    return found[: min(size, count), :5]


@kernel
def _clutter(like: np.ndarray, columns: int, x: int, y: int) -> float:
    """The root mean square of the likeness around a place, its own peak aside."""
    total, count = np.float32(0), np.float32(SIDE * SIDE)
    for row in range(max(y - 3 * REACH, 0), min(y + 3 * REACH + 1, len(like))):
        first, is_beside = max(x - 3 * REACH, 0), abs(row - y) > REACH
        line = like[row, first : min(x + 3 * REACH + 1, columns)]
        for i in range(line.size):
            outside = np.float32(is_beside | (abs(first + i - x) > REACH))
            total += outside * line[i] * line[i]
            count += outside
    return math.sqrt(total / count)


@kernel
def _vertex(before: float, top: float, after: float) -> tuple[float, float]:
    """The offset of a parabola's top from the middle of three values, and its height over it."""
    offset = 0.5 * (before - after) / (before - 2 * top + after)
    return offset, 0.25 * (after - before) * offset


@kernel
def cut_out(planes: np.ndarray, centre: complex, across: complex, down: complex) -> np.ndarray:
    """A template whose middle is at `centre`, and whose rows and columns take these steps."""
    template = np.empty((len(planes), SIDE, SIDE), np.float32)
    end_x, end_y = planes.shape[2] - 1.001, planes.shape[1] - 1.001
    for row in range(SIDE):
        for column in range(SIDE):
            place = centre + (column - REACH) * across + (row - REACH) * down
            x, y = min(max(place.real, 0.0), end_x), min(max(place.imag, 0.0), end_y)
            j, i = math.floor(x), math.floor(y)
            for k in range(len(planes)):
                upper = planes[k, i, j] + (x - j) * (planes[k, i, j + 1] - planes[k, i, j])
                lower = planes[k, i + 1, j]
                lower += (x - j) * (planes[k, i + 1, j + 1] - lower)
                template[k, row, column] = upper + (y - i) * (lower - upper)
    return template


@kernel
def compare(one: np.ndarray, other: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """The correlation of two templates, and the contrast of the one over that of the other."""
    product, first, second = 0.0, 1e-60, 1e-60
    for channel in range(len(one)):
        for row in range(SIDE):
            for column in range(SIDE):
                weight = np.float64(weights[row] * weights[column])
                a, b = one[channel, row, column], other[channel, row, column]
                product += weight * a * b
                first += weight * a * a
                second += weight * b * b
    return product / math.sqrt(first * second), math.sqrt(first / second)
