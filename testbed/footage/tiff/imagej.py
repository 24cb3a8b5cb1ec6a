"""What ImageJ's description says of a stack, and the calibration that ImageJ gives any TIFF."""

import math
import re
from pathlib import Path

from tifffile import RESUNIT, TiffFile, TiffPage

from testbed.footage.tiff.series import positive, seconds
from testbed.footage.units import metres_in, unescaped
from testbed.model.source import Calibration


def sizes(meta: dict, first: TiffPage, pages: int) -> dict[str, int]:
    """The axes' lengths, slowest first."""
    channels, slices, frames = (int(meta.get(axis, 1)) for axis in ("channels", "slices", "frames"))
    images = int(meta.get("images", max(channels * slices * frames, pages)))
    if first.samplesperpixel == channels and images == slices * frames:
        channels = 1  # Bio-Formats counts the samples of RGB
    if channels * slices * frames == 1:
        return {"I": max(images, pages)}
    # ImageJ calls the planes of any plain stack slices. Only a spacing makes them depths.
    depth = "Z" if frames > 1 or "spacing" in meta else "I"
    axes = {"t": ("T", frames), "z": (depth, slices), "c": ("C", channels)}
    order = str(meta.get("order", "czt")).lower()
    return dict(axes[axis] for axis in (order if sorted(order) == list("ctz") else "czt")[::-1])


def interval(path: Path, meta: dict, notes: list[str]) -> float | None:
    """Its `fps` is only how fast it plays the stack."""
    return positive(seconds(path, meta.get("finterval"), meta.get("tunit", "sec"), notes))


def channel_names(meta: dict) -> list[str]:
    """The first planes' labels, where they are a channel's name and no file's or position's."""
    count, labels = int(meta.get("channels", 1)), meta.get("Labels")
    if not isinstance(labels, list) or labels[:count] != labels[count : 2 * count]:
        return []
    return [re.split(r"[\r\n]", label)[0] for label in labels[:count]]


def calibration(tiff: TiffFile) -> Calibration | None:
    """As in ImageJ's `TiffDecoder` and `FileOpener`. An inverted y has a negative height."""
    page, meta = tiff.pages.first, tiff.imagej_metadata
    width, height = (_pixel_size(page, tag) for tag in ("XResolution", "YResolution"))
    units = {RESUNIT.NONE: "", RESUNIT.INCH: "inch", RESUNIT.CENTIMETER: "cm"}
    unit = units.get(page.tags.valueof("ResolutionUnit"))
    if unit == "inch" and width == 1 / 72:  # what programs write when they know no size
        width, height, unit = 1.0, 1.0, None
    origin = (0.0, 0.0)
    if meta is not None:
        stated = unescaped(meta.get("unit", ""))
        if (unit, stated) == ("cm", "um"):
            width, height = width * 1e4, height * 1e4
        unit = stated
        across, down = metres_in(unit), metres_in(meta.get("yunit", unit))
        height *= down / across if across and down else 1
        origin = float(meta.get("xorigin", 0)), float(meta.get("yorigin", 0))
        if meta.get("inverty") is True:
            height, origin = -height, (origin[0], origin[1] or page.imagelength - 1.0)
    plain = (width, height, origin) == (1, 1, (0, 0)) and unit in ("", "pixel", "pixels")
    if unit is None or plain or not math.isfinite(sum(origin)):
        return None
    return Calibration(width, height, unit, origin)


def _pixel_size(page: TiffPage, tag: str) -> float:
    pixels, units = page.tags.valueof(tag, (0, 0))
    return units / pixels if pixels and units else 1.0
