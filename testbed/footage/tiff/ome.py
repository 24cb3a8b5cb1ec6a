"""The series that OME-XML describes. tifffile's own would open any file that the XML names."""

from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from rbfcore.errors import InputError
from testbed.footage.tiff.series import Series, absent_planes, positive, seconds
from testbed.footage.units import metres_in
from testbed.model.source import Calibration


def parse(xml: str | bytes) -> Element:
    return ElementTree.fromstring(xml)


def metadata_file(root: Element) -> str | None:
    """Where the description is, for a file that holds only pixels."""
    link = root.find("{*}BinaryOnly")
    return None if link is None else link.get("MetadataFile", "")


def files_named(root: Element) -> set[str]:
    return {link.get("FileName", "") for link in root.iterfind(".//{*}TiffData/{*}UUID")}


def ome_series(
    path: Path, root: Element, file_of: Callable[[Element | None], int], pages: int
) -> list[Series]:
    """Those with any plane at hand. `file_of` numbers the file that a link names, or gives -1."""
    found = [
        _series(path, image.get("Name", ""), pixels, file_of, pages)
        for image in root.iterfind("{*}Image")
        for pixels in image.iterfind("{*}Pixels")
    ]
    for along in root.iterfind(".//{*}Modulo/*"):
        raise InputError(
            f"{path} folds a further axis ({along.get('Type', 'other')}) into its planes: "
            "save one channel as its own stack"
        )
    return [series for series in found if (series.planes["file"] >= 0).any()]


def _series(
    path: Path, name: str, pixels: Element, file_of: Callable[[Element | None], int], pages: int
) -> Series:
    axes = pixels.attrib["DimensionOrder"][:1:-1]
    channels = pixels.findall("{*}Channel")
    sizes = {axis: int(pixels.attrib[f"Size{axis}"]) for axis in axes}
    # The samples of an RGB plane count as channels.
    sizes["C"] = max(sizes["C"] // int(channels[0].get("SamplesPerPixel", 1) if channels else 1), 1)
    planes = absent_planes(path, tuple(sizes.values()))
    flat = planes.reshape(-1)

    def place(element: Element, prefix: str) -> int | None:
        index = 0
        for axis, size in sizes.items():
            at = int(element.get(prefix + axis, 0))
            if not 0 <= at < size:  # cropping in ImageJ leaves such entries behind
                return None
            index = index * size + at
        return index

    for data in pixels.iterfind("{*}TiffData"):
        if (start := place(data, "First")) is not None:
            count = data.get("PlaneCount", data.get("NumPlanes", 1 if "IFD" in data.attrib else 0))
            run = flat[start : start + (int(count) or pages)]
            run["file"] = file_of(data.find("{*}UUID"))
            run["page"] = int(data.get("IFD", 0)) + np.arange(len(run))
    notes: list[str] = []
    for plane in pixels.iterfind("{*}Plane"):
        if (index := place(plane, "The")) is not None:
            unit = plane.get("DeltaTUnit", "s")
            flat["time"][index] = seconds(path, plane.get("DeltaT"), unit, notes)
    step = seconds(path, pixels.get("TimeIncrement"), pixels.get("TimeIncrementUnit", "s"), notes)
    names = [channel.get("Name", "") for channel in channels]
    return Series(axes, planes, name, names, positive(step), _calibration(pixels), notes)


def _calibration(pixels: Element) -> Calibration | None:
    width = positive(float(pixels.get("PhysicalSizeX", 0)))
    if width is None:
        return None
    unit = pixels.get("PhysicalSizeXUnit", "µm")
    across, down = metres_in(unit), metres_in(pixels.get("PhysicalSizeYUnit", "µm"))
    height = float(pixels.get("PhysicalSizeY", 0)) * (down / across if across and down else 1)
    return Calibration(width, positive(height) or width, unit)
