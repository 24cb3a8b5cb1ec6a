"""A scene's occluder, laid over footage."""

import numpy as np

from testbed.effects.base import Effect, Setup, Shot, Stage
from testbed.model.reference import Reference
from testbed.model.settings.scene import Occlusion
from testbed.world.cast import OCCLUDER_HEIGHT, OCCLUDER_SPEED
from testbed.world.sprites import occluder


class Slab(Effect):
    """It goes with the tag, and crosses it half a frame before and after the hidden frames."""

    stage = Stage.LENS

    def __init__(self, setup: Setup, occlusion: Occlusion, path: Reference) -> None:
        super().__init__(setup)
        self._path, self._size = (
            path.visible(),
            (OCCLUDER_SPEED * occlusion.frames, OCCLUDER_HEIGHT),
        )
        self._middle = occlusion.start + (occlusion.frames - 1) / 2
        self._speed = OCCLUDER_SPEED * setup.stream("occluder").choice([-1, 1])

    def apply(self, pixels: np.ndarray, left: int, top: int, shot: Shot) -> None:
        frame = shot.number + shot.field / 2
        x, y = (np.interp(frame, self._path.frames, axis) for axis in self._path.xy.T)
        x += self._speed * (frame - self._middle)
        grey, (height, width) = occluder().grey, pixels.shape[:2]
        across, columns = _covered(np.arange(left, left + width) - x, self._size[0], grey.shape[1])
        if across.any():
            down, rows = _covered(np.arange(top, top + height) - y, self._size[1], grey.shape[0])
            levels = shot.depth.level(grey[np.ix_(rows, columns)])[:, :, None]
            pixels += np.outer(down, across)[:, :, None] * (levels - pixels)


def _covered(offsets: np.ndarray, length: float, texels: int) -> tuple[np.ndarray, np.ndarray]:
    """For pixels this far from the slab's middle: the share of each that it covers, and where."""
    shares = (length / 2 + 0.5 - np.abs(offsets)).clip(0, 1)
    return shares, ((offsets / length + 0.5) * texels).clip(0, texels - 1).astype(int)
