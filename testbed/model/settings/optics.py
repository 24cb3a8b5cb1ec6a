"""The camera's geometry, which only a synthetic scene has."""

from typing import Annotated

from pydantic import Field

from testbed.effects.declarations import FIXED, Calm
from testbed.model.settings.base import Settings


class Optics(Settings):
    """Each field is a setting of `Camera`. One with a `Calm` value is a cause for `explain`."""

    width: Annotated[int, FIXED] = Field(default=640, ge=64, le=8192, description="px")
    height: Annotated[int, FIXED] = Field(default=480, ge=64, le=8192, description="px")
    motion_blur: Annotated[float, Calm(0, "motion blur")] = Field(
        default=0, ge=0, le=1, description="shutter, share of a frame"
    )
    shimmer: Annotated[float, Calm(0, "shimmer")] = Field(
        default=0, ge=0, le=2.5, description="RMS on each axis, px"
    )
