"""Everything that moves in a scene, from back to front."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from testbed.model.scenario import Scenario
from testbed.model.settings.scene import Cloud, Crossing, Passer, Target
from testbed.model.streams import stream
from testbed.model.timeline import Timeline
from testbed.world import sprites
from testbed.world.flat import Flat
from testbed.world.layer import Figure, Motion
from testbed.world.motion.course import UP, Course, Perspective, direction, looking, rotation
from testbed.world.motion.crowd import Crowd
from testbed.world.motion.flight import USUAL_DISTANCE, Flight
from testbed.world.spectrum import Spectrum

OCCLUDER_SPEED = 8.0  # pixels a frame, past the tag
OCCLUDER_HEIGHT = 360.0
THICK = 0.9  # the opacity at which clouds hide the tag
_DECOY_REACH = 160.0


@dataclass(frozen=True)
class Actor:
    figure: Figure
    motion: Motion
    opacity: Callable[[np.ndarray], np.ndarray]  # of time
    hazy: bool = True  # it has the target's contrast
    cloud_level: float | None = None
    crowd: Crowd | None = None  # with `members`, it stands for several
    members: np.ndarray | None = None
    hides: bool = False  # whether the truth asks what it covers


class Cast:
    def __init__(self, scenario: Scenario, seed: int, timeline: Timeline) -> None:
        self._scenario, self._seed, self._timeline = scenario, seed, timeline
        self._figure = self._target_figure()
        self.flight = flight = Flight(scenario, seed, timeline, self._figure.metres)
        shown = flight.cuts.target_shown
        self.target = Actor(self._figure, self._target, shown)
        behind, before = list[Actor](), list[Actor]()
        if scenario.decoy.strength or timeline.changes("decoy.strength"):
            strength = partial(timeline.values, "decoy.strength")
            behind.append(Actor(self._figure, self._decoy, lambda t: strength(t) * shown(t)))
        if scenario.decoy.crowd:
            crowd = Crowd(scenario.decoy, seed, timeline)
            flock = replace(self.target, crowd=crowd)
            behind.append(replace(flock, members=np.flatnonzero(~crowd.in_front)))
            before.append(replace(flock, members=np.flatnonzero(crowd.in_front), hides=True))
        before += [self._stand_in(n) for n, view in enumerate(flight.cuts.views) if view.model]
        for number, event in enumerate(timeline.events):
            if event.kind in ("object", "cloud"):
                sent = (Passer if event.kind == "object" else Cloud).model_validate(event.details)
                actor = self._crossing(sent, event.time, number)
                if sent.behind:
                    behind.insert(0, actor)
                else:
                    before.append(actor)
        if scenario.occlusion.frames:
            slab = Flat(sprites.occluder(), sprites.occluder().centre)
            before.append(Actor(slab, self._occluder, np.ones_like, hazy=False))
        self.actors = [*behind, self.target, *before]

    def _target_figure(self) -> Figure:
        target = self._scenario.target
        if not target.model:
            return Flat(*sprites.target_sprite(target))
        times = np.linspace(0, self._scenario.clock.frames / self._scenario.clock.fps, 64)
        largest = self._timeline.values("target.size", times).max() * max(target.zoom, 1)
        return self._solid(target, largest)

    def _solid(self, target: Target, largest: float) -> Figure:
        from testbed.world.solids.solid import solid_of

        return solid_of(target, largest, self._timeline, Spectrum.of(self._scenario).infrared)

    def _target(self, times: np.ndarray, delay: float | np.ndarray = 0.0) -> Course:
        course = self.flight.target(times, delay)
        if self.flight.is_of_tag:
            return replace(course, xy=course.xy - (self._figure.tag(course) - course.xy))
        return course

    def _tag(self, times: np.ndarray, delay: float | np.ndarray) -> np.ndarray:
        return self._figure.tag(self._target(times, delay))

    def _decoy(self, times: np.ndarray, delay: float | np.ndarray = 0.0) -> Course:
        """A twin that draws level with the target, overtakes it and falls back again."""
        rng = stream(self._seed, "decoy")
        level_at, side = rng.uniform(3.5, 5.5), rng.choice([-1, 1])
        course, times = self._target(times, delay), times + delay
        ahead = -_DECOY_REACH * np.cos(np.pi / 2 * times / level_at)
        distance = self._timeline.values("decoy.distance", times)[:, None]
        beside = side * distance * direction(course.angle + np.pi / 2)
        return replace(course, xy=course.xy + ahead[:, None] * direction(course.angle) + beside)

    def _occluder(self, times: np.ndarray, delay: float | np.ndarray = 0.0) -> Course:
        """A slab whose edges cross the tag half a frame before and after the hidden frames."""
        occlusion = self._scenario.occlusion
        middle = occlusion.start + (occlusion.frames - 1) / 2
        side = stream(self._seed, "occluder").choice([-1, 1])
        past = side * OCCLUDER_SPEED * ((times + delay) * self._scenario.clock.fps - middle)
        size = np.tile([OCCLUDER_SPEED * occlusion.frames, OCCLUDER_HEIGHT], (len(times), 1))
        return Course(self._tag(times, delay) + past[:, None] * (1, 0), np.zeros(len(times)), size)

    def _stand_in(self, number: int) -> Actor:
        """The solid that a cut shows in the target's place."""
        cuts = self.flight.cuts
        view = cuts.views[number]

        def motion(times: np.ndarray, delay: float | np.ndarray = 0.0) -> Course:
            course = self._target(times, delay)
            return course if course.perspective else self._side_on(course, times + delay, False)

        largest = self._scenario.target.size * view.zoom
        figure = self._solid(Target(model=view.model, tag="centre"), largest)
        return Actor(figure, motion, lambda times: 1.0 * (cuts.view_at(times) == number))

    def _crossing(self, sent: Crossing, start: float, number: int) -> Actor:
        """It goes past the tag in a straight line, from outside the picture to outside it."""
        assert isinstance(sent, Passer | Cloud)
        halfway, way = start + sent.duration / 2, np.radians(sent.direction)
        off_centre = self._tag(np.array([halfway]), 0)[0] - self.flight.centre
        reach = np.hypot(*self.flight.centre) + np.hypot(*off_centre) + sent.size
        beside = sent.miss * direction(way + np.pi / 2)
        is_solid, leftward = isinstance(sent, Passer), np.cos(way) < 0

        def motion(times: np.ndarray, delay: float | np.ndarray = 0.0) -> Course:
            gone = (times + delay - halfway) * 2 * reach / sent.duration
            xy = self._tag(times, delay) + np.outer(gone, direction(way)) + beside
            angle = np.full(len(times), (way - np.pi * leftward) * is_solid)
            course = Course(xy, angle, np.full((len(times), 2), sent.size))
            return self._side_on(course, times + delay, leftward) if is_solid else course

        def opacity(times: np.ndarray) -> np.ndarray:
            thickness = sent.thickness if isinstance(sent, Cloud) else 1.0
            return thickness * (np.abs(times - halfway) <= sent.duration / 2)

        if isinstance(sent, Passer):
            figure = self._solid(
                Target(model=sent.model, tag="centre", colour=sent.colour), sent.size
            )
            return Actor(figure, motion, opacity, hazy=False, hides=not sent.behind)
        puff = sprites.cloud((self._seed + number) % 8)
        return Actor(
            Flat(puff, puff.centre), motion, opacity, False, sent.level, hides=not sent.behind
        )

    def _side_on(self, course: Course, times: np.ndarray, leftward: bool) -> Course:
        """A sprite's course, as a solid's."""
        elevation = np.radians(self._timeline.values("target.elevation", times))
        about = rotation(UP, np.full(len(times), np.pi * leftward))
        attitude = rotation(UP, course.angle) @ looking(0, elevation) @ about
        closeness, sight = np.full(len(times), 1 / USUAL_DISTANCE), np.zeros((len(times), 2))
        view = Perspective(attitude, self.flight.camera(times), closeness, sight, times)
        return replace(course, perspective=view)
