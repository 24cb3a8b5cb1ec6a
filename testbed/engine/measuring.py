"""From a ruler, an origin and an axis, as a person gives them, to world axes."""

import math
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

from rbfcore.errors import InputError
from rbfcore.tracker import Point
from testbed.footage import Footage, open_footage
from testbed.footage.packed import SAME_RATE, chosen_project, mean_period
from testbed.io.marks.footage import is_pixels
from testbed.io.marks.tracker_project import open_projects
from testbed.io.suffixes import PACKED_SUFFIX, TIFF_SUFFIXES
from testbed.model.axes import NO_UNIT, WorldAxes
from testbed.model.settings.recording import Recording

NO_RULER = "none"
_LENGTH = re.compile(r"\s*((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*([^\W\d_]{1,20}|°|)\s*")
_FORMS = "--ruler takes X1,Y1,X2,Y2=LENGTH, such as 100,400,500,400=0.5m"
_FILE_SUFFIXES = {".trk", PACKED_SUFFIX, *TIFF_SUFFIXES}
_PRINT_UNITS = ("", "inch")  # what programs write in a picture that no one has measured
_FARTHEST = 1e8  # pixels, or degrees


class Length(NamedTuple):
    size: float
    unit: str

    @classmethod
    def typed(cls, text: str) -> Self | None:
        found = _LENGTH.fullmatch(text)
        return (
            cls(float(found[1]), found[2] or NO_UNIT)
            if found and 1e-20 < float(found[1]) < 1e20
            else None
        )

    def __str__(self) -> str:
        return f"{self.size:.12g}{self.unit if self.unit != NO_UNIT else ''}"


class Ruler(NamedTuple):
    """Two points in the picture, and how far apart they really are."""

    start: Point
    end: Point
    length: Length

    def __str__(self) -> str:
        return f"{','.join(f'{at:g}' for at in (*self.start, *self.end))}={self.length}"


@dataclass(frozen=True)
class Measuring:
    """With no ruler, the footage's own calibration is taken. A bare length is yet to be drawn."""

    ruler: Ruler | Length | Path | None = None
    origin: Point | None = None
    axis: float | None = None
    wanted: bool = True

    @classmethod
    def typed(cls, ruler: str | Path | None, origin: Point | None, axis: float | None) -> Self:
        if not all(abs(value) < _FARTHEST for value in (*(origin or ()), axis or 0)):
            raise InputError("--origin and --axis take ordinary numbers, in pixels and degrees")
        if not isinstance(ruler, str | Path | None):
            raise InputError(f"a ruler is text or a path: {_FORMS}")
        if ruler == NO_RULER:
            return cls(None, origin, axis, wanted=False)
        return cls(_parse(ruler) if isinstance(ruler, str) else ruler, origin, axis)

    def with_ruler(self, ruler: Ruler | Path | None) -> Self:
        return replace(self, ruler=ruler, wanted=True) if ruler else self

    def axes(self, footage: Footage, recording: Recording) -> tuple[WorldAxes | None, list[str]]:
        """Also gives what the user should know of them."""
        notes: list[str] = []
        match self.ruler:
            case Ruler():
                axes: WorldAxes | None = _of_ruler(self.ruler, footage)
            case Length():
                raise InputError(f"the ruler needs its ends, as in 100,400,500,400={self.ruler}")
            case Path():
                if (axes := _of_file(self.ruler, footage, recording, notes)) is None:
                    raise InputError(f"{self.ruler} holds no calibration; {_FORMS}")
            case _:
                axes = _stated(footage, recording, notes) if self.wanted else None
        given = {"origin": self.origin, "angle": self.axis}
        changes = {name: value for name, value in given.items() if value is not None}
        if axes is None and changes:
            raise InputError(" ".join([*notes, f"--origin and --axis need a scale: {_FORMS}"]))
        return axes and axes.model_copy(update=changes), notes


