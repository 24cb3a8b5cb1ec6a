import io
import json
import shutil
import zipfile
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

import testbed
from testbed.io import saved_run as saved

VERSION_1 = Path(__file__).parents[2] / "stored" / "version1" / "short.rbfrun"


def altered(changes):
    """A copy of the version 1 file, with some members put through functions."""
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile("altered.rbfrun", "w") as new:
        for name in old.namelist():
            new.writestr(name, changes.get(name, bytes)(old.read(name)))
    return "altered.rbfrun"


def header(**fields):
    return {"run.json": lambda text: json.dumps(json.loads(text) | fields)}


def array(name, values):
    file = io.BytesIO()
    np.save(file, values)
    return {f"{name}.npy": lambda _: file.getvalue()}


def test_a_run_comes_back_whole_and_reports_the_same(command):
    options = "--set clock.frames=30 --set target.turn_rate=30 --set clock.drops=0.2 --seed 2"
    scenario = testbed.Scenario().with_settings({"clock.frames": 30, "clock.service": 0.05})
    run = testbed.simulate(scenario, seed=2)
    testbed.save_run(run, "python.rbfrun")
    np.testing.assert_equal(
        asdict(testbed.load_run("python.rbfrun")), asdict(run) | {"from_file": True}
    )

    first = command("run", *options.split(), "--save", "a.rbfrun", "--details")
    assert command("report", "a.rbfrun", "--details").out == first.out


def test_a_track_is_reported_without_a_reference(command, clip):
    command("track", clip.path, "--at", "nose=50,50", "--save", "a.rbfrun")
    assert "nose is followed through 40 frames" in command("report", "a.rbfrun").out
    found = json.loads(command("report", "a.rbfrun", "--json").out)["points"]["nose"]
    assert (found["marked"], found["tracked"], found["lost"]) == (1, 39, 0)


def test_version_1_still_opens(command):
    found = json.loads(command("report", VERSION_1, "--json").out)
    assert (found["frames"], found["seed"]) == (20, 1)
    assert found["trackers"]["rbf"]["mean"] == pytest.approx(0.44, abs=1e-3)
    assert found["trackers"]["oracle"]["neurons"] == 2


def test_a_saved_run_opens_no_file_that_it_names(command, clip):
    shutil.copy(clip.path, "clip.mkv")
    Path("mine.py").write_text(
        "class Mine:\n    def start(self, image, point): pass\n    def update(self, image): pass"
    )
    options = ["--reference", clip.reference, "--tracker", "mine.py:Mine", "--save", "a.rbfrun"]
    assert command("run", "clip.mkv", "--end", 9, *options).code == 0
    Path("mine.py").write_text("open('ran', 'w').close()")
    Path("clip.mkv").write_text("to open this would be an error")

    assert command("report", "a.rbfrun", "--html", "a.html").code == 0
    assert command("report", "a.rbfrun", "--overlay", "a.mp4").refused("--video")
    assert command("report", "a.rbfrun", "--html", "clip.mkv", "--force").refused("is an input")
    assert command("report", "a.rbfrun", "--overlay", "a.mp4", "--video", clip.path).code == 0
    assert not Path("ran").exists()


def test_a_saved_scene_does_not_open_its_pictures(command):
    named = altered(header(scenario={"background": {"photo": "private.png"}}))
    assert command("report", named, "--overlay", "a.mp4").refused("--video")


def test_other_footage_is_refused(command, clip):
    assert command("report", VERSION_1, "--video", clip.path).refused("240×160")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (header(version=3), "upgrade"),
        (header(tracks=[]), "tracks"),
        (header(scenario={"camera": {"width": -1}}), "camera.width"),
        ({"run.json": lambda text: text[:50]}, "can't be read"),
        (array("times", np.array([None] * 20)), "allow_pickle"),
        (array("track0/xy", np.zeros((19, 2))), "doesn't fit"),
        (array("track0/status", np.full(20, 9, np.uint8)), "unknown status"),
        (array("track0/neuron0", np.zeros(3)), "no picture"),
        (array("frames", np.zeros(20, int)), "don't rise"),
    ],
)
def test_a_damaged_file_gets_one_line(command, changes, words):
    assert command("report", altered(changes)).refused(words)


def test_other_files_and_swollen_ones_are_refused(command, clip, monkeypatch):
    assert command("report", clip.path).refused("not written by --save")
    assert command("report", clip.reference).refused("holds no study's rows")
    monkeypatch.setattr(saved, "MAX_UNPACKED", 1000)
    assert command("report", VERSION_1).refused("unpacks to")


@pytest.mark.parametrize("tracker", ["anchored", "rbf"])
def test_only_the_runs_footage_or_a_copy_of_it_is_taken(command, tracker):
    for name, options in (
        ("right", ""), ("copy", "--crf 30"), ("other", "--seed 1"),
        ("short", "--set clock.frames=5"), ("slow", "--set clock.fps=10"),
    ):  # fmt: skip
        command(f"export --out {name}.mp4 --set clock.frames=8 {options}")
    command(f"track right.mp4 --marks right.reference.csv --tracker {tracker} --save a.rbfrun")
    assert command("report a.rbfrun --video copy.mp4").code == 0
    for name in ("other", "short", "slow"):
        assert command(f"report a.rbfrun --video {name}.mp4").refused("is not the footage")
