"""CVAT's XML for video. Boxes and ellipses give their centres; other regions have no one point.

Only key frames are marks: CVAT fills the frames between and after them by itself.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple
from xml.etree.ElementTree import Element

from rbfcore.tracker import Point
from testbed.io.marks.builder import (
    FormatError,
    Points,
    TrackBuilder,
    frame_number,
    from_corner,
    point_name,
    xml_number,
)
from testbed.io.marks.document import Document
from testbed.io.marks.footage import fit_picture, size_ratio


class _Key(NamedTuple):
    part: str  # what it adds to the track's name
    frame: int
    position: Point
    outside: bool
    size: Point | None


def read(document: Document) -> Points | None:
    root = document.xml
    if root is None or root.tag != "annotations":
        return None
    tracks = root.findall("track")
    if not tracks and root.find("image") is not None:
        raise FormatError("it is 'CVAT for images', which has no tracks; export 'CVAT for video'")
    if len(root.findall("meta/project/tasks/task")) > 1:
        raise FormatError("it is a project of several videos; export one task")
    points: Points = defaultdict(TrackBuilder)
    for name, keys in _objects(tracks):
        for part, frame, position, outside, size in keys:
            point = None if outside else from_corner(*position)
            points[point_name(name + part)].add(frame, point, size)
    if tracks and not points:
        raise FormatError("it has no tracks of points, boxes, ellipses or skeletons")
    if document.footage and (whole := root.find("meta//original_size")) is not None:
        width, height = (xml_number(whole.findtext(side), side) for side in ("width", "height"))
        fit_picture(points, size_ratio(width, height, document.footage))
    return points


def _objects(tracks: list[Element]) -> Iterator[tuple[str, list[_Key]]]:
    """Each track by name. A label's single shapes are one object, unless two share a frame."""
    shapes: dict[str, list[tuple[str, list[_Key]]]] = defaultdict(list)
    for track in tracks:
        label = track.get("label", "track")
        name = f"{label}:{track.get('id', '')}"
        keys = [key for shape in track for key in _keys(shape, name)]
        if keys and _is_single_shape(track, keys):
            shapes[label].append((name, [key for key in keys if key.frame == keys[0].frame]))
        else:
            yield name, keys
    for label, named in shapes.items():
        if 1 < len(named) == len({keys[0].frame for _, keys in named}):
            yield label, [key for _, keys in named for key in keys]
        else:
            yield from named


def _is_single_shape(track: Element, keys: list[_Key]) -> bool:
    """Shape mode is exported as a track of one shape, closed by a copy that is outside."""
    shapes = [shape for shape in track if shape.tag != "attribute"]
    if len(shapes) > 2 or any(shape.get("keyframe") != "1" for shape in shapes):
        return False
    drawn = [key for key in keys if key.frame == keys[0].frame]
    closing = keys[len(drawn) :]
    copies = [key._replace(frame=keys[-1].frame, outside=True) for key in drawn]
    return not all(key.outside for key in drawn) and closing in ([], copies)


def _keys(shape: Element, name: str) -> Iterator[_Key]:
    for part, position, drawn in _positions(shape):
        if drawn.get("keyframe", shape.get("keyframe")) != "0":
            frame = frame_number(xml_number(shape.get("frame"), f"a frame of {name}"))
            outside = "1" in (shape.get("outside"), drawn.get("outside"))
            yield _Key(part, frame, position, outside, _size(shape))


def _value(shape: Element, name: str) -> float:
    return xml_number(shape.get(name), f"{name} in frame {shape.get('frame')}")


def _size(shape: Element) -> Point | None:
    """The upright box around a box or an ellipse, which may be turned about its centre."""
    value = partial(_value, shape)
    if shape.tag == "box":
        width, height = value("xbr") - value("xtl"), value("ybr") - value("ytl")
    elif shape.tag == "ellipse":
        width, height = 2 * value("rx"), 2 * value("ry")
    else:
        return None
    turn = math.radians(value("rotation") % 360 if shape.get("rotation") else 0)
    cos, sin = abs(math.cos(turn)), abs(math.sin(turn))
    return width * cos + height * sin, width * sin + height * cos


def _positions(shape: Element) -> Iterator[tuple[str, Point, Element]]:
    """Each point of a shape: what it adds to the name, where it is, and its own element."""
    value = partial(_value, shape)
    if shape.tag == "box":
        yield "", ((value("xtl") + value("xbr")) / 2, (value("ytl") + value("ybr")) / 2), shape
    elif shape.tag == "ellipse":
        yield "", (value("cx"), value("cy")), shape
    elif shape.tag == "points":
        pairs = shape.get("points", "").split(";")
        for index, pair in enumerate(pairs, 1):
            x, _, y = pair.partition(",")
            position = xml_number(x, "a point's x"), xml_number(y, "a point's y")
            yield f":p{index}" if len(pairs) > 1 else "", position, shape
    elif shape.tag == "skeleton":
        for joint in shape.findall("points"):
            for _, position, _ in _positions(joint):
                yield f":{joint.get('label', '').strip()}", position, joint
