"""Posing a prototype on a view to a fraction of a pixel, by robust Gauss–Newton steps.

Each step samples the view at the posed points and regresses the samples on the prototype's
terms. The amounts of the geometric terms, over that of the picture itself, are how far the pose
is off, whatever the brightness and contrast.

`align` expects most points to fit roughly, in any light. `carry` expects some to fit exactly, in
the light that they last had, and so it does not mind what the others show.
"""

import cmath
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
    HABIT_HALVES,
    LAST,
    LEVEL,
    NEARNESS,
    NOISE,
    POINTS,
    RESIDUAL,
    SHIFT,
    STRETCH,
    TERMS,
    TIP_SHARE,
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
LEAST_FACT = 0.001  # residuals and noise under this are alike

# A patch may be burnt out once its contrast has grown. Levels are in units of that contrast.
BURNT_GAIN = 1.2
BURNT_FLAT = 0.02
BURNT_SHARE = 0.1
BURNT_BAND = 0.25

# How firmly each term is held to its guess, as a multiple of the residual variance.
HOLD_SHIFT, HOLD_BLUR, HOLD_ANGLE, HOLD_SCALE, HOLD_STRETCH = 0.03, 1.0, 50.0, 100.0, 2500.0
RELAX_STRETCH = 0.3  # the guess gives up this share of its stretch

# The last shift of a corner: how much nearer the tag its weights lie than the pose's, and how
# firmly it is held to 0: always, for the noise over the lasting residual, and for growth.
TIP_NARROWING = 25.0
TIP_HOLD, TIP_HOLD_NOISE, TIP_HOLD_GROWTH = 0.02, 0.6, 8.0

# For `carry`. A point may be off by the noise, its habit, a slip of the pose and a change of light.
FIRST_SLIP, SLIP = 1.0, 0.15  # cells, at the first step and at the last
FIRST_LIGHT = 0.03
NARROWING = 0.4  # of both, at each step
STRAY = 4.0  # squared residual, over its variance, that quarters a point's weight
FIRM_SHIFT, FIRM_TURN, FIRM_STRETCH, FIRM_LIGHT, FIRM_BLUR = 0.01, 1e5, 1e6, 1e4, 1e3  # precisions
PROBE, PROBES = 2.5, 8  # cells by which a pose is moved to see whether it matters, and directions
FITTING = 0.3  # the agreement above which a point fits
NEAREST = 5  # the fitting point, counted from the tag, that marks the gap

# The rows of the work array, which has a column for each point.
VALUES, SEEN, WEIGHTS, ERRORS, SCRATCH, XS, YS = range(7)
WORK_ROWS = 7

ADAPT_BELOW = 0.4  # misfit

# misfit, position, turn, strain, gain, the position's variance were the residuals noise, and the
# part of the usual residual that lasts from frame to frame
Fit = tuple[float, complex, complex, complex, float, float, float]
Light = tuple[float, float]  # the mean and the deviation of a prototype's levels in a view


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
    failed = (1.0, position, turn, strain, 1.0, 0.0, 0.0)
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
        _hold(normal, TURN, variance * HOLD_SCALE, turned.real)
        _hold(normal, TURN + 1, variance * HOLD_ANGLE, turned.imag)
        _hold(normal, STRETCH, variance * HOLD_STRETCH, gain * (stretch - guess_stretch))
        _hold(normal, BLUR, variance * HOLD_BLUR, 0.0)
        _solve(normal)
        gain = solution[GAIN]
        if not gain > LEAST_GAIN:
            return failed
        _subtract_fit(prototype, solution, work)
        position, turn, stretch, step_size = _step(solution, gain, axis, position, turn, stretch)
        strain = stretch * axis * turn
        if not step_size < np.inf:
            return failed
        if step_size < SETTLED * pitch.imag:
            break
    if facts[TIP_SHARE]:
        position -= turn * _shift_at_tag(prototype, work, turn) * (facts[TIP_SHARE] / gain)
    misfit = _judge(prototype, work, gain, adapt)
    doubt = variance * _shift_variance(normal) * _square(turn) / gain**2
    lasting = max(float(facts[RESIDUAL] - facts[NOISE]), 0.0)
    return misfit, position, turn, strain, gain * spread / facts[CONTRAST], doubt, lasting


