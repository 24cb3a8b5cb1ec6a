"""Posing a prototype on a view to a fraction of a pixel, by robust Gauss–Newton steps.

Each step samples the view at the posed points and regresses the samples on the prototype's
terms. The amounts of the geometric terms, over that of the picture itself, are how far the pose
is off, whatever the brightness and contrast.
"""

import math

import numpy as np

from rbfcore.anchored.jit import kernel
from rbfcore.anchored.prototype import (
    AXIS,
    BLUR,
    CONTRAST,
    FACTS,
    FAR,
    GAIN,
    HABIT,
    LAST,
    NEARNESS,
    NOISE,
    POINTS,
    RESIDUAL,
    SHIFT,
    STRETCH,
    TERMS,
    TURN,
    X,
    Y,
)

MAX_STEPS = 8
SETTLED = 0.2  # a step shorter than this many of the view's pixels is the last
LEVER = 10.0  # pixels from the tag at which a step's turn is measured
MOST_GROWTH = 5.0
MOST_STRETCH = 0.6
LEAST_SEEN = 0.25  # share of the weight that must lie in the picture
LEAST_GAIN = 0.1  # of normalised samples on the normalised picture
LEAST_VARIANCE = 0.0001  # residuals are in units of the patch's contrast

OUTLIER = 2.0  # squared residual, over the typical one, that halves a point's weight
HABIT_RATE, FACT_RATE = 0.25, 0.1
HABIT_HALVES = 0.1  # the habit at which a point's weight halves
LEAST_FACT = 0.001  # residuals and noise under this are alike

# A patch may be burnt out once its contrast has grown. Levels are in units of that contrast.
BURNT_GAIN = 1.2
BURNT_FLAT = 0.02
BURNT_SHARE = 0.1
BURNT_BAND = 0.25

# How firmly each term is held to its guess, as a multiple of the residual variance.
HOLD_SHIFT, HOLD_BLUR, HOLD_TURN, HOLD_STRETCH = 0.03, 1.0, 100.0, 2500.0
RELAX_STRETCH = 0.3  # the guess gives up this share of its stretch

# The rows of the work array, which has a column for each point.
VALUES, SEEN, WEIGHTS, ERRORS, SCRATCH, XS, YS = range(7)
WORK_ROWS = 7

ADAPT_BELOW = 0.4  # misfit

# misfit, position, turn, strain, gain, and the position's variance were the residuals noise
Fit = tuple[float, complex, complex, complex, float, float]


