"""The camera's geometry, which only a synthetic scene has."""

from typing import Annotated, Literal

from pydantic import Field

from testbed.effects.declarations import FIXED, Calm
from testbed.model.settings.base import Settings


class Optics(Settings):
    """Each field is a setting of `Camera`."""

    width: Annotated[int, FIXED] = Field(default=640, ge=64, le=8192, description="px")
    height: Annotated[int, FIXED] = Field(default=480, ge=64, le=8192, description="px")
    motion_blur: Annotated[float, Calm(0, "motion blur", (0, 1))] = Field(
        default=0, ge=0, le=1, description="shutter, share of a frame"
    )
    shimmer: Annotated[float, Calm(0, "shimmer", (0, 1.2))] = Field(
        default=0, ge=0, le=2.5, description="RMS on each axis, px"
    )
    pan_blur: Annotated[float, Calm(0, "blur of the background", (0, 1))] = Field(
        default=0, ge=0, le=1, description="the background's shutter, share of a frame"
    )
    rolling_shutter: Annotated[float, Calm(0, "rolling shutter", (0, 1))] = Field(
        default=0, ge=0, le=1, description="from the top row to the bottom, share of a frame"
    )
    distortion: Annotated[float, Calm(0, "lens distortion", (-0.05, 0.2))] = Field(
        default=0, ge=-0.25, le=0.5, description="at the corners; barrel is above 0"
    )
    interlace: Annotated[
        Literal["no", "top", "bottom"], Calm("no", "interlace", choices=("no", "top"))
    ] = Field(default="no", description="no, or the first field: top or bottom")
    spectrum: Annotated[
        Literal["grey", "colour", "infrared", "black-hot"] | None,
        Calm(None, "the spectrum", choices=("grey", "colour", "infrared", "black-hot")),
    ] = Field(default=None, description="grey, colour, infrared or black-hot; a solid's is colour")
