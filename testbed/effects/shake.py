"""A hand-held camera's tremor: 1 to 9 Hz, weaker as it gets quicker."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from testbed.effects.base import Draw, Effect, Setup, Shot, Stage, Window
from testbed.effects.declarations import Calm
from testbed.effects.filtering import convolved, padded


class Tremor:
    """With an RMS of 1 on each axis."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._hertz = np.array([1.2, 2.1, 3.4, 5.5, 8.0]) * rng.uniform(0.85, 1.15, (2, 5))
        weights = self._hertz**-0.7
        self._weights = weights * np.sqrt(2 / (weights**2).sum(axis=1, keepdims=True))
        self._phases = rng.random((2, 5))

    def at(self, times: np.ndarray | float) -> np.ndarray:
        """The x and y shift of the picture at each time."""
        waves = np.sin(2 * np.pi * (np.multiply.outer(times, self._hertz) + self._phases))
        return (self._weights * waves).sum(axis=-1)


class Shake(Effect):
    stage = Stage.LENS

    class Settings:
        shake: Annotated[float, Calm(0, "shake", (0, 10))] = Field(
            default=0, ge=0, le=100, description="RMS on each axis, px"
        )

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._tremor = Tremor(setup.stream("shake"))

    def shift(self, time: float) -> np.ndarray:
        return self.setup.value("camera.shake", time) * self._tremor.at(time)

    def over(self, draw: Draw, shot: Shot) -> Draw:
        x, y = (-self.shift(shot.time)).tolist()
        whole_x, whole_y = math.floor(x), math.floor(y)
        across, down = _cubic(x - whole_x), _cubic(y - whole_y)

        def drawn(window: Window) -> np.ndarray:
            left, top, width, height = window
            around = left + whole_x - 1, top + whole_y - 1, width + 3, height + 3
            return convolved(padded(draw, self.setup.shape, around), across, down)

        return drawn


def _cubic(fraction: float) -> np.ndarray:
    """Keys's weights for the four pixels about a point. They blur less than linear ones."""
    basis = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
    return (fraction ** np.arange(4) @ basis).astype(np.float32)
