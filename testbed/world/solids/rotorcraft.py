"""The ready helicopter and quadcopter."""

from testbed.world.solids.builder import Builder
from testbed.world.solids.mesh import Hinge, Mesh, Paint
from testbed.world.solids.paints import BLACK, EXHAUST, GLASS, METAL, hot


def helicopter(build: Builder, paint: Paint, trim: Paint) -> Mesh:
    body = build.hull(
        [(0.5, 0, 0, -0.035), (0.488, 0.03, 0.022, -0.033), (0.42, 0.07, 0.066, -0.012),
         (0.32, 0.08, 0.084, 0), (0.16, 0.078, 0.082, 0), (0.04, 0.036, 0.04, 0.028),
         (-0.06, 0.022, 0.024, 0.036), (-0.46, 0.01, 0.012, 0.046), (-0.48, 0, 0, 0.046)],
        paint, sides=14,
    )  # fmt: skip
    build.hull(
        [(0.33, 0, 0, 0.075), (0.27, 0.045, 0.036, 0.085), (0.1, 0.046, 0.038, 0.082),
         (0.02, 0, 0, 0.07)],
        hot(trim),
    )  # fmt: skip
    build.rod((0.07, 0, 0.088), (0, 0, 0.1), 0.014, EXHAUST, 6)
    build.rod((0.2, 0, 0.1), (0.2, 0, 0.165), 0.008, METAL)
    build.rod((0.2, 0, 0.153), (0.2, 0, 0.17), 0.024, BLACK, 6)
    build.rotor(Hinge((0.2, 0, 0.162), (0, 0, 1), 6.6), 4, 0.5, 0.032, BLACK, 0.95)
    build.rotor(Hinge((-0.455, 0.028, 0.05), (0, 1, 0), 34), 2, 0.085, 0.018, BLACK, 0.95)
    build.rod((-0.455, 0, 0.05), (-0.455, 0.034, 0.05), 0.006, METAL)
    fin = [(-0.455, 0, -0.03, 0.03), (-0.41, 0, 0.045, 0.07), (-0.465, 0, 0.17, 0.035)]
    build.wing(fin, trim)
    with build.both_sides():
        build.marking(body, (0.468, 0.375), (3, 84), GLASS, rear=(3, 52))
        build.marking(body, (0.39, 0.31), (58, 96), GLASS, rear=(50, 92))
        build.marking(body, (0.295, 0.215), (52, 92), GLASS)
        build.marking(body, (0.46, -0.4), (104, 116), trim)
        build.wing([(-0.28, 0, 0.042, 0.045), (-0.285, 0.115, 0.042, 0.036)], trim)
        build.rod((0.38, 0.095, -0.128), (0.09, 0.095, -0.128), 0.0055, BLACK)
        build.rod((0.38, 0.095, -0.128), (0.415, 0.095, -0.11), 0.0055, BLACK)
        for x in (0.33, 0.15):
            build.rod((x, 0.05, -0.055), (x, 0.095, -0.128), 0.005, BLACK)
    return build.mesh((0.5, 0, -0.035), 11)


def quadcopter(build: Builder, paint: Paint, trim: Paint) -> Mesh:
    """Its length is over its rotors, and its nose is the front of its shell."""
    body = build.hull(
        [(0.18, 0, 0, 0.02), (0.165, 0.055, 0.035, 0.02), (0.08, 0.105, 0.062, 0.02),
         (-0.08, 0.105, 0.062, 0.02), (-0.165, 0.06, 0.04, 0.02), (-0.18, 0, 0, 0.02)],
        paint._replace(heat=0.75), sides=12,
    )  # fmt: skip
    build.rod((0.04, 0, -0.03), (0.04, 0, -0.1), 0.012, METAL)
    build.rod((0.01, 0, -0.115), (0.085, 0, -0.12), 0.032, METAL, 8)
    build.rod((0.08, 0, -0.12), (0.095, 0, -0.121), 0.022, GLASS, 8)
    with build.both_sides():
        build.marking(body, (0.1, -0.1), (0, 12), trim)
        for end in (1, -1):
            x, y = 0.27 * end, 0.27
            build.rod((0.04 * end, 0.04, 0.025), (x, y, 0.045), 0.024, paint, 6)
            band = trim if end > 0 else BLACK
            build.rod((0.19 * end, 0.19, 0.038), (0.22 * end, 0.22, 0.0407), 0.026, band, 6)
            build.rod((x, y, 0.015), (x, y, 0.07), 0.034, paint, 8)
            build.rod((x, y, 0.07), (x, y, 0.105), 0.025, METAL._replace(heat=1.1), 8)
            rotor = Hinge((x, y, 0.11), (0, 0, 1), 83 if end > 0 else -86)
            build.rotor(rotor, 2, 0.23, 0.05, paint._replace(heat=0.35), 0.35)
            build.rod((0.08 * end, 0.07, -0.01), (0.11 * end, 0.13, -0.2), 0.01, paint)
        build.rod((0.125, 0.13, -0.2), (-0.125, 0.13, -0.2), 0.01, paint)
    return build.mesh((0.18, 0, 0.02), 0.5)
