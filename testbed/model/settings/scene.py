"""What is in a synthetic scene."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from rbfcore.errors import unknown_name
from testbed.model.settings.base import Settings

Shape = Literal["airliner", "fighter", "turboprop", "glider", "blob"]
# These ship inside scikit-image; most of its other pictures would be downloaded.
PHOTOGRAPHS = ("rocket", "camera", "grass", "gravel", "brick", "coffee", "moon")


class Target(Settings):
    shape: Shape = Field(default="airliner", description="a ready sprite")
    picture: Path | None = Field(default=None, description="your own sprite, a PNG with alpha")
    tag: Literal["nose", "centre"] | tuple[float, float] = Field(
        default="nose", description="nose, centre, or X,Y in your own sprite"
    )
    size: float = Field(default=180, ge=2, le=4000, description="length, px")
    contrast: float = Field(default=1, ge=0, le=1, description="1 is clear, less is hazy")
    heading: float = Field(default=0, ge=-360, le=360, description="at frame 0; 0 points right")
    heading_spread: float = Field(default=10, ge=0, le=180, description="± by seed, degrees")
    turn_rate: float = Field(default=0, ge=-1e4, le=1e4, description="in the picture, degrees/s")
    turn_limit: float | None = Field(default=None, gt=0, description="turn back at ± this angle")
    tilt_rate: float = Field(default=0, ge=0, le=1e3, description="turning away, degrees/s")
    zoom: float = Field(default=1, ge=0.05, le=20, description="change of size over 10 s")
    speed: float = Field(default=40, ge=0, le=1e4, description="across the picture, px/s")
    roam: float = Field(default=110, gt=0, le=1e4, description="reach of the path, px")

    @model_validator(mode="after")
    def _tag_fits_sprite(self) -> Self:
        if self.picture and self.tag == "nose":
            raise ValueError("your own picture needs target.tag=X,Y or target.tag=centre")
        if not self.picture and isinstance(self.tag, tuple):
            raise ValueError("target.tag=X,Y needs your own sprite in target.picture")
        return self


class Background(Settings):
    sky: float = Field(default=150, ge=0, le=255, description="grey level")
    clouds: float = Field(default=0, ge=0, le=100, description="standard deviation, grey levels")
    photo: str | None = Field(default=None, description="a picture file, or a ready photograph")
    photo_contrast: float = Field(default=1, ge=0, le=2, description="1 is as photographed")
    pan: float = Field(default=45, ge=0, le=1e4, description="how fast it slides past, px/s")

    @model_validator(mode="after")
    def _known_photo(self) -> Self:
        if self.photo and self.photo not in PHOTOGRAPHS and not Path(self.photo).suffix:
            raise unknown_name("photograph", self.photo, PHOTOGRAPHS)
        return self


class Occlusion(Settings):
    frames: int = Field(default=0, ge=0, le=1000, description="how long the tag is hidden")
    start: int = Field(default=120, ge=1, description="the first hidden frame")
    jump: float = Field(default=0, ge=0, le=4000, description="extra way made while hidden, px")


class Decoy(Settings):
    strength: float = Field(default=0, ge=0, le=1, description="opacity of a look-alike")
    distance: float = Field(default=30, ge=0, le=4000, description="its closest pass, px")
