"""Opens the whole chain for a scenario and a seed: timeline, scene and camera."""

from functools import partial

import numpy as np

from testbed.effects.base import Effect, Setup, Stage
from testbed.effects.declarations import calm_of
from testbed.effects.registry import EFFECTS, fields_of
from testbed.model.reference import Reference
from testbed.model.scenario import Scenario
from testbed.model.settings.camera import Camera
from testbed.model.streams import stream
from testbed.model.timeline import Timeline
from testbed.world.camera import Filmed
from testbed.world.scene import Scene


class FilmedScene(Filmed):
    def __init__(self, scene: Scene, seed: int, timeline: Timeline) -> None:
        setup = Setup(scene.shape, timeline.value, partial(stream, seed))
        acting = [each for each in EFFECTS if each.stage > Stage.LENS and _acts(each, timeline)]
        super().__init__(scene, [each(setup) for each in acting])
        self.scene, self.timeline = scene, timeline

    @property
    def truth(self) -> Reference:
        return self.scene.truth


def open_scene(scenario: Scenario, seed: int, pointing: np.ndarray | None = None) -> FilmedScene:
    """No frame is drawn ahead of the one asked for, so `pointing` may be filled row by row."""
    timeline = Timeline(scenario.world_settings())
    return FilmedScene(Scene(scenario, seed, timeline, pointing), seed, timeline)


def _acts(effect: type[Effect], timeline: Timeline) -> bool:
    calm = {f"camera.{name}": calm_of(Camera.model_fields[name]) for name in fields_of(effect)}
    return any(
        timeline.changes(key) or timeline.settings[key] != each.value
        for key, each in calm.items()
        if each
    )
