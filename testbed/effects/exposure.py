"""A slow swing of exposure, with the quicker hunting of an automatic iris on top."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from testbed.effects.base import Effect, Setup, Shot, Stage
from testbed.effects.declarations import Calm


class Exposure(Effect):
    stage = Stage.LIGHT

    class Settings:
        exposure: Annotated[float, Calm(0, "exposure", (0, 2))] = Field(
            default=0, ge=0, le=6, description="swing, ± stops"
        )

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        rng = setup.stream("exposure")
        self._periods = rng.uniform((5, 1.1), (8, 1.7)).tolist()
        self._sign = rng.choice([-1, 1]).item()

    def apply(self, pixels: np.ndarray, left: int, top: int, shot: Shot) -> None:
        slow, quick = (math.sin(2 * math.pi * shot.time / period) for period in self._periods)
        stops = self.setup.value("camera.exposure", shot.time) * self._sign
        pixels *= np.float32(2 ** (stops * (0.8 * slow + 0.2 * quick)))
