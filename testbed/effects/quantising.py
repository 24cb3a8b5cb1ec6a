"""From light to the levels that a picture's type can hold."""

import numpy as np

from rbfcore.jit import compiled


def quantised(light: np.ndarray, dtype: np.dtype) -> np.ndarray:
    if dtype.kind == "f":
        return light
    pixels = np.empty(light.shape, dtype)
    _round(light, pixels, 256**dtype.itemsize - 1)
    return pixels


@compiled()
def _round(light: np.ndarray, pixels: np.ndarray, white: int) -> None:
    half, darkest, brightest = np.float32(0.5), np.float32(0), np.float32(white)
    levels, out = light.ravel(), pixels.ravel()
    for i in range(len(levels)):
        out[i] = np.int32(min(max(levels[i] + half, darkest), brightest))
