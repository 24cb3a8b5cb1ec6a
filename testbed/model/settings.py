"""The parts of a scenario. Angles are degrees clockwise on screen, lengths pixels."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from rbfcore.errors import unknown_name

Shape = Literal["airliner", "fighter", "turboprop", "glider", "blob"]
MAX_FRAMES = 1_000_000
# These ship inside scikit-image; most of its other pictures would be downloaded.
PHOTOGRAPHS = ("rocket", "camera", "grass", "gravel", "brick", "coffee", "moon")


class Settings(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True
    )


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


class Occlusion(Settings):
    frames: int = Field(default=0, ge=0, le=1000, description="how long the tag is hidden")
    start: int = Field(default=120, ge=1, description="the first hidden frame")
    jump: float = Field(default=0, ge=0, le=4000, description="extra way made while hidden, px")


class Decoy(Settings):
    strength: float = Field(default=0, ge=0, le=1, description="opacity of a look-alike")
    distance: float = Field(default=30, ge=0, le=4000, description="its closest pass, px")


class Marks(Settings):
    scatter: float = Field(default=0, ge=0, le=20, description="in the oracle's marks, σ px")
    click: float | None = Field(
        default=None, ge=0, le=20, description="in the first click; 1 in a study of a video"
    )


class Clock(Settings):
    frames: int = Field(default=300, ge=2, le=MAX_FRAMES, description="length of a scene")
    fps: float = Field(default=30, ge=0.01, le=1e6, description="frame rate of a scene")
    jitter: float = Field(default=0, ge=0, le=60, description="RMS delay of a frame, s")
    drops: float = Field(default=0, ge=0, lt=1, description="share of frames that never come")
    service: (
        Annotated[float, Field(ge=0, le=3600)] | Literal["sequential", "parallel", "measured"]
    ) = Field(default=0, description="s a frame, or sequential, parallel or measured")
    queue: Literal["newest", "all"] = Field(
        default="newest", description="a busy tracker takes the newest frame, or all"
    )


class OnsetRule(Settings):
    threshold: float = Field(default=2, ge=0, description="a frame is bad above this, px")
    bad_frames: int = Field(default=3, ge=1, description="fewest bad frames in a row")
    span: int = Field(default=10, ge=1, description="frames that they must cover")
    oracle_cap: float = Field(default=4, ge=0, description="most of the oracle's error counted, px")


class Recording(Settings):
    video: Path = Field(description="a video, an image stack or a folder of images")
    reference: Path | None = Field(default=None, description="where the tag is")
    point: str | None = Field(default=None, description="which of the reference's points")
    start: int = Field(default=0, ge=0, description="first frame")
    end: int | None = Field(default=None, ge=0, description="last frame")
    step: int = Field(default=1, ge=1, le=MAX_FRAMES, description="use every nth frame")
    fps: float | None = Field(default=None, gt=0, description="the true rate, if not the file's")

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.end is not None and self.end < self.start:
            raise ValueError(f"the end, frame {self.end}, is before the start, frame {self.start}")
        return self

    @property
    def stop(self) -> int | None:
        return None if self.end is None else self.end + 1
