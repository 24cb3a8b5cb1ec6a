"""What release 0.2.0 stored opens whole."""

import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

import testbed
from scenarios.testing import assert_baseline

STORED = Path(__file__).with_name("version2")


def printed(name):
    return json.loads((STORED / f"{name}.json").read_text())


def as_in(found, stored):
    """Without what later releases added, and with the stored version."""
    if isinstance(stored, dict):
        return {k: v if k == "version" else as_in(found[k], v) for k, v in stored.items()}
    if isinstance(stored, list):
        return [as_in(*pair) for pair in zip(found, stored, strict=True)]
    return pytest.approx(found) if isinstance(found, float) else found


def header(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("run.json"))


def test_a_scenario():
    stored = printed("scenario")
    scenario = testbed.Scenario.model_validate(stored)
    assert as_in(scenario.model_dump(mode="json"), stored) == stored
    settings = scenario.settings()
    assert [settings[key] for key in ("script.noise", "Glare.strength", "rbf.radius")] == [8, 10, 2]


@pytest.mark.parametrize("name", ["steered", "recorded", "scored", "track"])
def test_a_saved_run_loses_nothing_when_it_is_opened_and_saved_again(name):
    path = STORED / f"{name}.rbfrun"
    testbed.save_run(testbed.load_run(path), "again.rbfrun")
    assert header(path)["version"] == 2
    assert as_in(header("again.rbfrun"), header(path)) == header(path)
    with np.load(path) as stored, np.load("again.rbfrun") as again:
        for array in set(stored) - {"run.json"}:
            np.testing.assert_array_equal(again[array], stored[array], array)


@pytest.mark.parametrize("name", ["steered", "recorded", "scored"])
def test_a_saved_run_gives_the_figures_that_it_gave(command, name):
    found = json.loads(command("report", STORED / f"{name}.rbfrun", "--json").out)
    stored = {key: printed(name)[key] for key in ("scenario", "frames", "events", "trackers")}
    assert as_in(found, stored) == stored


def test_a_saved_track_gives_its_csv_with_fields_and_real_units():
    testbed.save_track(testbed.load_run(STORED / "track.rbfrun"), "track.csv")
    found, stored = (
        np.genfromtxt(path, delimiter=",", names=True)
        for path in ("track.csv", STORED / "track.csv")
    )
    for column in ("time", "x", "y", "world_x", "world_y"):
        np.testing.assert_allclose(found[column], stored[column], atol=1e-3)


def test_a_studys_rows_give_what_it_printed(command):
    found = json.loads(command("report", STORED / "rows.csv", "--json").out)
    stored = {key: printed("rows")[key] for key in ("scenario", "cells", "seeds", "judged_by")}
    assert as_in(found, stored) == stored
    search = command("report", STORED / "break_rows.csv").out
    assert search.startswith("rbf holds at both ends of target.turn_rate = 0 to 8")


def test_a_folders_baselines(clip):
    Path("clips").mkdir()
    for name in "ab":
        shutil.copy(clip.path, f"clips/{name}.mkv")
        shutil.copy(clip.reference, f"clips/{name}.csv")
    baselines = shutil.copy(STORED / "clip_baselines.json", ".")
    assert_baseline("rbf", "clips", baselines, seeds=1)
    with pytest.raises(AssertionError, match=r"(?s)2 of 2 clips fail.*mean error"):
        assert_baseline("rbf", "clips", baselines, seeds=1, settings={"rbf.radius": 0.1})
