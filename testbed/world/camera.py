"""A source as the camera records it: through the effects, and quantised, a window at a time."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from rbfcore.tracker import Image
from testbed.effects.base import Draw, Effect, Shot, Stage, Window
from testbed.effects.quantising import quantised
from testbed.model.source import Frame, Source
from testbed.world.drawn import KeptImage

_EIGHT_BIT = np.dtype(np.uint8)


class Filmed:
    """A window of the source that is writeable float32 is taken to be new, and is changed."""

    def __init__(self, source: Source, effects: Sequence[Effect]) -> None:
        self.shape, self.pixel_aspect = source.shape, source.pixel_aspect
        self.timed, self.expected_frames = source.timed, source.expected_frames
        self._source = source
        self._analogue = [each for each in effects if each.stage < Stage.SIGNAL]
        self._digital = [each for each in effects if each.stage == Stage.SIGNAL]

    def frames(self, start: int = 0, stop: int | None = None, step: int = 1) -> Iterator[Frame]:
        return map(self._frame, self._source.frames(start, stop, step))

    def pick(self, numbers: Iterable[int]) -> Iterator[Frame]:
        return map(self._frame, self._source.pick(numbers))

    def _frame(self, frame: Frame, field: int = 0) -> Frame:
        shot = Shot(frame.number, field, frame.time)
        colour = None if frame.colour is None else self._picture(frame.colour, shot)
        second = frame.second_field and self._frame(frame.second_field, 1)
        return Frame(frame.number, frame.time, self._picture(frame.image, shot), colour, second)

    def _picture(self, image: Image, shot: Shot) -> KeptImage:
        def light(window: Window) -> np.ndarray:
            left, top, width, height = window
            pixels = image[top : top + height, left : left + width]
            return pixels.astype(np.float32, "C", copy=not pixels.flags.writeable).reshape(
                height, width, -1
            )

        analogue = _through(self._analogue, light, shot)
        draw = _through(self._digital, lambda w: quantised(analogue(w), _EIGHT_BIT), shot)
        if len(image.shape) == 3:
            return KeptImage(image.shape, lambda *window: draw(window))
        return KeptImage(image.shape, lambda *window: draw(window)[:, :, 0])


def _through(effects: Sequence[Effect], draw: Draw, shot: Shot) -> Draw:
    for effect in effects:
        draw = effect.over(draw, shot)
    return draw
