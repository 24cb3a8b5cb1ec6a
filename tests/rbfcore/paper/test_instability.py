"""The paper's findings on our scenes and on real footage."""

import numpy as np
import pytest

from rbfcore.paper import METHODS
from scenarios.catalogue import load
from testbed import Scenario, score, scores, simulate
from testbed.experiments.true_births import replay_with_true_births
from testbed.measures.statistics import survival

AIRCRAFT = load("aircraft").with_trackers("rbf")


@pytest.fixture(scope="module")
def runs():
    return [simulate(AIRCRAFT, seed) for seed in range(50)]


def onsets(scenario, seeds, run=simulate):
    return [score(run(scenario, seed), "rbf").onset for seed in range(seeds)]


def test_the_median_onset_is_near_the_papers(runs):
    assert 170 <= survival([score(run, "rbf").onset for run in runs]).median <= 230


def test_the_oracle_holds_while_the_tracker_learns_its_way_off(runs):
    assert sum(score(run, "oracle").continuous for run in runs) >= 45
    learned = [
        sum(0 < n.frame < (score(run, "rbf").onset.frame or 0) for n in run.tracks["rbf"].neurons)
        for run in runs
    ]
    assert sum(count >= 2 for count in learned) >= 45


def test_with_no_turn_there_is_no_onset():
    still = AIRCRAFT.with_settings({"target.turn_rate": 0})
    assert sum(onset.frame is None for onset in onsets(still, 20)) >= 19


def test_neurons_born_on_the_true_tag_remove_the_onset():
    assert sum(o.frame is None for o in onsets(AIRCRAFT, 10, replay_with_true_births)) >= 9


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
