"""Whole hunts, of trackers with planted faults on a target that stands still."""

import json
import re
import runpy
import shlex
from pathlib import Path
from unittest.mock import Mock

import pytest

from scenarios.testing import assert_no_failure
from testbed import Limits, Scenario, hunt
from testbed.experiments.studies import batch

STILL = {"target.speed": 0, "clock.frames": 12, "camera.width": 320, "camera.height": 240}
STILL |= {"oracle.neurons": 1}
SETS = " ".join(f"--set {key}={value}" for key, value in STILL.items())
PLANTED = """
from rbfcore import Estimate

class Planted:
    def __init__(self, a=0.0, b=0.0, doubt=0.0, fault="slip"):
        self.off, self.doubt, self.fault = 9 * (a > 0.6 and b > 0.3), doubt, fault
    def start(self, image, point):
        if self.off and self.fault == "refuse":
            raise ValueError("too dark")
        self.point = point
    def update(self, image):
        if self.off and self.fault == "raise":
            raise KeyError("oops")
        return Estimate(self.point[0] + self.off, self.point[1], self.doubt)
"""
HUNT = f"hunt --tracker planted.py:Planted {SETS} --range Planted.a=0,1 --range Planted.b=0,1"
RANGES = {"Planted.a": (0, 1), "Planted.b": (0, 1)}


@pytest.fixture
def planted():
    Path("planted.py").write_text(PLANTED)
    return Scenario().with_trackers("planted.py:Planted").with_settings(STILL)


def quick(scenario, **how):
    return hunt(scenario, RANGES, 30, jobs=1, timeout=None, plots=False, **how)


def test_the_command_reports_a_fault_and_writes_a_test_that_passes_once_it_is_mended(
    planted, command
):
    Path("tests").mkdir()
    done = command(f"{HUNT} --runs 28 --jobs 1 --out tests/test_found.py")
    assert done.code == 1
    assert "1. Planted fails when Planted.a is over 0.5" in done.out
    assert "▲ drift onset" in done.out
    total, *parts = re.search(
        r"in (\d+) runs.*Runs: (\d+) .*, (\d+) with changes, (\d+) for", done.out, re.DOTALL
    ).groups()
    assert sum(map(int, parts)) == int(total)
    (replay,) = (line for line in done.out.splitlines() if line.startswith("rbftrack run"))
    assert max(map(len, done.out.replace(replay, "").splitlines())) <= 80
    replayed = json.loads(command(*shlex.split(replay)[1:], "--json").out)
    assert replayed["trackers"]["Planted"]["drift_onset"] == 1

    test = runpy.run_path("tests/test_found.py")["test_1_planted_a_planted_b"]
    with pytest.raises(AssertionError, match="drifts at frame 1"):
        test()
    Path("planted.py").write_text(PLANTED.replace("9 *", "0.0 *"))
    test()
    assert command(f"{HUNT} --out tests/test_found.py").refused("exists")


def test_it_goes_on_from_its_file_and_workers_change_nothing(command, monkeypatch):
    words = f"hunt --tracker rbf {SETS} --range target.turn_rate=0,200 --range camera.blur --json"
    whole = json.loads(command(f"{words} --runs 30 --jobs 2 --rows rows.csv").out)
    assert list(whole["failures"][0]["settings"]) == ["target.turn_rate"]
    lines = Path("rows.csv").read_text().splitlines(keepends=True)
    Path("rows.csv").write_text("".join(lines[: 1 + 2 * 10]))
    monkeypatch.setattr(batch, "rows_of_run", runs := Mock(wraps=batch.rows_of_run))
    assert json.loads(command(f"{words} --runs 30 --jobs 1 --rows rows.csv").out) == whole
    assert runs.call_count == whole["runs"] - 10
    assert command("report rows.csv").refused("a hunt's runs")


def test_an_honest_uncertainty_is_no_confident_failure(planted):
    confident = Limits(confident=True)
    (failure,) = quick(planted, limits=confident).failures
    assert failure.symptom == "is confidently wrong from frame 1"
    assert not quick(planted.with_settings({"Planted.doubt": 3.1}), limits=confident).failures


def test_raising_is_a_failure_and_refusing_a_mark_is_not(planted):
    (failure,) = quick(planted.with_settings({"Planted.fault": "raise"})).failures
    assert failure.broke_down
    assert "KeyError" in failure.symptom
    refusing = quick(planted.with_settings({"Planted.fault": "refuse"}))
    assert not refusing.failures
    assert "too dark" in refusing.not_judged[0]


def test_with_nothing_found_it_says_what_it_covered(command):
    done = command(f"hunt --tracker rbf {SETS} --range target.x=0,400 --runs 20 --jobs 1")
    assert done.code == 0
    assert done.out.startswith("No failure of rbf was found in 20 runs.")
    assert "target.x " in done.out
    assert "could not be judged, as in: the tag starts outside" in done.out


def test_every_run_is_accounted_for(command):
    words = f"hunt --tracker rbf {SETS} --range camera.noise=0,2 --runs 5 --jobs 1"
    assert "Runs: 4 of the scenario as it stands, 1 with changes." in command(words).out
    found = json.loads(command(f"{words} --json").out)
    assert found["unchanged"] + found["coverage"]["camera.noise"]["runs"] == found["runs"] == 5


def test_a_hunt_that_can_judge_nothing_does_not_pass(command):
    done = command(f"hunt --tracker rbf {SETS} --set target.x=900 --range camera.noise --jobs 1")
    assert done.refused("no run could be judged")
    assert command("hunt").refused("--tracker")


def test_a_users_suite_gets_the_same_search(planted):
    with pytest.raises(AssertionError, match=r"Planted fails when Planted\.a is over"):
        assert_no_failure("planted.py:Planted", ranges=RANGES, runs=30, settings=STILL)
    assert_no_failure("planted.py:Planted", ranges=RANGES, runs=15, settings=STILL, max_error=10)


def test_a_recording_is_hunted_under_effects_and_its_tests_name_it(command, clip):
    words = ["hunt", clip.path, "--reference", clip.reference, "--tracker", "rbf", "--continuous"]
    done = command(
        *words, "--range", "camera.exposure=0,6", "--runs", 14, "--jobs", 1, "--out", "t.py"
    )
    assert "rbf fails when camera.exposure is" in done.out
    with pytest.raises(AssertionError, match="is lost in"):
        runpy.run_path("t.py")["test_1_camera_exposure"]()
