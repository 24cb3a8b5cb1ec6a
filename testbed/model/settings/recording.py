"""Recorded footage, and which of its frames are used."""

import sys
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from testbed.model.settings.base import Settings
from testbed.model.settings.protocol import MAX_FRAMES


class Recording(Settings):
    """Finished tracks can be scored with no `video`."""

    video: Path | None = Field(default=None, description="a video, a stack or a folder of images")
    reference: Path | None = Field(default=None, description="where the tag is")
    point: str | None = Field(default=None, description="which of the reference's points")
    start: int = Field(default=0, ge=0, description="first frame")
    end: int | None = Field(default=None, ge=0, description="last frame")
    step: int = Field(default=1, ge=1, le=MAX_FRAMES, description="use every nth frame")
    fps: float | None = Field(default=None, gt=0, description="the true rate, if not the file's")
    channel: str | None = Field(default=None, description="which of a stack's channels")
    series: str | None = Field(default=None, description="which of a stack's positions")
    interlaced: Literal["top", "bottom", "no"] | None = Field(
        default=None, description="the first field, if the file doesn't say"
    )
    fields: bool = Field(default=False, description="a track has a row for each field")

    @field_validator("channel", "series", mode="before")
    @classmethod
    def _number_as_name(cls, choice: object) -> object:
        return str(choice) if isinstance(choice, int) else choice

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.end is not None and self.end < self.start:
            raise ValueError(f"the end, frame {self.end}, is before the start, frame {self.start}")
        return self

    @property
    def stop(self) -> int | None:
        return None if self.end is None else self.end + 1

    @property
    def frames(self) -> range:
        return range(self.start, self.stop or sys.maxsize, self.step)
