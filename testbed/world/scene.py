"""The light of a synthetic scene, drawn only in the windows that are sliced from its frames."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from rbfcore.window import is_inside
from testbed.model.reference import Reference
from testbed.model.scenario import Scenario
from testbed.model.source import Frame
from testbed.model.timeline import Timeline
from testbed.world import paint
from testbed.world.backdrops import backdrop
from testbed.world.drawn import DrawnImage
from testbed.world.flight import Course, Flight
from testbed.world.layer import Layer
from testbed.world.sprites import occluder, target_sprite


class Scene:
    """The frames of a scenario under one seed, and the exact place of the tag in each.

    A window is unquantised float32, from 0 to 255. The camera changes a writeable one in place.
    """

    pixel_aspect = 1.0
    timed = True

    def __init__(
        self, scenario: Scenario, seed: int, timeline: Timeline, pointing: np.ndarray | None = None
    ) -> None:
        self._scenario, self._timeline, self._pointing = scenario, timeline, pointing
        camera = scenario.camera
        self.shape = (camera.height, camera.width)
        self.expected_frames = scenario.clock.frames
        self._times = times = np.arange(scenario.clock.frames) / scenario.clock.fps
        flight = Flight(scenario, seed)
        self._tile, self._tile_gain = backdrop(scenario.background, camera.blur)
        self._shifts = flight.backdrop_shift(times)
        self._ripples = flight.ripples(times)
        self._layers = self._build_layers(flight)
        self.truth = self._find_truth(flight)

    def frames(self, start: int = 0, stop: int | None = None, step: int = 1) -> Iterator[Frame]:
        return self.pick(range(self.expected_frames)[start:stop:step])

    def pick(self, numbers: Iterable[int]) -> Iterator[Frame]:
        for n in sorted(set(numbers)):
            if 0 <= n < self.expected_frames:
                image = DrawnImage(self.shape, partial(self._draw, n))
                yield Frame(int(n), self._times.item(n), image)

    def _build_layers(self, flight: Flight) -> list[Layer]:
        """From back to front."""
        scenario = self._scenario
        half_shutter = scenario.camera.motion_blur / scenario.clock.fps / 2

        def motion(course: Callable[[np.ndarray], Course]) -> tuple[Course, np.ndarray]:
            streaks = course(self._times + half_shutter).xy - course(self._times - half_shutter).xy
            return course(self._times), streaks

        sprite, tag = target_sprite(scenario.target)
        camera, haze = scenario.camera, (1 - scenario.target.contrast, scenario.background.sky)
        layers = [Layer(sprite, tag, *motion(flight.target), camera, 1, *haze)]
        if strength := scenario.decoy.strength:
            layers.insert(0, Layer(sprite, tag, *motion(flight.decoy), camera, strength, *haze))
        if scenario.occlusion.frames:
            layers.append(Layer(occluder(), occluder().centre, *motion(flight.occluder), camera))
        return layers

    def _find_truth(self, flight: Flight) -> Reference:
        xy = flight.target(self._times).xy
        if self._scenario.camera.shimmer:
            xy = np.array(list(map(paint.seen_through_ripple, self._ripples, *xy.T)))
        xy[[not is_inside(self.shape, x, y) for x, y in xy.tolist()]] = np.nan
        occlusion = self._scenario.occlusion
        xy[occlusion.start : occlusion.start + occlusion.frames] = np.nan
        return Reference(np.arange(len(xy)), xy)

    def _draw(self, n: int, left: int, top: int, width: int, height: int) -> np.ndarray:
        ripple = self._ripples[n]
        shift_x, shift_y = self._shifts[n].tolist()
        sky, gain = float(self._scenario.background.sky), float(self._tile_gain)
        canvas = paint.paint_backdrop(
            left, top, width, height, self._tile, shift_x, shift_y, sky, gain, ripple
        )
        for layer in self._layers:
            layer.paint(canvas, left, top, n, ripple)
        return canvas
