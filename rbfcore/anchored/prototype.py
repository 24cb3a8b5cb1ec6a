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
AXIS, CONTRAST, RESIDUAL, NOISE = 0, 2, 3, 4
ROWS = 15

FLAT_SHARE = 0.5  # how well a flat pixel competes for a place with one of average steepness
FLAT_REACH = 3.0  # foci, beyond which only edges are taken, so that less of a frame is read
FAR_STEEPNESS = 3.0  # times the average gradient, for such an edge
DITHER_X, DITHER_Y = 0.7548776662, 0.5698402910  # steps of an even, aperiodic pattern
LEAST_DITHER = 0.01
BISECTIONS = 12


@kernel
def extract(
    pixels: np.ndarray, origin: complex, pitch: complex, tag: complex, radius: float, focus: float
) -> np.ndarray:
    """The prototype of the disc around `tag`. If that is flat, its contrast is 0.

    Points are dense near the tag and on edges, and weigh half at a distance of `focus`.
    """
    prototype = np.zeros((ROWS, POINTS), np.float32)
    rows, columns = pixels.shape
    if rows < 3 or columns < 3:
        return prototype
    corner = origin - tag
    merit, steepness = _merits(pixels, corner, pitch, radius, focus)
    if not steepness > 0:
        return prototype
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
        real = (gx * gx + gy * gy) / (gx * gx + gy * gy + steepness**2)  # the rest is noise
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
    return prototype


@kernel
def _merits(
    pixels: np.ndarray, corner: complex, pitch: complex, radius: float, focus: float
) -> tuple[np.ndarray, float]:
    """Each pixel's claim to be a point, dithered so that claims become odds; the mean gradient."""
    rows, columns = pixels.shape
    merit = np.zeros(rows * columns, np.float32)
    two, total = np.float32(2), np.float32(0)
    for row in range(1, rows - 1):
        above, level, below = pixels[row - 1], pixels[row], pixels[row + 1]
        line = merit[row * columns + 1 :]
        for i in range(columns - 2):
            falling, rising = below[i + 2] - above[i], above[i + 2] - below[i]
            gx = two * (level[i + 2] - level[i]) + falling + rising
            gy = two * (below[i + 1] - above[i + 1]) + falling - rising
            line[i] = math.sqrt(gx * gx + gy * gy)
            total += line[i]
    mean = total / ((rows - 2) * (columns - 2))
    unit, thinning = np.float32(1 / mean), np.float32(1 / focus**2)
    first, step, rim = np.float32(corner.real + pitch.real), np.float32(pitch.real), radius**2
    flat_rim = min(rim, (FLAT_REACH * focus) ** 2)
    for row in range(1, rows - 1):
        line = merit[row * columns + 1 :]
        down, phase = np.float32((corner.imag + row * pitch.imag) ** 2), np.float32(row * DITHER_Y)
        for i in range(columns - 2):
            square = down + (first + step * np.float32(i)) ** 2
            dither = phase + np.float32(DITHER_X) * np.float32(i)
            dither += np.float32(LEAST_DITHER) - np.floor(dither)
            claim = (line[i] * unit + np.float32(FLAT_SHARE)) / (
                dither + dither * square * thinning
            )
            edge = line[i] * unit > np.float32(FAR_STEEPNESS)
            within = square < (np.float32(rim) if edge else np.float32(flat_rim))
            line[i] = claim if within else np.float32(0)
    return merit, mean / 8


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
