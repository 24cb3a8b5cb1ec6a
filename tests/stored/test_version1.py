"""What release 0.1.0 stored opens whole."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import testbed
from scenarios.testing import assert_baseline
from testbed.model.track import Status

STORED = Path(__file__).with_name("version1")


def printed(name):
    return json.loads((STORED / f"{name}.json").read_text())


def holds(found, stored):
    """Later releases may add figures, but keep each that was there."""
    if isinstance(stored, dict):
        return all(holds(found[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(found) == len(stored) and all(map(holds, found, stored, strict=True))
    return found == pytest.approx(stored)


def test_a_scenario():
    stored = printed("scenario")
    scenario = testbed.Scenario.model_validate(stored)
    settings = scenario.settings()
    for part in ("target", "background", "camera", "clock", "rbf", "oracle", "anchored", "onset"):
        assert {name: settings[f"{part}.{name}"] for name in stored[part]} == stored[part]
    assert scenario.trackers == ("rbf", "template", "centroid.py:Centroid")


@pytest.mark.parametrize("name", ["synthetic", "recorded", "scored"])
def test_a_saved_run_gives_the_figures_that_it_gave(command, name):
    found = json.loads(command("report", STORED / f"{name}.rbfrun", "--json").out)
    stored = printed(name)
    assert holds(found, {key: stored[key] for key in ("scenario", "seed", "frames", "trackers")})
    assert command("report", STORED / f"{name}.rbfrun", "--html", "run.html").code == 0


def test_a_saved_run_keeps_its_settings_and_neurons():
    run = testbed.load_run(STORED / "synthetic.rbfrun")
    assert (run.scenario.rbf.radius, run.scenario.anchored.capacity) == (1.5, 8)
    assert np.flatnonzero(run.hidden).tolist() == list(range(20, 30))
    assert [neuron.patch.shape for neuron in run.tracks["oracle"].neurons] == [(32, 32)] * 7


def test_a_saved_track_holds_the_rows_of_its_csv():
    run = testbed.load_run(STORED / "track.rbfrun")
    rows = np.genfromtxt(STORED / "track.csv", delimiter=",", names=True)
    xy = np.vstack([run.tracks[point].xy for point in ("nose", "wing")])
    assert xy == pytest.approx(np.c_[rows["x"], rows["y"]], abs=1e-3, nan_ok=True)


def test_a_baseline(tmp_path):
    baseline = shutil.copy(STORED / "baseline.json", tmp_path)
    assert_baseline("rbf", "aircraft", baseline, seeds=2, settings={"clock.frames": 60})
    with pytest.raises(AssertionError, match="mean error"):
        assert_baseline("mosse", "aircraft", baseline, seeds=2, settings={"clock.frames": 60})


def test_marks(command):
    done = command("convert", STORED / "marks.csv", "--point", "wing")
    assert done.out == "frame,x,y\n2,236.2700,220.6100\n22,,\n35,269.6800,191.7400\n"


def test_a_hidden_mark_and_finished_tracks_lose_their_sentinels():
    track = testbed.load_run(STORED / "track.rbfrun").tracks["nose"]
    assert np.flatnonzero(track.status == Status.HIDDEN).tolist() == [22]
    assert np.isnan(track.uncertainty[22])
    scored = testbed.load_run(STORED / "scored.rbfrun")
    assert (scored.shape, scored.scenario.recording.video) == (None, None)
