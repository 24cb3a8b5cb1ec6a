"""Turning a view into a prototype: a few hundred telling points around the tag."""

import math

import numpy as np

from rbfcore.anchored.jit import kernel

POINTS = 256

# The rows of a prototype. A view is regressed on the first TERMS: how the picture changes under
# a shift (two rows), a turn (scale, then angle), a stretch along the target's axis and a blur;
# then a constant, and the picture itself.
SHIFT, TURN, STRETCH, BLUR, LEVEL, GAIN = 0, 2, 4, 5, 6, 7
TERMS = 8
X, Y = 8, 9  # offset from the tag
FAR = 10  # squared distance from the tag, in units of the focus
NEARNESS = 11  # share of the weight
HABIT = 12  # the usual squared residual, which tells background from target
LAST = 13  # the last residual
FACTS = 14  # single values, in these columns:
AXIS, CONTRAST, RESIDUAL, NOISE, MEAN, TIP_SHARE = 0, 2, 3, 4, 5, 6
ROWS = 15

HABIT_HALVES = 0.1  # the habit at which a point's weight halves
STRONG_CLAIM = 3.5  # beyond the flat radius
DITHER_X, DITHER_Y = 0.7548776662, 0.5698402910  # steps of an even, aperiodic pattern
LEAST_DITHER = 0.01
BISECTIONS = 12


@kernel
def steepness(pixels: np.ndarray) -> np.ndarray:
    """The size of the gradient, in levels a cell; 0 on the border."""
    rows, columns = pixels.shape
    steep, two = np.zeros((rows, columns), np.float32), np.float32(2)
    for row in range(1, rows - 1):
        above, level, below, line = pixels[row - 1], pixels[row], pixels[row + 1], steep[row, 1:]
        for i in range(columns - 2):
            falling, rising = below[i + 2] - above[i], above[i + 2] - below[i]
            gx = two * (level[i + 2] - level[i]) + falling + rising
            gy = two * (below[i + 1] - above[i + 1]) + falling - rising
            line[i] = np.float32(0.125) * math.sqrt(gx * gx + gy * gy)
    return steep


@kernel
def extract(
    pixels: np.ndarray,
    corner: complex,
    pitch: complex,
    claims: np.ndarray,
    radius: float,
    flat_radius: float,
    focus: float,
    noise: float,
) -> np.ndarray:
    """The prototype of a disc about the tag. If that is flat, its contrast is 0.

    `corner` is the first pixel's offset from the tag. Points are dense where their `claims`, of
    mean 1, are strong, and near the tag; they weigh half at a distance of `focus`. Beyond
    `flat_radius` only strong claims count. A gradient as small as `noise` is half believed.
    """
    prototype = np.zeros((ROWS, POINTS), np.float32)
    columns = pixels.shape[1]
    merit = _merits(claims, corner, pitch, radius, flat_radius, focus)
    bar = _bar_for_best(merit)
    count, total, mean, square, edges = 0, 0.0, 0.0, 0.0, 1e-30 + 0j
    for index in range(merit.size):
        if not merit[index] > bar or count == POINTS:
            continue
        y, x = index // columns, index % columns
        u, v = corner.real + x * pitch.real, corner.imag + y * pitch.imag
        centre = pixels[y, x]
        e, w, s, n = pixels[y, x + 1], pixels[y, x - 1], pixels[y + 1, x], pixels[y - 1, x]
        se, sw = pixels[y + 1, x + 1], pixels[y + 1, x - 1]
        ne, nw = pixels[y - 1, x + 1], pixels[y - 1, x - 1]
        # The quadratic B-spline with which `align` samples, so both are equally smooth.
        value = (36.0 * centre + 6.0 * (e + w + s + n) + (se + sw + ne + nw)) / 64
        gx, gy = (2 * (e - w) + se - sw + ne - nw) / 8, (2 * (s - n) + se - ne + sw - nw) / 8
        real = (gx * gx + gy * gy) / (gx * gx + gy * gy + noise**2)
        gx, gy = gx * real / pitch.real, gy * real / pitch.imag
        far = (u * u + v * v) / focus**2
        nearness = 1 / (1 + far)
        prototype[SHIFT, count], prototype[SHIFT + 1, count] = gx, gy
        prototype[TURN, count], prototype[TURN + 1, count] = gx * u + gy * v, gy * u - gx * v
        prototype[BLUR, count] = (e + w + s + n + se + sw + ne + nw - 8 * centre) / 3
        prototype[LEVEL, count], prototype[GAIN, count] = 1, value
        prototype[X, count], prototype[Y, count] = u, v
        prototype[FAR, count], prototype[NEARNESS, count] = far, nearness
        total += nearness
        mean += nearness * value
        square += nearness * value * value
        edges -= math.sqrt(far) * complex(gx, gy) ** 2
        count += 1
    if not count:
        return prototype
    mean /= total
    contrast = math.sqrt(max(square / total - mean * mean, 0.0))
    if not contrast > 1e-6 * abs(mean):
        return prototype

    # The axis is the direction of most edges, as a doubled angle. A stretch across it is the
    # same but for scale; a shear would slide a rounded nose along its own outline, unseen.
    axis = edges / abs(edges)
    for i in range(count):
        gradient = complex(prototype[SHIFT, i], prototype[SHIFT + 1, i])
        offset = complex(prototype[X, i], prototype[Y, i])
        prototype[STRETCH, i] = (gradient * offset * axis.conjugate()).real
        prototype[GAIN, i] = (prototype[GAIN, i] - mean) / contrast
        prototype[NEARNESS, i] /= total
        for term in range(BLUR + 1):
            prototype[term, i] /= contrast
    facts = prototype[FACTS]
    facts[AXIS], facts[AXIS + 1], facts[CONTRAST] = axis.real, axis.imag, contrast
    facts[MEAN] = mean
    return prototype


