"""Photon noise, whose variance is in proportion to the light."""

from typing import Annotated

import numpy as np
from pydantic import Field

from testbed.effects.base import MID_GREY, Effect, Setup, Shot, Stage
from testbed.effects.declarations import Calm
from testbed.effects.white_noise import WhiteNoise


class ShotNoise(Effect):
    stage = Stage.SENSOR

    class Settings:
        shot_noise: Annotated[float, Calm(0, "shot noise", (0, 8))] = Field(
            default=0, ge=0, le=100, description="σ at mid-grey; it grows with the light"
        )

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._noise = WhiteNoise(setup, "shot noise")

    def apply(self, pixels: np.ndarray, left: int, top: int, shot: Shot) -> None:
        (sigma,), depth = self.values(shot, "shot_noise"), shot.depth
        noise = np.zeros((*pixels.shape[:2], 1), np.float32)
        self._noise.add(noise, left, top, sigma * depth.unit, shot.number, shot.field)
        pixels += noise * np.sqrt(np.maximum(depth.grey(pixels), 0) / MID_GREY)
