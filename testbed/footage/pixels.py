"""From a decoded video frame to its grey levels and colours, with no copy where that can be."""

from functools import partial
from pathlib import Path

import numpy as np
from av.video.frame import VideoFrame
from av.video.plane import VideoPlane
from av.video.reformatter import VideoReformatter

from rbfcore.errors import InputError
from testbed.footage.base import Picture
from testbed.footage.lazy import Deferred, LazyPicture
from testbed.footage.orientation import Orientation

# The shares of red and blue in luma, by FFmpeg's number for the matrix. An untagged one, 2, is
# BT.601, as FFmpeg takes it when it writes such a file.
_MATRICES = {
    1: (0.2126, 0.0722),
    2: (0.299, 0.114),
    4: (0.30, 0.11),
    5: (0.299, 0.114),
    6: (0.299, 0.114),
    7: (0.212, 0.087),
    9: (0.2627, 0.0593),
}
_FULL_RANGE = 2


def orientation_of(frame: VideoFrame, path: Path) -> Orientation:
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return Orientation()
    # The stored (x, y) is shown at (a·x + c·y, b·x + d·y).
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    straight, crossed = abs(a) + abs(d), abs(b) + abs(c)
    if min(straight, crossed) > max(straight, crossed) / 100:
        raise InputError(f"{path} is to be shown turned by {frame.rotation}°, not a right angle")
    down, right = (b, c) if crossed > straight else (d, a)
    return Orientation(crossed > straight, -1 if down < 0 else 1, -1 if right < 0 else 1)


class Pixels:
    """Gives each frame's picture at the size, depth and range of the first frame's."""

    def __init__(self, first: VideoFrame, path: Path) -> None:
        self._width, self._height = first.width, first.height
        self.orientation = orientation_of(first, path)
        stored, luma = first.format, first.format.components[0]
        alone = all(other.plane != 0 for other in stored.components[1:])
        plain = not (stored.has_palette or stored.is_big_endian or stored.is_rgb)
        whole = 8 <= luma.bits <= 16 and "f16" not in stored.name
        deep = luma.bits > 8 or (stored.is_bayer and stored.bits_per_pixel > 8)
        if luma.is_luma and alone and plain and whole:
            self._format = stored.name
        else:
            self._format = "gray16le" if deep else "gray"
        self._dtype = np.dtype("<u2" if deep else "u1")
        self.coloured = stored.has_palette or len(stored.components) > 2
        self._planar = self._format.startswith("yuv") and first.colorspace in _MATRICES
        # Levels of 10 or 12 bits stay as stored, so colours are brought to that scale too.
        self._bits = luma.bits if self._format.startswith("yuv") else 8 * self._dtype.itemsize

    def __call__(self, frame: VideoFrame, converter: VideoReformatter) -> Picture:
        fitted = frame
        if (frame.width, frame.height, frame.format.name) != (
            self._width,
            self._height,
            self._format,
        ):
            fitted = converter.reformat(frame, self._width, self._height, self._format)
        grey = plane_rows(fitted.planes[0], self._dtype)[:, : self._width]
        colour: LazyPicture | None = None
        if self._planar:
            colour = _PlanarColour(fitted, (self._height, self._width, 3), self._bits)
        elif self.coloured:
            colour = Deferred((self._height, self._width, 3), partial(self._converted, frame))
        return Picture(grey, colour, self.orientation)

    def _converted(self, frame: VideoFrame) -> np.ndarray:
        target = "rgb24" if self._bits == 8 else "rgb48le"
        rgb = VideoReformatter().reformat(frame, self._width, self._height, target, threads=1)
        rows = plane_rows(rgb.planes[0], self._dtype)[:, : 3 * self._width]
        return rows.reshape(self._height, -1, 3) >> (8 * self._dtype.itemsize - self._bits)


def plane_rows(plane: VideoPlane, dtype: np.dtype) -> np.ndarray:
    """A read-only view from the top row down, with the rows' padding.

    It keeps the frame alive, and the decoder does not reuse a frame that is alive.
    """
    rows = np.frombuffer(memoryview(plane).toreadonly(), dtype).reshape(plane.height, -1)
    return rows if plane.line_size > 0 else rows[::-1]


class _PlanarColour(LazyPicture):
    """Planar YUV, as nearly all video is. FFmpeg could convert it only whole."""

    def __init__(self, frame: VideoFrame, shape: tuple[int, ...], bits: int) -> None:
        self.shape, self._frame, self._bits = shape, frame, bits
        self._planes: list[np.ndarray] = []

    def _window(self, rows: range, columns: range) -> np.ndarray:
        from testbed.footage.yuv import coefficients, to_rgb  # Numba is slow to load

        frame = self._frame
        if not self._planes:
            dtype = np.dtype("u1" if self._bits == 8 else "<u2")
            stored = frame.format
            self._shifts = [
                (64 // size).bit_length() - 1
                for size in (stored.chroma_height(64), stored.chroma_width(64))
            ]
            full = frame.color_range == _FULL_RANGE or stored.name.startswith("yuvj")
            matrix = _MATRICES.get(frame.colorspace, _MATRICES[2])
            self._coefficients = coefficients(*matrix, self._bits, full)
            self._planes = [plane_rows(plane, dtype) for plane in frame.planes[:3]]
        return to_rgb(
            self._planes, rows, columns, self._shifts, frame.interlaced_frame, self._coefficients
        )
