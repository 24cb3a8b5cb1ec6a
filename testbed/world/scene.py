"""The light of a synthetic scene, drawn only in the windows that are sliced from its frames."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial

import numpy as np

from rbfcore.tracker import Image
from testbed.footage.lazy import Field
from testbed.model.reference import Reference
from testbed.model.scenario import Scenario
from testbed.model.source import Frame
from testbed.model.timeline import Timeline
from testbed.world.background import Backdrop
from testbed.world.cast import Cast
from testbed.world.drawn import DrawnImage
from testbed.world.spectrum import Spectrum
from testbed.world.stage import Stage
from testbed.world.view import STILL, Aim, Views, aims

_BLOCK = 512  # frames
_BLOCKS_KEPT = 4


class Scene:
    """The frames of a scenario under one seed, and the exact place of the tag in each.

    A window is unquantised float32, from 0 to 255. The camera changes a writeable one in place.
    `pointing` holds the pixels by which the camera is turned in each frame. A frame reads its row,
    and the one before for the camera's speed, when it is picked.
    """

    pixel_aspect = 1.0
    timed = True

    def __init__(
        self, scenario: Scenario, seed: int, timeline: Timeline, pointing: np.ndarray | None = None
    ) -> None:
        self._scenario, self._seed, self._timeline = scenario, seed, timeline
        self._pointing = pointing
        self.shape = (scenario.camera.height, scenario.camera.width)
        self.expected_frames = scenario.clock.frames
        self._spectrum = Spectrum.of(scenario)
        self.cast = Cast(scenario, seed, timeline)
        self._backdrop = Backdrop(scenario, seed, timeline, self.cast.flight)
        self._stages: dict[tuple[int, int], Stage] = {}

    @cached_property
    def truth(self) -> Reference:
        """With the camera never turned."""
        return self.truth_with(None)

    def truth_with(self, pointing: np.ndarray | None) -> Reference:
        xy = np.empty((self.expected_frames, 2))
        for numbers, stage in self.stages():
            aim = aims(pointing, numbers)
            xy[numbers] = np.where(stage.hidden(aim)[:, None], np.nan, stage.tags(aim))
        xy[((xy < -0.5) | (xy > np.array(self.shape[::-1]) - 0.5)).any(axis=1)] = np.nan
        occlusion = self._scenario.occlusion
        xy[occlusion.start : occlusion.start + occlusion.frames] = np.nan
        return Reference(np.arange(len(xy)), xy)

    def tag_positions(self, pointing: np.ndarray | None = None) -> np.ndarray:
        """In every frame, even where the tag is hidden or outside the picture."""
        return np.vstack([stage.tags(aims(pointing, numbers)) for numbers, stage in self.stages()])

    def stages(self) -> Iterator[tuple[np.ndarray, Stage]]:
        """Each block of frames, by their numbers."""
        for first in range(0, self.expected_frames, _BLOCK):
            yield self._numbers(first), self._stage(first, 0)

    def frames(self, start: int = 0, stop: int | None = None, step: int = 1) -> Iterator[Frame]:
        return map(self._frame, range(self.expected_frames)[start:stop:step])

    def pick(self, numbers: Iterable[int]) -> Iterator[Frame]:
        return (self._frame(int(n)) for n in sorted(set(numbers)) if 0 <= n < self.expected_frames)

    def _frame(self, number: int, field: int = 0) -> Frame:
        row, order, aim = number % _BLOCK, self._scenario.camera.interlace, STILL
        if self._pointing is not None:
            offset = np.array(self._pointing[number], float)
            aim = Aim(offset, offset - self._pointing[max(number - 1, 0)])
        stage = self._stage(number - row, field)
        draw, time = partial(stage.draw, row, aim), stage.views.times.item(row)
        image: Image = DrawnImage(self.shape, partial(draw, 1))
        colour = DrawnImage((*self.shape, 3), partial(draw, 3)) if self._spectrum.colour else None
        if order == "no":
            return Frame(number, time, image, colour)
        parity, second = field ^ (order == "bottom"), None if field else self._frame(number, 1)
        return Frame(number, time, Field(image, parity), colour and Field(colour, parity), second)

    def _numbers(self, first: int) -> np.ndarray:
        return np.arange(first, min(first + _BLOCK, self.expected_frames))

    def _stage(self, first: int, field: int) -> Stage:
        stage = self._stages.pop((first, field), None)
        if stage is None:
            fps, timeline = self._scenario.clock.fps, self._timeline
            views = Views(
                timeline, self._seed, self.shape, (self._numbers(first) + field / 2) / fps
            )
            stage = Stage(self.cast, self._backdrop, views, timeline, self._spectrum, fps)
            if len(self._stages) == _BLOCKS_KEPT:
                del self._stages[next(iter(self._stages))]
        self._stages[first, field] = stage
        return stage
