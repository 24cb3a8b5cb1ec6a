"""Flickering lamps, which a sensor that is read row by row shows as rolling bands."""

from typing import Annotated

import numpy as np
from pydantic import Field

from testbed.effects.base import Effect, Setup, Shot, Stage
from testbed.effects.declarations import FIXED, Calm


class Flicker(Effect):
    stage = Stage.LIGHT

    class Settings:
        flicker: Annotated[float, Calm(0, "flicker", (0, 0.25))] = Field(
            default=0, ge=0, le=1, description="rolling bands, ± share of the light"
        )
        flicker_rate: Annotated[float, FIXED] = Field(
            default=100, ge=0, le=1e4, description="of the lamps, Hz"
        )
        flicker_bands: Annotated[
            float, Calm(2, "the number of bands", (0, 6), needs="camera.flicker")
        ] = Field(default=2, ge=0, le=100, description="bands in the picture")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._phase = setup.stream("flicker").random()

    def apply(self, pixels: np.ndarray, left: int, top: int, shot: Shot) -> None:
        depth, hertz, bands = self.values(shot, "flicker", "flicker_rate", "flicker_bands")
        down = np.arange(top, top + len(pixels)) / self.setup.shape[0]
        waves = np.sin(2 * np.pi * (self._phase + hertz * shot.time + bands * down))
        pixels *= (1 + depth * waves).astype(np.float32)[:, None, None]
