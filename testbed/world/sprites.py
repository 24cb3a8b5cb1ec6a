"""Sprites, and their anti-aliased copies at each size."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from PIL import Image as Picture

from rbfcore.errors import InputError
from rbfcore.tracker import Point
from rbfcore.window import is_inside
from testbed.footage import read_picture
from testbed.model.settings.scene import Target
from testbed.world import aircraft
from testbed.world.backdrops import clouds
from testbed.world.paint import OUTLINE_CELL

TEXELS_PER_PIXEL = 2
LEVELS_PER_OCTAVE = 4
BORDER = 3  # clear texels around a texture, for smoothing and interpolation to reach into
_LARGEST_TEXTURE = 2048


@dataclass(frozen=True, eq=False)
class Sprite:
    grey: np.ndarray
    alpha: np.ndarray
    length: float  # sprite pixels that `target.size` stands for

    @property
    def centre(self) -> Point:
        return (self.grey.shape[1] - 1) / 2, (self.grey.shape[0] - 1) / 2

    def texture_sizes(self, scales: np.ndarray) -> np.ndarray:
        """The columns and rows of the texture that suits each (x, y) scale."""
        levels = np.round(np.log2(scales * TEXELS_PER_PIXEL) * LEVELS_PER_OCTAVE)
        sizes = np.round(2 ** (levels / LEVELS_PER_OCTAVE) * self.grey.shape[::-1])
        return sizes.clip(1, _LARGEST_TEXTURE).astype(np.int64)


@lru_cache(maxsize=48)
def texture(sprite: Sprite, columns: int, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Premultiplied grey and alpha, (rows, columns, 2) plus a border; and its outline.

    It is smoothed to about half a picture pixel, so that sampling it has no sub-pixel bias.
    """
    channels = [
        np.asarray(Picture.fromarray(channel).resize((columns, rows), Picture.Resampling.BILINEAR))
        for channel in (sprite.grey * sprite.alpha, sprite.alpha)
    ]
    margin = (BORDER + 1, BORDER + 1)
    texels = np.pad(np.stack(channels, axis=2), (margin, margin, (0, 0)))
    texels = texels[:-2] + 2 * texels[1:-1] + texels[2:]
    texels = (texels[:, :-2] + 2 * texels[:, 1:-1] + texels[:, 2:]) / np.float32(16)
    return texels, _outline(texels[..., 1] > 0)


def _outline(covered: np.ndarray) -> np.ndarray:
    """The centres (u, v) of the cells at the edge of all that is covered."""
    for axis in (0, 1):
        starts = np.arange(0, covered.shape[axis], OUTLINE_CELL)
        covered = np.logical_or.reduceat(covered, starts, axis)
    around = np.pad(covered, 1)
    inner = around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
    return (np.argwhere(covered & ~inner)[:, ::-1] + 0.5) * OUTLINE_CELL - 0.5


def target_sprite(target: Target) -> tuple[Sprite, Point]:
    """The target's sprite, and the tag on it."""
    if target.picture:
        grey, alpha = read_picture(target.picture)
        sprite = Sprite(grey, alpha, grey.shape[1])
    else:
        sprite = _blob() if target.shape == "blob" else _aircraft(target.shape)
    if isinstance(target.tag, tuple):
        if not is_inside(sprite.grey.shape, *target.tag[:2]):
            rows, columns = sprite.grey.shape
            raise InputError(f"target.tag is outside the {columns}×{rows} sprite")
        return sprite, (target.tag[0], target.tag[1])
    x, y = sprite.centre
    has_nose = target.tag == "nose" and target.shape != "blob"
    return sprite, (x + sprite.length / 2 if has_nose else x, y)


@cache
def _aircraft(shape: str) -> Sprite:
    canvas = aircraft.Canvas()
    aircraft.PAINTERS[shape](canvas)
    return Sprite(canvas.grey, canvas.alpha, aircraft.LENGTH)


@cache
def _blob() -> Sprite:
    """A dark, soft-edged ball."""
    axis = np.linspace(-1.4, 1.4, 225, dtype=np.float32)
    radius = np.hypot(axis, axis[:, None])
    alpha = np.clip((1.3 - radius) / 0.6, 0, 1)
    return Sprite(30 + 40 * radius**2, alpha**2 * (3 - 2 * alpha), 160)


@cache
def occluder() -> Sprite:
    """A dark, mottled slab, like a tree or a tower in the foreground."""
    grey = 75 + 18 * clouds()[::4, ::4]
    return Sprite(grey, np.ones_like(grey), grey.shape[1])


@cache
def cloud(variant: int) -> Sprite:
    """A ragged puff about grey level 128, opaque at its middle."""
    billows = np.roll(clouds(), 131 * variant, axis=(0, 1))[:576:3, :864:3]
    down, across = (np.linspace(-1, 1, side, dtype=np.float32) for side in billows.shape)
    radius = np.hypot(across, down[:, None])
    density = np.clip((1 - radius * (1.3 - 0.16 * billows.clip(-1.8, 1.8))) / 0.55, 0, 1)
    grey = 128 + 22 * billows - 40 * down[:, None]
    return Sprite(grey, density**2 * (3 - 2 * density), billows.shape[1])
