"""What is in a synthetic scene."""

from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from rbfcore.errors import unknown_name
from testbed.effects.declarations import FIXED, Calm
from testbed.model.settings.base import Settings

Shape = Literal["airliner", "fighter", "turboprop", "glider", "blob"]
# These ship inside scikit-image; most of its other pictures would be downloaded.
PHOTOGRAPHS = ("rocket", "camera", "grass", "gravel", "brick", "coffee", "moon")
ReadyModel = Literal[
    "airliner", "fighter", "turboprop", "glider", "helicopter", "quadcopter", "bird", "ball"
]
MESH_SUFFIXES = (".glb", ".gltf", ".obj", ".stl", ".ply")
Scenery = Literal["sky", "trees", "room", "plain"]
Axis = Literal["x", "y", "z", "+x", "+y", "+z", "-x", "-y", "-z"]
MAX_CROWD = 500


def _ready_or_file(model: object) -> object:
    """A file becomes a Path, which is how a scenario knows the files that it names."""
    if not isinstance(model, str | Path) or model in get_args(ReadyModel):
        return model
    if model == "none":
        return None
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


def _known_colour(colour: str | None) -> str | None:
    if colour in (None, "none"):
        return None
    if max(rgb(str(colour))) > 255:
        raise ValueError("a colour's levels are at most 255")
    return colour


Model = Annotated[ReadyModel | Path, BeforeValidator(_ready_or_file)]
OptionalModel = Annotated[ReadyModel | Path | None, BeforeValidator(_ready_or_file)]
Colour = Annotated[str | None, AfterValidator(_known_colour)]


