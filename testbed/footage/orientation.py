"""The turn or mirroring that a camera asks players to apply."""

from typing import NamedTuple

import numpy as np

from rbfcore.tracker import Image
from testbed.footage.lazy import LazyPicture, as_slice


class Orientation(NamedTuple):
    transposed: bool = False
    row_step: int = 1
    column_step: int = 1

    def upright(self, image: Image) -> Image:
        """A view of the stored image as it is to be shown."""
        if self == AS_STORED:
            return image
        if not isinstance(image, np.ndarray):
            return _Upright(image, self)
        return (image.swapaxes(0, 1) if self.transposed else image)[
            :: self.row_step, :: self.column_step
        ]


AS_STORED = Orientation()
_TAGGED: dict[object, Orientation] = {
    2: Orientation(False, 1, -1),
    3: Orientation(False, -1, -1),
    4: Orientation(False, -1, 1),
    5: Orientation(True, 1, 1),
    6: Orientation(True, 1, -1),
    7: Orientation(True, -1, -1),
    8: Orientation(True, -1, 1),
}


def tagged(value: object) -> Orientation:
    """What the orientation tag of TIFF and Exif means."""
    return _TAGGED.get(value, AS_STORED)


class _Upright(LazyPicture):
    def __init__(self, stored: Image, orientation: Orientation) -> None:
        self._stored, self._orientation = stored, orientation
        rows, columns, *samples = stored.shape
        self.shape = (columns, rows, *samples) if orientation.transposed else stored.shape

    def _window(self, rows: range, columns: range) -> np.ndarray:
        transposed, row_step, column_step = self._orientation
        down = as_slice(range(self.shape[0])[::row_step][as_slice(rows)])
        across = as_slice(range(self.shape[1])[::column_step][as_slice(columns)])
        if transposed:
            return self._stored[across, down].swapaxes(0, 1)
        return self._stored[down, across]