def _parse(text: str) -> Ruler | Length | Path:
    if length := Length.typed(text):
        return length
    if not set(text) & set("=,") or Path(text).suffix.lower() in _FILE_SUFFIXES:
        return Path(text)
    ends, _, size = text.partition("=")
    try:
        x1, y1, x2, y2 = (float(each.strip("()[] ")) for each in ends.split(","))
    except ValueError:
        raise InputError(f"{_FORMS}, or a Tracker project or a stack, not '{text}'") from None
    if not size:
        raise InputError(f"the ruler has no length: add one, as in {text.rstrip('=')}=0.5m")
    if (length := Length.typed(size)) is None:
        raise InputError(f"a ruler's length is above 0, such as =0.5m or =20cm, not '={size}'")
    return Ruler((x1, y1), (x2, y2), length)


def _of_ruler(ruler: Ruler, footage: Footage) -> WorldAxes:
    rows, columns = footage.shape
    for x, y in (ruler.start, ruler.end):
        if not (-1 <= x <= columns and -1 <= y <= rows):
            where = f"{x:g},{y:g}, outside the {columns}×{rows} picture"
            raise InputError(f"the ruler has an end at {where} of {footage.path}")
    if math.dist(ruler.start, ruler.end) < 1:
        raise InputError("the ruler's ends are under a pixel apart: give two distant points")
    (x1, y1), (x2, y2), aspect = ruler.start, ruler.end, footage.pixel_aspect
    height = ruler.length.size / math.hypot((x2 - x1) * aspect, y2 - y1)
    return WorldAxes(
        pixel_width=height * aspect,
        pixel_height=height,
        unit=ruler.length.unit,
        origin=(0, rows - 1),
    )


def _stated(footage: Footage, recording: Recording, notes: list[str]) -> WorldAxes | None:
    """No one asked for it, so a calibration that won't do is only a note."""
    if footage.path.suffix.lower() != PACKED_SUFFIX:
        scale = footage.calibration
        return _of_stack(footage) if scale and scale.unit not in _PRINT_UNITS else None
    try:
        return _of_file(footage.path, footage, recording, notes)
    except InputError as error:
        notes.append(f"No real units come from {error}.")
        return None


def _of_file(
    path: Path, footage: Footage, recording: Recording, notes: list[str]
) -> WorldAxes | None:
    is_own = path.resolve() == footage.path.resolve()
    if path.is_dir() or path.suffix.lower() in TIFF_SUFFIXES:
        stack = footage if is_own else open_footage(path)
        if stack.shape != footage.shape:
            sizes = ("{1}×{0}".format(*each.shape) for each in (stack, footage))
            raise InputError(f"{path} is {next(sizes)}, but the footage is {next(sizes)}")
        return _of_stack(stack)
    with open_projects(path) as projects:
        if len(projects) > 1 and not is_own:
            raise InputError(f"{path} holds several projects: unzip it, and give one .trk")
        project = chosen_project(path, projects, recording.series if is_own else None)
        axes = project.axes(footage)
        if project.period and not (is_own or recording.fps):
            own = mean_period(footage, project) if footage.timed else None
            if own is None or abs(project.period / own - 1) > SAME_RATE:
                rate = f"{1 / project.period:.6g}"
                notes.append(f"{path} has {rate} frames a second: for its times, add --fps {rate}")
    if axes and not math.isclose(
        axes.pixel_width / axes.pixel_height, footage.pixel_aspect, rel_tol=0.005
    ):
        notes.append(
            f"{path} ignores the shape of the footage's pixels; a --ruler of two points would not."
        )
    return axes


def _of_stack(stack: Footage) -> WorldAxes | None:
    """Where no origin was set, ImageJ's is the top left. With y up, ours is the bottom left."""
    scale = stack.calibration
    if scale is None or is_pixels(scale.unit):
        return None
    return WorldAxes(
        pixel_width=abs(scale.pixel_width),
        pixel_height=abs(scale.pixel_height),
        unit=scale.unit or NO_UNIT,
        origin=scale.origin if any(scale.origin) else (0, stack.shape[0] - 1),
    )
