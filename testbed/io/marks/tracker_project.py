"""What a Tracker project says besides its marks: its video, its clock and its axes."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

from rbfcore.errors import InputError
from testbed.io.marks.builder import FormatError, frame_number, from_corner, xml_number
from testbed.io.marks.document import Document
from testbed.io.marks.files import documents
from testbed.io.marks.footage import Footage
from testbed.io.marks.formats.tracker import (
    check_filters,
    is_project,
    picture_ratio,
    video_path,
    xml_property,
)
from testbed.io.reading import reading, require_file
from testbed.model.axes import NO_UNIT, WorldAxes

_COORDS = "property[@name='coords']/object/property[@name='framedata']/property/object"
_FIGURES = ("xorigin", "yorigin", "angle", "xscale", "yscale")
_OWN_RULER = "give --ruler X1,Y1,X2,Y2=LENGTH"


@dataclass(frozen=True)
class Project:
    document: Document
    root: Element

    @property
    def name(self) -> str:
        return str(self.document.path.with_suffix(""))

    @property
    def video(self) -> str | None:
        """Its name in the archive."""
        return video_path(self.root, self.document)

    @property
    def period(self) -> float | None:
        """Mean seconds between the frames of `clip`. Users set it for high-speed video."""
        text = self.root.findtext("property[@name='clipcontrol']//property[@name='delta_t']")
        period = xml_number(text, "delta_t") / 1000 if text else 0
        return period if 0 < period < math.inf else None

    @property
    def clip(self) -> tuple[int, int]:
        """The first frame and the last that it steps through."""
        start, size, count = (
            frame_number(xml_number(self._of_the_clip(name) or "0", name))
            for name in ("startframe", "stepsize", "stepcount")
        )
        return start, start + size * max(count - 1, 0)

    def axes(self, footage: Footage) -> WorldAxes | None:
        """As in `ImageCoordSystem.updateTransforms`. None if it was never calibrated."""
        keys = [
            tuple(xml_number(xml_property(key, name), name) for name in _FIGURES)
            for key in self.root.iterfind(_COORDS)
        ]
        if all(key[3:] == (1, 1) for key in keys):
            return None
        if len(set(keys)) > 1 or xml_property(self.root, "referenceframe"):
            raise FormatError(
                f"its axes move from frame to frame, and ours are fixed: {_OWN_RULER}"
            )
        check_filters(self.root)
        x, y, angle, *scales = keys[0]
        if not (
            all(1e-20 < scale < 1e20 for scale in scales) and abs(x) + abs(y) + abs(angle) < 1e8
        ):
            raise FormatError(f"its calibration is damaged: {_OWN_RULER}")
        across, down = picture_ratio(self.root, footage)
        return WorldAxes(
            pixel_width=1 / (scales[0] * across),
            pixel_height=1 / (scales[1] * down),
            unit=(xml_property(self.root, "length_unit") or "").strip() or NO_UNIT,
            origin=from_corner(x * across, y * down),
            angle=angle,
        )

    def _of_the_clip(self, name: str) -> str | None:
        return self.root.findtext(f"property[@name='videoclip']/object/property[@name='{name}']")


@contextmanager
def open_projects(path: Path) -> Iterator[list[Project]]:
    """The one project of a .trk, or those of a .trz, whose archive is open meanwhile."""
    with reading(path, "a Tracker project"):
        require_file(path)
        try:
            with documents(path, None) as found:
                roots = ((document, document.xml) for document in found)
                projects = [
                    Project(d, root) for d, root in roots if root is not None and is_project(root)
                ]
                if not projects:
                    raise FormatError("it is not a Tracker project")
                yield projects
        except FormatError as error:
            raise InputError(f"{path}: {error}") from error
