"""The ready bird, which has a gull's build."""

from testbed.world.solids.builder import Builder
from testbed.world.solids.mesh import Hinge, Mesh, Paint
from testbed.world.solids.paints import BLACK

_WINGBEATS = 3.2  # a second


def bird(build: Builder, paint: Paint, trim: Paint) -> Mesh:
    paint, trim = paint._replace(gloss=0, heat=0.7), trim._replace(gloss=0, heat=0.5)
    body = build.hull(
        [(0.43, 0, 0, 0.025), (0.41, 0.03, 0.032, 0.03), (0.34, 0.052, 0.056, 0.036),
         (0.26, 0.046, 0.052, 0.018), (0.12, 0.092, 0.098, -0.01), (-0.08, 0.078, 0.08, -0.008),
         (-0.26, 0.04, 0.028, 0.004), (-0.36, 0, 0, 0.008)],
        paint, sides=10,
    )  # fmt: skip
    beak = [(0.5, 0, 0, 0.012), (0.475, 0.008, 0.012, 0.02), (0.41, 0.015, 0.018, 0.026)]
    build.hull([*beak, (0.4, 0, 0, 0.026)], Paint(0.9, 0.68, 0.15, 0.2, 0.8), sides=6, smooth=False)
    with build.both_sides():
        build.marking(body, (0.385, 0.367), (52, 76), BLACK._replace(heat=1))
        build.wing(
            [(-0.2, 0, 0.008, 0.3), (-0.3, 0.05, 0.006, 0.19), (-0.44, 0.11, 0, 0.03)], paint
        )
        # The farther out, the wider and the later the stroke, so the wing bends.
        sections = [
            (0.18, 0.04, 0.04, 0.29), (0.21, 0.22, 0.08, 0.3), (0.25, 0.44, 0.11, 0.29),
            (0.19, 0.68, 0.1, 0.23), (0.1, 0.88, 0.08, 0.16), (-0.07, 1.08, 0.05, 0.02),
        ]  # fmt: skip
        joints = [
            build.hinge(Hinge((0, 0.04, 0.04), (1, 0, 0), _WINGBEATS, 0.5 + 0.25 * y, 0.75 * y))
            for _, y, _, _ in sections
        ]
        build.wing(sections[:5], trim, 0.07, joints[:5])
        build.wing(sections[4:], BLACK._replace(gloss=0, heat=0.4), 0.07, joints[4:])
    return build.mesh((0.5, 0, 0.012), 0.55)
