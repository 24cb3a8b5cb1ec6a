"""Pictures that are made only where they are sliced."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np

from rbfcore.tracker import Image


class LazyPicture(ABC):
    """An `Image` whose every window equals the same crop of the whole, and is read-only."""

    shape: tuple[int, ...]
    is_on_demand = True  # so that trackers do not take it whole, as they would any other array-like

    @abstractmethod
    def _window(self, rows: range, columns: range) -> np.ndarray:
        """The pixels at these rows and columns, which rise and are not empty."""

    def __getitem__(self, window: tuple[slice, slice], /) -> np.ndarray:
        rows, columns = range(self.shape[0])[window[0]], range(self.shape[1])[window[1]]
        if not (rows and columns):
            return np.empty((len(rows), len(columns), *self.shape[2:]), self[:1, :1].dtype)
        down, right = (1 if rows.step > 0 else -1), (1 if columns.step > 0 else -1)
        pixels = self._window(rows[::down], columns[::right])[::down, ::right]
        pixels.flags.writeable = False
        return pixels

    def __array__(self, dtype: np.dtype | None = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self[:, :], dtype, copy=copy)


def as_slice(indices: range) -> slice:
    return slice(indices.start, indices.stop if indices.stop >= 0 else None, indices.step)


class Deferred(LazyPicture):
    """A picture that can only be made whole, which is done once, when it is first sliced."""

    def __init__(self, shape: tuple[int, ...], make: Callable[[], np.ndarray]) -> None:
        self.shape, self._make = shape, make

    @cached_property
    def _whole(self) -> np.ndarray:
        return self._make()

    def _window(self, rows: range, columns: range) -> np.ndarray:
        return self._whole[as_slice(rows), as_slice(columns)]


class Primary(LazyPicture):
    """The red, green or blue of a colour picture."""

    def __init__(self, colour: Image, index: int) -> None:
        self.shape, self._colour, self._index = colour.shape[:2], colour, index

    def _window(self, rows: range, columns: range) -> np.ndarray:
        return self._colour[as_slice(rows), as_slice(columns)][..., self._index]


class Field(LazyPicture):
    """The even (`parity` 0) or odd rows of a picture, with each other row the mean of the two
    beside it. Every row stays where it was, so both fields share the frame's coordinates.
    """

    def __init__(self, woven: Image, parity: int) -> None:
        self.shape, self._woven = woven.shape, woven
        self._parity = min(parity, woven.shape[0] - 1)

    def _window(self, rows: range, columns: range) -> np.ndarray:
        parity = self._parity
        first = max((rows[0] - parity) // 2, 0)
        lines = self._woven[parity + 2 * first : rows[-1] + 3 : 2, as_slice(columns)]
        places = np.arange(rows.start, rows.stop, rows.step) - (parity + 2 * first)
        above = lines.take(places >> 1, axis=0, mode="clip")
        below = lines.take((places + 1) >> 1, axis=0, mode="clip")
        if lines.dtype.kind == "f":
            return above / 2 + below / 2
        return (above | below) - ((above ^ below) >> 1)  # their mean, with no overflow