@kernel
def pivot(prototype: np.ndarray) -> tuple[float, float]:
    """The place about which a turn shows least: its distance, and that of the edges that show it.

    The second is 0 for any part of a disc. Points that are usually wrong count for little.
    """
    xx = xy = yy = x = y = square = 1e-30
    for i in range(POINTS):
        weight = prototype[NEARNESS, i] / (1 + prototype[HABIT, i] / HABIT_HALVES) ** 2
        across, down, turn = prototype[SHIFT, i], prototype[SHIFT + 1, i], prototype[TURN + 1, i]
        xx += weight * across * across
        xy += weight * across * down
        yy += weight * down * down
        x += weight * across * turn
        y += weight * down * turn
        square += weight * turn * turn
    centre = complex(yy * x - xy * y, xx * y - xy * x) * (1 / (xx * yy - xy * xy + 1e-60))
    return abs(centre), math.sqrt(max(square - centre.real * x - centre.imag * y, 0) / (xx + yy))


@kernel
def _merits(
    claims: np.ndarray,
    corner: complex,
    pitch: complex,
    radius: float,
    flat_radius: float,
    focus: float,
) -> np.ndarray:
    """The claims, thinned with distance and dithered, so that they become odds."""
    rows, columns = claims.shape
    merit = np.zeros(rows * columns, np.float32)
    thinning, step = np.float32(1 / focus**2), np.float32(pitch.real)
    first = np.float32(corner.real + pitch.real)
    rim, flat_rim = np.float32(radius**2), np.float32(min(radius, flat_radius) ** 2)
    for row in range(1, rows - 1):
        line, claim = merit[row * columns + 1 :], claims[row, 1:]
        down, phase = np.float32((corner.imag + row * pitch.imag) ** 2), np.float32(row * DITHER_Y)
        for i in range(columns - 2):
            square = down + (first + step * np.float32(i)) ** 2
            dither = phase + np.float32(DITHER_X) * np.float32(i)
            dither += np.float32(LEAST_DITHER) - np.floor(dither)
            within = square < (rim if claim[i] > np.float32(STRONG_CLAIM) else flat_rim)
            line[i] = claim[i] / (dither + dither * square * thinning) if within else np.float32(0)
    return merit


@kernel
def _bar_for_best(merit: np.ndarray) -> float:
    """A value that at most POINTS of the merits exceed, and not many fewer."""
    low, high = np.float32(1e-2), np.float32(1e3)
    for _ in range(BISECTIONS):
        bar = np.float32(math.sqrt(low * high))
        above = np.float32(0)
        for i in range(merit.size):
            above += np.float32(merit[i] > bar)
        if above > POINTS:
            low = bar
        else:
            high = bar
    return float(high)
