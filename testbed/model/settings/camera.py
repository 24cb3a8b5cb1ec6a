"""The camera that sees a synthetic scene."""

from pydantic import Field

from testbed.model.settings.base import Settings


class Camera(Settings):
    width: int = Field(default=640, ge=64, le=8192, description="px")
    height: int = Field(default=480, ge=64, le=8192, description="px")
    noise: float = Field(default=2, ge=0, le=255, description="standard deviation, grey levels")
    blur: float = Field(default=0.7, ge=0, le=20, description="Gaussian σ, px")
    motion_blur: float = Field(default=0, ge=0, le=1, description="shutter, share of a frame")
    shake: float = Field(default=0, ge=0, le=100, description="RMS on each axis, px")
    shimmer: float = Field(default=0, ge=0, le=2.5, description="RMS on each axis, px")
    exposure: float = Field(default=0, ge=0, le=6, description="swing, ± stops")
    reticle: float = Field(default=0, ge=0, le=1, description="opacity of a burnt-in cross")
