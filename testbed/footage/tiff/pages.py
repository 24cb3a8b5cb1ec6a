"""A TIFF's pages and their pixels."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from tifffile import COMPRESSION, PHOTOMETRIC, TiffFile, TiffPage

from rbfcore.errors import InputError
from testbed.footage.base import Picture, check_size, luma, trackable
from testbed.footage.lazy import Deferred
from testbed.footage.orientation import tagged
from testbed.footage.pictures import from_samples
from testbed.io.reading import reading, require_file

# With no handler at all, Python would print tifffile's remarks on damaged files.
logging.getLogger("tifffile").addHandler(logging.NullHandler())

_READABLE = {PHOTOMETRIC[name] for name in ("MINISBLACK", "MINISWHITE", "RGB", "PALETTE", "YCBCR")}
_JPEG = {COMPRESSION[name] for name in ("JPEG", "OJPEG", "ALT_JPEG", "JPEG_LOSSY")}
_FROM_YCBCR = np.array([[1, 1, 1], [0, -0.344136, 1.772], [1.402, -0.714136, 0]])


@contextmanager
def open_tiff(path: Path) -> Iterator[TiffFile]:
    """For its pages only: tifffile's series may open other files."""
    with reading(path, "a TIFF"):
        require_file(path)
        with TiffFile(path, is_lsm=False, is_ndpi=False, is_scanimage=False) as tiff:
            if not tiff.pages:
                raise InputError(f"{path} holds no pages: it is damaged or cut short")
            yield tiff


def read_first_page(path: Path) -> Picture:
    """As a viewer shows it."""
    with open_tiff(path) as tiff:
        page = tiff.pages.first
        return page_picture(path, page, page_samples(path, page), measured=False)


def page_samples(path: Path, page: TiffPage, following: int = 0) -> np.ndarray:
    """Rows × columns × samples of a page, or of one that follows its pixels with no header."""
    check_size(path, page.imagewidth, page.imagelength)
    check_size(path, page.tilewidth, page.tilelength)
    if page.imagedepth > 1 or page.photometric not in _READABLE:
        raise InputError(f"{path} is neither grey nor RGB: save one channel as its own stack")
    file, skipped = page.parent.filehandle, following * page.nbytes
    if max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))) + skipped > file.size:
        raise InputError(f"{path} is cut short")
    if following:
        assert page.dtype is not None
        file.seek(page.dataoffsets[0] + skipped)
        stored = file.read_array(page.parent.byteorder + page.dtype.char, page.size)
        stored = stored.reshape(page.shape)
    else:
        stored = page.asarray()
    if not stored.size:
        raise InputError(f"{path} has a page with no pixels")
    return trackable(np.moveaxis(stored, 0, -1) if page.axes[0] == "S" else np.atleast_3d(stored))


def channels_in(page: TiffPage) -> int:
    """How many of a grey page's samples are channels of their own, as opposed to opacity."""
    if page.photometric != PHOTOMETRIC.MINISBLACK:
        return 1
    return page.samplesperpixel - sum(map(bool, page.extrasamples))


def page_picture(path: Path, page: TiffPage, samples: np.ndarray, measured: bool) -> Picture:
    """`measured` levels are data, which a lookup table or an inversion only displays."""
    if samples.shape[-1] > 4:
        raise InputError(f"{path} is neither grey nor RGB: save one channel as its own stack")
    if page.photometric == PHOTOMETRIC.YCBCR and page.compression not in _JPEG:
        white = np.iinfo(samples.dtype).max
        centred = samples[..., :3] - np.array([0, 1, 1]) * (white + 1) / 2
        samples = (centred @ _FROM_YCBCR).round().clip(0, white).astype(samples.dtype)
    picture = from_samples(samples)._replace(orientation=tagged(page.tags.valueof("Orientation")))
    levels = picture.grey
    if page.photometric == PHOTOMETRIC.PALETTE and page.colormap is not None:
        table = page.colormap.T
        if measured and _is_lookup_table(table):
            return picture
        colour = Deferred((*levels.shape, 3), lambda: table[levels])
        coloured = np.ptp(table, axis=1).any()
        return picture._replace(grey=luma(table)[levels], colour=colour if coloured else None)
    if page.photometric == PHOTOMETRIC.MINISWHITE and not measured:
        return picture._replace(grey=-levels if levels.dtype.kind == "f" else ~levels, colour=None)
    return picture


def _is_lookup_table(table: np.ndarray) -> bool:
    """ImageJ saves its 8-bit colour pictures the same way, and tells them by their jagged table."""
    return bool(np.diff(table / 256, axis=0).std() < 20)
