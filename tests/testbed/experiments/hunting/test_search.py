"""The search alone, on faults that are formulas of the settings."""

import numpy as np
import pytest

from rbfcore import InputError
from testbed import Scenario
from testbed.experiments.hunting.criterion import Outcome
from testbed.experiments.hunting.search import Search
from testbed.experiments.hunting.space import Space

SIX = {
    "camera.noise": (2, 22),
    "background.sky": (50, 250),
    "camera.shake": (0, 10),
    "target.turn_rate": (0, 10),
    "background.clouds": (0, 10),
    "camera.exposure": (0, 1),
}


def search(fault, ranges=SIX, runs=400, seed=0):
    """`fault` gives how near to failing some settings are, and fails at 1."""
    space = Space.of(Scenario(), ranges)

    def play(trials):
        found = [fault(space.values(trial.changes), trial.seed) for trial in trials]
        return [Outcome("fails") if each >= 1 else Outcome("holds", each) for each in found]

    (found := Search(space, play, runs, seed)).run()
    assert len(found.outcomes) <= runs
    return found


def causes(found):
    return [kind.examples[0].trial.changes for kind in found.kinds.found]


def noisy_dusk(values, _):
    return values["camera.noise"] > 20 and values["background.sky"] < 90  # 2% of the space


@pytest.mark.parametrize("seed", range(4))
def test_a_fault_of_two_settings_is_shrunk_to_their_thresholds(seed):
    (cause,) = causes(search(noisy_dusk, seed=seed))
    assert cause.keys() == {"camera.noise", "background.sky"}
    assert 20 < cause["camera.noise"] <= 20.6
    assert 84 <= cause["background.sky"] < 90


def test_steering_finds_a_gradual_fault_long_before_chance_would():
    def near_a_point(values, _):
        places = [(values[key] - low) / (high - low) for key, (low, high) in SIX.items()]
        # A ball of this radius fills 0.1% of the cube, which chance first hits after 693 runs.
        return 0.2405 / np.linalg.norm(np.subtract(places, [0.3, 0.7, 0.6, 0.4, 0.7, 0.5]))

    hunts = [search(near_a_point, runs=100, seed=seed) for seed in range(5)]
    assert sum(bool(each.kinds.found) for each in hunts) >= 4


def test_separate_causes_stay_apart_and_one_cause_on_many_seeds_is_one_kind():
    def fault(values, seed):
        return values["camera.shake"] > 4 + seed % 5 or abs(values["background.sky"] - 150) > 80

    found = causes(search(fault))
    assert sorted(key for cause in found for key in cause) == [
        "background.sky",
        "background.sky",
        "camera.shake",
    ]
    assert {"camera.shake": pytest.approx(4.1, abs=0.11)} in found


def test_the_declared_settings_are_searched_with_those_that_they_need():
    def fault(values, _):
        return values["occlusion.jump"] > 60

    found = search(fault, None, runs=200)
    assert causes(found) == [{"occlusion.frames": 1, "occlusion.jump": pytest.approx(62, abs=2)}]
    changed = {key.partition(".")[0] for trial in found.outcomes for key in trial.changes}
    assert changed == {"target", "background", "camera", "occlusion", "decoy", "clock"}


def test_a_scenario_that_always_fails_ends_the_hunt_and_one_bad_seed_does_not():
    assert len(search(lambda *_: True).outcomes) == 4
    found = causes(search(lambda values, seed: seed % 4 == 0 or values["camera.shake"] > 8))
    assert sorted(map(list, found)) == [[], ["camera.shake"]]


def test_a_failure_found_with_the_last_run_is_kept_unshrunk():
    last = search(noisy_dusk).kinds.found[0].found_at
    (kind,) = search(noisy_dusk, runs=last).kinds.found
    assert not kind.examples[0].shrunk
    assert noisy_dusk(kind.examples[0].trial.changes, 0)


def test_shrinking_stays_in_a_range_that_leaves_out_the_scenarios_value():
    found = search(lambda values, _: values["camera.noise"] > 3, {"camera.noise": (5, 9)})
    assert causes(found) == [{"camera.noise": 5}]

    def slow(values, _):
        return (values["mount.max_rate"] or np.inf) < 30

    (cause,) = causes(search(slow, {"mount.max_rate": (10, 110)}))
    assert 28 <= cause["mount.max_rate"] < 30


def test_every_declared_value_is_one_that_its_setting_takes():
    solid = Scenario().with_settings({"target.model": "airliner"})
    declared = solid.declarations()
    for key, calm in declared.items():
        assert not calm.needs or calm.needs in declared
        scenario = solid if calm.needs else Scenario()
        for value in (calm.value, *(calm.span or ()), *calm.choices):
            assert scenario.with_settings({key: value}).settings()[key] == value


@pytest.mark.parametrize(
    ("ranges", "words"),
    [
        ({"camera.nosie": None}, "did you mean 'camera.noise'"),
        ({"camera.noise": (3, 3)}, "two different numbers"),
        ({"camera.noise": (1, 2, 3)}, "two different numbers"),
        ({"camera.noise": (0, 999)}, "cannot be 999"),
        ({"rbf.radius": None}, "needs the two ends"),
        ({"onset.threshold": (1, 2)}, "no setting to search"),
        ({"camera.noise": (0, 1), "Camera.Noise": (0, 2)}, "two ranges"),
        ({"background.scenery": ["sky"]}, "another choice"),
    ],
)
def test_a_bad_range_is_refused(ranges, words):
    with pytest.raises(InputError, match=words):
        Space.of(Scenario(), ranges)