@kernel
def align(
    pixels: np.ndarray,
    origin: complex,
    pitch: complex,
    prototype: np.ndarray,
    position: complex,
    turn: complex,
    strain: complex,
    adapt: bool,
) -> Fit:
    """The best fit near a pose; its misfit is 1 if there is none.

    With `adapt`, a good fit may update the prototype's habits.
    """
    failed = (1.0, position, turn, strain, 1.0, 0.0)
    facts = prototype[FACTS]
    if pixels.shape[0] < 3 or pixels.shape[1] < 4 or not facts[CONTRAST] > 0:
        return failed
    work = np.empty((WORK_ROWS, POINTS), np.float32)
    taps = np.empty((3, 4 * POINTS), pixels.dtype)
    normal = np.empty((TERMS + 2, TERMS))
    solution = normal[TERMS]
    axis = complex(facts[AXIS], facts[AXIS + 1])
    stretch = (strain * (turn * axis).conjugate()).real / _square(turn)
    strain = stretch * axis * turn
    to_guess, guess_stretch = turn.conjugate() * (1 / _square(turn)), stretch * (1 - RELAX_STRETCH)
    # Noise is best averaged over the whole patch, but a change of shape is best ignored far from
    # the tag. So the weights narrow as the residual outgrows its own change from frame to frame.
    narrowing = ((facts[RESIDUAL] / 2 + LEAST_FACT) / (facts[NOISE] + LEAST_FACT)) ** 0.75
    gain, spread, variance = 1.0, 0.0, 0.0
    for step in range(MAX_STEPS):
        _sample(pixels, pitch, prototype, position - origin, turn, strain, work, taps)
        spread = _normalise(work)
        if not spread > 0:
            return failed
        variance = _weigh(prototype, work, step == 0, narrowing) + LEAST_VARIANCE
        if spread > BURNT_GAIN * facts[CONTRAST]:
            _ignore_burnt(prototype, work)
        _normal_equations(prototype, work, normal)
        turned = gain * (turn * to_guess - 1)
        _hold(normal, SHIFT, variance * HOLD_SHIFT, 0.0)
        _hold(normal, SHIFT + 1, variance * HOLD_SHIFT, 0.0)
        _hold(normal, TURN, variance * HOLD_TURN, turned.real)
        _hold(normal, TURN + 1, variance * HOLD_TURN, turned.imag)
        _hold(normal, STRETCH, variance * HOLD_STRETCH, gain * (stretch - guess_stretch))
        _hold(normal, BLUR, variance * HOLD_BLUR, 0.0)
        _solve(normal)
        gain = solution[GAIN]
        if not gain > LEAST_GAIN:
            return failed
        _subtract_fit(prototype, solution, work)
        undo = 1 / gain
        shift = complex(solution[SHIFT] * undo, solution[SHIFT + 1] * undo)
        twist = complex(solution[TURN] * undo, solution[TURN + 1] * undo)
        position -= turn * shift + strain * shift.conjugate()
        turn -= turn * twist
        stretch -= solution[STRETCH] * undo
        strain = stretch * axis * turn
        if not (MOST_GROWTH**-2 < _square(turn) < MOST_GROWTH**2 and abs(stretch) < MOST_STRETCH):
            return failed
        if _square(shift) + LEVER**2 * _square(twist) < (SETTLED * pitch.imag) ** 2:
            break
    misfit = _judge(prototype, work, gain, adapt)
    doubt = variance * _shift_variance(normal) * _square(turn) / gain**2
    return misfit, position, turn, strain, gain * spread / facts[CONTRAST], doubt


@kernel
def _square(z: complex) -> float:
    return z.real * z.real + z.imag * z.imag


@kernel
def _sample(
    pixels: np.ndarray,
    pitch: complex,
    prototype: np.ndarray,
    offset: complex,
    turn: complex,
    strain: complex,
    work: np.ndarray,
    taps: np.ndarray,
) -> None:
    """VALUES gets the view at the posed points, and SEEN their nearness, or 0 outside the view.

    A quadratic B-spline, unlike bilinear sampling, smooths alike wherever between pixels it
    falls, so it draws no position towards whole pixels. Only the middle loop is not vectorised.
    """
    height, width = pixels.shape
    along, across = turn + strain, 1j * (turn - strain)
    x0, y0 = np.float32(offset.real / pitch.real - 0.5), np.float32(offset.imag / pitch.imag - 0.5)
    xu, xv = np.float32(along.real / pitch.real), np.float32(across.real / pitch.real)
    yu, yv = np.float32(along.imag / pitch.imag), np.float32(across.imag / pitch.imag)
    zero, half, one = np.float32(0), np.float32(0.5), np.float32(1)
    end_x, end_y = np.float32(width - 3), np.float32(height - 2)
    places = work[SCRATCH].view(np.uint32)
    for i in range(POINTS):
        u, v = prototype[X, i], prototype[Y, i]
        x, y = x0 + xu * u + xv * v, y0 + yu * u + yv * v
        inside = (x >= zero) & (x < end_x) & (y >= zero) & (y < end_y)
        x, y = (x if inside else zero), (y if inside else zero)
        work[SEEN, i] = prototype[NEARNESS, i] if inside else zero
        work[XS, i], work[YS, i] = x, y
    for i in range(POINTS):
        places[i] = np.int32(work[YS, i]) * np.int32(width) + np.int32(work[XS, i])
    flat = pixels.reshape(-1)
    for i in range(POINTS):
        for row in range(3):
            # Four neighbours, though three are needed: they move as one machine word.
            at = np.uint64(places[i] + row * width)
            a, b = flat[at], flat[at + np.uint64(1)]
            c, d = flat[at + np.uint64(2)], flat[at + np.uint64(3)]
            taps[row, 4 * i], taps[row, 4 * i + 1] = a, b
            taps[row, 4 * i + 2], taps[row, 4 * i + 3] = c, d
    for i in range(POINTS):
        x, y = work[XS, i] - np.floor(work[XS, i]), work[YS, i] - np.floor(work[YS, i])
        west, east = half * (one - x) * (one - x), half * x * x
        north, south = half * (one - y) * (one - y), half * y * y
        value = zero
        for row in range(3):
            middle = np.float32(taps[row, 4 * i + 1])
            line = middle + west * (np.float32(taps[row, 4 * i]) - middle)
            line += east * (np.float32(taps[row, 4 * i + 2]) - middle)
            value += line * (north if row == 0 else south if row == 2 else one - north - south)
        work[VALUES, i] = value


