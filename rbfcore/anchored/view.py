"""Windows of a frame, averaged into cells and mixed into channels."""

from typing import NamedTuple

import numpy as np

from rbfcore.anchored.jit import kernel
from rbfcore.tracker import Image

SQUARE = 1 + 1j
_BYTE, _FLOAT = np.dtype(np.uint8), np.dtype(np.float32)


class View(NamedTuple):
    """Places are x + iy, in pixel heights on both axes."""

    cells: np.ndarray  # channels × rows × columns, float32; it may be empty
    origin: complex  # the centre of the first cell
    pitch: complex  # a cell's width and height


def look(
    image: Image, aspect: float, centre: complex, reach: complex, grain: int, mix: np.ndarray
) -> View:
    """The part of the picture within `reach` of `centre`, in cells of `grain` pixels a side.

    `mix` has a row for each channel, with the weights of the picture's own one or three.
    """
    width, x, y = grain * aspect, centre.real, centre.imag
    left, top = (x - reach.real) / width, (y - reach.imag) / grain
    left, top = int(left) * grain if left > 0 else 0, int(top) * grain if top > 0 else 0
    right = int((x + reach.real) / width + 2) * grain
    bottom = int((y + reach.imag) / grain + 2) * grain
    window = image[top : bottom if bottom > 0 else 0, left : right if right > 0 else 0]
    if grain == 1 and window.ndim == 2:
        cells = window.astype(_FLOAT, "C")[None]
    else:
        # Bytes stay bytes and all else becomes float32, so that no kernel is compiled a third time.
        pixels = window.copy() if window.dtype == _BYTE else window.astype(_FLOAT, "C")
        cells = _cells(pixels.reshape(len(pixels), pixels.size // (len(pixels) or 1)), grain, mix)
    middle = (grain - 1) / 2
    return View(cells, complex((left + middle) * aspect, top + middle), complex(width, grain))


@kernel
def _cells(pixels: np.ndarray, grain: int, mix: np.ndarray) -> np.ndarray:
    channels, primaries = mix.shape
    rows, columns = pixels.shape[0] // grain, pixels.shape[1] // (grain * primaries)
    cells = np.empty((channels, rows, columns), np.float32)
    if grain == 1:
        for channel in range(channels):
            _mix(pixels.reshape(-1), mix[channel], cells[channel].reshape(-1))
        return cells
    width = columns * grain
    strips = np.empty((rows, width * primaries), np.float32)
    for row in range(rows):
        strip, line = strips[row], pixels[row * grain]
        for i in range(strip.size):
            strip[i] = line[i]
        for k in range(1, grain):
            line = pixels[row * grain + k]
            for i in range(strip.size):
                strip[i] += line[i]
    mixed, share = np.empty(rows * width, np.float32), np.float32(1 / grain**2)
    for channel in range(channels):
        _mix(strips.reshape(-1), mix[channel], mixed)
        out = cells[channel].reshape(-1)
        if grain == 2:  # the usual case, in a form that is vectorised
            for i in range(out.size):
                out[i] = share * (mixed[2 * i] + mixed[2 * i + 1])
            continue
        out[:] = 0
        for k in range(grain):
            for i in range(out.size):
                out[i] += share * mixed[np.uint64(i * grain + k)]
    return cells


@kernel
def _mix(pixels: np.ndarray, weights: np.ndarray, out: np.ndarray) -> None:
    if len(weights) == 1:
        gain = weights[0]
        for i in range(out.size):
            out[i] = gain * np.float32(pixels[i])
        return
    red, green, blue = weights[0], weights[1], weights[2]
    for i in range(out.size):
        out[i] = (
            red * np.float32(pixels[3 * i])
            + green * np.float32(pixels[3 * i + 1])
            + blue * np.float32(pixels[3 * i + 2])
        )
