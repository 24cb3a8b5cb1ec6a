"""The paper's findings on our scenes and on real footage."""

import numpy as np
import pytest

from rbfcore.paper import METHODS
from scenarios.catalogue import load
from testbed import Scenario, divergence, score, scores, simulate
from testbed.experiments.true_births import replay_with_true_births
from testbed.measures.statistics import survival

AIRCRAFT, FLYBY = (load(name).with_trackers("rbf") for name in ("aircraft", "flyby"))


def onsets(scenario, seeds, run=simulate):
    return [score(run(scenario, seed), "rbf").onset for seed in range(seeds)]


def test_the_flyby_agrees_with_the_oracle_and_then_bends_as_figure_4_does():
    runs = [simulate(FLYBY, seed) for seed in range(8)]
    knee = survival([score(run, "rbf").censored_knee for run in runs]).median
    curve = np.median([divergence(run, "rbf") for run in runs], axis=0)
    assert 170 <= knee <= 230
    assert curve[1:knee].max() < 2
    assert 3 <= curve[250] <= 5
    assert all(score(run, "oracle").continuous for run in runs)
    assert FLYBY.script is None


def test_neurons_born_on_the_true_tag_remove_the_onset():
    assert [each.frame for each in onsets(FLYBY, 3, replay_with_true_births)] == [None] * 3


def test_with_learning_off_the_target_is_lost():
    run = simulate(FLYBY.with_settings({"rbf.learn_below": 0}))
    assert np.isnan(run.tracks["rbf"].xy[-30:]).all()


def test_a_steady_turn_gives_a_ramp_and_no_turn_gives_no_onset():
    assert {score(simulate(AIRCRAFT, seed), "rbf").growth for seed in range(10)} == {"ramp"}
    still = AIRCRAFT.with_settings({"target.turn_rate": 0})
    assert [each.frame for each in onsets(still, 5)] == [None] * 5


def test_a_faster_turn_brings_it_earlier():
    faster = AIRCRAFT.with_settings({"target.turn_rate": 3})
    assert survival(onsets(faster, 10)).median < 130


@pytest.mark.parametrize("seed", range(3))
def test_on_a_blob_the_methods_agree(seed):
    blob = load("blob").with_trackers("rbf")
    found = [score(simulate(blob.with_settings({"rbf.method": m}), seed), "rbf") for m in METHODS]
    assert [each.onset.frame for each in found] == [None] * 4
    assert np.ptp([each.mean for each in found]) < 0.5


def on_clip(shared, name):
    folder = shared / "recorded" / name
    scenario = Scenario(trackers=("rbf",)).on_video(folder / "clip.mp4", folder / "reference.csv")
    return scores(simulate(scenario))


def test_a_real_aircraft_is_followed(shared):
    found = on_clip(shared, "turboprop_side")
    assert found["oracle"].mean < 2
    assert found["rbf"].mean < 4
    assert found["rbf"].continuous


def test_a_real_turn_brings_an_onset(shared):
    assert on_clip(shared, "airliner_banking")["rbf"].onset.frame is not None
