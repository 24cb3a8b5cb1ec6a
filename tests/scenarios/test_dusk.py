"""A script, an effect and a tracker of the user's own, all in one file, in every command."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from scenarios.catalogue import load
from scenarios.testing import assert_baseline, assert_tracks
from testbed import load_run, score, simulate
from testbed.experiments.replay import replay_command
from testbed.footage import open_footage

DUSK = """
import numpy as np
from testbed import Camera, Clock, Scenario, Target

class Adaptive:
    def __init__(self, rate=0.1):
        self.rate = rate

    def start(self, image, point):
        self.x, self.y = (round(value) for value in point)
        self.patch = self.around(image, 8)

    def around(self, image, reach):
        rows, columns = (slice(at - reach, at + reach + 1) for at in (self.y, self.x))
        return image[rows, columns].astype(float)

    def update(self, image, time):
        places = np.lib.stride_tricks.sliding_window_view(self.around(image, 12), (17, 17))
        dy, dx = divmod(((places - self.patch) ** 2).sum(axis=(2, 3)).argmin(), 9)
        self.x, self.y = np.clip((self.x + dx - 4, self.y + dy - 4), 12, 83)
        self.patch += self.rate * (self.around(image, 8) - self.patch)
        return self.x, self.y

class Glare:
    def __init__(self, strength=40.0):
        self.strength = strength

    def apply(self, image, time, rng):
        return image + self.strength

def dusk(env, world, noise=12.0):
    yield env.timeout(3)
    world.set({"camera.noise": noise, "target.turn_rate": 8}, over=1)

scenario = Scenario(
    script=dusk, effects=(Glare,), target=Target(shape="blob", size=12, roam=10, speed=5),
    camera=Camera(width=96, height=96), clock=Clock(fps=10, frames=70),
).with_trackers(Adaptive)
"""
CHANGE = {"values": {"camera.noise": 12, "target.turn_rate": 8}, "over": 1}


@pytest.fixture(autouse=True)
def _dusk(tmp_path):
    (tmp_path / "dusk.py").write_text(DUSK)


def test_list_shows_the_scripts_and_the_effects_settings(command):
    rows = [line.split()[:2] for line in command("list dusk.py").out.splitlines()]
    assert ["script.noise", "12"] in rows
    assert ["Glare.strength", "40"] in rows
    assert command("run dusk.py --set script.nose=1").refused("did you mean 'script.noise'")


def test_explain_ties_the_onset_to_the_event_and_finds_the_cause(command):
    found = json.loads(command("explain dusk.py --set script.noise=255 --json").out)
    adaptive = found["trackers"]["Adaptive"]
    assert "s earlier: the change of camera.noise and target.turn_rate" in found["verdicts"][0]
    assert (adaptive["drift_onset"] > 30, adaptive["drift_onset_event"]) == (True, 0)
    event = "the script's change of camera.noise and target.turn_rate at 3 s"
    onsets = {each["cause"]: each["onset"] for each in adaptive["causes"]}
    assert onsets["noise"] is onsets[event] is None
    assert None not in (onsets["Glare"], onsets["rotation"])


def test_a_study_varies_their_arguments_on_workers_and_its_rows_replay(command):
    done = command(
        "study dusk.py --vary script.noise=4,90 --vary Glare.strength=0,170 --seeds 1 --jobs 2 "
        "--out rows.csv"
    )
    table = done.table("rows.csv")
    rows = [n for n, name in enumerate(table["tracker"]) if name == "Adaptive"]
    assert len({table["mean"][n] for n in rows}) > 2
    replayed = command(f"{table['replay'][rows[-1]].removeprefix('rbftrack')} --json")
    mean = json.loads(replayed.out)["trackers"]["Adaptive"]["mean"]
    assert mean == pytest.approx(float(table["mean"][rows[-1]]), abs=1e-3)


def test_its_saved_run_opens_without_the_script_and_is_shown_on_its_export(command):
    assert "1: change of camera.noise" in command("run dusk.py --save it.rbfrun").out
    assert command("export dusk.py --out it.mp4 --crf 0").code == 0
    skies = np.array([f.image[:20, :] for f in open_footage(Path("it.mp4")).pick([29, 35, 45])])
    assert skies.mean() == pytest.approx(150 + 40, abs=0.5)
    assert skies.std(axis=(1, 2)) == pytest.approx([2, 7, 12], rel=0.05)
    Path("dusk.py").unlink()
    events = json.loads(command("report it.rbfrun --json").out)["events"]
    assert events == [{"time": 3, "frame": 30, "kind": "set", "details": CHANGE}]
    assert command("report it.rbfrun --overlay shown.mp4").refused("give --video")
    assert command("report it.rbfrun --html it.html --video it.mp4").code == 0
    assert 'data-frame="30">change of camera.noise' in Path("it.html").read_text("utf-8")

    with zipfile.ZipFile("it.rbfrun") as saved, zipfile.ZipFile("bad.rbfrun", "w") as bad:
        for name in saved.namelist():
            bad.writestr(name, saved.read(name).replace(b'"over": 1.0', b'"over": "long"'))
    assert load_run("it.rbfrun").events[0].details == CHANGE
    assert command("report bad.rbfrun").refused("one of its events")


def test_assertions_hold_it_to_limits_and_their_command_replays_a_failure(command):
    scenario = load("dusk.py")
    tracker = scenario.trackers[0]
    assert_tracks(tracker, "dusk.py", seeds=1, mean_error=2)
    with pytest.raises(
        AssertionError, match=r"script=\S+dusk.py:dusk.*script.noise=255"
    ) as failure:
        assert_tracks(tracker, scenario, seeds=1, mean_error=2, settings={"script.noise": 255})
    replay = str(failure.value).rpartition("rbftrack ")[2]
    mean = json.loads(command(f"{replay} --json").out)["trackers"]["Adaptive"]["capped"]
    assert f"{mean:.2f}" in str(failure.value)

    assert_baseline(tracker, scenario, "base.json", seeds=1, update=True)
    with pytest.raises(AssertionError, match="made with script=dusk, not none"):
        assert_baseline(tracker, scenario, "base.json", seeds=1, settings={"script": None})


def test_a_replay_names_another_script_with_all_that_it_needs(command):
    Path("dawn.py").write_text(DUSK.replace("noise=12.0", "noise=1.0").replace("dusk", "dawn"))
    changes = {"script": "dawn.py:dawn", "script.noise": 12, "effects": None}
    scenario = load("dusk.py").with_trackers("rbf").with_settings(changes)
    replay = replay_command(scenario, 2, load("dusk.py")).removeprefix("rbftrack")
    found = json.loads(command(f"{replay} --json").out)
    assert found["trackers"]["rbf"]["mean"] == score(simulate(scenario, 2), "rbf").mean
