import contextlib
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from rbfcore import InputError
from scenarios.catalogue import SCENARIOS, load
from testbed import Scenario, scores, simulate
from testbed.parts.text import setting_text

KEYS = st.sampled_from(sorted(Scenario().settings()))
NUMBERS = st.sampled_from(
    ["0", "1", "2", "0.001", "0.5", "7", "20", "64", "300", "-1", "1e4", "1e30"]
)


def test_a_scenario_is_immutable_and_validated():
    with pytest.raises(ValidationError):
        Scenario().target.size = 3
    with pytest.raises(ValidationError):
        Scenario(rbf={"serach": 50})


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario_survives_json_pickle_and_its_own_text(name):
    scenario = load(name)
    as_text = {key: setting_text(value) for key, value in scenario.differences(Scenario()).items()}
    assert Scenario.model_validate_json(scenario.model_dump_json()) == scenario
    assert pickle.loads(pickle.dumps(scenario)) == scenario
    assert Scenario(name=name, trackers=scenario.trackers).with_settings(as_text) == scenario


def test_settings_are_read_as_people_type_them():
    typed = {" Target.Turn-Rate": " 4 ", "rbf.method": "Median", "rbf.raw": "True"}
    exact = {"target.turn_rate": 4, "rbf.method": "median", "rbf.raw": True}
    assert Scenario().with_settings(typed) == Scenario().with_settings(exact)


def test_every_setting_is_explained():
    for scenario in (Scenario(), Scenario().on_video("clip.mp4")):
        assert [key for key in scenario.settings() if not scenario.meaning(key)] == []


@given(KEYS | st.text(max_size=20), st.text(max_size=12) | st.floats() | st.integers() | st.none())
@settings(max_examples=300)
def test_any_setting_is_taken_or_refused_with_a_message(key, value):
    try:
        changed = Scenario().with_settings({key: value})
    except InputError as error:
        assert str(error)
    else:
        assert len(changed.differences(Scenario())) <= 1


@given(st.dictionaries(KEYS, NUMBERS, min_size=1, max_size=6))
@settings(max_examples=60)
def test_any_scenario_that_is_accepted_runs_or_is_refused_with_a_message(changes):
    scenario = Scenario()
    for key, value in changes.items():
        with contextlib.suppress(InputError):
            scenario = scenario.with_settings({key: value})
    with contextlib.suppress(InputError):
        found = scores(simulate(scenario.with_settings({"clock.frames": 4})))
        assert all(each.capped is None or 0 <= each.capped <= 16 for each in found.values())


def test_a_solid_takes_the_place_of_a_sprite_and_a_shape_beside_it_is_refused():
    solid = load("zoom").with_settings({"target.model": "bird"})
    with pytest.raises(InputError, match=r"target\.shape needs target\.model=none"):
        solid.with_settings({"target.shape": "blob"})
    flat = solid.with_settings({"target.shape": "blob", "target.model": "none"})
    assert (flat.target.shape, flat.target.model) == ("blob", None)