class Target(Settings):
    """A description that begins with a kind of target or of flight is of no effect on others."""

    shape: Annotated[Shape, Calm("airliner", "the target's outline", choices=get_args(Shape))] = (
        Field(default="airliner", description="flat: a ready sprite")
    )
    picture: Path | None = Field(default=None, description="your own sprite, a PNG with alpha")
    model: Annotated[
        OptionalModel, Calm(None, "the target's depth", choices=get_args(ReadyModel))
    ] = Field(default=None, description="a ready solid, or a mesh file")
    tag: Annotated[
        Literal["nose", "centre"] | tuple[float, float] | tuple[float, float, float],
        Calm("nose", "the choice of tag", choices=("nose", "centre")),
    ] = Field(default="nose", description="nose, centre, X,Y in your sprite, or X,Y,Z on a solid")
    size: Annotated[float, Calm(180, "size", (4, 400))] = Field(
        default=180, ge=2, le=4000, description="length, px"
    )
    contrast: Annotated[float, Calm(1, "haze", (0.2, 1))] = Field(
        default=1, ge=0, le=1, description="1 is clear, less is hazy"
    )
    heading: Annotated[float, Calm(0, "heading", (-180, 180))] = Field(
        default=0, ge=-360, le=360, description="at frame 0; 0 points right"
    )
    heading_spread: Annotated[float, FIXED] = Field(
        default=10, ge=0, le=180, description="± by seed, degrees; not in a pass"
    )
    turn_rate: Annotated[float, Calm(0, "rotation", (0, 60))] = Field(
        default=0, ge=-1e4, le=1e4, description="in the picture, or a pass's banked turn, degrees/s"
    )
    turn_limit: Annotated[float | None, FIXED] = Field(
        default=None, gt=0, description="turn back at ± this angle"
    )
    tilt_rate: Annotated[float, Calm(0, "foreshortening", (0, 10))] = Field(
        default=0, ge=0, le=1e3, description="turning away, degrees/s"
    )
    zoom: Annotated[float, Calm(1, "zoom", (0.3, 3.5)), FIXED] = Field(
        default=1, ge=0.05, le=20, description="change of size over 10 s"
    )
    speed: Annotated[float, Calm(0, "speed", (3, 1100))] = Field(
        default=40, ge=0, le=1e4, description="wander, pass: in the picture, px/s"
    )
    roam: Annotated[
        float, Calm(110, "the reach of its path", (20, 400), needs="target.speed"), FIXED
    ] = Field(default=110, gt=0, le=1e4, description="wander, pass: reach in the picture, px")
    x: Annotated[float, Calm(0, "the target's place", (-200, 200))] = Field(
        default=0, ge=-1e4, le=1e4, description="moves its whole path right, px"
    )
    y: Annotated[float, Calm(0, "the target's place", (-150, 150))] = Field(
        default=0, ge=-1e4, le=1e4, description="moves its whole path down, px"
    )

    colour: Annotated[
        Colour,
        Calm(None, "the target's paint", choices=("white", "gray", "black"), needs="target.model"),
    ] = Field(default=None, description="solid: its paint, as a name or #RRGGBB")
    trim: Annotated[Colour, Calm(None, "the target's paint", needs="target.model")] = Field(
        default=None, description="ready solid: the colour of its markings"
    )
    pattern: Annotated[
        Literal["plain", "sticker", "stripes", "panels"],
        Calm("plain", "the target's paint", needs="target.model"),
    ] = Field(default="plain", description="ball: plain, sticker, stripes or panels")
    glint: Annotated[float, Calm(0, "glints", (0, 2), needs="target.model")] = Field(
        default=1, ge=0, le=4, description="solid: strength of the sun's reflection"
    )
    beat: Annotated[float, Calm(0, "rotors and wings", (0, 2), needs="target.model")] = Field(
        default=1, ge=0, le=10, description="ready solid: rate of rotors and wings; 1 is natural"
    )
    nose: Axis | None = Field(default=None, description="mesh file: its forward axis, such as -y")
    up: Axis | None = Field(default=None, description="mesh file: its upward axis")
    # Exactly side on, a blunt nose would be just out of sight.
    yaw: Annotated[float, Calm(10, "yaw", (-60, 80), needs="target.model")] = Field(
        default=10, ge=-360, le=360, description="solid, not in a pass: 0 is side on, 90 head on"
    )
    roll: Annotated[float, Calm(0, "bank", (-90, 90), needs="target.model")] = Field(
        default=0, ge=-360, le=360, description="solid: right wing down, degrees"
    )
    roll_rate: Annotated[float, Calm(0, "rolling", (0, 60), needs="target.model")] = Field(
        default=0, ge=-1e4, le=1e4, description="solid: degrees/s"
    )
    tumble_rate: Annotated[float, Calm(0, "tumbling", (0, 300), needs="target.model")] = Field(
        default=0, ge=0, le=1e4, description="solid: about a wandering axis, degrees/s"
    )

    flight: Annotated[
        Literal["wander", "pass", "throw"],
        Calm("wander", "the target's flight", choices=("wander", "pass"), needs="target.model"),
    ] = Field(default="wander", description="wander, pass or throw")
    path: Annotated[Path | None, Calm(None, "the target's path")] = Field(
        default=None, description="a CSV in place of the flight, px or m"
    )
    length: Annotated[float | None, FIXED] = Field(
        default=None, ge=1e-6, le=1e6, description="m; a solid's own, and 1 for a sprite"
    )
    distance: float | None = Field(
        default=None, ge=1e-6, le=1e8, description="solid: from the camera at its closest, m"
    )
    elevation: Annotated[float, Calm(15, "elevation", (0, 60), needs="target.model")] = Field(
        default=15, ge=-85, le=85, description="solid: how far the camera looks up then, degrees"
    )
    airspeed: float | None = Field(
        default=None, gt=0, le=1e4, description="pass: m/s; two lengths a second unless given"
    )
    closest: Annotated[float, FIXED] = Field(
        default=9, ge=-1e6, le=1e6, description="pass: when it is closest, s"
    )
    hold_size: Annotated[bool, Calm(True, "zoom", choices=(True, False), needs="target.flight")] = (
        Field(default=True, description="pass: the camera zooms to keep one size")
    )
    throw_speed: Annotated[float, FIXED] = Field(default=6, ge=0, le=1e3, description="throw: m/s")
    throw_angle: Annotated[float, FIXED] = Field(
        default=65, ge=0, le=180, description="throw: above the horizontal, degrees"
    )
    bounce: Annotated[float, FIXED] = Field(
        default=0.8, ge=0, le=1, description="throw: share of its fall's speed that it keeps"
    )

    @model_validator(mode="after")
    def _tag_fits(self) -> Self:
        if self.picture and self.model:
            raise ValueError("give target.picture or target.model, and not both")
        if self.picture and self.tag == "nose":
            raise ValueError("your own picture needs target.tag=X,Y or target.tag=centre")
        if isinstance(self.tag, tuple) and len(self.tag) == 3 and not self.model:
            raise ValueError("target.tag=X,Y,Z needs a solid in target.model")
        if isinstance(self.tag, tuple) and len(self.tag) == 2 and not self.picture:
            raise ValueError("target.tag=X,Y needs your own sprite in target.picture")
        return self

    @model_validator(mode="after")
    def _all_have_effect(self) -> Self:
        if self.path and self.flight != "wander":
            raise ValueError("target.path takes the place of target.flight, so give only one")
        if self.flight == "pass" and not self.model:
            raise ValueError("a pass needs a solid in target.model")
        needs = [
            (not self.model, "target.model=none, as it is a flat sprite", "shape"),
            (self.model, "a solid in target.model", "colour yaw roll roll_rate tumble_rate"),
            (isinstance(self.model, str), "a ready solid in target.model", "trim"),
            (isinstance(self.model, Path), "a mesh file in target.model", "nose up"),
            (self.model == "ball", "target.model=ball", "pattern"),
        ]
        for has, what, names in needs:
            for name in () if has else names.split():
                if getattr(self, name) != type(self).model_fields[name].default:
                    raise ValueError(f"target.{name} needs {what}")
        return self


