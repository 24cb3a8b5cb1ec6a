"""The ready solids, by name."""

from functools import lru_cache

from testbed.model.settings.scene import rgb
from testbed.world.solids import aeroplanes, rotorcraft
from testbed.world.solids.ball import ball, ball_sides
from testbed.world.solids.bird import bird
from testbed.world.solids.builder import Builder
from testbed.world.solids.mesh import Mesh, Paint

_LARGE = 320  # px, above which facets would show
# How each is built, its paint and its trim.
_READY = {
    "airliner": (aeroplanes.airliner, "#f0f0f0", "#1c4a9c"),
    "fighter": (aeroplanes.fighter, "#8a929c", "#b82828"),
    "turboprop": (aeroplanes.turboprop, "#ececec", "#c02a28"),
    "glider": (aeroplanes.glider, "#fafafa", "#f05a1e"),
    "helicopter": (rotorcraft.helicopter, "#c42820", "#ececec"),
    "quadcopter": (rotorcraft.quadcopter, "#e6e6e6", "#d02424"),
    "bird": (bird, "#e8e6e0", "#8c929a"),
}


def paint_of(colour: str) -> Paint:
    return Paint(*(level / 255 for level in rgb(colour)))


def ready_mesh(
    name: str, size: float, colour: str | None = None, trim: str | None = None,
    pattern: str = "plain",
) -> Mesh:  # fmt: skip
    """`size` is the most that it will have in the picture."""
    detail = ball_sides(size) if name == "ball" else 1 + (size > _LARGE)
    return _built(name, int(detail), colour, trim, pattern)


@lru_cache(maxsize=16)
def _built(name: str, detail: int, colour: str | None, trim: str | None, pattern: str) -> Mesh:
    if name == "ball":
        return ball(paint_of(colour or "#f07818"), paint_of(trim or "#1c3c9c"), pattern, detail)
    make, own_colour, own_trim = _READY[name]
    return make(Builder(detail), paint_of(colour or own_colour), paint_of(trim or own_trim))
