"""Pictures that draw only the windows that are sliced from them."""

from collections.abc import Callable

import numpy as np

_SPARE = 6  # pixels drawn around a window, since the next tracker will want nearly the same


class DrawnImage:
    """`draw(left, top, width, height)` is called for every slice, and gives a new array."""

    def __init__(self, shape: tuple[int, ...], draw: Callable[..., np.ndarray]) -> None:
        self.shape = shape
        self._draw = draw

    def __getitem__(self, window: tuple[slice, slice]) -> np.ndarray:
        top, bottom, row_step = window[0].indices(self.shape[0])
        left, right, column_step = window[1].indices(self.shape[1])
        pixels = self._window(left, top, max(left, right), max(top, bottom))
        return pixels if row_step == column_step == 1 else pixels[::row_step, ::column_step]

    def _window(self, left: int, top: int, right: int, bottom: int) -> np.ndarray:
        return self._draw(left, top, right - left, bottom - top)


class KeptImage(DrawnImage):
    """It keeps what it has drawn, and so its windows are read-only."""

    def __init__(self, shape: tuple[int, ...], draw: Callable[..., np.ndarray]) -> None:
        self.shape, self._draw = shape, draw
        self._drawn: list[tuple[int, int, int, int, np.ndarray]] = []

    def _window(self, left: int, top: int, right: int, bottom: int) -> np.ndarray:
        for x0, y0, x1, y1, pixels in self._drawn:  # noqa: B007
            if x0 <= left and y0 <= top and right <= x1 and bottom <= y1:
                break
        else:
            x0, y0 = max(left - _SPARE, 0), max(top - _SPARE, 0)
            x1, y1 = min(right + _SPARE, self.shape[1]), min(bottom + _SPARE, self.shape[0])
            pixels = self._draw(x0, y0, x1 - x0, y1 - y0)
            pixels.flags.writeable = False
            self._drawn.append((x0, y0, x1, y1, pixels))
        return pixels[top - y0 : bottom - y0, left - x0 : right - x0]