class Background(Settings):
    scenery: Annotated[Scenery, Calm("sky", "scenery", choices=get_args(Scenery))] = Field(
        default="sky", description="sky, trees, room or plain"
    )
    sky: Annotated[float, Calm(150, "the sky's brightness", (30, 230))] = Field(
        default=150, ge=0, le=255, description="grey level"
    )
    colour: Annotated[Colour, Calm(None, "the background's colour")] = Field(
        default=None, description="sky, trees, plain: the colour at sky=150"
    )
    clouds: Annotated[float, Calm(0, "clouds", (0, 25))] = Field(
        default=0, ge=0, le=100, description="sky, trees: standard deviation, grey levels"
    )
    gradient: Annotated[float, Calm(0, "the sky's gradient", (-60, 60))] = Field(
        default=0, ge=-255, le=255, description="sky, trees: grey levels added at the bottom row"
    )
    horizon: Annotated[float, Calm(0.75, "the horizon", (0.5, 1.2), needs="background.scenery")] = (
        Field(
            default=0.75, ge=-2, le=3, description="trees: their foot, as a share of the way down"
        )
    )
    room_spread: Annotated[float, FIXED] = Field(
        default=50, ge=0, le=200, description="room: ± sideways by seed, px"
    )
    photo: Annotated[str | None, Calm(None, "photograph", choices=PHOTOGRAPHS)] = Field(
        default=None, description="a picture file, or a ready photograph"
    )
    photo_contrast: Annotated[
        float, Calm(1, "the photograph's contrast", (0.2, 1), needs="background.photo")
    ] = Field(default=1, ge=0, le=2, description="photo, room: 1 is as taken")
    video: Annotated[Path | None, Calm(None, "background video")] = Field(
        default=None, description="your own footage, played behind the target"
    )
    pan: Annotated[float, Calm(0, "panning", (0, 120))] = Field(
        default=45, ge=0, le=1e4, description="wander: how fast sky, trees or photo slide, px/s"
    )
    sun_azimuth: Annotated[
        float, Calm(35, "the sun's place", (-180, 180), needs="target.model")
    ] = Field(
        default=35, ge=-360, le=360, description="solid: 0 is behind the camera, 90 to its right"
    )
    sun_elevation: Annotated[float, Calm(40, "the sun's place", (5, 80), needs="target.model")] = (
        Field(default=40, ge=-90, le=90, description="solid: degrees")
    )

    @model_validator(mode="after")
    def _known_photo(self) -> Self:
        if self.photo and self.photo not in PHOTOGRAPHS and not Path(self.photo).suffix:
            raise unknown_name("photograph", self.photo, PHOTOGRAPHS)
        if bool(self.photo) + bool(self.video) + (self.scenery != "sky") > 1:
            raise ValueError("give only one of background.scenery, .photo and .video")
        return self


class Occlusion(Settings):
    frames: Annotated[int, Calm(0, "occlusion", (0, 60)), FIXED] = Field(
        default=0, ge=0, le=1000, description="how long the tag is hidden"
    )
    start: Annotated[
        int, Calm(120, "the occlusion's time", (1, 200), needs="occlusion.frames"), FIXED
    ] = Field(default=120, ge=1, description="the first hidden frame")
    jump: Annotated[
        float, Calm(0, "the jump while hidden", (0, 150), needs="occlusion.frames"), FIXED
    ] = Field(default=0, ge=0, le=4000, description="extra way made while hidden, px")


class Decoy(Settings):
    strength: Annotated[float, Calm(0, "decoy", (0, 1))] = Field(
        default=0, ge=0, le=1, description="opacity of a look-alike"
    )
    distance: Annotated[
        float, Calm(30, "the decoy's distance", (10, 100), needs="decoy.strength")
    ] = Field(default=30, ge=0, le=4000, description="its closest pass, px")
    crowd: Annotated[int, Calm(0, "crowd", (0, 80)), FIXED] = Field(
        default=0, ge=0, le=MAX_CROWD, description="how many more look-alikes go with the target"
    )
    layout: Annotated[
        Literal["swarm", "grid"],
        Calm("swarm", "the crowd's layout", choices=("swarm", "grid"), needs="decoy.crowd"),
    ] = Field(default="swarm", description="crowd: swarm or grid")
    spacing: Annotated[float, Calm(2, "the crowd's spacing", (1.5, 6), needs="decoy.crowd")] = (
        Field(
            default=2,
            ge=0.1,
            le=100,
            description="crowd: between neighbours, in the target's lengths",
        )
    )
    stir: Annotated[float, Calm(0, "the crowd's milling", (0, 0.6), needs="decoy.crowd")] = Field(
        default=0.25, ge=0, le=30, description="swarm: how fast they mill about, cycles/s"
    )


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
    colour: Colour = Field(default=None, description="of its paint")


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
    model: OptionalModel = Field(default=None, description="another solid, in the target's place")
    scenery: Scenery | None = Field(default=None, description="the new view's background")
    sky: float | None = Field(default=None, ge=0, le=255, description="its grey level")

    @model_validator(mode="after")
    def _one_in_the_place(self) -> Self:
        if self.model and not self.hidden:
            raise ValueError("a model takes the target's place, so it needs hidden=True")
        return self
