"""Opens the whole chain for a scenario and a seed: timeline, scene and camera."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from testbed.effects.base import Effect, Setup, Stage
from testbed.effects.registry import EFFECTS
from testbed.effects.users import EffectPart, UsersEffect
from testbed.model.reference import Reference
from testbed.model.scenario import Scenario
from testbed.model.settings.camera import calm_values
from testbed.model.streams import stream
from testbed.model.timeline import Timeline
from testbed.world.camera import film
from testbed.world.freezing import Frozen, frozen_reference, repeats
from testbed.world.playing import play
from testbed.world.scene import Scene


class FilmedScene(Frozen):
    """The frames that trackers get, and their truth. `scene` has the light, and never freezes."""

    def __init__(
        self, scenario: Scenario, seed: int, timeline: Timeline, pointing: np.ndarray | None
    ) -> None:
        self.scene, self.timeline = Scene(scenario, seed, timeline, pointing), timeline
        self._pointing = pointing
        effects = acting(timeline, scenario.effects, self.scene.shape, seed)
        source = film(self.scene, [each for each in effects if each.stage > Stage.LENS])
        numbers = np.arange(scenario.clock.frames)
        super().__init__(source, repeats(timeline, numbers, numbers / scenario.clock.fps))

    @property
    def truth(self) -> Reference:
        """With the camera pointed as it is by now."""
        still = self._pointing is None
        truth = self.scene.truth if still else self.scene.truth_with(self._pointing)
        return frozen_reference(truth, self.shown)


def open_scene(
    scenario: Scenario,
    seed: int,
    pointing: np.ndarray | None = None,
    timeline: Timeline | None = None,
) -> FilmedScene:
    """No frame is drawn ahead of the one asked for, so `pointing` may be filled row by row.

    With a `timeline`, the script is not played again.
    """
    scenario = scenario.with_world_resolved()
    return FilmedScene(scenario, seed, timeline or script_timeline(scenario, seed), pointing)


def script_timeline(scenario: Scenario, seed: int) -> Timeline:
    """What happens up to a scene's last frame."""
    return play(scenario, seed, (scenario.clock.frames - 1) / scenario.clock.fps)


def acting(
    timeline: Timeline, users: Iterable[EffectPart], shape: tuple[int, int], seed: int
) -> list[Effect]:
    """Those of our effects that are not calm throughout, and the user's."""
    setup = Setup(shape, timeline.value, partial(stream, seed))

    def acts(key: str, calm: object) -> bool:
        return timeline.changes(key) or timeline.settings[key] != calm

    ours = [
        effect(setup)
        for effect in EFFECTS
        if any(acts(f"camera.{name}", calm) for name, calm in calm_values(effect).items())
    ]
    return [*ours, *(UsersEffect(setup, part) for part in users)]
