"""Paints the ready scenery: a line of trees above a field, and a laboratory."""

from functools import cache

import numpy as np
from PIL import Image as Picture
from PIL import ImageDraw

TREE_FOOT, FIELD_TOP = 200, 270  # rows of the trees' picture
ROOM = (1024, 768)
_TREES_WIDTH = 2048
_FINE = 2  # they are painted this many times as large, for smooth edges

Tone = tuple[float, ...] | np.ndarray


class _Brush:
    def __init__(self, size: tuple[int, int], ground: tuple[int, ...]) -> None:
        self.picture = Picture.new("RGBA", (size[0] * _FINE, size[1] * _FINE), ground)
        self._draw = ImageDraw.Draw(self.picture)

    def box(self, x: float, y: float, width: float, height: float, tone: Tone) -> None:
        right, bottom = (x + width) * _FINE - 1, (y + height) * _FINE - 1
        self._draw.rectangle((x * _FINE, y * _FINE, right, bottom), _ink(tone))

    def disc(self, x: float, y: float, radius: float, tone: Tone) -> None:
        self._draw.circle((x * _FINE, y * _FINE), radius * _FINE, _ink(tone))

    def line(
        self, points: np.ndarray | list[tuple[float, float]], width: float, tone: Tone
    ) -> None:
        self._draw.line((np.array(points) * _FINE).ravel().tolist(), _ink(tone), int(width * _FINE))

    def pixels(self) -> np.ndarray:
        """Premultiplied RGB, and alpha from 0 to 1."""
        small = self.picture.convert("RGBa").reduce(_FINE)
        return np.dstack([np.asarray(band) for band in small.split()]) / np.array(
            [1, 1, 1, 255], np.float32
        )


def _ink(tone: Tone) -> tuple[int, ...]:
    return tuple(min(int(level), 255) for level in tone)


