"""The levels that a camera of each spectrum gives to the sky."""

from typing import NamedTuple

import numpy as np

from testbed.model.scenario import Scenario
from testbed.model.settings.scene import rgb

USUAL_SKY = 150.0
LUMA = np.array([0.299, 0.587, 0.114])
COLD = 0.3  # the share of its grey level that the sky has in infrared
_SKY_BLUE = np.array([0.8, 1.02, 1.36])


class Spectrum(NamedTuple):
    colour: bool
    infrared: bool
    inverted: bool

    @classmethod
    def of(cls, scenario: Scenario) -> Spectrum:
        name = scenario.camera.spectrum or ("colour" if scenario.target.model else "grey")
        return cls(name == "colour", name in ("infrared", "black-hot"), name == "black-hot")

    def tint(self, colour: str | None, is_sky: bool) -> np.ndarray:
        """What `background.sky` is multiplied by: in grey, and in red, green and blue."""
        if self.infrared:
            return np.full(4, COLD)
        if colour:
            tint = np.array(rgb(colour)) / USUAL_SKY
            return np.array([tint @ LUMA, *tint])
        return np.array([1, *(_SKY_BLUE / (_SKY_BLUE @ LUMA))]) if is_sky else np.ones(4)
