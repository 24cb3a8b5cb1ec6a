import csv

import numpy as np
import pytest

from testbed import Scenario
from testbed.model.timeline import Event, Timeline
from testbed.world import open_scene
from testbed.world.description import truth_lines


class World:
    """Scenes from settings such as "size=40 camera.blur=0", where a bare name is the target's."""

    @staticmethod
    def scenario(settings):
        pairs = (each.split("=") for each in settings.split())
        return Scenario().with_settings({k if "." in k else f"target.{k}": v for k, v in pairs})

    def film(self, settings, *events, seed=1, pointing=None):
        """An event is (time, kind, details), or (time, seconds of ramp, values)."""
        scenario = self.scenario(f"camera.noise=0 heading_spread=0 {settings}")
        events = tuple(
            Event(time, kind, details)
            if isinstance(kind, str)
            else Event(time, "set", {"values": details, "over": kind})
            for time, kind, details in events
        )
        return open_scene(scenario, seed, pointing, Timeline(scenario.world_settings(), events))

    def light(self, *arguments, **options):
        return self.film(*arguments, **options).scene

    def cover(self, settings, numbers, *events, field=0, **options):
        """How much of each pixel is covered, by how little it changes with the sky."""
        dark, light = (
            self.light(f"{settings} background.sky={sky}", *events, **options) for sky in (0, 255)
        )
        pairs = zip(dark.pick(numbers), light.pick(numbers), strict=True)
        pairs = ((a.second_field, b.second_field) if field else (a, b) for a, b in pairs)
        return [1 - (b.image[:, :] - a.image[:, :]) / 255 for a, b in pairs]

    def table(self, *arguments, **options):
        rows = list(csv.DictReader(truth_lines(self.film(*arguments, **options), 30)))
        return {name: np.array([row[name] or "nan" for row in rows], float) for name in rows[0]}


@pytest.fixture(scope="session")
def world():
    return World()
