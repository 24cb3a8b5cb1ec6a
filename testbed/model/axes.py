"""Real units in the plane of the picture."""

import math
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

_Size = Annotated[float, Field(ge=1e-30, le=1e30)]
_Place = Annotated[float, Field(ge=-1e9, le=1e9)]
NO_UNIT = "units"


class WorldAxes(BaseModel, frozen=True, allow_inf_nan=False):
    """With no turn, x points right and y up."""

    pixel_width: _Size  # in `unit`
    pixel_height: _Size
    unit: str
    origin: tuple[_Place, _Place]  # pixels
    angle: float = 0  # of the x axis, in degrees anticlockwise, as the picture is shown

    def place(self, xy: np.ndarray) -> np.ndarray:
        """Rows of pixels as rows of world x and y."""
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        upright = (xy - self.origin) * (self.pixel_width, -self.pixel_height)
        return upright @ np.array([[cos, -sin], [sin, cos]])
