"""What is in a synthetic scene."""

from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from rbfcore.errors import unknown_name
from testbed.model.settings.base import Settings

Shape = Literal["airliner", "fighter", "turboprop", "glider", "blob"]
# These ship inside scikit-image; most of its other pictures would be downloaded.
PHOTOGRAPHS = ("rocket", "camera", "grass", "gravel", "brick", "coffee", "moon")
ReadyModel = Literal[
    "airliner", "fighter", "turboprop", "glider", "helicopter", "quadcopter", "bird", "ball"
]
MESH_SUFFIXES = (".glb", ".gltf", ".obj", ".stl", ".ply")
Scenery = Literal["sky", "trees", "room", "plain"]


def _ready_or_file(model: object) -> object:
    """A file becomes a Path, which is how a scenario knows the files that it names."""
    if not isinstance(model, str | Path) or model in get_args(ReadyModel):
        return model
    if not Path(model).suffix:
        raise unknown_name("model", str(model), get_args(ReadyModel))
    if Path(model).suffix.lower() not in MESH_SUFFIXES:
        raise ValueError(f"a mesh file ends in one of {', '.join(MESH_SUFFIXES)}")
    return Path(model)


def rgb(colour: str) -> tuple[int, ...]:
    from PIL import ImageColor

    try:
        return ImageColor.getrgb(colour)[:3]
    except ValueError:
        raise ValueError("a colour is a name such as orange, or #RRGGBB") from None


def _known_colour(colour: str) -> str:
    rgb(colour)
    return colour


Model = Annotated[ReadyModel | Path, BeforeValidator(_ready_or_file)]
Colour = Annotated[str, AfterValidator(_known_colour)]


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


class Crossing(Settings):
    """Something sent across the picture. It is nearest to the tag halfway through its time."""

    duration: float = Field(default=4, gt=0, le=1e6, description="from edge to edge, s")
    direction: float = Field(default=180, ge=-360, le=360, description="0 goes right, 90 down")
    miss: float = Field(default=0, ge=-4000, le=4000, description="how far it passes the tag, px")
    behind: bool = Field(default=False, description="it passes behind the target")


class Passer(Crossing):
    """The details of an "object" event."""

    model: Model = Field(default="bird", description="a ready solid, or a mesh file")
    size: float = Field(default=80, ge=2, le=4000, description="length, px")
    colour: Colour | None = Field(default=None, description="of its paint")


class Cloud(Crossing):
    """The details of a "cloud" event."""

    size: float = Field(default=400, ge=8, le=4000, description="length, px")
    thickness: float = Field(default=1, ge=0, le=1, description="opacity; 0.9 hides the tag")
    level: float = Field(default=205, ge=0, le=255, description="grey level")


class Cut(Settings):
    """The details of a "cut" event: a view that lasts until the next cut, or for `duration`."""

    duration: float | None = Field(default=None, gt=0, le=1e6, description="until it cuts back, s")
    hidden: bool = Field(default=True, description="the target is not in the new view")
    x: float = Field(default=0, ge=-4000, le=4000, description="the target's jump right, px")
    y: float = Field(default=0, ge=-4000, le=4000, description="the target's jump down, px")
    turn: float = Field(default=0, ge=-360, le=360, description="of the target, degrees")
    zoom: float = Field(default=1, ge=0.05, le=20, description="change of the target's size")
    model: Model | None = Field(default=None, description="another solid, in the target's place")
    scenery: Scenery | None = Field(default=None, description="the new view's background")
    sky: float | None = Field(default=None, ge=0, le=255, description="its grey level")

    @model_validator(mode="after")
    def _one_in_the_place(self) -> Self:
        if self.model and not self.hidden:
            raise ValueError("a model takes the target's place, so it needs hidden=True")
        return self
