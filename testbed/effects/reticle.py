"""A burnt-in cross with an open centre."""

from typing import Annotated

import numpy as np
from pydantic import Field

from testbed.effects.base import Effect, Shot, Stage
from testbed.effects.declarations import Calm
from testbed.effects.filtering import burn

_GAP, _REACH = 6, 150


class Reticle(Effect):
    stage = Stage.SIGNAL

    class Settings:
        reticle: Annotated[float, Calm(0, "reticle", (0, 1))] = Field(
            default=0, ge=0, le=1, description="opacity of a burnt-in cross"
        )
        reticle_shade: Annotated[
            float, Calm(255, "the reticle's shade", (0, 255), needs="camera.reticle")
        ] = Field(default=255, ge=0, le=255, description="its grey level")

    def apply(self, pixels: np.ndarray, left: int, top: int, shot: Shot) -> None:
        opacity, shade = self.values(shot, "reticle", "reticle_shade")
        x, y = self.setup.shape[1] // 2 - left, self.setup.shape[0] // 2 - top
        for near, far in ((_GAP, _REACH), (-_REACH, -_GAP)):
            for bounds in ((y - 1, y + 1, x + near, x + far), (y + near, y + far, x - 1, x + 1)):
                y0, y1, x0, x1 = (max(bound, 0) for bound in bounds)
                if (arm := pixels[y0:y1, x0:x1]).size:
                    burn(arm, shade, opacity, shot.depth)