@kernel
def carry(
    pixels: np.ndarray,
    origin: complex,
    pitch: complex,
    prototype: np.ndarray,
    position: complex,
    turn: complex,
    strain: complex,
    light: Light,
) -> tuple[complex, complex, complex, Light, float]:
    """The pose, the light and the position's variance, which is infinite if there is no fit.

    The prototype's NOISE must be set. Its LAST row gets the residuals.
    """
    facts, (level, spread) = prototype[FACTS], light
    failed = (position, turn, strain, light, np.inf)
    if pixels.shape[0] < 3 or pixels.shape[1] < 4 or not facts[CONTRAST] > 0:
        return failed
    work = np.empty((WORK_ROWS, POINTS), np.float32)
    taps = np.empty((3, 4 * POINTS), pixels.dtype)
    normal = np.empty((TERMS + 2, TERMS))
    solution = normal[TERMS]
    axis = complex(facts[AXIS], facts[AXIS + 1])
    stretch = guess_stretch = (strain * (turn * axis).conjugate()).real / _square(turn)
    to_guess = turn.conjugate() * (1 / _square(turn))
    slip, least, relit = FIRST_SLIP * pitch.imag, SLIP * pitch.imag, FIRST_LIGHT
    for _ in range(MAX_STEPS):
        strain = stretch * axis * turn
        _sample(pixels, pitch, prototype, position - origin, turn, strain, work, taps)
        _agree(prototype, work, (level, spread), facts[NOISE] + relit * relit, slip, True)
        _normal_equations(prototype, work, normal)
        turned = turn * to_guess - 1
        _hold(normal, SHIFT, FIRM_SHIFT / pitch.imag**2, 0.0)
        _hold(normal, SHIFT + 1, FIRM_SHIFT / pitch.imag**2, 0.0)
        _hold(normal, TURN, FIRM_TURN, turned.real)
        _hold(normal, TURN + 1, FIRM_TURN, turned.imag)
        _hold(normal, STRETCH, FIRM_STRETCH, stretch - guess_stretch)
        _hold(normal, BLUR, FIRM_BLUR, 0.0)
        _hold(normal, LEVEL, FIRM_LIGHT, (light[0] - level) / spread)
        _hold(normal, GAIN, FIRM_LIGHT, light[1] / spread - 1)
        _solve(normal)
        position, turn, stretch, step_size = _step(solution, 1.0, axis, position, turn, stretch)
        level, spread = level + spread * solution[LEVEL], spread * (1 + solution[GAIN])
        if not (step_size < np.inf and spread > 0):
            return failed
        if max(slip, step_size) <= least:
            break
        slip, relit = max(least, NARROWING * slip, step_size), NARROWING * relit
    _subtract_fit(prototype, solution, work)
    for i in range(POINTS):
        prototype[LAST, i] = work[ERRORS, i] if work[SEEN, i] else np.float32(0)
    variance = _shift_variance(normal) * _square(turn)
    return position, turn, stretch * axis * turn, (level, spread), variance


@kernel
def agreement(
    pixels: np.ndarray,
    origin: complex,
    pitch: complex,
    prototype: np.ndarray,
    position: complex,
    turn: complex,
    strain: complex,
    light: Light,
) -> tuple[float, float, float, float, float]:
    """How a pose from `carry` fits: the last five fields of a body's `Pose`.

    Flat points would fit anywhere, so they count for little.
    """
    work = np.empty((WORK_ROWS, POINTS), np.float32)
    taps = np.empty((3, 4 * POINTS), pixels.dtype)
    noise, texture = prototype[FACTS, NOISE], np.empty(POINTS, np.float32)
    for i in range(POINTS):
        steep = (prototype[SHIFT, i] ** 2 + prototype[SHIFT + 1, i] ** 2) * pitch.imag**2
        texture[i] = steep / (steep + noise)
    hits = moved = np.float32(0)
    for probe in range(PROBES + 1):  # the pose itself is last
        away = cmath.rect(PROBE * pitch.imag * (probe < PROBES), math.tau * probe / PROBES)
        _sample(pixels, pitch, prototype, position + away - origin, turn, strain, work, taps)
        _agree(prototype, work, light, noise, SLIP * pitch.imag, False)
        moved, hits = max(moved, hits), np.float32(1e-9)
        for i in range(POINTS):
            hits += work[ERRORS, i] * texture[i]
    total, tight, side, nearest = 1e-9, 0.0, 0j, np.full(NEAREST, np.inf)
    for i in range(POINTS):
        share, offset = work[ERRORS, i], complex(prototype[X, i], prototype[Y, i])
        distance, rank = math.sqrt(_square(offset)) + 1e-9, NEAREST - 1
        total += texture[i]
        tight += share * share * texture[i]
        side += offset * (share * texture[i] / distance)
        if share * texture[i] > FITTING and distance < nearest[rank]:
            while rank and nearest[rank - 1] > distance:
                nearest[rank], rank = nearest[rank - 1], rank - 1
            nearest[rank] = distance
    own, grip = float(hits), float(hits - moved) / POINTS
    return own / total, grip, tight / own, abs(side) / own, nearest[-1]


