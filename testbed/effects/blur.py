"""A soft or badly focused lens."""

from typing import Annotated

import numpy as np
from pydantic import Field

from testbed.effects.base import Draw, Effect, Shot, Stage, Window
from testbed.effects.declarations import Calm
from testbed.effects.filtering import convolved, padded


def gaussian(sigma: float) -> np.ndarray:
    reach = int(3 * sigma + 0.5)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / max(sigma, 1e-3)) ** 2)
    return (weights / weights.sum()).astype(np.float32)


class Blur(Effect):
    stage = Stage.LENS

    class Settings:
        blur: Annotated[float, Calm(0, "blur", (0, 3))] = Field(
            default=0.7, ge=0, le=20, description="Gaussian σ, px"
        )

    def over(self, draw: Draw, shot: Shot) -> Draw:
        weights = gaussian(self.setup.value("camera.blur", shot.time))
        reach = len(weights) // 2

        def drawn(window: Window) -> np.ndarray:
            left, top, width, height = window
            around = left - reach, top - reach, width + 2 * reach, height + 2 * reach
            return convolved(padded(draw, self.setup.shape, around), weights, weights)

        return drawn
