"""How trackers are tested: the marks that they get, the clock, and the rule for an onset."""

from typing import Annotated, Literal

from pydantic import Field

from testbed.effects.declarations import FIXED, Calm
from testbed.model.settings.base import Settings

MAX_FRAMES = 1_000_000


class Marks(Settings):
    scatter: Annotated[float, Calm(0, "mark scatter")] = Field(
        default=0, ge=0, le=20, description="in the oracle's marks, σ px"
    )
    click: Annotated[float | None, Calm(None, "click scatter")] = Field(
        default=None, ge=0, le=20, description="in the first click; 1 in a study of a video"
    )


class Clock(Settings):
    frames: Annotated[int, FIXED] = Field(
        default=300, ge=2, le=MAX_FRAMES, description="length of a scene"
    )
    fps: Annotated[float, Calm(30, "the frame rate", (15, 60)), FIXED] = Field(
        default=30, ge=0.01, le=1e6, description="frame rate of a scene"
    )
    jitter: Annotated[float, Calm(0, "latency", needs="clock.service")] = Field(
        default=0, ge=0, le=60, description="RMS delay of a frame, s"
    )
    drops: Annotated[float, Calm(0, "dropped frames", (0, 0.2))] = Field(
        default=0, ge=0, lt=1, description="share of frames that never come"
    )
    service: Annotated[
        Annotated[float, Field(ge=0, le=3600)] | Literal["sequential", "parallel", "measured"],
        Calm(0, "latency"),
    ] = Field(default=0, description="s a frame, or sequential, parallel or measured")
    queue: Annotated[
        Literal["newest", "all"], Calm("newest", "queueing", needs="clock.service")
    ] = Field(default="newest", description="a busy tracker takes the newest frame, or all")


class OnsetRule(Settings):
    threshold: float = Field(default=2, ge=0, description="a frame is bad above this, px")
    bad_frames: int = Field(default=3, ge=1, description="fewest bad frames in a row")
    span: int = Field(default=10, ge=1, description="frames that they must cover")
    oracle_cap: float = Field(default=4, ge=0, description="most of the oracle's error counted, px")
