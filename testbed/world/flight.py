"""How everything in a scene moves. Each quantity is a function of time and the seed alone."""

from dataclasses import dataclass, replace

import numpy as np

from testbed.effects.shake import Tremor
from testbed.model.scenario import Scenario
from testbed.model.streams import stream

MAX_TILT = 65.0  # degrees, after which the aircraft turns back
ZOOM_SECONDS = 10.0
OCCLUDER_SPEED = 8.0  # pixels a frame, past the tag
OCCLUDER_HEIGHT = 360.0
_DECOY_REACH = 160.0
_RIPPLE_WAVES = 3


@dataclass(frozen=True)
class Course:
    """An object's pose at each time."""

    xy: np.ndarray  # (n, 2): its tag
    angle: np.ndarray  # radians
    size: np.ndarray  # (n, 2): its length, and what its length would be at its sideways scale


def _to_and_fro(travel: np.ndarray, limit: float) -> np.ndarray:
    """Travel at a steady rate that bounces between -limit and limit."""
    return np.abs((travel - limit) % (4 * limit) - 2 * limit) - limit


def _direction(angle: np.ndarray | float) -> np.ndarray:
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


class Flight:
    def __init__(self, scenario: Scenario, seed: int) -> None:
        self._scenario, self._seed = scenario, seed
        spread = scenario.target.heading_spread
        offset = stream(seed, "heading").uniform(-spread, spread)
        self._heading = np.radians(scenario.target.heading + offset)
        camera = scenario.camera
        self._centre = np.array([camera.width - 1, camera.height - 1]) / 2

    def target(self, times: np.ndarray) -> Course:
        target = self._scenario.target
        turn = target.turn_rate * times
        if target.turn_limit:
            turn = _to_and_fro(turn, target.turn_limit)
        tilt = _to_and_fro(target.tilt_rate * times, MAX_TILT)
        length = target.size * target.zoom ** np.abs(_to_and_fro(times / ZOOM_SECONDS, 1))
        size = np.stack([length * np.cos(np.radians(tilt)), length], axis=1)
        xy = self._centre + self._path(times) + self._jump(times) + self._shake(times)
        return Course(xy, self._heading + np.radians(turn), size)

    def decoy(self, times: np.ndarray) -> Course:
        """A twin that draws level with the target, overtakes it and falls back again."""
        rng = stream(self._seed, "decoy")
        level_at, side = rng.uniform(3.5, 5.5), rng.choice([-1, 1])
        course = self.target(times)
        ahead = -_DECOY_REACH * np.cos(np.pi / 2 * times / level_at)
        beside = side * self._scenario.decoy.distance * _direction(course.angle + np.pi / 2)
        return replace(course, xy=course.xy + ahead[:, None] * _direction(course.angle) + beside)

    def occluder(self, times: np.ndarray) -> Course:
        """A slab whose edges cross the tag half a frame before and after the hidden frames."""
        occlusion = self._scenario.occlusion
        middle = occlusion.start + (occlusion.frames - 1) / 2
        side = stream(self._seed, "occluder").choice([-1, 1])
        past = side * OCCLUDER_SPEED * (times * self._scenario.clock.fps - middle)
        size = np.tile([OCCLUDER_SPEED * occlusion.frames, OCCLUDER_HEIGHT], (len(times), 1))
        return Course(self.target(times).xy + past[:, None] * (1, 0), np.zeros(len(times)), size)

    def backdrop_shift(self, times: np.ndarray) -> np.ndarray:
        """The camera pans with the aircraft, so the backdrop slides from nose to tail."""
        origin = stream(self._seed, "backdrop").uniform(0, 4096, 2)
        pan = self._scenario.background.pan * times[:, None] * _direction(self._heading)
        return origin + pan - self._shake(times)

    def ripples(self, times: np.ndarray) -> np.ndarray:
        """Heat shimmer, as (time, rows or columns, axis, wave, [amplitude, wavenumber, phase])."""
        shimmer = self._scenario.camera.shimmer
        shape = (2, 2, _RIPPLE_WAVES if shimmer else 0)
        rng = stream(self._seed, "shimmer")
        ripples = np.empty((len(times), *shape, 3))
        ripples[..., 0] = shimmer / np.sqrt(_RIPPLE_WAVES)
        ripples[..., 1] = 2 * np.pi / rng.uniform(50, 150, shape)
        hertz = rng.uniform(2, 8, shape) * rng.choice([-1, 1], shape)
        ripples[..., 2] = 2 * np.pi * (rng.random(shape) + np.multiply.outer(times, hertz))
        return ripples

    def _path(self, times: np.ndarray) -> np.ndarray:
        """The operator keeps the target loosely centred: a Lissajous curve, of any length."""
        target = self._scenario.target
        rng = stream(self._seed, "path")
        reach = target.roam * np.array([1, 0.6]) * rng.choice([-1, 1], 2)
        rates = target.speed / target.roam * rng.uniform((0.85, 1.1), (1.15, 1.6))
        return reach * np.sin(np.outer(times, rates) + rng.uniform(-0.4, 0.4, 2))

    def _jump(self, times: np.ndarray) -> np.ndarray:
        occlusion = self._scenario.occlusion
        if not occlusion.frames:
            return np.zeros(2)
        frames = times * self._scenario.clock.fps
        done = np.clip((frames - occlusion.start + 1) / (occlusion.frames + 1), 0, 1)[:, None]
        way = occlusion.jump * _direction(stream(self._seed, "jump").uniform(0, 2 * np.pi))
        return way * done**2 * (3 - 2 * done)

    def _shake(self, times: np.ndarray) -> np.ndarray:
        return self._scenario.camera.shake * Tremor(stream(self._seed, "shake")).at(times)
