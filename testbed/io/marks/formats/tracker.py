"""Projects of Open Source Physics Tracker. Point masses are stored in pixels, by frame."""

import math
import posixpath
import re
from xml.etree.ElementTree import Element

from rbfcore.tracker import Point
from testbed.io.marks.builder import (
    UNNAMED,
    FormatError,
    Points,
    TrackBuilder,
    frame_number,
    from_corner,
    point_name,
    xml_number,
)
from testbed.io.marks.document import Document
from testbed.io.marks.footage import Footage, fit_picture, size_ratio
from testbed.io.marks.packed_video import packed_video

# Marks are made on the filtered picture, and these filters move its pixels.
_WARPS = (
    "RotateFilter",
    "ResizeFilter",
    "PerspectiveFilter",
    "RadialDistortionFilter",
    "BarrelPincushionFilter",
)
# The size in a project is the mat's, which is the video's unless the user has enlarged it.
_MAT = "; if only Tracker's mat was enlarged, set it to the video's size and save again"
_EXACT = 1e-6  # pixels; positions are saved in full


def read(document: Document) -> Points | None:
    root = document.xml
    if root is None or not is_project(root):
        return None
    check_filters(root)
    points: Points = {}
    for mass in root.iterfind("property[@name='tracks']/property/object"):
        if _class(mass) != "PointMass":
            continue
        name = point_name(xml_property(mass, "name") or UNNAMED)
        if name in points:
            raise FormatError(f"two point masses are called {name}; rename one in Tracker")
        steps = _steps(mass, name)
        points[name] = TrackBuilder()
        for frame in steps.keys() - _interpolated(mass, steps):
            points[name].add(frame, from_corner(*steps[frame]))
    if xml_property(root, "width") and (footage := document.footage or _own_video(root, document)):
        fit_picture(points, picture_ratio(root, footage))
    return points


def is_project(root: Element) -> bool:
    return _class(root) == "TrackerPanel"


def picture_ratio(root: Element, footage: Footage) -> Point:
    if not xml_property(root, "width"):
        return 1, 1
    width, height = (xml_number(xml_property(root, side), side) for side in ("width", "height"))
    rows, columns = footage.shape
    could_be_mat = width >= columns and height >= rows
    return size_ratio(width, height, footage, _MAT if could_be_mat else "")


def video_path(root: Element, document: Document) -> str | None:
    path = root.findtext("property[@name='videoclip']//property[@name='path']")
    return posixpath.normpath(document.path.parent / path) if path else None


def _steps(mass: Element, name: str) -> dict[int, Point]:
    steps = {}
    for step in mass.iterfind("property[@name='framedata']/property"):
        frame = frame_number(xml_number(step.get("name", "").strip("[]"), f"a frame of {name}"))
        for mark in step.iterfind("object"):
            x, y = (
                xml_number(xml_property(mark, axis), f"{axis} in frame {frame}") for axis in "xy"
            )
            if not (math.isnan(x) and math.isnan(y)):
                steps[frame] = x, y
    return steps


def _interpolated(mass: Element, steps: dict[int, Point]) -> set[int]:
    """The steps that Tracker filled in: between key frames, and in line with their neighbours.

    Steps marked by hand or by the autotracker are key frames. That alone is not enough, as the
    steps of a project that was begun in an older Tracker are not listed as such.
    """
    listed = mass.findtext("property[@name='keyFrames']/property") or ""
    keys = set(map(int, re.findall(r"\d{1,10}", listed)))
    first, last = min(keys, default=0), max(keys, default=0)
    frames = sorted(steps)
    filled = set()
    for before, frame, after in zip(frames, frames[1:], frames[2:], strict=False):
        if first < frame < last and frame not in keys:
            start, here, end = (complex(*steps[each]) for each in (before, frame, after))
            if abs(start + (end - start) * (frame - before) / (after - before) - here) < _EXACT:
                filled.add(frame)
    return filled


def _own_video(root: Element, document: Document) -> Footage | None:
    """The video in the project's .trz."""
    path = video_path(root, document)
    return packed_video(document.archive, path) if document.archive and path else None


def check_filters(root: Element) -> None:
    for part in root.iterfind("property[@name='videoclip']//object"):
        if _class(part) in _WARPS and xml_property(part, "disabled") != "true":
            raise FormatError(
                f"its marks were made through Tracker's {_class(part)}, so they are not the "
                "video's own pixels"
            )


def _class(element: Element) -> str:
    return element.get("class", "").rpartition(".")[2]


def xml_property(element: Element, name: str) -> str | None:
    return element.findtext(f"property[@name='{name}']")
