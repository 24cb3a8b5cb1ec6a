"""A source as the camera records it: through the effects, and quantised, a window at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial

import numpy as np

from rbfcore.levels import Levels
from rbfcore.tracker import Image
from testbed.effects.base import EIGHT_BIT, Depth, Draw, Effect, Shot, Stage, StreamEffect, Window
from testbed.effects.quantising import quantised
from testbed.model.source import Frame, Source
from testbed.world.drawn import KeptImage, light_of

Depths = tuple[Depth, Depth]  # of the grey pictures, and of those in colour


class Derived:
    """A source that makes each of its frames from the same frame of another."""

    def __init__(self, source: Source) -> None:
        self.shape, self.pixel_aspect = source.shape, source.pixel_aspect
        self.timed, self.expected_frames = source.timed, source.expected_frames
        self._source = source

    def frames(self, start: int = 0, stop: int | None = None, step: int = 1) -> Iterator[Frame]:
        return map(self._frame, self._source.frames(start, stop, step))

    def pick(self, numbers: Iterable[int]) -> Iterator[Frame]:
        return map(self._frame, self._source.pick(numbers))

    def _frame(self, frame: Frame, field: int = 0) -> Frame:
        number, time = frame.number, frame.time
        image = self._picture(frame.image, number, field, time)
        colour = None if frame.colour is None else self._picture(frame.colour, number, field, time)
        second = frame.second_field and self._frame(frame.second_field, 1)
        return Frame(number, time, image, colour, second)

    def _picture(self, image: Image, number: int, field: int, time: float) -> Image:
        raise NotImplementedError


def film(source: Source, effects: Sequence[Effect], depths: Depths = (EIGHT_BIT,) * 2) -> Source:
    """The source through these effects, stage by stage."""
    effects = sorted(effects, key=lambda effect: effect.stage)
    source = _Filmed(source, effects, depths)
    for effect in effects:
        if isinstance(effect, StreamEffect):
            source = _Streamed(source, effect, depths)
    return source


class _Filmed(Derived):
    """A window of the source that is writeable float32 is taken to be new, and is changed."""

    def __init__(self, source: Source, effects: Sequence[Effect], depths: Depths) -> None:
        super().__init__(source)
        self._depths = depths
        self._analogue = [each for each in effects if each.stage < Stage.SIGNAL]
        self._digital = [each for each in effects if each.stage == Stage.SIGNAL]

    def _picture(self, image: Image, number: int, field: int, time: float) -> Image:
        shot = Shot(number, field, time, self._depths[len(image.shape) == 3])
        draw = light_of(image)
        for effect in self._analogue:
            draw = effect.over(draw, shot)
        draw = partial(_quantised, draw, shot.depth.dtype)
        for effect in self._digital:
            draw = effect.over(draw, shot)
        return KeptImage(image.shape, draw)


def _quantised(draw: Draw, dtype: np.dtype, window: Window) -> np.ndarray:
    return quantised(draw(window), dtype)


class _Streamed(Derived):
    """Each field, in grey and in colour, is a stream of its own, coded only if it is looked at."""

    def __init__(self, source: Source, effect: StreamEffect, depths: Depths) -> None:
        super().__init__(source)
        self._streams = {
            (field, in_colour): _Stream(source, effect, field, in_colour, depths[in_colour])
            for field in (0, 1)
            for in_colour in (False, True)
        }

    def _picture(self, image: Image, number: int, field: int, time: float) -> Image:
        whole = cache(partial(self._streams[field, len(image.shape) == 3].picture, number))

        def draw(window: Window) -> np.ndarray:
            left, top, width, height = window
            return whole().reshape(*image.shape[:2], -1)[top : top + height, left : left + width]

        return KeptImage(image.shape, draw)


class _Stream:
    """It holds no past pictures: to go back, it starts again where the effect last did."""

    def __init__(
        self, source: Source, effect: StreamEffect, field: int, in_colour: bool, depth: Depth
    ) -> None:
        self._source, self._effect = source, effect
        self._field, self._in_colour, self._depth = field, in_colour, depth
        self._frames: Iterator[Frame] = iter(())
        self._code: Callable[[np.ndarray], np.ndarray]
        self._next = -1  # the number of the frame that `_frames` will give

    def picture(self, number: int) -> np.ndarray:
        period, depth = self._effect.period, self._depth
        first, self._next = self._next, -1  # so that it starts again after an error
        if not number - number % period <= first <= number:
            first = number - number % period
            self._frames = self._source.frames(first)
        levels = Levels(depth.black, depth.level(255))
        for each in range(first, number + 1):
            frame = next(self._frames)
            frame = (self._field and frame.second_field) or frame
            pixels = frame.rgb() if self._in_colour else frame.image[:, :][:, :, None]
            if each % period == 0:
                self._code = self._effect.start(pixels.shape[2])
            pixels = self._code(levels.eight_bit(pixels))
        self._next = number + 1
        if depth == EIGHT_BIT:
            return pixels
        return quantised(depth.level(pixels.astype(np.float32, "C")), depth.dtype)
