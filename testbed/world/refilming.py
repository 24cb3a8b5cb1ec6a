"""Footage through the camera's effects, with its reference carried along."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from rbfcore.errors import InputError
from rbfcore.levels import Levels
from testbed.effects.base import EIGHT_BIT, Depth, Effect, Setup
from testbed.effects.shake import Shake
from testbed.model.reference import Reference
from testbed.model.scenario import Scenario
from testbed.model.source import Source, TruncatedError
from testbed.model.streams import stream
from testbed.model.timeline import Timeline
from testbed.world.camera import Depths, film
from testbed.world.filming import acting
from testbed.world.freezing import Frozen, frozen_reference, repeats
from testbed.world.playing import play
from testbed.world.slab import Slab


class Refilming:
    """What a scenario does to footage, over the frames that the reference spans."""

    def __init__(
        self, scenario: Scenario, seed: int, footage: Source, span: range, timeline: Timeline | None
    ) -> None:
        self._scenario, self._seed = scenario.with_world_resolved(), seed
        self._footage, self._span = footage, span
        self._times: tuple[np.ndarray, np.ndarray] | None = None
        if scenario.script and not footage.timed:
            raise InputError("these frames have no times, so a script needs --fps")
        end = self._numbers_and_times()[1][-1] if scenario.script and not timeline else 0
        self.timeline = timeline or play(self._scenario, seed, end)
        self._effects = acting(self.timeline, self._scenario.effects, footage.shape, seed)
        freezes = any(event.kind == "freeze" for event in self.timeline.events)
        self._shown = repeats(self.timeline, *self._numbers_and_times()) if freezes else {}

    def shaken(self, reference: Reference) -> Reference:
        """Where the tag is in the moved picture, whether it can be seen or not."""
        for effect in self._effects:
            if isinstance(effect, Shake):
                times = np.interp(reference.frames, *self._numbers_and_times())
                shifts = list(map(effect.shift, times.tolist()))
                return replace(reference, xy=reference.xy + shifts)
        return reference

    def seen(self, path: Reference) -> Reference:
        """From the shaken reference: where the frames show the tag."""
        since = path.frames - self._scenario.occlusion.start
        covered = (since >= 0) & (since < self._scenario.occlusion.frames)
        xy = np.where(covered[:, None], np.nan, path.xy)
        return frozen_reference(replace(path, xy=xy), self._shown)

    def source(self, path: Reference) -> Source:
        """With no effect it is the footage itself. An occluder crosses the tag on its `path`."""
        source, effects = self._footage, list(self._effects)
        if self._scenario.occlusion.frames and len(path.visible().frames):
            effects.insert(sum(isinstance(each, Shake) for each in effects), self._slab(path))
        source = film(source, effects, self._depths()) if effects else source
        return Frozen(source, self._shown) if self._shown else source

    def _slab(self, path: Reference) -> Effect:
        setup = Setup(self._footage.shape, self.timeline.value, lambda n: stream(self._seed, n))
        return Slab(setup, self._scenario.occlusion, path)

    def _numbers_and_times(self) -> tuple[np.ndarray, np.ndarray]:
        """Only reading a frame tells its time, so this costs a pass over the footage."""
        if self._times is None:
            found = []
            with suppress(TruncatedError):  # the run reports that on getting there
                for frame in self._footage.frames(self._span.start, self._span.stop):
                    found.append((frame.number, frame.time))
            numbers, times = zip(*found or [(self._span.start, 0.0)], strict=True)
            self._times = np.array(numbers), np.array(times)
        return self._times

    def _depths(self) -> Depths:
        """Deep footage may fill little of its range, so black and white are what it shows."""
        found: tuple[list[np.ndarray], list[np.ndarray]] = [], []
        span = self._span
        with suppress(TruncatedError):
            for frame in self._footage.pick([span[0], span[len(span) // 2], span[-1]]):
                for pictures, picture in zip(found, (frame.image, frame.colour), strict=True):
                    pictures += [] if picture is None else [picture[:, :].copy()]
                if all(each.dtype == np.uint8 for pictures in found for each in pictures):
                    break
        return _depth(found[0]), _depth(found[1])


def _depth(pictures: list[np.ndarray]) -> Depth:
    if not pictures:
        return EIGHT_BIT
    levels = Levels.of(pictures)
    unit = float(levels.white - levels.black) / 255
    return Depth(pictures[0].dtype, float(levels.black), unit or 1.0)