def trees(noise: np.ndarray) -> np.ndarray:
    """Premultiplied RGB and alpha. `noise` is a square that repeats, with a deviation of 1."""
    rng, brush = np.random.default_rng(1), _Brush((_TREES_WIDTH, FIELD_TOP), (0, 0, 0, 0))
    haze = np.array([112, 132, 150])
    for count, tallest, hazy, drop in ((130, 55, 0.55, 0), (50, 105, 0.2, 4), (18, 170, 0, 12)):
        for x in rng.uniform(0, _TREES_WIDTH, count):
            height, foot = tallest * rng.uniform(0.5, 1), TREE_FOOT + drop
            leaf = np.array([66, 92, 44]) * rng.uniform(0.75, 1.15) + rng.normal(0, 5, 3)
            brush.line([(x, foot), (x, foot - height / 2)], 1 + height / 30, (48, 42, 36))
            # Leaves gather in clumps, which are lit from above. Some trees taper as firs do.
            is_fir, clumps = rng.random() < 0.3, int(height / 4)
            ups = rng.uniform(0.12, 0.95, clumps)
            widths = (1 - ups) * 0.3 if is_fir else 0.42 * np.sqrt(1 - ((ups - 0.5) / 0.46) ** 2)
            centres = np.column_stack([widths * rng.uniform(-1, 1, clumps), -ups]) * height
            spread = height * (0.025 if is_fir else 0.045)
            for centre in centres + np.array([x, foot]):
                offsets = rng.normal(0, 1, (int(height / 4), 2)).clip(-2.2, 2.2)
                lights = (0.8 - 0.2 * is_fir + offsets @ (0.06, -0.17)) * rng.uniform(
                    0.75, 1.25, len(offsets)
                )
                tones = (1 - hazy) * np.outer(lights, leaf) + hazy * haze
                for (u, v), tone in zip(
                    (centre + spread * offsets).tolist(), tones.tolist(), strict=True
                ):
                    brush.disc(u % _TREES_WIDTH, v, 1.2 + height / 130, tone)
    grain = np.tile(noise[::4] + 0.6 * np.tile(noise[::4, ::4].T, 4), (3, 2))
    field = np.array([104, 118, 66]) + grain[: FIELD_TOP + len(noise) // 4, :, None] * (9, 8, 5)
    ground = np.dstack([field, np.ones(field.shape[:2])])
    ground[: TREE_FOOT - 4] = 0
    above = brush.pixels()
    ground[:FIELD_TOP] = above + (1 - above[..., 3:]) * ground[:FIELD_TOP]
    return ground


@cache
def room() -> np.ndarray:
    """RGB, with the rulers, stripes and straight edges that laboratory footage has."""
    rng, brush = np.random.default_rng(2), _Brush(ROOM, (196, 190, 174, 255))
    x: float
    dark, white, wood = (34, 32, 32), (236, 236, 230), (134, 94, 56)
    for row in range(0, 560, 40):  # painted blockwork
        brush.box(0, row, ROOM[0], 1.5, (176, 170, 156))
        for x in range(row // 40 % 2 * 45, ROOM[0], 90):
            brush.box(x, row, 1.5, 40, (176, 170, 156))
    brush.box(0, 560, ROOM[0], 208, (108, 104, 100))
    for x in range(-1400, 2400, 130):
        brush.line([(512 + (x - 512) * 0.55, 560), (x, 768)], 1.5, (82, 80, 78))
    for y in (590, 630, 686, 760):
        brush.box(0, y, ROOM[0], 1.5, (82, 80, 78))
    brush.box(0, 548, ROOM[0], 12, (64, 58, 54))

    brush.box(40, 170, 140, 390, (92, 66, 44))  # a door
    brush.box(48, 178, 124, 382, wood)
    brush.disc(160, 380, 5, white)
    brush.box(664, 150, 190, 190, white)  # a window with a blind
    for y in range(158, 330, 9):
        brush.box(672, y, 174, 4, (112, 128, 146))
    brush.box(424, 170, 216, 140, (140, 142, 146))  # a whiteboard
    brush.box(428, 174, 208, 132, white)
    for y in range(188, 296, 17):
        xs = np.arange(438, rng.uniform(520, 626), 2.5)
        scrawl = np.column_stack([xs, y + rng.normal(0, 2.6, len(xs))])
        brush.line(scrawl, 1, ((40, 60, 150), (170, 40, 40), dark)[y % 3])
    for left, top, width, shelves in ((214, 160, 186, 3), (884, 120, 124, 6)):
        brush.box(left - 5, top - 5, width + 10, 62 * shelves + 5, wood)
        for y in range(top, top + 62 * shelves, 62):
            brush.box(left, y, width, 56, (52, 40, 30))
            x = left + 2.0
            while x < left + width - 16:
                thick, tall = rng.uniform(5, 15), rng.uniform(32, 52)
                brush.box(
                    x,
                    y + 56 - tall,
                    thick - 1,
                    tall,
                    rng.uniform(40, 150) + rng.uniform(-35, 70, 3),
                )
                brush.box(x + 1, y + 64 - tall, thick - 3, 4, white)
                x += thick + 14 * (rng.random() < 0.1)

    brush.box(200, 470, 660, 16, dark)  # a bench, and what stands on it
    for x in range(210, 850, 128):
        brush.box(x, 486, 126, 110, (150, 112, 70))
        brush.box(x + 5, 492, 116, 26, wood)
        brush.box(x + 48, 503, 30, 3, white)
    for x in rng.uniform(210, 820, 14):
        width, height = rng.uniform(12, 52, 2)
        brush.box(x, 470 - height, width, height, rng.uniform(40, 170) + rng.uniform(-30, 60, 3))
        brush.disc(
            x + width / 2, 470 - height / 2, min(width, height) / 5, (dark, white)[int(x) % 2]
        )
    for column, row in np.ndindex(8, 6):
        brush.box(730 + 9 * column, 350 + 9 * row, 9, 9, (dark, white)[(column + row) % 2])
    along = np.linspace(0, 1, 30)
    for x, width, sag in ((300, 130, 45), (590, 110, 70)):  # cables
        brush.line(
            np.column_stack([x + width * along, 345 + 4 * sag * along * (1 - along)]), 2, dark
        )
    for n in range(24):  # an upright scale in stripes, and a level rule with ticks
        brush.box(560, 182 + 12 * n, 12, 12, ((190, 36, 32), white)[n % 2])
    brush.box(250, 392, 460, 18, (222, 190, 84))
    for n in range(91):
        brush.box(255 + 5 * n, 392, 1, 12 if n % 10 == 0 else 8 if n % 5 == 0 else 5, dark)

    down, across = np.ogrid[-1 : 1 : ROOM[1] * 1j, -1 : 1 : ROOM[0] * 1j]
    light = 1.05 - 0.12 * across**2 - 0.1 * down + rng.normal(0, 0.012, ROOM[::-1])
    return brush.pixels()[..., :3] * light[..., None]
