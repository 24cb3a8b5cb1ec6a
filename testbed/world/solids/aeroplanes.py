"""The ready aeroplanes, each in a main paint and a trim."""

import numpy as np

from testbed.world.solids.builder import Builder, Hull
from testbed.world.solids.mesh import Hinge, Mesh, Paint
from testbed.world.solids.paints import BLACK, EXHAUST, GLASS, METAL, hot


def _windows(build: Builder, hull: Hull, xs: np.ndarray, angles: tuple[float, float]) -> None:
    for x in xs.tolist():
        build.marking(hull, (x, x - 0.45 * (xs[0] - xs[1])), angles, GLASS)


def airliner(build: Builder, paint: Paint, trim: Paint) -> Mesh:
    """A twin jet with one aisle."""
    body = build.hull(
        [(0.5, 0, 0, -0.014), (0.49, 0.018, 0.017, -0.013), (0.455, 0.039, 0.038, -0.007),
         (0.405, 0.052, 0.055, 0), (0.33, 0.053, 0.055, 0), (-0.14, 0.053, 0.055, 0),
         (-0.26, 0.051, 0.052, 0.003), (-0.42, 0.024, 0.026, 0.022), (-0.495, 0.008, 0.008, 0.03),
         (-0.5, 0, 0, 0.03)],
        paint, sides=14,
    )  # fmt: skip
    build.hull(
        [(0.2, 0, 0, -0.04), (0.14, 0.056, 0.028, -0.037), (-0.08, 0.056, 0.028, -0.037),
         (-0.16, 0, 0, -0.035)],
        METAL,
    )  # fmt: skip
    fin = [(-0.23, 0, 0.045, 0.23), (-0.305, 0, 0.07, 0.15), (-0.425, 0, 0.215, 0.052)]
    build.wing(fin, trim, 0.08)
    with build.both_sides():
        build.marking(body, (0.464, 0.443), (3, 40), GLASS, rear=(3, 32))
        build.marking(body, (0.452, 0.424), (42, 68), GLASS, rear=(52, 72))
        _windows(build, body, np.arange(0.34, -0.27, -0.021), (69, 80))
        build.marking(body, (0.43, -0.36), (94, 106), trim)
        for x in (0.385, -0.29):
            build.marking(body, (x, x - 0.02), (52, 92), METAL)
        build.wing(
            [(0.14, 0.02, -0.034, 0.21), (0.05, 0.17, -0.019, 0.11), (-0.1, 0.455, 0.012, 0.04)],
            METAL, 0.12,
        )  # fmt: skip
        build.wing([(-0.1, 0.454, 0.012, 0.04), (-0.15, 0.474, 0.07, 0.014)], trim)
        build.wing([(-0.36, 0.01, 0.024, 0.105), (-0.46, 0.165, 0.04, 0.034)], METAL, 0.09)
        build.hull(
            [(0.195, 0, 0, -0.062), (0.194, 0.026, 0.026, -0.062), (0.155, 0.031, 0.031, -0.062),
             (0.1, 0.025, 0.025, -0.061), (0.099, 0, 0, -0.061)],
            hot(trim), y=0.155, sides=10, smooth=False,
        )  # fmt: skip
        build.rod((0.196, 0.155, -0.062), (0.19, 0.155, -0.062), 0.021, BLACK, 10)
        build.hull(
            [(0.11, 0, 0, -0.061), (0.1, 0.018, 0.018, -0.061), (0.068, 0.012, 0.012, -0.06),
             (0.04, 0, 0, -0.06)],
            EXHAUST, y=0.155, smooth=False,
        )  # fmt: skip
        build.wing([(0.15, 0.155, -0.04, 0.11), (0.08, 0.155, -0.018, 0.09)], METAL)
    return build.mesh((0.5, 0, -0.014), 38)


def fighter(build: Builder, paint: Paint, trim: Paint) -> Mesh:
    """Twin engines and twin fins."""
    body = build.hull(
        [(0.5, 0, 0, -0.008), (0.46, 0.015, 0.015, -0.006), (0.36, 0.033, 0.035, 0),
         (0.2, 0.038, 0.046, 0.008), (0, 0.055, 0.042, 0.01), (-0.3, 0.05, 0.026, 0.004),
         (-0.44, 0, 0, 0)],
        paint, sides=12,
    )  # fmt: skip
    build.hull(
        [(0.35, 0, 0, 0.028), (0.3, 0.022, 0.03, 0.04), (0.22, 0.024, 0.032, 0.046),
         (0.1, 0, 0, 0.046)],
        GLASS,
    )  # fmt: skip
    dark = Paint(0.3, 0.32, 0.35)
    with build.both_sides():
        build.marking(body, (0.485, 0.4), (0, 180), dark)
        build.marking(body, (0.31, 0.27), (72, 112), trim)
        build.hull(
            [(0.13, 0, 0, -0.02), (0.129, 0.026, 0.03, -0.02), (-0.1, 0.036, 0.038, -0.014),
             (-0.41, 0.033, 0.033, -0.004), (-0.411, 0, 0, -0.004)],
            paint._replace(heat=0.7), y=0.048, smooth=False,
        )  # fmt: skip
        build.rod((0.132, 0.05, -0.02), (0.12, 0.05, -0.02), 0.022, BLACK, 8)
        build.hull(
            [(-0.4, 0, 0, -0.004), (-0.405, 0.032, 0.032, -0.004), (-0.479, 0.023, 0.023, -0.004),
             (-0.48, 0, 0, -0.004)],
            EXHAUST, y=0.046, smooth=False,
        )  # fmt: skip
        build.wing(
            [(0.28, 0.025, 0.012, 0.52), (0.04, 0.1, 0.012, 0.28), (-0.14, 0.335, 0.002, 0.085)],
            paint, 0.04,
        )  # fmt: skip
        build.wing([(-0.3, 0.07, 0, 0.16), (-0.44, 0.21, -0.006, 0.06)], paint, 0.04)
        build.wing([(-0.18, 0.06, 0.02, 0.19), (-0.3, 0.102, 0.14, 0.085)], paint, 0.04)
        build.wing([(-0.3, 0.102, 0.14, 0.085), (-0.33, 0.112, 0.17, 0.06)], trim, 0.04)
        for front, y, z, radius in ((-0.06, 0.342, 0.002, 0.006), (0.07, 0.17, -0.022, 0.016)):
            shape = [(0, 0), (-0.04, radius), (-0.17, radius), (-0.21, 0)]
            build.hull([(front + x, r, r, z) for x, r in shape], METAL, y=y, sides=6)
    return build.mesh((0.5, 0, -0.008), 17)


