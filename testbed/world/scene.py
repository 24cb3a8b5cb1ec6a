"""A synthetic source, whose frames draw only the windows that are sliced from them."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

import numpy as np

from rbfcore.window import is_inside
from testbed.model.reference import Reference
from testbed.model.scenario import Scenario
from testbed.model.source import Frame
from testbed.model.streams import stream
from testbed.world import paint
from testbed.world.backdrops import backdrop
from testbed.world.flight import Course, Flight
from testbed.world.layer import Layer
from testbed.world.sprites import occluder, target_sprite

_SPARE = 6  # pixels drawn around a window, since the next tracker will want nearly the same
_RETICLE_GAP, _RETICLE_REACH = 6, 150


class DrawnImage:
    """A frame drawn on demand. Any window of it equals the same crop of the whole."""

    def __init__(self, shape: tuple[int, int], draw: Callable[..., np.ndarray]) -> None:
        self.shape = shape
        self._draw = draw
        self._drawn: list[tuple[int, int, int, int, np.ndarray]] = []

    def __getitem__(self, window: tuple[slice, slice]) -> np.ndarray:
        rows, columns = self.shape
        top, bottom, row_step = window[0].indices(rows)
        left, right, column_step = window[1].indices(columns)
        bottom, right = max(top, bottom), max(left, right)
        for x0, y0, x1, y1, pixels in self._drawn:  # noqa: B007
            if x0 <= left and y0 <= top and right <= x1 and bottom <= y1:
                break
        else:
            x0, y0 = max(left - _SPARE, 0), max(top - _SPARE, 0)
            x1, y1 = min(right + _SPARE, columns), min(bottom + _SPARE, rows)
            pixels = self._draw(x0, y0, x1 - x0, y1 - y0)
            pixels.flags.writeable = False
            self._drawn.append((x0, y0, x1, y1, pixels))
        return pixels[top - y0 : bottom - y0 : row_step, left - x0 : right - x0 : column_step]


class Scene:
    """The frames of a scenario under one seed, and the exact place of the tag in each."""

    pixel_aspect = 1.0
    timed = True

    def __init__(self, scenario: Scenario, seed: int) -> None:
        self._scenario = scenario
        camera = scenario.camera
        self.shape = (camera.height, camera.width)
        self.expected_frames = scenario.clock.frames
        self._times = times = np.arange(scenario.clock.frames) / scenario.clock.fps
        flight = Flight(scenario, seed)
        self._tile, self._tile_gain = backdrop(scenario.background, camera.blur)
        self._shifts = flight.backdrop_shift(times)
        self._gains = flight.gain(times)
        self._ripples = flight.ripples(times)
        self._noise_keys = stream(seed, "noise").integers(0, 2**62, len(times))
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
        camera, ripple = self._scenario.camera, self._ripples[n]
        shift_x, shift_y = self._shifts[n].tolist()
        sky, gain = float(self._scenario.background.sky), float(self._tile_gain)
        canvas = paint.paint_backdrop(
            left, top, width, height, self._tile, shift_x, shift_y, sky, gain, ripple
        )
        for layer in self._layers:
            layer.paint(canvas, left, top, n, ripple)
        pixels = paint.expose(
            canvas, left, top, self._gains.item(n),
            _noise_table(camera.width), float(camera.noise), self._noise_keys.item(n),
        )  # fmt: skip
        if camera.reticle:
            self._burn_reticle(pixels, left, top)
        return pixels

    def _burn_reticle(self, pixels: np.ndarray, left: int, top: int) -> None:
        """A white cross with an open centre, added after the sensor as an overlay would be."""
        x, y = self.shape[1] // 2 - left, self.shape[0] // 2 - top
        for near, far in ((_RETICLE_GAP, _RETICLE_REACH), (-_RETICLE_REACH, -_RETICLE_GAP)):
            for bounds in ((y - 1, y + 1, x + near, x + far), (y + near, y + far, x - 1, x + 1)):
                y0, y1, x0, x1 = (max(bound, 0) for bound in bounds)
                arm = pixels[y0:y1, x0:x1]
                arm += ((255 - arm) * self._scenario.camera.reticle).astype(np.uint8)


@cache
def _noise_table(width: int) -> np.ndarray:
    return np.random.default_rng(0).standard_normal(paint.NOISE_TABLE + width, np.float32)
