"""Materials that the ready solids share."""

from testbed.world.solids.mesh import Paint

METAL = Paint(0.66, 0.68, 0.71, gloss=0.8, heat=0.48)
GLASS = Paint(0.07, 0.1, 0.15, gloss=1.5, heat=0.35)
BLACK = Paint(0.1, 0.1, 0.11, gloss=0.2, heat=0.5)
EXHAUST = Paint(0.3, 0.27, 0.25, gloss=0.3, heat=1.3)


def hot(paint: Paint) -> Paint:
    return paint._replace(heat=0.9)