def turboprop(build: Builder, paint: Paint, trim: Paint) -> Mesh:
    """A high wing, a T tail and two propellers."""
    body = build.hull(
        [(0.5, 0, 0, -0.02), (0.488, 0.016, 0.014, -0.019), (0.45, 0.034, 0.03, -0.014),
         (0.405, 0.049, 0.051, 0), (0.33, 0.051, 0.051, 0), (-0.12, 0.051, 0.051, 0),
         (-0.22, 0.047, 0.046, 0.005), (-0.47, 0.01, 0.013, 0.034), (-0.49, 0, 0, 0.035)],
        paint, sides=14,
    )  # fmt: skip
    build.hull(
        [(0.16, 0, 0, -0.04), (0.1, 0.07, 0.022, -0.038), (-0.03, 0.07, 0.022, -0.038),
         (-0.11, 0, 0, -0.036)],
        trim,
    )  # fmt: skip
    fin = [(-0.17, 0, 0.04, 0.29), (-0.32, 0, 0.085, 0.145), (-0.4, 0, 0.225, 0.09)]
    build.wing(fin, trim, 0.07)
    with build.both_sides():
        build.marking(body, (0.445, 0.422), (3, 42), GLASS, rear=(3, 34))
        build.marking(body, (0.432, 0.395), (44, 72), GLASS, rear=(52, 74))
        build.marking(body, (0.497, 0.478), (0, 180), BLACK)
        _windows(build, body, np.arange(0.31, -0.2, -0.03), (68, 84))
        build.marking(body, (0.42, -0.4), (100, 114), trim)
        build.wing(
            [(0.1, 0, 0.054, 0.1), (0.1, 0.17, 0.056, 0.1), (0.078, 0.5, 0.066, 0.055)], paint, 0.15
        )
        build.wing([(-0.405, 0, 0.212, 0.075), (-0.435, 0.14, 0.212, 0.045)], paint)
        build.hull(
            [(0.225, 0, 0, 0.04), (0.2, 0.013, 0.013, 0.04), (0.16, 0.021, 0.028, 0.032),
             (0.07, 0.02, 0.026, 0.034), (0.01, 0, 0, 0.042)],
            hot(paint), y=0.15,
        )  # fmt: skip
        build.rod((0.05, 0.15, 0.022), (0.015, 0.15, 0.024), 0.008, EXHAUST)
        build.rotor(Hinge((0.2, 0.15, 0.04), (1, 0, 0), 17), 4, 0.074, 0.014, BLACK, 0.5)
    return build.mesh((0.5, 0, -0.02), 27)


def glider(build: Builder, paint: Paint, trim: Paint) -> Mesh:
    body = build.hull(
        [(0.5, 0, 0, -0.012), (0.48, 0.018, 0.018, -0.011), (0.37, 0.045, 0.054, 0),
         (0.2, 0.046, 0.06, 0.004), (0.02, 0.022, 0.027, 0.016), (-0.2, 0.015, 0.018, 0.018),
         (-0.48, 0.009, 0.012, 0.02), (-0.49, 0, 0, 0.02)],
        paint, sides=12,
    )  # fmt: skip
    build.wing([(-0.36, 0, 0.02, 0.135), (-0.42, 0, 0.19, 0.08)], paint)
    build.rod((0.17, -0.008, -0.055), (0.17, 0.008, -0.055), 0.02, BLACK, 8)
    with build.both_sides():
        build.marking(body, (0.42, 0.22), (0, 62), GLASS, rear=(0, 78))
        build.marking(body, (0.498, 0.462), (0, 180), trim)
        for x in (-0.12, -0.16, -0.2):
            build.marking(body, (x, x - 0.022), (55, 125), BLACK)
        tip = (0.175, 0.98, 0.092, 0.058)
        build.wing([(0.2, 0.02, 0.03, 0.13), (0.195, 0.6, 0.06, 0.105), tip], paint, 0.13)
        build.wing([tip, (0.165, 1.08, 0.102, 0.042), (0.14, 1.1, 0.15, 0.02)], trim, 0.13)
        build.wing([(-0.415, 0, 0.192, 0.075), (-0.44, 0.18, 0.192, 0.04)], paint)
    return build.mesh((0.5, 0, -0.012), 6.8)
