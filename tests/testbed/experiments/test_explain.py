import json

import numpy as np
import pytest

from rbfcore.tracker import Neuron
from scenarios.catalogue import load
from testbed import explain, simulate
from testbed.measures.lineage import lineage

STILL = load("aircraft").with_trackers("rbf").with_settings({"target.turn_rate": 0})


@pytest.mark.parametrize(
    ("cause", "planted"),
    [
        ("rotation", {"target.turn_rate": 3}),
        ("decoy", {"decoy.strength": 1}),
        ("exposure", {"camera.exposure": 1}),
        ("latency", {"clock.service": "sequential"}),
    ],
)
def test_a_planted_cause_ranks_first(cause, planted):
    scenario = STILL.with_settings(planted | {"clock.frames": 200})
    firsts = [explain(scenario, seed).trackers["rbf"].causes[0].cause for seed in (1, 2)]
    assert firsts == [cause] * 2


def test_the_labelled_replay_stands_apart_from_the_ranking():
    found = explain(load("aircraft"), 1).trackers
    assert {replay.cause for replay in found["rbf"].causes} == {
        "rotation",
        "clouds",
        "noise",
        "blur",
        "speed",
        "heading",
        "panning",
        "rbf.radius=1.2 (default 3)",
        "rbf.counterexamples=2 (default 0)",
    }
    assert found["rbf"].true_births.onset.frame is None
    assert found["anchored"].causes == []


def test_the_lineage_of_a_family_made_by_hand():
    run = simulate(STILL.with_settings({"clock.frames": 10}))
    run.reference[:], run.reference[5] = 0, np.nan
    family = [(0, {}), (0.6, {0: 1}), (1.5, {0: 0.5, 1: 0.5}), (0.2, {0: 1}), (3, {2: 0.8, 3: 0.2})]
    family += [(9, {4: 1}), (2, {2: 0.1, 3: 0.9})]
    run.tracks["rbf"].neurons = [
        Neuron(frame, x, 0, np.zeros((2, 2)), not parents, parents, votes=1)
        for frame, (x, parents) in enumerate(family)
    ]
    found = lineage(run, "rbf")
    assert (found.first_erroneous, found.descendants, found.main_line) == (2, [4, 5, 6], [2, 4, 5])
    assert found.tainted_votes == pytest.approx(4 / 7)
    assert found.births[4].inherited == pytest.approx(0.8 * 1.5 + 0.2 * 0.2)
    assert found.births[5].error is None


def test_the_command_names_the_cause_and_the_neuron(command):
    done = command("explain aircraft --seed 1")
    assert "The main cause is rotation" in done.out
    assert "Effect is the mean of two shares" in done.out
    assert "The first erroneous neuron is #" in done.out
    assert max(map(len, done.out.splitlines())) <= 80


def test_it_reads_a_recordings_record(command, shared):
    clip = shared / "recorded" / "turboprop_side"
    done = command("explain", clip / "clip.mp4", "--reference", clip / "reference.csv", "--json")
    rbf = json.loads(done.out)["trackers"]["rbf"]
    assert rbf["causes"] == []
    assert {"speed", "turn", "size", "contrast", "blur", "background"} < {
        each["measure"] for each in rbf["changes"]
    }
    assert len(rbf["lineage"]["births"]) == rbf["neurons"] > 1
    assert sum(birth["vote_share"] for birth in rbf["lineage"]["births"]) == pytest.approx(1)


def test_a_saved_run_is_explained_from_its_record(command):
    command("run aircraft --save it.rbfrun")
    saved, live = (
        json.loads(command(f"explain {it} --json").out) for it in ("it.rbfrun", "aircraft")
    )
    assert saved["trackers"]["rbf"]["lineage"] == live["trackers"]["rbf"]["lineage"]
    assert saved["trackers"]["rbf"]["causes"] == []


def test_events_and_users_effects_are_causes_and_many_events_count_by_sort():
    def whiteout(image, level=0.0):
        return image + level

    def script(env, world):
        for _ in range(9):
            yield env.timeout(0.03)
            world.freeze(0.01)
        world.set({"whiteout.level": 255})

    small = {"clock.frames": 30, "camera.width": 320, "camera.height": 240, "oracle.neurons": 1}
    scenario = STILL.with_settings(small | {"script": script, "effects": whiteout})
    onsets = {each.cause: each.onset.frame for each in explain(scenario).trackers["rbf"].causes}
    assert onsets["whiteout"] is onsets["the script's change of whiteout.level"] is None
    assert onsets["the script's freeze"] == onsets["noise"] == 9


class Restless:
    """Its template is the last match, to the whole pixel, so each step's rounding is kept."""

    def start(self, image, point):
        self.corner = np.round(point).astype(int) - 8
        self.offset, self.template = point - self.corner, self.patch(image, self.corner)

    def update(self, image):
        places = [self.corner + step for step in np.array(list(np.ndindex(5, 5))) - 2]
        self.corner = min(
            places, key=lambda at: np.abs(self.patch(image, at) - self.template).sum()
        )
        self.template = self.patch(image, self.corner)
        return self.corner + self.offset

    def patch(self, image, corner):
        return image[corner[1] : corner[1] + 16, corner[0] : corner[0] + 16].astype(float)


def test_speed_is_the_cause_for_a_template_that_is_renewed_in_each_frame():
    scenario = load("aircraft").with_trackers(Restless).with_settings({"clock.frames": 30})
    first = explain(scenario).trackers["Restless"].causes[0]
    assert (first.cause, first.settings) == ("speed", {"target.speed": 0})


class Skewed:
    def __init__(self, slip: float | None = None, idle=1):
        self.slip = slip or 0

    def start(self, image, point):
        self.point = np.array(point)

    def update(self, image):
        return self.point + self.slip


def test_a_trackers_own_setting_is_a_cause_for_that_tracker_alone():
    changes = {"Skewed.slip": 9, "rbf.radius": 0.3, "target.speed": 0, "clock.frames": 15}
    found = explain(STILL.with_trackers(Skewed, "rbf").with_settings(changes)).trackers
    first, *others = found["Skewed"].causes
    assert (first.cause, first.cures) == ("Skewed.slip=9 (default none)", True)
    assert not any("=" in each.cause for each in others)
    found = explain(STILL.with_settings({"rbf.radius": 0.3, "clock.frames": 15})).trackers
    assert {"rbf.radius": 3} in [each.settings for each in found["rbf"].causes if each.cures]


def test_two_causes_that_each_suffice_are_found_as_a_pair():
    both = {"camera.exposure": 3, "target.turn_rate": 90, "clock.frames": 30}
    found = explain(STILL.with_settings(both)).trackers["rbf"]
    assert not any(each.cures for each in found.causes)
    assert set(found.pairs[0].cause.split(" and ")) == {"exposure", "rotation"}
    assert found.pairs[0].cures


def test_a_solid_is_taken_out_with_the_settings_that_need_it():
    solid = {"target.model": "fighter", "target.tumble_rate": 200, "clock.frames": 20}
    causes = {e.cause: e for e in explain(STILL.with_settings(solid)).trackers["rbf"].causes}
    assert causes["tumbling"].cures
    assert causes["the target's depth"].cures