@kernel
def _normalise(work: np.ndarray) -> float:
    """Give VALUES mean 0 and deviation 1, and SEEN sum 1; return the deviation, or 0."""
    total, mean, square = np.float32(0), np.float32(0), np.float32(0)
    for i in range(POINTS):
        value, share, zero = work[VALUES, i], work[SEEN, i], np.float32(0)
        finite = abs(value) < np.float32(np.inf)
        work[VALUES, i], work[SEEN, i] = (value if finite else zero), (share if finite else zero)
    for i in range(POINTS):
        total += work[SEEN, i]
        mean += work[SEEN, i] * work[VALUES, i]
    if total < LEAST_SEEN:
        return 0.0
    mean /= total
    for i in range(POINTS):
        work[SEEN, i] /= total
        square += work[SEEN, i] * (work[VALUES, i] - mean) ** 2
    spread = np.float32(math.sqrt(square))
    if not spread > 1e-6 * abs(mean):
        return 0.0
    for i in range(POINTS):
        work[VALUES, i] = (work[VALUES, i] - mean) / spread
    return float(spread)


@kernel
def _weigh(prototype: np.ndarray, work: np.ndarray, first: bool, narrowing: float) -> float:
    """Fill WEIGHTS with Cauchy weights for ERRORS, the last residuals; return their variance."""
    one = np.float32(1)
    if first:
        for i in range(POINTS):
            work[ERRORS, i] = work[VALUES, i] - prototype[GAIN, i]
    typical = np.float32(0)
    for i in range(POINTS):
        typical += work[SEEN, i] * abs(work[ERRORS, i])
    tolerance = np.float32(OUTLIER * (typical * typical + LEAST_VARIANCE))
    variance, total = np.float32(0), np.float32(0)
    for i in range(POINTS):
        square = work[ERRORS, i] * work[ERRORS, i]
        robust = work[SEEN, i] * tolerance / (tolerance + square)
        variance += robust * square
        far = prototype[FAR, i]
        wayward = one + prototype[HABIT, i] * np.float32(1 / HABIT_HALVES)
        work[WEIGHTS, i] = robust * (one + far) / ((one + np.float32(narrowing) * far) * wayward)
        total += work[WEIGHTS, i]
    for i in range(POINTS):
        work[WEIGHTS, i] /= total
    return float(variance)


@kernel
def _ignore_burnt(prototype: np.ndarray, work: np.ndarray) -> None:
    """If many samples share the top value, drop those that the last fit wanted brighter still."""
    top, clipped = work[VALUES, 0], 0
    for i in range(POINTS):
        top = max(top, work[VALUES, i])
    for i in range(POINTS):
        clipped += work[VALUES, i] > top - BURNT_FLAT
    if clipped > BURNT_SHARE * POINTS:
        for i in range(POINTS):
            if work[VALUES, i] > top - BURNT_BAND and prototype[LAST, i] < 0:
                work[WEIGHTS, i] = 0


