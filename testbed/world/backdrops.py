"""What lies behind the target. Every backdrop tiles without a seam, so a pan never ends."""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import skimage

from testbed.footage import read_picture
from testbed.model.settings.scene import PHOTOGRAPHS, Background

_CLOUD_TILE = 1024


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
def _blurred_clouds(blur: float) -> np.ndarray:
    return _finish(clouds(), blur)


@lru_cache(maxsize=2)
def _blurred_photo(photo: str, blur: float, version: int) -> np.ndarray:
    if photo in PHOTOGRAPHS:
        pixels = getattr(skimage.data, photo)()
        grey = skimage.color.rgb2gray(pixels) * 255 if pixels.ndim == 3 else pixels
    else:
        grey, _ = read_picture(Path(photo))
    mirrored = np.pad(grey, [(0, side) for side in grey.shape], "symmetric").astype(np.float32)
    return _finish(mirrored - mirrored.mean(), blur)


def _finish(tile: np.ndarray, blur: float) -> np.ndarray:
    """Blur a tile once and for all, and repeat its first row and column for interpolation."""
    gains = np.exp(-2 * (np.pi * blur * _frequencies(tile.shape)) ** 2)
    return np.pad(_filtered(tile, gains), (0, 1), "wrap")


def backdrop(background: Background, blur: float) -> tuple[np.ndarray, float]:
    """A tile of mean 0, and the gain with which it is added to the sky's grey level."""
    photo = background.photo
    if photo is None:
        return _blurred_clouds(blur), background.clouds
    version = Path(photo).stat().st_mtime_ns if Path(photo).exists() else 0
    return _blurred_photo(photo, blur, version), background.photo_contrast
