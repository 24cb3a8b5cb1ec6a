"""Automatic gain, which brings each picture's mean to mid-grey, and its noise up with it."""

from typing import Annotated

import numpy as np
from pydantic import Field

from testbed.effects.base import MID_GREY, Draw, Effect, Shot, Stage
from testbed.effects.declarations import Calm
from testbed.effects.filtering import from_whole, luma

_MOST_GAIN = 16


class AutoGain(Effect):
    stage = Stage.SENSOR

    class Settings:
        auto_gain: Annotated[float, Calm(0, "automatic gain", (0, 1))] = Field(
            default=0, ge=0, le=1, description="1 holds the picture's mean at mid-grey"
        )

    def over(self, draw: Draw, shot: Shot) -> Draw:
        def amplified(pixels: np.ndarray) -> np.ndarray:
            (strength,), black = self.values(shot, "auto_gain"), shot.depth.black
            mean = float(shot.depth.grey(luma(pixels).mean(dtype=float)))
            gain = (MID_GREY / max(mean, MID_GREY / _MOST_GAIN)) ** strength
            return pixels * gain + black * (1 - gain)

        return from_whole(draw, self.setup.shape, amplified)
