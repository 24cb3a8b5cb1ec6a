"""The series in one TIFF, by whichever description it has.

Axes are laid over the pages that are there, so that a file that is cut short keeps its channels.
"""

import math
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from tifffile import TiffFile, TiffPage
from tifffile.tifffile import shaped_description_metadata

from rbfcore.errors import InputError
from testbed.footage.tiff import imagej, ome
from testbed.footage.tiff.series import Series, absent_planes

# Microscopes' formats whose axes tifffile finds in the file itself.
_VENDORS = {"fluoview", "lsm", "nih", "scanimage", "sis", "stk"}


class _Pages(NamedTuple):
    indices: list[int]  # of those that are not thumbnails
    shaped: dict[int, TiffPage]  # those that begin an array of tifffile's, by place in `indices`
    whole: bool  # whether their chain ends as it should


def series_in(path: Path, tiff: TiffFile) -> tuple[list[Series], bool]:
    """The file's series, and whether it is sure that no plane is lost after their last."""
    first, pages = tiff.pages.first, _list_pages(tiff)
    scale = imagej.calibration(tiff)
    if first.is_ome and (found := _from_ome(path, tiff, pages)):
        return _joined([replace(s, calibration=s.calibration or scale) for s in found]), True
    if (meta := tiff.imagej_metadata) is not None:
        series = _laid_over(
            path, imagej.sizes(meta, first, len(pages.indices)), first, pages.indices
        )
        series.interval = imagej.interval(path, meta, series.notes)
        series.channels = imagej.channel_names(meta)
        found = [series]
    elif not pages.whole and path.stem.lower().endswith(".ome"):
        raise InputError(
            f"{path} is cut short, and has lost the description that tells channels from frames: "
            "take .ome out of its name to read every page as a frame"
        )
    elif 0 in pages.shaped:
        found = _joined(_from_shapes(path, pages), offer=True)
    elif first.flags & _VENDORS:
        with TiffFile(path, is_ome=False, is_mmstack=False, is_ndtiff=False) as vendors:
            main = vendors.series[0]
            sizes = dict(list(zip(main.axes, main.shape, strict=True))[: -first.ndim])
        found = [_laid_over(path, sizes, first, pages.indices)]
    else:
        found = [_laid_over(path, {"I": len(pages.indices)}, first, pages.indices)]
    bare = found[0].planes["following"].any()
    return [replace(series, calibration=scale) for series in found], pages.whole or bool(bare)


def _list_pages(tiff: TiffFile) -> _Pages:
    indices: list[int] = []
    shaped = {}
    try:
        for index in range(len(tiff.pages)):
            page = tiff.pages.get(index).aspage()
            if not page.is_reduced:
                if page.is_shaped:
                    shaped[len(indices)] = page
                indices.append(index)
        tiff.filehandle.seek(tiff.pages.next_page_offset or 0)
    except Exception:  # a damaged page ends the list, whatever the parser makes of it
        return _Pages(indices, shaped, False)
    size = tiff.tiff.offsetsize
    return _Pages(indices, shaped, tiff.filehandle.read(size) == bytes(size))


def _laid_over(path: Path, sizes: dict[str, int], first: TiffPage, indices: list[int]) -> Series:
    return _series(path, "".join(sizes), tuple(sizes.values()), first, indices)


def _series(
    path: Path, axes: str, shape: tuple[int, ...], first: TiffPage, indices: list[int]
) -> Series:
    planes = absent_planes(path, shape)
    flat = planes.reshape(-1)
    if len(indices) == 1 and first.is_contiguous:
        # Past 4 GB, ImageJ describes the first page alone, and the rest follow its pixels.
        flat["file"], flat["page"], flat["following"] = 0, indices[0], np.arange(flat.size)
    else:
        held = flat[: len(indices)]
        held["file"], held["page"] = 0, indices[: flat.size]
    return Series(axes, planes)


def _from_ome(path: Path, tiff: TiffFile, pages: _Pages) -> list[Series]:
    root = ome.parse(tiff.pages.first.description)
    if (other := ome.metadata_file(root)) is not None:
        if len(pages.indices) > 1 and not tiff.is_imagej:
            raise InputError(
                f"{path} leaves it to {other} to say what its pages are: name a folder with both"
            )
        return []

    def file_of(link: Element | None) -> int:
        if link is None:
            return 0
        own = root.get("UUID")  # which outlasts a renaming
        return 0 if (link.text == own if own else link.get("FileName") == path.name) else -1

    return ome.ome_series(path, root, file_of, len(pages.indices))


def _from_shapes(path: Path, pages: _Pages) -> list[Series]:
    """tifffile's own files: each array that was written is described on its first page."""
    found, starts = [], list(pages.shaped)
    for start, end in zip(starts, [*starts[1:], len(pages.indices)], strict=True):
        page, indices = pages.shaped[start], pages.indices[start:end]
        meta = shaped_description_metadata(str(page.shaped_description))
        shape = list(meta["shape"])
        axes = str(meta.get("axes", "")).upper().rjust(len(shape), "Q")[-len(shape) :]
        size = 1
        while shape and size < page.size:
            size *= shape.pop()
        axes = axes[: len(shape)]
        if size != page.size or math.prod(shape) < len(indices):  # another program has edited it
            axes, shape = "I", [len(indices)]
        if set(axes) & set("XY"):
            raise InputError(
                f"{path} has its channels last, and no page is a picture: put them first"
            )
        series = _series(path, axes, tuple(shape), page, indices)
        series.name = str(meta.get("name", ""))
        found.append(series)
    return found


def _joined(found: list[Series], offer: bool = False) -> list[Series]:
    """Series that are one instant each are the frames of one recording.

    Longer ones may be positions, or pieces of one recording, so with `offer` that is a choice too.
    """
    first = found[0]
    alike = all(
        (each.axes, each.planes.shape[1:]) == (first.axes, first.planes.shape[1:]) for each in found
    )
    if len(found) == 1 or not alike:
        return found
    planes = [each.planes for each in found]
    if not set(first.axes) & set("TQI") and len({each.shape for each in planes}) == 1:
        if "Z" in first.axes and not offer:  # OME's writers may call time depth
            return found
        return [replace(first, axes="T" + first.axes, planes=np.stack(planes), name="")]
    if offer and first.axes[0] in "TQI":
        return [*found, replace(first, planes=np.concatenate(planes), name="joined")]
    return found
