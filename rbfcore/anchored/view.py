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


class Window:
    """A box of one size that is read anywhere in a picture, in cells of `grain` pixels a side.

    `reach` is its half size. `mix` has a row for each channel, with the weights of the picture's
    own one or three.
    """

    __slots__ = ("_grain", "_height", "_middle", "_mix", "_reach", "_width", "pitch")

    def __init__(self, aspect: float, reach: complex, grain: int, mix: np.ndarray) -> None:
        self._reach, self._grain, self._mix = reach, grain, mix
        self.pitch = complex(grain * aspect, grain)
        self._middle = (self.pitch - complex(aspect, 1)) / 2
        self._width = (int(2 * reach.real / self.pitch.real) + 2) * grain
        self._height = (int(2 * reach.imag / grain) + 2) * grain

    def read(self, image: Image, centre: complex) -> tuple[np.ndarray, complex]:
        """The cells that lie in the picture, and the centre of the first.

        One channel is a plane, and bytes that need no mixing stay bytes.
        """
        first, grain, pitch = centre - self._reach, self._grain, self.pitch
        column, row = int(first.real // pitch.real), int(first.imag // grain)
        right, bottom = column * grain + self._width, row * grain + self._height
        if column < 0 or row < 0:
            column, row, right, bottom = max(column, 0), max(row, 0), max(right, 0), max(bottom, 0)
        window = image[row * grain : bottom, column * grain : right]
        # All else becomes float32, so that no kernel is compiled a third time.
        cells = window.copy() if window.dtype is _BYTE else window.astype(_FLOAT, "C")
        if grain > 1 or cells.ndim > 2:
            rows = cells.reshape(len(cells), cells.size // (len(cells) or 1))
            cells = _cells(rows, grain, self._mix)
            cells = cells[0] if len(cells) == 1 else cells
        return cells, self._middle + complex(column * pitch.real, row * grain)


def look(
    image: Image, aspect: float, centre: complex, reach: complex, grain: int, mix: np.ndarray
) -> View:
    """What one `Window` shows."""
    window = Window(aspect, reach, grain, mix)
    cells, origin = window.read(image, centre)
    cells = cells if cells.ndim == 3 else cells.astype(_FLOAT, copy=False)[None]
    return View(cells, origin, window.pitch)


def plane_at(
    image: Image, aspect: float, centre: complex, reach: complex, grain: int, tone: np.ndarray
) -> tuple[np.ndarray, complex, complex]:
    """A view of one channel, to be remembered: missing cells get the mean of the others."""
    (plane,), origin, pitch = look(image, aspect, centre, reach, grain, tone)
    if not (finite := np.isfinite(plane)).all():
        plane[~finite] = plane[finite].mean() if finite.any() else 0
    return plane, origin, pitch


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