@kernel
def _normal_equations(prototype: np.ndarray, work: np.ndarray, normal: np.ndarray) -> None:
    """The lower triangle of the weighted Gram matrix, with the right-hand side as a last row."""
    for row in range(TERMS + 1):
        for i in range(POINTS):
            term = prototype[row, i] if row < TERMS else work[VALUES, i]
            work[SCRATCH, i] = work[WEIGHTS, i] * term
        for column in range(min(row + 1, TERMS)):
            total = np.float32(0)
            for i in range(POINTS):
                total += work[SCRATCH, i] * prototype[column, i]
            normal[row, column] = total


@kernel
def _hold(normal: np.ndarray, term: int, strength: float, towards: float) -> None:
    normal[term, term] += strength
    normal[TERMS, term] += strength * towards


@kernel
def _solve(normal: np.ndarray) -> None:
    """Cholesky in place, with reciprocals on the diagonal; row TERMS becomes the solution."""
    for column in range(TERMS):
        for row in range(column, TERMS + 1):
            total = normal[row, column]
            for k in range(column):
                total -= normal[row, k] * normal[column, k]
            normal[row, column] = (
                1 / math.sqrt(total) if row == column else total * normal[column, column]
            )
    for row in range(TERMS - 1, -1, -1):
        normal[TERMS, row] *= normal[row, row]
        for k in range(row):
            normal[TERMS, k] -= normal[row, k] * normal[TERMS, row]


@kernel
def _subtract_fit(prototype: np.ndarray, solution: np.ndarray, work: np.ndarray) -> None:
    for term in range(TERMS):
        amount, source = np.float32(solution[term]), ERRORS if term else VALUES
        for i in range(POINTS):
            work[ERRORS, i] = work[source, i] - amount * prototype[term, i]


@kernel
def _judge(prototype: np.ndarray, work: np.ndarray, gain: float, adapt: bool) -> float:
    """The misfit, in which points count for less if they are usually wrong."""
    unit, zero = np.float32(1 / gain), np.float32(0)
    residual, noise, total = zero, zero, zero
    for i in range(POINTS):
        error = work[ERRORS, i] * unit
        trust = work[SEEN, i] / (np.float32(1) + prototype[HABIT, i])
        # It levels off, so that a bright intruder is just one wrong point.
        residual += trust * error * error / (np.float32(1) + error * error)
        noise += work[SEEN, i] * (error - prototype[LAST, i]) ** 2
        total += trust
    misfit = residual / (residual + total)
    if adapt and misfit < ADAPT_BELOW:
        for i in range(POINTS):
            error = work[ERRORS, i] * unit if work[SEEN, i] > 0 else zero
            prototype[HABIT, i] += np.float32(HABIT_RATE) * (error * error - prototype[HABIT, i])
            prototype[LAST, i] = error
        prototype[FACTS, RESIDUAL] += FACT_RATE * (residual / total - prototype[FACTS, RESIDUAL])
        prototype[FACTS, NOISE] += FACT_RATE * (noise - prototype[FACTS, NOISE])
    return float(misfit)


@kernel
def _shift_variance(factor: np.ndarray) -> float:
    """The sum of the two shift entries on the diagonal of the inverse of the factored matrix."""
    total = 0.0
    for axis in range(2):
        for row in range(TERMS):
            entry = 1.0 if row == SHIFT + axis else 0.0
            for k in range(row):
                entry -= factor[row, k] * factor[TERMS + 1, k]
            factor[TERMS + 1, row] = entry * factor[row, row]
            total += factor[TERMS + 1, row] ** 2
    return total