@kernel
def _agree(
    prototype: np.ndarray, work: np.ndarray, light: Light, noise: float, slip: float, habits: bool
) -> None:
    """VALUES becomes the residuals, ERRORS their agreement from 0 to 1, and WEIGHTS their worth."""
    level, unit, zero = np.float32(light[0]), np.float32(1 / light[1]), np.float32(0)
    for i in range(POINTS):
        error = (work[VALUES, i] - level) * unit - prototype[GAIN, i]
        seen = (work[SEEN, i] > 0) & (abs(error) < np.float32(np.inf))
        error, steep = (
            error if seen else zero,
            prototype[SHIFT, i] ** 2 + prototype[SHIFT + 1, i] ** 2,
        )
        variance = np.float32(noise) + np.float32(slip * slip) * steep
        variance += prototype[HABIT, i] if habits else zero
        share = np.float32(seen) * variance / (variance + error * error * np.float32(1 / STRAY))
        work[VALUES, i], work[SEEN, i] = error, np.float32(seen)
        work[ERRORS, i], work[WEIGHTS, i] = share * share, share * share / variance


@kernel
def _step(
    solution: np.ndarray,
    gain: float,
    axis: complex,
    position: complex,
    turn: complex,
    stretch: float,
) -> tuple[complex, complex, float, float]:
    """The pose after it, and its length in pixels, which is infinite if that pose is absurd."""
    undo = 1 / gain
    shift = complex(solution[SHIFT] * undo, solution[SHIFT + 1] * undo)
    twist = complex(solution[TURN] * undo, solution[TURN + 1] * undo)
    position -= turn * (shift + stretch * axis * shift.conjugate())
    turn, stretch = turn - turn * twist, stretch - solution[STRETCH] * undo
    is_sane = MOST_GROWTH**-2 < _square(turn) < MOST_GROWTH**2 and abs(stretch) < MOST_STRETCH
    length = math.sqrt(_square(shift) + LEVER**2 * _square(twist))
    return position, turn, stretch, length if is_sane else np.inf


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
def _shift_at_tag(prototype: np.ndarray, work: np.ndarray, turn: complex) -> complex:
    """What the residuals right at the tag still ask for, as no pose follows a change of shape."""
    xx = xy = yy = x = y = np.float32(0)
    for i in range(POINTS):
        thinning = np.float32(1) + np.float32(TIP_NARROWING) * prototype[FAR, i]
        weight = work[WEIGHTS, i] / (thinning * thinning)
        across, down, error = prototype[SHIFT, i], prototype[SHIFT + 1, i], work[ERRORS, i]
        xx += weight * across * across
        xy += weight * across * down
        yy += weight * down * down
        x += weight * across * error
        y += weight * down * error
    noise, residual = prototype[FACTS, NOISE], prototype[FACTS, RESIDUAL]
    hold = TIP_HOLD + TIP_HOLD_NOISE * (noise + LEAST_FACT) / (
        max(residual - noise / 2, 0) + LEAST_FACT
    )
    # An outline that has grown is sharper than its picture, which looks like a shift of its tip.
    hold = (hold + TIP_HOLD_GROWTH * max(_square(turn) - 1, 0) ** 2) * (xx + yy) + 1e-30
    determinant = (xx + hold) * (yy + hold) - xy * xy
    return complex((yy + hold) * x - xy * y, (xx + hold) * y - xy * x) * (1 / determinant)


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
