import json
import subprocess
import sys
from pathlib import Path

import pytest

from scenarios.catalogue import SCENARIOS, load
from testbed import score, simulate


def test_the_report_opens_with_the_answer_and_fits_one_screen(command):
    done = command("run")
    lines = done.out.splitlines()
    onset = score(simulate(load("flyby")), "rbf").onset.frame
    assert lines[0].startswith("rbf's error bends at frame 204")
    assert f"rbf follows the oracle until frame {onset} ({onset / 30:.1f} s)" in done.out
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80
    assert "\x1b" not in done.out
    markers = next(line for line in lines if "└" in line).partition("└")[2]
    assert markers.index("▲") / len(markers) == pytest.approx(onset / 300, abs=0.02)
    assert "+" in markers
    assert "latency" not in done.out


def test_the_clock_adds_latency_and_missed_frames(command):
    report = command("run latency").out
    assert "missed frames" in report
    assert "lags behind" in report
    assert len(report.splitlines()) < 24


def test_json_is_one_object_with_the_public_names(command):
    done = command("run blob --tracker RBF --seed 3 --set clock.frames=40 --json")
    trackers = json.loads(done.out)["trackers"]
    assert list(trackers) == ["rbf", "oracle"]
    public = {"mean", "std", "max", "continuous", "neurons", "onset", "drift_onset"}
    assert public <= trackers["rbf"].keys()
    assert (trackers["rbf"]["onset"], trackers["oracle"]["neurons"]) == (None, 7)


def test_every_ready_scenario_is_listed(command):
    listing = command("list").out
    assert [name for name in SCENARIOS if f"\n{name} " not in listing] == []


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_ready_scenario_is_reported(command, name):
    frames = 3 if load(name).target.model else 25  # solids are slower to draw
    done = command(f"run {name} --set clock.frames={frames} --details")
    assert (done.code, done.err) == (0, "")
    assert max(map(len, done.out.splitlines())) <= 80


def test_list_shows_every_setting_of_a_scenario(command):
    assert all(key in command("list tiny").out for key in ("target.size", "clock.queue", "rbf.raw"))


def test_a_script_is_a_scenario(command):
    Path("[bold]mine.py").write_text(
        "from testbed import *\nprint('hello')\nscenario = Scenario(clock=Clock(frames=20))\n"
    )
    done = command("run", "[bold]mine.py")
    assert "[bold]mine.py, seed 0: 20 frames" in done.out
    assert "hello" not in done.out


@pytest.mark.parametrize(
    ("limit", "code"),
    [
        ("--no-drift-before 100", 0),
        ("--no-drift-before 290", 1),
        ("--no-drift-before 300 --set clock.frames=100", 1),
        ("--max-error 9 --continuous", 0),
        ("--max-error 1", 1),
        ("--mean-error 0.5", 1),
    ],
)
def test_limits_set_the_exit_code(command, limit, code):
    done = command(f"run aircraft --tracker rbf {limit}")
    assert done.code == code
    assert ("FAILED: rbf" in done.err) == bool(code)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run aircaft", "did you mean 'aircraft'?"),
        ("rn", "run"),
        ("run --tracker anchord", "did you mean 'anchored'?"),
        ("run --set target.turnrate=1", "did you mean 'target.turn_rate'?"),
        ("run --set noise=1", "did you mean camera.noise?"),
        ("run --set camera.noise", "KEY=VALUE"),
        ("run --set camera.noise=-1", "camera.noise cannot be '-1'"),
        ("run --set camera.noise=nan", "finite"),
        ("run --set oracle.neurons=21", "from 1 to 20"),
        ("run --set rbf.search=20", "search must be"),
        ("run --set clock.frames=1000000000", "clock.frames"),
        ("run --set target.contrast=0 --set background.clouds=0", "featureless"),
        ("run --set background.photo=gras", "did you mean 'grass'?"),
        ("run --set background.photo=none.png", "none.png"),
        ("run --seed -1", "--seed"),
        ("run --fps 60", "clock.fps"),
        ("run none.mp4 --reference none.csv", "none.mp4"),
        ("run none.py", "none.py: no such file"),
        ("run broken.py", "ZeroDivisionError: division by zero (broken.py, line 2)"),
        ("run typo.py", "did you mean 'target.turn_rate'?"),
        ("run empty.py", "must set `scenario"),
        ("study --vary camera.noise=1,x", "camera.noise cannot be 'x'"),
        ("study --vary camera.noise=1,1.0", "same value twice"),
        ("study --break rbf.method=average,median", "two different numbers"),
        ("study --vary camera.noise=1,2 --set camera.noise=3", "both --set and --vary"),
        ("study --vary rbf.radius=1,2 --tracker anchored", "rbf is not being run"),
        ("study --break camera.noise=4", "KEY=LOW,HIGH"),
        ("study --seeds 99999999999", "10,000,000 runs"),
        ("study none.mp4 --reference none.csv", "none.mp4"),
        ("bench .", "holds no clips"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(command, line, cause):
    Path("broken.py").write_text("\n1 / 0\n")
    Path("typo.py").write_text("from testbed import Target\nTarget(turnrate=3)\n")
    Path("empty.py").touch()
    done = command(line)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        ("0,{x},{y}\n10,1,1", "", "runs to frame 10, past the end"),
        ("0,900,20", "", "outside the 640×480 picture"),
        ("0,20,20\n5,20,20", "", "featureless"),
        ("0,,\n1,,", "", "no position"),
        ("0,{x},{y}", "--set camera.shimmer=1", "no effect on a recording"),
        ("0,{x},{y}\n9,{x},{y}", "", "too few marks"),
    ],
)
def test_a_reference_that_cannot_be_used_says_why(command, rows, options, expected):
    command("export plain --out clip.mp4 --set clock.frames=10 --set target.speed=0")
    x, y = Path("clip.reference.csv").read_text().splitlines()[1].split(",")[1:]
    Path("marks.csv").write_text("frame,x,y\n" + rows.format(x=x, y=y))
    done = command(f"run clip.mp4 --reference marks.csv {options}")
    assert expected in done.err + done.out
    assert done.code == (0 if "too few" in expected else 2)


def test_help_does_not_load_numba():
    check = "import sys, scenarios.cli as c; c.main(['--help']); assert 'numba' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", check], capture_output=True).returncode == 0
