"""The mount that points the camera by a tracker's answers."""

from typing import Annotated, Literal

from pydantic import Field

from testbed.effects.declarations import FIXED, Calm
from testbed.model.settings.base import Settings


class Mount(Settings):
    gain: Annotated[float, Calm(0, "steering"), FIXED] = Field(
        default=0, ge=0, le=100, description="share of an offset to move by; 0 is a fixed camera"
    )
    delay: Annotated[float, Calm(0, "the mount's delay"), FIXED] = Field(
        default=0, ge=0, le=3600, description="from an answer to its command, s"
    )
    max_rate: Annotated[float | None, Calm(None, "the mount's limits"), FIXED] = Field(
        default=None, gt=0, description="px/s"
    )
    max_acceleration: Annotated[float | None, Calm(None, "the mount's limits"), FIXED] = Field(
        default=None, gt=0, description="px/s²"
    )
    when_lost: Literal["hold", "coast"] = Field(
        default="hold", description="with no answer: hold still, or coast on the last command"
    )
