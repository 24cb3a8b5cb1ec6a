"""Projects of Open Source Physics Tracker. Point masses are stored in pixels, by frame."""

import math
from xml.etree.ElementTree import Element

from testbed.io.marks.track import (
    UNNAMED,
    FormatError,
    Points,
    TrackBuilder,
    frame_number,
    from_corner,
    xml_number,
)

# Marks are made on the filtered picture, and these filters move its pixels.
_WARPS = (
    "RotateFilter",
    "ResizeFilter",
    "PerspectiveFilter",
    "RadialDistortionFilter",
    "BarrelPincushionFilter",
)


def read(root: Element) -> Points:
    _check_filters(root)
    points: Points = {}
    for mass in root.iterfind("property[@name='tracks']/property/object"):
        if _class(mass) != "PointMass":
            continue
        name = " ".join((_property(mass, "name") or UNNAMED).split())
        if name in points:
            raise FormatError(f"two point masses are called {name}; rename one in Tracker")
        points[name] = TrackBuilder()
        for step in mass.iterfind("property[@name='framedata']/property"):
            frame = frame_number(xml_number(step.get("name", "").strip("[]"), f"a frame of {name}"))
            for mark in step.iterfind("object"):
                x, y = (
                    xml_number(_property(mark, axis), f"{axis} in frame {frame}") for axis in "xy"
                )
                if not (math.isnan(x) and math.isnan(y)):
                    points[name].add(frame, from_corner(x, y))
    return points


def _check_filters(root: Element) -> None:
    for part in root.iterfind("property[@name='videoclip']//object"):
        if _class(part) in _WARPS and _property(part, "enabled") != "false":
            raise FormatError(
                f"its marks were made through Tracker's {_class(part)}, so they are not the "
                "video's own pixels"
            )


def _class(element: Element) -> str:
    return element.get("class", "").rpartition(".")[2]


def _property(element: Element, name: str) -> str | None:
    return element.findtext(f"property[@name='{name}']")
