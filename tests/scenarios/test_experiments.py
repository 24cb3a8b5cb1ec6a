"""`rbftrack paper` and `rbftrack bench`."""

import json
from pathlib import Path

import pytest

from scenarios.bench import commands
from scenarios.catalogue import load
from testbed import score, simulate
from testbed.experiments.benchmark import Protocol, benchmark


def test_the_papers_claims_get_verdicts_from_their_evidence(command):
    found = json.loads(command("paper --seeds 6 --jobs 1 --json").out)
    claims = found["claims"]
    assert len(claims) == 7
    assert claims[1]["verdict"] == "reproduced"
    assert [each["holds"] for each in claims[6]["evidence"][:4]] == [True] * 4
    assert "calibrated" in claims[6]["note"]
    assert "stands in" in found["notes"][0]
    assert found["tables"][1]["rows"][2]["paper"].split() == ["2.5", "1.2", "7"]
    assert len(found["figures"]) == 3


def test_the_experiments_run_on_a_recording(command):
    command("export aircraft --out clip.mp4 --set clock.frames=40")
    done = command("paper clip.mp4 --reference clip.reference.csv --seeds 2 --jobs 1")
    assert done.out.startswith("Of the paper's 7 claims")
    assert "Table 3" in done.out
    assert "to truth" not in done.out
    assert max(map(len, done.out.splitlines())) <= 80


def test_bench_ranks_by_capped_error(command):
    line = "bench rotation --only accuracy --set clock.frames=40 --jobs 1 --json"
    ranking, by_scene = json.loads(
        command(f"{line} --tracker rbf --tracker anchored --tracker template").out
    )["tables"]
    errors = {row["tracker"]: row["capped error, px"] for row in ranking["rows"]}
    scenario = load("rotation").with_settings({"clock.frames": 40})
    assert next(iter(errors)) == "anchored"
    assert list(errors.values()) == sorted(errors.values())
    assert errors["rbf"] == score(simulate(scenario), "rbf").capped
    assert by_scene["rows"][0]["best peer"] == errors["template"]


def test_bench_finds_clips_in_a_folder(command):
    Path("clips/two").mkdir(parents=True)
    command("export blob --out clips/one.mp4 --set clock.frames=12")
    command("export blob --out clips/two/clip.mp4 --set clock.frames=12")
    Path("clips/two/clip.reference.csv").rename("clips/two/reference.csv")
    done = command("bench clips --only accuracy --tracker anchored --jobs 1 --json")
    assert [row["scene"] for row in json.loads(done.out)["tables"][1]["rows"]] == ["one", "two"]


def test_marks_help_every_tracker_and_are_not_scored():
    scenario = (
        load("rotation").with_settings({"clock.frames": 41}).with_trackers("template", "anchored")
    )
    alone, marked = (
        benchmark(scenario, 0, protocol) for protocol in (Protocol(), Protocol(True, mark_every=5))
    )
    assert marked["template"].score.capped < alone["template"].score.capped / 2
    assert marked["template"].score.scored == marked["anchored"].score.scored == 41 - 9


def test_the_speed_table_holds_each_time_beside_its_baseline(command, monkeypatch):
    monkeypatch.setattr("scenarios.bench.speed._ROUNDS", 1)
    (table,) = json.loads(command("bench --only speed --json").out)["tables"]
    assert {"match_template", "decode a JPEG", "OpenCV MOSSE"} <= {
        r["baseline"] for r in table["rows"]
    }
    for row in table["rows"]:
        assert row["times as fast"] == pytest.approx(row["its µs"] / row["µs"])


def test_the_video_benchmark_tracks_ten_real_features(command, monkeypatch):
    monkeypatch.setitem(commands._MINUTE_OF_1080P, "clock.frames", 6)
    assert len(commands._video().rows) == 4
    assert Path("track.csv").read_text().count("tracked") == 10 * 5
