"""One moving sprite: from its course to what the drawing kernel needs in each frame."""

import numpy as np

from rbfcore.tracker import Point
from testbed.effects.blur import gaussian
from testbed.model.settings.camera import Camera
from testbed.world.flight import Course
from testbed.world.paint import paint_sprite
from testbed.world.sprites import BORDER, Sprite, texture

_LONGEST_STREAK = 200.0


class Layer:
    def __init__(
        self, sprite: Sprite, tag: Point, course: Course, streaks: np.ndarray, camera: Camera,
        opacity: float = 1.0, haze: float = 0.0, haze_level: float = 0.0,
    ) -> None:  # fmt: skip
        self._sprite, self._look = sprite, (float(opacity), float(haze), float(haze_level))
        self._lens = gaussian(camera.blur)[None]
        scales = course.size / sprite.length
        self._sizes = sprite.texture_sizes(scales)
        texels_per_sprite_pixel = self._sizes / sprite.grey.shape[::-1]

        cos, sin = np.cos(course.angle), np.sin(course.angle)
        axes = np.stack([cos, sin, -sin, cos], axis=1).reshape(-1, 2, 2)
        to_texel = axes * (texels_per_sprite_pixel / scales)[:, :, None]
        tag_texel = (np.array(tag) + 0.5) * texels_per_sprite_pixel - 0.5 + BORDER
        origin = tag_texel - np.einsum("nij,nj->ni", to_texel, course.xy)

        streaks = streaks.clip(-_LONGEST_STREAK, _LONGEST_STREAK)
        mapping = np.concatenate([to_texel, origin[:, :, None]], axis=2).reshape(-1, 6)
        self._poses = np.hstack([mapping, streaks])

    def paint(self, canvas: np.ndarray, left: int, top: int, n: int, ripple: np.ndarray) -> None:
        texels, outline = texture(self._sprite, *self._sizes[n].tolist())
        pose = self._poses[n]
        paint_sprite(canvas, left, top, texels, outline, pose, self._lens, ripple, *self._look)
