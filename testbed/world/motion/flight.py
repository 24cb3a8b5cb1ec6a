"""The target's flight, and how the camera goes with it."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from rbfcore.errors import InputError
from testbed.effects.shake import Tremor
from testbed.model.scenario import Scenario
from testbed.model.streams import stream
from testbed.model.timeline import Timeline
from testbed.world.motion.course import (
    FORWARD,
    UP,
    Course,
    Perspective,
    direction,
    looking,
    rotation,
    to_and_fro,
)
from testbed.world.motion.cuts import Cuts
from testbed.world.motion.flypast import Curve, Flypast, integrated, level_pass
from testbed.world.motion.throw import thrown

if TYPE_CHECKING:
    from testbed.world.motion.path_file import Waypoints

MAX_TILT = 65.0  # degrees, after which the aircraft turns back
ZOOM_SECONDS = 10.0
USUAL_DISTANCE = 8.0  # lengths
_USUAL_AIRSPEED = 2.0  # lengths a second
_USUAL_FOCAL_LENGTH = 1.5  # picture widths, of a camera that stands still
_THROW_START = np.array([-0.4, 0.35])  # from the picture's centre, in its widths and heights


class Flight:
    """`length` is the target's own, in metres."""

    def __init__(self, scenario: Scenario, seed: int, timeline: Timeline, length: float) -> None:
        self._scenario, self._target = scenario, scenario.target
        self._values, self._integral = timeline.values, timeline.integral
        self.cuts = Cuts(timeline)
        self.length = self._target.length or length
        target, camera = scenario.target, scenario.camera
        self._sides = np.array([camera.width, camera.height])
        self.centre = (self._sides - 1) / 2

        self._spread = stream(seed, "heading").uniform(
            -target.heading_spread, target.heading_spread
        )
        self._first_heading = np.radians(target.heading + self._spread)
        rng = stream(seed, "path")
        self._reach = target.roam * np.array([1, 0.6]) * rng.choice([-1, 1], 2)
        self._paces, self._phases = rng.uniform((0.85, 1.1), (1.15, 1.6)), rng.uniform(-0.4, 0.4, 2)
        self._jump_way = direction(stream(seed, "jump").uniform(0, 2 * np.pi))
        shakes = camera.shake or timeline.changes("camera.shake")
        self._tremor = Tremor(stream(seed, "shake")) if shakes else None
        tumbles = target.tumble_rate or timeline.changes("target.tumble_rate")
        self._tumble = (
            np.linalg.qr(stream(seed, "tumble").normal(size=(3, 3)))[0] if tumbles else None
        )

        self._path: Waypoints | None = None
        if target.path:
            from testbed.world.motion.path_file import read_path

            self._path = read_path(target.path, scenario.clock.fps)
        self._flypast: Flypast | None = None
        self._slide: Curve | None = None
        if target.flight == "pass" or (self._path and self._path.has_depth):
            self._follow(np.arange(scenario.clock.frames) / scenario.clock.fps)
        self._still = not self._flypast and bool(self._path or target.flight == "throw")

    @property
    def is_of_tag(self) -> bool:
        """Whether the path is the tag's, even of a solid."""
        return bool(self._path and not self._path.in_metres)

    def target(self, times: np.ndarray, delay: float | np.ndarray = 0.0) -> Course:
        """At `delay` after the times, which alone say what cut it is in."""
        jump, turned, zoomed = self.cuts.changes(times)
        times = times + delay
        length = self._size(times) * zoomed
        place = self._place(times, length)
        xy = self.centre + place + self._jump(times) + self.shake(times)
        xy += jump + np.stack([self._values(f"target.{axis}", times) for axis in "xy"], axis=1)
        heading = np.radians(self._values("target.heading", times) + self._spread)
        angle = turned if self._flypast else heading + self._turn(times) + turned
        tilt = np.radians(to_and_fro(self._integral("target.tilt_rate", times), MAX_TILT))
        size = np.stack([length * np.cos(tilt), length], axis=1)
        if not self._target.model:
            return Course(xy, angle, size)

        yaw = np.radians(self._values("target.yaw", times)) * (not self._flypast) - tilt
        attitude = rotation(UP, -yaw) @ self._spin(times)
        sight = np.zeros_like(xy)
        if self._flypast:
            camera, distance = self._flypast.sighted(times)
            attitude = self._flypast.attitude(times) @ attitude
        else:
            camera, distance = self.camera(times), self._distance(times)
            if self._still:
                sight = place * (self.length / distance / length)[:, None]
        if (inside := distance < self.length / 2).any():
            raise InputError(
                f"the camera is inside the target at {times[inside][0]:.3g} s: it is "
                f"{distance[inside][0]:.3g} m off, and target.length is {self.length:g} m"
            )
        attitude = rotation(UP, angle) @ camera @ attitude
        closeness, beats = self.length / distance, self._beats(times)
        return Course(xy, angle, size, Perspective(attitude, camera, closeness, sight, beats))

    def camera(self, times: np.ndarray) -> np.ndarray:
        """From the world's axes to the camera's."""
        if self._flypast:
            return self._flypast.sighted(times)[0]
        return looking(0, np.radians(self._values("target.elevation", times)) * (not self._still))

    def pan(self, times: np.ndarray) -> np.ndarray:
        """The pixels by which the camera has turned to follow the target."""
        if self._slide:
            return self._slide(times)
        travel = self._integral("background.pan", times) * (not self._still)
        return travel[:, None] * direction(self._first_heading)

    def shake(self, times: np.ndarray) -> np.ndarray:
        if self._tremor is None:
            return np.zeros((len(times), 2))
        return self._values("camera.shake", times)[:, None] * self._tremor.at(times)

    def _follow(self, times: np.ndarray) -> None:
        """Set up a flight that the camera follows from the ground."""
        target = self._target
        if self._path and not target.model:
            raise InputError(f"{target.path}: a path with z needs a solid in target.model")
        if self._path:
            flypast = Flypast(self._path.at, self._path.span)
            self._nearest: float = flypast.sighted(times)[1].min()
        else:
            self._nearest = target.distance or USUAL_DISTANCE * self.length
            place = level_pass(
                partial(self._given, "target.airspeed", _USUAL_AIRSPEED), self._turn, self._nearest,
                np.radians(target.elevation), target.closest, 90 < target.heading % 360 < 270,
                times,
            )  # fmt: skip
            flypast = Flypast(place)
        self._flypast = flypast

        def sliding(t: np.ndarray) -> np.ndarray:
            across = np.einsum("nij,nj->ni", flypast.sighted(t)[0][:, :2], flypast.velocity(t))
            return across * (self._size(t) / self.length)[:, None]

        self._slide = integrated(sliding, times)

    def _given(self, key: str, lengths: float, times: np.ndarray) -> np.ndarray:
        """A setting in metres, which unless it is given is so many of the target's lengths."""
        if getattr(self._target, key.removeprefix("target.")) is None:
            return np.full(len(times), lengths * self.length)
        return self._values(key, times)

    def _distance(self, times: np.ndarray) -> np.ndarray:
        by_lens = _USUAL_FOCAL_LENGTH * self._sides[0] / self._target.size * self._still
        return self._given("target.distance", max(USUAL_DISTANCE, by_lens), times)

    def _size(self, times: np.ndarray) -> np.ndarray:
        zoom = self._target.zoom ** np.abs(to_and_fro(times / ZOOM_SECONDS, 1))
        size = self._values("target.size", times) * zoom
        if self._flypast and not self._target.hold_size:
            distance = np.maximum(self._flypast.sighted(times)[1], self.length)
            return size * self._nearest / distance
        return size

    def _turn(self, times: np.ndarray) -> np.ndarray:
        turn, limit = self._integral("target.turn_rate", times), self._target.turn_limit
        return np.radians(to_and_fro(turn, limit) if limit else turn)

    def _beats(self, times: np.ndarray) -> np.ndarray:
        return self._integral("target.beat", times)

    def _spin(self, times: np.ndarray) -> np.ndarray:
        """A tumble is a free top's: a spin about an axis that itself turns about a fixed one."""
        roll = self._values("target.roll", times) + self._integral("target.roll_rate", times)
        spin = rotation(FORWARD, np.radians(roll))
        if self._tumble is None:
            return spin
        angle = np.radians(self._integral("target.tumble_rate", times))
        return (
            rotation(self._tumble[0], 0.8 * angle) @ rotation(self._tumble[1], 0.6 * angle) @ spin
        )

    def _place(self, times: np.ndarray, size: np.ndarray) -> np.ndarray:
        """From the picture's centre."""
        if not self._still:
            return self._wander(times)
        to_pixels = size[:, None] / self.length * (1, -1)
        if self._path:
            place = self._path.at(times)
            return place * to_pixels if self._path.in_metres else place - self.centre
        start = _THROW_START * self._sides * (1 if self._target.throw_angle <= 90 else -1, 1)
        x, y = (start + thrown(self._target, times) * to_pixels).T
        return np.stack([to_and_fro(x, 1.1 * abs(start[0])), y], axis=1)  # off the walls

    def _wander(self, times: np.ndarray) -> np.ndarray:
        """The operator keeps the target loosely centred: a Lissajous curve, of any length."""
        speed, roam = self._target.speed, self._target.roam
        extra = self._integral("target.speed", times) - speed * times
        phases = np.outer(times, speed / roam * self._paces) + np.outer(extra / roam, self._paces)
        return self._reach * np.sin(phases + self._phases)

    def _jump(self, times: np.ndarray) -> np.ndarray:
        occlusion = self._scenario.occlusion
        if not occlusion.frames:
            return np.zeros(2)
        frames = times * self._scenario.clock.fps
        done = np.clip((frames - occlusion.start + 1) / (occlusion.frames + 1), 0, 1)[:, None]
        return occlusion.jump * self._jump_way * done**2 * (3 - 2 * done)
