"""The tiles that backgrounds are drawn from. Each repeats, so a pan never ends."""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import skimage

from testbed.footage import read_colour_picture, read_picture
from testbed.model.settings.scene import PHOTOGRAPHS
from testbed.world import scenery
from testbed.world.spectrum import LUMA

_CLOUD_TILE = 1024
TREE_FOOT, FIELD_TOP = scenery.TREE_FOOT, scenery.FIELD_TOP
ROOM_CENTRE = np.array(scenery.ROOM) / 2


def _frequencies(shape: tuple[int, ...]) -> np.ndarray:
    rows, columns = np.fft.fftfreq(shape[0])[:, None], np.fft.rfftfreq(shape[1])
    return np.hypot(rows.astype(np.float32), columns.astype(np.float32))


def _filtered(tile: np.ndarray, gains: np.ndarray) -> np.ndarray:
    return np.fft.irfft2(np.fft.rfft2(tile) * gains, tile.shape).astype(np.float32)


@cache
def clouds() -> np.ndarray:
    """Fractal noise, squashed so that clouds have edges, with mean 0 and deviation 1."""
    white = np.random.default_rng(0).standard_normal((_CLOUD_TILE, _CLOUD_TILE), np.float32)
    fractal = _filtered(white, (_frequencies(white.shape) ** 2 + np.float32(1 / 350**2)) ** -0.95)
    tile = np.tanh((fractal - fractal.mean()) / fractal.std() * 1.1 - 0.3)
    return (tile - tile.mean()) / tile.std()


@lru_cache(maxsize=4)
def cloud_tile(blur: float) -> np.ndarray:
    return _finish(clouds(), blur)


def photograph(photo: str | None, blur: float, channels: int) -> np.ndarray:
    """A tile of mean 0. With no `photo`, it is the room."""
    is_file = photo is not None and photo not in PHOTOGRAPHS and Path(photo).exists()
    return _photograph(photo, blur, channels, Path(str(photo)).stat().st_mtime_ns if is_file else 0)


@lru_cache(maxsize=4)
def _photograph(photo: str | None, blur: float, channels: int, version: int) -> np.ndarray:
    if photo is None:
        pixels = scenery.room() if channels == 3 else scenery.room() @ LUMA
    elif photo not in PHOTOGRAPHS:
        pixels, _ = (read_colour_picture if channels == 3 else read_picture)(Path(photo))
    elif (pixels := getattr(skimage.data, photo)()).ndim == 2:
        pixels = np.dstack([pixels] * 3) if channels == 3 else pixels
    elif channels == 1:
        pixels = skimage.color.rgb2gray(pixels) * 255
    if photo:
        pixels = np.pad(
            pixels,
            [(0, side) for side in pixels.shape[:2]] + [(0, 0)] * (channels == 3),
            "symmetric",
        )
    pixels = pixels.astype(np.float32)
    return _finish(pixels - (pixels @ LUMA if channels == 3 else pixels).mean(), blur)


@lru_cache(maxsize=4)
def tree_tile(blur: float, channels: int) -> np.ndarray:
    """Premultiplied grey or RGB, and alpha. Its rows from `FIELD_TOP` on repeat."""
    from scipy.ndimage import gaussian_filter

    pixels = scenery.trees(clouds())
    if channels == 1:
        pixels = np.dstack([pixels[..., :3] @ LUMA, pixels[..., 3]])
    longer = np.vstack([pixels, pixels[FIELD_TOP:]])
    soft = gaussian_filter(longer, blur, mode=("nearest", "wrap"), axes=(0, 1))[: len(pixels) + 1]
    soft[:2] = 0  # the row that stands for all the sky above
    return np.pad(soft, ((0, 0), (0, 1), (0, 0)), "wrap").astype(np.float32)


def _finish(tile: np.ndarray, blur: float) -> np.ndarray:
    """Blur a tile once and for all, and repeat its first row and column for interpolation."""
    gains = np.exp(-2 * (np.pi * blur * _frequencies(tile.shape)) ** 2)
    planes = [_filtered(plane, gains) for plane in np.moveaxis(np.atleast_3d(tile), 2, 0)]
    return np.pad(np.dstack(planes), ((0, 1), (0, 1), (0, 0)), "wrap")
