"""Pictures that draw only the windows that are sliced from them."""

import numpy as np

from rbfcore.tracker import Image
from testbed.effects.base import Draw, Window

_SPARE = 6  # pixels drawn around a window, since the next tracker will want nearly the same


class DrawnImage:
    """`draw` is called for every slice, and gives new float32 light."""

    def __init__(self, shape: tuple[int, ...], draw: Draw) -> None:
        self.shape, self.draw = shape, draw

    def __getitem__(self, window: tuple[slice, slice]) -> np.ndarray:
        top, bottom, row_step = window[0].indices(self.shape[0])
        left, right, column_step = window[1].indices(self.shape[1])
        right, bottom = right if right > left else left, bottom if bottom > top else top
        pixels = self._window(left, top, right, bottom)
        return pixels if row_step == column_step == 1 else pixels[::row_step, ::column_step]

    def _window(self, left: int, top: int, right: int, bottom: int) -> np.ndarray:
        pixels = self.draw((left, top, right - left, bottom - top))
        return pixels if len(self.shape) == 3 else pixels[:, :, 0]


class KeptImage(DrawnImage):
    """It keeps what it has drawn, in any type, and so its windows are read-only."""

    _drawn: tuple[tuple[int, int, int, int, np.ndarray], ...] = ()

    def _window(self, left: int, top: int, right: int, bottom: int) -> np.ndarray:
        for x0, y0, x1, y1, pixels in self._drawn:  # noqa: B007
            if x0 <= left and y0 <= top and right <= x1 and bottom <= y1:
                break
        else:
            x0, y0 = max(left - _SPARE, 0), max(top - _SPARE, 0)
            x1, y1 = min(right + _SPARE, self.shape[1]), min(bottom + _SPARE, self.shape[0])
            pixels = DrawnImage._window(self, x0, y0, x1, y1)
            pixels.setflags(write=False)
            self._drawn += ((x0, y0, x1, y1, pixels),)
        return pixels[top - y0 : bottom - y0, left - x0 : right - x0]


def light_of(image: Image) -> Draw:
    """Its windows in float32. One that is writeable float32 already is taken to be new."""
    if type(image) is DrawnImage:
        return image.draw

    def light(window: Window) -> np.ndarray:
        left, top, width, height = window
        pixels = image[top : top + height, left : left + width]
        pixels = pixels.astype(np.float32, "C", copy=not pixels.flags.writeable)
        return pixels.reshape(height, width, -1)

    return light
