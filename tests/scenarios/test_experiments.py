"""`rbftrack paper`, and the timings of `rbftrack bench`."""

import json
from pathlib import Path

import pytest

from scenarios.bench import commands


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
