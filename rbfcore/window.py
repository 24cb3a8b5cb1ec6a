"""Reading a window from an image of any size and type."""

import math
from typing import Any

import numpy as np

from rbfcore.errors import InputError
from rbfcore.tracker import Image, Point

_BLOCK = 4  # pixels averaged a side, to tell a feature from noise
_NOISE_DEVIATIONS = 4.5
_BANDING = 1.5  # grey levels of relief that compression leaves in a clear sky


def corner(point: Point, side: int) -> tuple[int, int]:
    """The top-left pixel of the square of whole pixels that is best centred on a point."""
    return math.floor(point[0] - side / 2 + 1), math.floor(point[1] - side / 2 + 1)


def read_window(image: Image, left: int, top: int, width: int, height: int) -> np.ndarray:
    """A fresh float32 copy of a window. Past the picture's edge, the edge pixels repeat."""
    rows, columns = image.shape[:2]
    right, bottom = left + width, top + height
    if left >= 0 and top >= 0 and right <= columns and bottom <= rows:
        return image[top:bottom, left:right].astype(np.float32, order="C")
    xs = np.arange(left, right).clip(0, columns - 1)
    ys = np.arange(top, bottom).clip(0, rows - 1)
    inside = image[ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1]
    return inside.take(ys - ys[0], axis=0).take(xs - xs[0], axis=1).astype(np.float32, order="C")


def as_image(image: Any) -> Image:
    """Whatever NumPy can convert, as an array. A picture that is made on demand stays so."""
    if type(image) is np.ndarray or getattr(image, "is_on_demand", False):
        return image
    if hasattr(image, "shape") and not (hasattr(image, "__array__") or type(image) is memoryview):
        return image
    try:
        array = np.asarray(image)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"NumPy can't make an image of {type(image).__name__}: {error}") from error
    if array.dtype.kind not in "biuf":
        raise InputError(f"a tracker needs an image, not {type(image).__name__}")
    return array


def read_only_copy(image: Image) -> np.ndarray:
    pixels = image[:, :].copy()
    pixels.flags.writeable = False
    return pixels


def is_inside(shape: tuple[int, ...], x: float, y: float) -> bool:
    return -0.5 <= x <= shape[1] - 0.5 and -0.5 <= y <= shape[0] - 0.5


def check_mark(image: Image, point: Point, colour: bool = False) -> None:
    """Refuse what is not a grey picture, or with `colour` an RGB one, and a point outside it."""
    if len(image.shape) != 2 and not (colour and image.shape[2:] == (3,)):
        kind = "a 2-D grey or an RGB" if colour else "a 2-D grey"
        raise InputError(f"a tracker needs {kind} image, not one of shape {image.shape}")
    if np.shape(point) != (2,):
        raise InputError(f"a point is (x, y), not {point!r}")
    x, y = point
    if not is_inside(image.shape, x, y):
        rows, columns = image.shape[:2]
        raise InputError(f"the point ({x:g}, {y:g}) is outside the {columns}×{rows} picture")


def featureless(point: Point, frame: int, is_edge: bool = False) -> InputError:
    x, y = point
    what = "a straight edge, along which no place can be told" if is_edge else "featureless"
    return InputError(
        f"the patch at ({x:g}, {y:g}) in frame {frame} is {what}: "
        "choose a point on a corner or a spot"
    )


def check_features(image: Image, point: Point, frame: int, side: int = 32) -> None:
    """Refuse a patch that holds nothing but a smooth slope and noise."""
    blocks = max(side // _BLOCK, 4)
    side = blocks * _BLOCK
    left, top = round(point[0] - side / 2), round(point[1] - side / 2)
    patch = read_window(image, left, top, side, side).astype(float)
    if (known := np.isfinite(patch)).any():
        patch[~known] = patch[known].mean()
    means = patch.reshape(blocks, _BLOCK, blocks, _BLOCK).mean(axis=(1, 3))
    ramp = np.arange(blocks) - (blocks - 1) / 2
    slope_x, slope_y = np.array([means.mean(axis=0), means.mean(axis=1)]) @ ramp / (ramp @ ramp)
    relief = np.abs(means - means.mean() - slope_x * ramp - slope_y * ramp[:, None]).max()
    # For Gaussian noise, the median step between neighbours is 0.95 standard deviations.
    noise = np.median(np.abs(np.diff(patch))) / 0.95 / _BLOCK
    whole_levels = np.array_equal(patch, patch.round()) and patch.max() > 1
    rounding = _BANDING if whole_levels else 1e-6 * np.abs(patch).max()
    if not relief > max(_NOISE_DEVIATIONS * noise, rounding):
        raise featureless(point, frame)
