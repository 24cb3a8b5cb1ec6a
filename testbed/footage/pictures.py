"""Still pictures, upright and grey."""

import warnings
from pathlib import Path

import numpy as np

from testbed.footage.base import check_size, trackable
from testbed.io.reading import reading, require_file
from testbed.io.suffixes import TIFF_SUFFIXES

# Named, because some of Pillow's other readers start outside programs.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "AVIF", "JPEG2000", "PPM", "TGA")


def read_picture(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """A sprite or a photograph as float32 grey from 0 to 255, and opacity from 0 to 1."""
    grey, alpha = read_stored(path)
    return _scaled(grey, 255), np.ones(grey.shape, np.float32) if alpha is None else _scaled(
        alpha, 1
    )


def _scaled(levels: np.ndarray, top: float) -> np.ndarray:
    if levels.dtype.kind == "f":
        white = 1.0 if levels.max() <= 1 else max(255.0, float(levels.max()))
    else:
        white = np.iinfo(levels.dtype).max
    return np.clip(levels.astype(np.float32) / np.float32(white / top), 0, top)


def read_stored(path: Path) -> tuple[np.ndarray, np.ndarray | None]:
    """A picture's grey levels, and its opacity if it has any, at their stored depth."""
    with reading(path, "a picture"), warnings.catch_warnings(action="ignore"):
        require_file(path)
        if path.suffix.lower() in TIFF_SUFFIXES:
            # Pillow would cut deep colour to 8 bits, and its libtiff prints on damaged files.
            from testbed.footage.tiff import read_first_page

            return read_first_page(path)
        from PIL import Image, ImageOps

        with Image.open(path, formats=_FORMATS) as picture:
            check_size(path, *picture.size)
            picture.draft("L", None)  # a JPEG then decodes its luma alone
            ImageOps.exif_transpose(picture, in_place=True)
            if picture.mode.startswith(("I", "F")):
                return trackable(np.asarray(picture)), None
            if picture.has_transparency_data:
                both = picture.convert("RGBA")
                return np.asarray(both.convert("L")), np.asarray(both.getchannel("A"))
            return np.asarray(picture.convert("L")), None
