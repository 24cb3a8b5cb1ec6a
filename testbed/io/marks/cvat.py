"""CVAT's XML for video. Boxes and ellipses give their centres; other regions have no one point."""

from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from rbfcore.tracker import Point
from testbed.io.marks.track import (
    FormatError,
    Points,
    TrackBuilder,
    frame_number,
    from_corner,
    xml_number,
)


def read(root: Element) -> Points:
    tracks = root.findall("track")
    if not tracks and root.find("image") is not None:
        raise FormatError("it is 'CVAT for images', which has no tracks; export 'CVAT for video'")
    if len(root.findall("meta/project/tasks/task")) > 1:
        raise FormatError("it is a project of several videos; export one task")
    points: Points = defaultdict(TrackBuilder)
    for track in tracks:
        name = " ".join(f"{track.get('label', 'track')}:{track.get('id', '')}".split())
        for shape in track:
            for part, position, outside in _positions(shape):
                frame = frame_number(xml_number(shape.get("frame"), f"a frame of {name}"))
                points[name + part].add(frame, None if outside else from_corner(*position))
    if tracks and not points:
        raise FormatError("it has no tracks of points, boxes, ellipses or skeletons")
    return points


def _positions(shape: Element) -> Iterator[tuple[str, Point, bool]]:
    """Each point of a shape: what it adds to the track's name, where it is, and if it is hidden."""
    outside = shape.get("outside") == "1"

    def value(name: str) -> float:
        return xml_number(shape.get(name), f"{name} in frame {shape.get('frame')}")

    if shape.tag == "box":
        yield "", ((value("xtl") + value("xbr")) / 2, (value("ytl") + value("ybr")) / 2), outside
    elif shape.tag == "ellipse":
        yield "", (value("cx"), value("cy")), outside
    elif shape.tag == "points":
        pairs = shape.get("points", "").split(";")
        for index, pair in enumerate(pairs, 1):
            x, _, y = pair.partition(",")
            position = xml_number(x, "a point's x"), xml_number(y, "a point's y")
            yield f":p{index}" if len(pairs) > 1 else "", position, outside
    elif shape.tag == "skeleton":
        for joint in shape.findall("points"):
            for _, position, hidden in _positions(joint):
                yield f":{' '.join(joint.get('label', '').split())}", position, outside or hidden
