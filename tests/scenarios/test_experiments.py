"""The timings of `rbftrack bench`."""

import json
from pathlib import Path

import pytest

from scenarios.bench import commands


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
