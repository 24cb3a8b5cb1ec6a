"""A user's keyword arguments as settings."""

import json
import pickle
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np
import pytest

import testbed
from rbfcore import InputError, RbfSettings, RbfTracker
from scenarios.testing import assert_tracks
from testbed import Clock, Scenario, Target, simulate

STILL = Scenario(target=Target(speed=0), clock=Clock(frames=6))


class Gear(Enum):
    LOW, HIGH = "low", "high"


class Sliding:
    """Off by `rate` pixels more in every frame."""

    def __init__(
        self, rate=0.1, whole=1, on=True, name="a", way=(1, 0), anything=None, table=None,
        mode: Literal["fast", "slow"] = "fast", weights=Path("w.npy"), gear=Gear.LOW,
    ):  # fmt: skip
        self.given = dict(locals())

    def start(self, image, point):
        self.point = np.array(point)

    def update(self, image):
        self.point = self.point + np.multiply(self.given["way"], self.given["rate"])
        return self.point


def built(**texts):
    scenario = STILL.with_trackers(Sliding)
    changed = scenario.with_settings({f"Sliding.{name}": text for name, text in texts.items()})
    return changed.roster()["Sliding"].build().given


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("rate", "2", 2.0), ("whole", "2", 2), ("whole", "0.5", 0.5), ("on", "False", False),
        ("name", "Big 5", "Big 5"), ("name", "007", "007"), ("way", "0,2.5", (0, 2.5)),
        ("anything", "3", 3), ("anything", "word", "word"), ("anything", "None", None),
        ("mode", "SLOW", "slow"), ("weights", "v2.npy", Path("v2.npy")),
        ("gear", "High", Gear.HIGH),
    ],
)  # fmt: skip
def test_a_typed_value_arrives_as_the_default_or_the_annotation_says(name, text, value):
    given = built(**{name: text})[name]
    assert (given, type(given)) == (value, type(value))


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        ({"rate": "fast"}, "Sliding.rate cannot be 'fast'"),
        ({"mode": "quick"}, "'fast' or 'slow'"),
        ({"rat": "1"}, "did you mean 'Sliding.rate'"),
    ],
)
def test_a_wrong_one_is_refused_by_name(texts, words):
    with pytest.raises(InputError, match=words):
        built(**texts)


@pytest.mark.parametrize(
    "scenario",
    [
        STILL.with_trackers(partial(Sliding, rate=0.5)),
        STILL.with_trackers(partial(Sliding, 0.5)),
        STILL.with_trackers(Sliding).with_settings({"sliding.RATE": 0.5}),
        Scenario(target=STILL.target, clock=STILL.clock, trackers=(partial(Sliding, rate=0.5),)),
    ],
)
def test_a_class_or_a_partial_runs_with_its_arguments_here_and_after_pickling(scenario):
    for each in (scenario, pickle.loads(pickle.dumps(scenario))):
        assert testbed.errors(simulate(each), "Sliding").error[4] == pytest.approx(2)


def test_our_own_classes_and_the_peers_are_parts_too():
    scenario = STILL.with_trackers(partial(RbfTracker, RbfSettings(radius=2)), "template")
    assert (scenario.trackers, scenario.rbf.radius) == (("rbf", "template"), 2)
    wide = scenario.with_settings({"template.patch": "64"})
    assert wide.roster()["template"].build().patch == 64


def test_what_is_no_tracker_is_refused():
    with pytest.raises(InputError, match="class, not an instance"):
        STILL.with_trackers(Sliding())
    with pytest.raises(InputError, match="two trackers would be called Sliding"):
        STILL.with_trackers(Sliding, partial(Sliding, rate=1))
    with pytest.raises(InputError, match="is no tracker"):
        simulate(STILL.with_trackers(Path))


def replay_of(tracker):
    with pytest.raises(AssertionError) as failure:
        assert_tracks(tracker, STILL, seeds=1, mean_error=0.01)
    return str(failure.value).splitlines()[-1]


def test_a_replay_keeps_the_arguments_of_a_partial(command):
    line = replay_of(partial(Sliding, rate=0.5, way=(0, 2), name="a b"))
    replayed = command(line.removeprefix("Replay it with: rbftrack") + " --json")
    assert json.loads(replayed.out)["trackers"]["Sliding"]["max"] == pytest.approx(5)


@pytest.mark.parametrize("arguments", [{"table": np.eye(2)}, {"anything": "5"}])
def test_a_replay_that_cannot_be_typed_says_so(arguments):
    assert "only Python can make Sliding" in replay_of(partial(Sliding, **arguments))


def test_a_saved_run_holds_the_arguments_and_runs_no_code(command):
    Path("mine.py").write_text(
        "class Mine:\n"
        "    def __init__(self, rate=0.25, side=3): pass\n"
        "    def start(self, image, point): pass\n"
        "    def update(self, image): pass\n"
    )
    assert "Mine.side" in command("list --tracker mine.py:Mine").out
    scenario = STILL.with_trackers("mine.py:Mine").with_settings({"Mine.side": 9})
    testbed.save_run(simulate(scenario), "a.rbfrun")
    Path("mine.py").write_text("open('ran', 'w').close()")
    settings = testbed.load_run("a.rbfrun").scenario.settings()
    assert (settings["Mine.rate"], settings["Mine.side"]) == (0.25, 9)
    assert command("report a.rbfrun --html a.html").code == 0
    assert not Path("ran").exists()


def test_a_script_may_hold_its_own_tracker_but_not_start_processes_for_it(command):
    script = (
        "from testbed import *\n"
        "class Mine:\n"
        "    def __init__(self, x=0): self.x = x\n"
        "    def start(self, image, point): self.point = point\n"
        "    def update(self, image): return self.point[0] + self.x, self.point[1]\n"
        "scenario = Scenario(target=Target(speed=0), clock=Clock(frames=3), trackers=(Mine,))\n"
        "scenario = scenario.with_settings({'Mine.x': 3})\n"
    )
    Path("both.py").write_text(script)
    assert json.loads(command("run both.py --json").out)["trackers"]["Mine"]["mean"] == 3
    Path("both.py").write_text(script + "simulate(scenario, timeout=9)\n")
    assert command("run both.py").refused("it runs itself")


class Annotated(Sliding):
    """Its annotations name what only a type checker imports."""

    def __init__(self, rate: Rate = 0.1, way: tuple[Rate, Rate] = (1, 0)):  # noqa: F821
        super().__init__(rate, way=way)


def test_annotations_that_cannot_be_evaluated_cost_no_setting():
    scenario = STILL.with_trackers(partial(Annotated, 0.2))
    run = simulate(scenario.with_settings({"Annotated.rate": "0.5", "Annotated.way": "0,1"}))
    (track,) = (track for name, track in run.tracks.items() if name != "oracle")
    assert track.xy[-1] - track.xy[0] == pytest.approx((0, 2.5))
