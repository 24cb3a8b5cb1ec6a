"""One thing changes in a scene at frame 30, and is measured from the pictures alone."""

import pytest

from testbed import Scenario
from testbed.engine.sequence import open_scenario
from testbed.engine.simulation import run_trackers
from testbed.measures.changes import changes_around


def changes(settings):
    def script(env, world):
        yield env.timeout(1)
        world.set(settings)

    scenario = Scenario(script=script if settings else None).with_trackers().resolved()
    scenario = scenario.with_settings({"clock.frames": 42, "target.size": 90, "oracle.neurons": 1})
    sequence = open_scenario(scenario, 0)
    found = changes_around(run_trackers(scenario, 0, sequence), 30, sequence.source)
    return {each.measure: each for each in found if each.notable}


@pytest.mark.parametrize(
    ("measure", "settings", "around"),
    [
        ("speed", {"target.speed": 200}, None),
        ("turn", {"target.heading": 30}, 30),
        ("size", {"target.size": 135}, 1.5),
        ("contrast", {"target.contrast": 0.4}, None),
        ("blur", {"camera.blur": 3}, None),
        ("background", {"background.clouds": 30}, None),
        ("brightness", {"background.sky": 220}, 220),
    ],
)
def test_what_changed_is_told(measure, settings, around):
    found = changes(settings)
    assert measure in list(found)[:2]
    assert around is None or found[measure].around == pytest.approx(around, rel=0.1)
    assert not (found.keys() - {measure}) & {"speed", "turn", "size", "hidden"}


def test_a_steady_scene_has_no_change():
    assert changes({}) == {}
