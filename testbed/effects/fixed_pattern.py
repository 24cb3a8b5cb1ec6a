"""Offsets that stay with the sensor: half of their variance by pixel, and half by column."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from testbed.effects.base import Effect, Setup, Shot, Stage
from testbed.effects.declarations import Calm
from testbed.effects.white_noise import WhiteNoise


class FixedPattern(Effect):
    stage = Stage.SENSOR

    class Settings:
        fixed_pattern: Annotated[float, Calm(0, "fixed-pattern noise", (0, 3))] = Field(
            default=0, ge=0, le=100, description="σ of still grain and stripes, grey levels"
        )

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._grain = WhiteNoise(setup, "fixed pattern")
        self._stripes = setup.stream("columns").standard_normal((setup.shape[1], 1), np.float32)

    def apply(self, pixels: np.ndarray, left: int, top: int, shot: Shot) -> None:
        sigma = self.values(shot, "fixed_pattern")[0] * shot.depth.unit / math.sqrt(2)
        self._grain.add(pixels, left, top, sigma)
        pixels += sigma * self._stripes[left : left + pixels.shape[1]]
