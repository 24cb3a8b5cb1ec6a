"""The sensor's read noise: white, and new in every picture."""

from typing import Annotated

import numpy as np
from pydantic import Field

from testbed.effects.base import Effect, Setup, Shot, Stage
from testbed.effects.declarations import Calm
from testbed.effects.white_noise import WhiteNoise


class Noise(Effect):
    stage = Stage.SENSOR

    class Settings:
        noise: Annotated[float, Calm(0, "noise", (0, 12))] = Field(
            default=2, ge=0, le=255, description="standard deviation, grey levels"
        )

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._noise = WhiteNoise(setup, "noise")

    def apply(self, pixels: np.ndarray, left: int, top: int, shot: Shot) -> None:
        sigma = self.setup.value("camera.noise", shot.time) * shot.depth.unit
        self._noise.add(pixels, left, top, sigma, shot.number, shot.field)
