"""A flat sprite as a figure in a scene."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rbfcore.tracker import Point
from testbed.world.layer import Layer, Motion, Painter
from testbed.world.motion.course import Course
from testbed.world.paint import paint_sprite
from testbed.world.sprites import BORDER, Sprite, texture
from testbed.world.view import STILL, Aim, Views, drift, lens, rolled


@dataclass(frozen=True)
class Flat:
    sprite: Sprite
    point: Point  # its tag, in the sprite's pixels
    metres: float = 1.0

    @property
    def radius(self) -> float:
        farthest = np.maximum(self.point, self.sprite.grey.shape[::-1] - np.array(self.point)) + 1
        return np.hypot(*farthest) / self.sprite.length

    @cached_property
    def edge(self) -> np.ndarray:
        """From the tag, the corners of each row's first and last half-opaque pixels."""
        alpha = self.sprite.alpha
        opaque = alpha >= alpha.max() / 2
        rows = np.flatnonzero(opaque.any(axis=1))
        first, last = (
            opaque[rows].argmax(axis=1),
            alpha.shape[1] - opaque[rows, ::-1].argmax(axis=1),
        )
        corners = [np.column_stack([x, rows + y]) for x in (first, last) for y in (0, 1)]
        return np.vstack(corners) - 0.5 - self.point

    def tag(self, course: Course) -> np.ndarray:
        return course.xy

    def layer(self, motion: Motion, views: Views, fps: float) -> Layer:
        return _FlatLayer(self, motion, views, fps)


class _FlatLayer(Layer):
    def __init__(self, flat: Flat, motion: Motion, views: Views, fps: float) -> None:
        super().__init__(flat, motion, views, fps)
        self._flat, sprite, course = flat, flat.sprite, self.course
        self._scales = scales = course.size / sprite.length
        self._sizes = sprite.texture_sizes(scales)
        texels_per_sprite_pixel = self._sizes / sprite.grey.shape[::-1]

        cos, sin = np.cos(course.angle), np.sin(course.angle)
        self._axes = np.stack([cos, sin, -sin, cos], axis=1).reshape(-1, 2, 2)
        to_texel = self._axes * (texels_per_sprite_pixel / scales)[:, :, None]
        tag_texel = (np.array(flat.point) + 0.5) * texels_per_sprite_pixel - 0.5 + BORDER
        origin = tag_texel - np.einsum("nij,nj->ni", to_texel, course.xy)
        mapping = np.concatenate([to_texel, origin[:, :, None]], axis=2).reshape(-1, 6)
        self._poses = np.hstack([mapping, self.streaks])

    def painter(self, row: int, aim: Aim, beats: float = 0) -> Painter:
        views, pose = self.views, self._poses[row]
        row_time = views.row_time.item(row)
        if aim is not STILL or row_time:
            pose = pose.copy()
            mapping = pose[:6].reshape(2, 3)
            mapping[:, 2] += mapping[:, :2] @ aim.offset
            pose[6:] -= views.shutter[row] * aim.speed
            if row_time:
                shear = mapping[:, :2] @ drift(self.speeds[row], aim, row_time)
                mapping[:, 1:] += np.outer(shear, (-1, views.middle))
        texels, outline = texture(self._flat.sprite, *self._sizes[row].tolist())
        blur, ripple = lens(views.blur.item(row)), views.ripples[row]

        def painter(canvas: np.ndarray, left: int, top: int, look: np.ndarray) -> None:
            paint_sprite(canvas, left, top, texels, outline, pose, blur, ripple, look)

        return painter

    def cover(self, rows: np.ndarray, aim: Aim, spots: np.ndarray, beats: float = 0) -> np.ndarray:
        drifts = drift(self.speeds[rows], aim, self.views.row_time[rows])
        ideal = spots - drifts * (spots[:, 1:] - self.views.middle) + aim.offset
        turned = np.einsum("nij,nj->ni", self._axes[rows], ideal - self.course.xy[rows])
        x, y = np.rint(turned / self._scales[rows] + self._flat.point).astype(int).T
        alpha = self._flat.sprite.alpha
        inside = (x >= 0) & (y >= 0) & (x < alpha.shape[1]) & (y < alpha.shape[0])
        return alpha[y * inside, x * inside] * inside

    def outline(self, row: int, aim: Aim) -> np.ndarray:
        ideal = self._flat.edge * self._scales[row] @ self._axes[row] + self.course.xy[row]
        drifts = drift(self.speeds[row], aim, self.views.row_time[row])
        return rolled(ideal - aim.offset, drifts, self.views.middle)
