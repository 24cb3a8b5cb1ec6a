"""Still pictures and animations, other than TIFFs' pages, and any picture as a sprite."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from testbed.footage.base import Picture, check_size, luma, trackable
from testbed.footage.lazy import Deferred
from testbed.footage.orientation import tagged
from testbed.io.reading import reading, require_file
from testbed.io.suffixes import TIFF_SUFFIXES

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

# Named, because some of Pillow's other readers start outside programs.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "AVIF", "JPEG2000", "PPM", "TGA")
_ORIENTATION_TAG = 0x0112


def read_picture(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """A sprite or a photograph as float32 grey from 0 to 255, and opacity from 0 to 1."""
    picture = _first_picture(path)
    return _shown(picture, picture.grey)


def read_colour_picture(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """The same as rows × columns × RGB. A grey picture has three equal channels."""
    picture = _first_picture(path)
    colour = picture.colour[:, :] if picture.colour else np.dstack([picture.grey] * 3)
    return _shown(picture, colour)


def _shown(picture: Picture, levels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    alpha, upright = picture.alpha, picture.orientation.upright
    opacity = np.ones(levels.shape[:2], np.float32) if alpha is None else _scaled(alpha, 1)
    shown = _scaled(levels, 255)
    return np.ascontiguousarray(upright(shown)), np.ascontiguousarray(upright(opacity))


def _scaled(levels: np.ndarray, top: float) -> np.ndarray:
    if levels.dtype.kind == "f":
        white = 1.0 if levels.max() <= 1 else max(255.0, float(levels.max()))
    else:
        white = np.iinfo(levels.dtype).max
    return np.clip(levels.astype(np.float32) / np.float32(white / top), 0, top)


def _first_picture(path: Path) -> Picture:
    if path.suffix.lower() in TIFF_SUFFIXES:
        # Pillow would cut deep colour to 8 bits, and its libtiff prints on damaged files.
        from testbed.footage.tiff.pages import read_first_page

        return read_first_page(path)
    with open_picture(path) as file:
        return decode_picture(path, file)


@contextmanager
def open_picture(path: Path) -> Iterator[ImageFile]:
    from PIL import Image

    with reading(path, "a picture"):
        require_file(path)
        with warnings.catch_warnings(action="ignore"):
            file = Image.open(path, formats=_FORMATS)
        with file:
            check_size(path, *file.size)
            yield file


def count_pictures(file: ImageFile) -> int:
    """The further pictures in a camera's JPEG are previews, not frames."""
    return 1 if file.format == "MPO" else getattr(file, "n_frames", 1)


def decode_picture(path: Path, file: ImageFile) -> Picture:
    """The picture at which the file stands, at its stored depth."""
    with warnings.catch_warnings(action="ignore"):
        shape = (file.height, file.width, 3)
        coloured = not file.mode.startswith(("1", "L", "I", "F"))
        deep = _is_deep(file)
        file.draft("L", None)  # a JPEG then decodes its luma alone
        orientation = tagged(file.getexif().get(_ORIENTATION_TAG))
        if deep:
            return from_samples(_deep_samples(path, str(file.format)))._replace(
                orientation=orientation
            )
        if file.mode.startswith(("I", "F")):
            return Picture(trackable(np.asarray(file)), None, orientation)
        if file.has_transparency_data:
            held = file.convert("RGBA")
            alpha = np.asarray(held.getchannel("A"))
        else:
            file.load()
            held, alpha = file.copy() if count_pictures(file) > 1 else file, None
        grey = np.asarray(held.convert("L"))
    if held.mode == "P":
        coloured = bool(np.ptp(np.reshape(held.getpalette() or [0] * 3, (-1, 3)), axis=1).any())
    if not coloured:
        return Picture(grey, None, orientation, alpha)
    if held.mode == "L":
        return Picture(grey, Deferred(shape, partial(_read_colours, path)), orientation)
    colour = Deferred(shape, lambda: np.asarray(held.convert("RGB")))
    return Picture(grey, colour, orientation, alpha)


def from_samples(samples: np.ndarray) -> Picture:
    """From rows × columns of grey or RGB, either of which alpha may follow."""
    alpha = samples[..., -1] if samples.shape[-1] in (2, 4) else None
    if samples.shape[-1] < 3:
        return Picture(samples[..., 0], alpha=alpha)
    rgb = samples[..., :3]
    return Picture(luma(rgb), Deferred(rgb.shape, lambda: rgb), alpha=alpha)


def _read_colours(path: Path) -> np.ndarray:
    with open_picture(path) as file:
        return np.asarray(file.convert("RGB"))


def _is_deep(file: ImageFile) -> bool:
    """Whether it has samples of over 8 bits that Pillow would not give as 16."""
    if file.format not in ("PNG", "PPM") or count_pictures(file) > 1:
        return False
    layout = file.tile[0].args
    if file.format == "PNG":
        return layout in ("RGB;16B", "RGBA;16B", "LA;16B")
    return file.mode == "I" or (
        file.mode == "RGB" and isinstance(layout, tuple) and layout[-1] > 255
    )


def _deep_samples(path: Path, kind: str) -> np.ndarray:
    import av

    from testbed.footage.pixels import plane_rows

    decoder = av.CodecContext.create("png" if kind == "PNG" else "ppm", "r")
    (frame,) = decoder.decode(av.Packet(path.read_bytes())) + decoder.decode(None)
    count = len(frame.format.components)
    rows = plane_rows(frame.planes[0], np.dtype(">u2" if frame.format.is_big_endian else "<u2"))
    return trackable(rows[:, : frame.width * count].reshape(frame.height, -1, count))
