"""Pictures drawn from a formula, so that every pose is known exactly."""

import cmath
import math

import numpy as np
import pytest


def _step(distance):
    """A soft edge, by the distance inside it."""
    return 0.5 + 0.5 * np.tanh(distance / 1.1)


def _draw(*tags, angle=0.0, scale=1.0, aspect=1.0, noise=0.0, seed=0, shape=(180, 240)):
    """On a sky of 170, a dark dart with canopy, wing and tail, its nose at each tag."""
    picture = np.full(shape, 170.0)
    ys, xs = np.indices(shape)
    for x, y in tags:
        offset = ((xs - x) * aspect + 1j * (ys - y)) / cmath.rect(1, math.radians(angle))
        for centre, length, width, grey in (
            (-34 + 12j, 5, 14, 90),
            (-26, 26, 7, 60),
            (-51, 3, 12, 220),
            (-13 - 2j, 4, 2, 150),
        ):
            z = offset / scale - centre + 1e-9
            reach = np.hypot(z.real / length, z.imag / width)
            slope = np.hypot(z.real / length**2, z.imag / width**2) / reach
            picture += _step((1 - reach) / slope * scale) * (grey - picture)
    return picture + noise * np.random.default_rng(seed).standard_normal(shape)


@pytest.fixture(scope="session")
def draw():
    return _draw
