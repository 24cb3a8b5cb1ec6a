"""A TIFF stack, one page a frame."""

import json
import logging
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from tifffile import PHOTOMETRIC, TiffFile, TiffPage

from rbfcore.errors import InputError
from testbed.footage.base import Stills, check_size, trackable
from testbed.footage.orientation import Orientation
from testbed.io.reading import reading
from testbed.model.source import Frame

# With no handler at all, Python would print tifffile's remarks on damaged files.
logging.getLogger("tifffile").addHandler(logging.NullHandler())

_LUMA_WEIGHTS = np.array([0.299, 0.587, 0.114], np.float32)
_READABLE = {PHOTOMETRIC[name] for name in ("MINISBLACK", "MINISWHITE", "RGB", "PALETTE", "YCBCR")}
_SECONDS_IN = {"sec": 1.0, "s": 1.0, "ms": 1e-3, "msec": 1e-3, "us": 1e-6, "min": 60.0}
_ORIENTATIONS = {
    2: Orientation(False, 1, -1),
    3: Orientation(False, -1, -1),
    4: Orientation(False, -1, 1),
    5: Orientation(True, 1, 1),
    6: Orientation(True, 1, -1),
    7: Orientation(True, -1, -1),
    8: Orientation(True, -1, 1),
}


class TiffStack(Stills):
    def __init__(self, path: Path, fps: float | None) -> None:
        with _open(path) as tiff:
            first = tiff.pages.first
            imagej = tiff.imagej_metadata or {}
            super().__init__(path, fps or _frame_rate(imagej))
            promised = _promised_pages(path, first, imagej)
            self._adopt(_grey(first, _samples(path, first)))
            self._pages, self._whole = _list_pages(tiff)
            # Past 4 GB, ImageJ describes the first page alone, and the rest follow its pixels.
            self._bare = first.is_contiguous and len(self._pages) == 1 and promised > 1
            self.expected_frames = promised if self._bare else len(self._pages)

    def _read(self, numbers: Iterable[int]) -> Iterator[Frame]:
        count = self.expected_frames or 0
        with _open(self._location) as tiff:
            for number in numbers:
                if number >= count:
                    if self._whole or self._bare:
                        return
                    raise self._truncated(count, "the file is cut short")
                try:
                    with reading(self.path, "a TIFF stack"):
                        image = self._page(tiff, number)
                except InputError as error:
                    raise self._truncated(
                        number, "the next page is damaged or cut short"
                    ) from error
                yield self._still(number, image, "the next page")

    def _page(self, tiff: TiffFile, number: int) -> np.ndarray:
        if not self._bare:
            page = tiff.pages.get(self._pages[number]).aspage()
            return _grey(page, _samples(self.path, page))
        first = tiff.pages.first
        assert first.dtype is not None
        tiff.filehandle.seek(first.dataoffsets[0] + number * first.nbytes)
        stored = tiff.filehandle.read_array(tiff.byteorder + first.dtype.char, first.size)
        return _grey(first, _samples(self.path, first, stored.reshape(first.shape)))


def read_first_page(path: Path) -> tuple[np.ndarray, np.ndarray | None]:
    """Its grey levels, and its opacity if it has any."""
    with _open(path) as tiff:
        samples = _samples(path, tiff.pages.first)
        alpha = samples[..., -1] if samples.shape[-1] in (2, 4) else None
        return _grey(tiff.pages.first, samples), alpha


@contextmanager
def _open(path: Path) -> Iterator[TiffFile]:
    # Only pages are read, never tifffile's series, which may open other files.
    with (
        reading(path, "a TIFF"),
        TiffFile(path, is_lsm=False, is_ndpi=False, is_scanimage=False) as tiff,
    ):
        if not tiff.pages:
            raise InputError(f"{path} holds no pages: it is damaged or cut short")
        yield tiff


def _list_pages(tiff: TiffFile) -> tuple[list[int], bool]:
    """Which pages are not thumbnails, and whether their chain ends as it should."""
    pages = []
    try:
        for index in range(len(tiff.pages)):
            if not tiff.pages.get(index).aspage().is_reduced:
                pages.append(index)
        tiff.filehandle.seek(tiff.pages.next_page_offset or 0)
    except Exception:  # a damaged page ends the list, whatever the parser makes of it
        return pages, False
    return pages, tiff.filehandle.read(tiff.tiff.offsetsize) == bytes(tiff.tiff.offsetsize)


def _promised_pages(path: Path, first: TiffPage, imagej: dict) -> int:
    """The length that a description claims. A hyperstack, which mixes axes, is refused."""
    sizes = [imagej.get(axis, 1) for axis in ("channels", "slices", "frames")]
    if first.is_ome:
        found = dict(re.findall(r'Size([CZT])="(\d+)"', first.description))
        sizes = [int(found.get(axis, 1)) for axis in "CZT"]
        sizes[0] //= first.samplesperpixel
    elif first.is_shaped and first.description.startswith("{"):
        sizes = [size for size in json.loads(first.description)["shape"] if size > 1][: -first.ndim]
    if sum(size > 1 for size in sizes) > 1:
        raise InputError(f"{path} has several channels or depths a frame: save one as a stack")
    # An OME description may count the pages of other files too.
    return 1 if first.is_ome else int(imagej.get("images", math.prod(sizes)))


def _frame_rate(imagej: dict) -> float | None:
    """From ImageJ's frame interval. Its `fps` is only how fast it plays the stack."""
    interval = imagej.get("finterval", 0) * _SECONDS_IN.get(imagej.get("tunit", "sec"), 0)
    return 1 / interval if 0 < interval < math.inf else None


def _samples(path: Path, page: TiffPage, stored: np.ndarray | None = None) -> np.ndarray:
    """A page's upright rows, columns and samples, decoded unless they are given as `stored`."""
    check_size(path, page.imagewidth, page.imagelength)
    check_size(path, page.tilewidth, page.tilelength)
    if page.samplesperpixel > 4 or page.imagedepth > 1 or page.photometric not in _READABLE:
        raise InputError(f"{path} is neither grey nor RGB: save one channel as its own stack")
    if stored is None:
        ends = map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))
        if max(ends) > page.parent.filehandle.size:
            raise InputError(f"{path} is cut short")
        stored = page.asarray()
    if not stored.size:
        raise InputError(f"{path} has a page with no pixels")
    samples = np.moveaxis(stored, 0, -1) if page.axes[0] == "S" else np.atleast_3d(stored)
    return _ORIENTATIONS.get(page.tags.valueof("Orientation"), Orientation()).upright(
        trackable(samples)
    )


def _grey(page: TiffPage, samples: np.ndarray) -> np.ndarray:
    levels = _mix(samples[..., :3]) if samples.shape[-1] >= 3 else samples[..., 0]
    if page.photometric == PHOTOMETRIC.PALETTE and page.colormap is not None:
        return _mix(page.colormap.T)[levels]
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        return -levels if levels.dtype.kind == "f" else ~levels
    return levels


def _mix(colours: np.ndarray) -> np.ndarray:
    grey = colours @ _LUMA_WEIGHTS
    return grey if colours.dtype.kind == "f" else grey.round().astype(colours.dtype)
