import csv
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import Mock

import pytest

from rbfcore import InputError
from reports.figures.study import study_figure
from reports.terminal.screen import as_text
from reports.terminal.study import study_report
from scenarios.catalogue import STUDIES, load
from testbed import Scenario, breaking_point, score, simulate, study
from testbed.engine.export import export_scene
from testbed.experiments.studies import batch
from testbed.experiments.studies.rows import Row

SHORT = load("aircraft").with_settings({"clock.frames": 60})
TINY = SHORT.with_settings({"clock.frames": 8})
VARY = {"target.turn_rate": [0, 12]}

COUNTING = """
import os, pathlib, time
class Counting:
    def start(self, image, point):
        with open({log!r}, "a") as log:
            log.write("start\\n")
        if os.path.exists({log!r} + ".crash") and len(open({log!r}).readlines()) == 2:
            os._exit(9)
        while os.path.exists({log!r} + ".hang") and len(open({log!r}).readlines()) > 3:
            time.sleep(0.05)
        self.point = point
    def update(self, image):
        return self.point
"""


@pytest.fixture
def counting(tmp_path):
    """A scenario whose tracker logs each run, and can be made to crash, or to hang."""
    log = tmp_path / "log"
    (tmp_path / "counting.py").write_text(COUNTING.format(log=str(log)))
    return TINY.with_trackers(f"{tmp_path / 'counting.py'}:Counting"), log


def rows(path):
    with Path(path).open() as file:
        return list(csv.DictReader(file))


def test_rows_are_those_of_single_runs():
    result = study(SHORT, VARY, 3, jobs=1)
    turning = SHORT.with_settings({"target.turn_rate": 12})
    assert result.cells[1].scores("rbf") == {
        n: score(simulate(turning, n), "rbf") for n in range(3)
    }
    assert [result.summary(cell, "rbf").diverged.value for cell in result.cells] == [0, 1]
    (pair,) = result.comparisons(result.cells[1])
    assert (pair.first, pair.first_earlier, pair.second_earlier) == ("rbf", 3, 0)


@pytest.mark.parametrize("cut", [0.3, 0.55, 0.999])
def test_a_file_cut_anywhere_is_completed_without_repeating_runs(monkeypatch, cut):
    out = Path("rows.csv")
    first = study(TINY, VARY, 3, out=out, jobs=1)
    whole = out.read_bytes()
    out.write_bytes(whole[: int(cut * len(whole))])
    kept = (out.read_bytes().count(b"\n") - 1) // 3
    monkeypatch.setattr(batch, "rows_of_run", runs := Mock(wraps=batch.rows_of_run))
    second = study(TINY, VARY, 3, out=out, jobs=1)
    assert out.read_bytes() == whole
    assert runs.call_count == 6 - kept
    assert [cell.rows for cell in second.cells] == [cell.rows for cell in first.cells]


def test_a_tracker_that_crashes_costs_only_its_own_runs(counting):
    scenario, log = counting
    log.with_suffix(".crash").touch()
    failures = study(scenario, seeds=3, jobs=1).failures
    assert [(row.tracker, row.seed) for row in failures] == [("Counting", 1)]


def test_ctrl_c_stops_at_once_and_keeps_the_finished_runs(counting, tmp_path, command):
    scenario, log = counting
    log.with_suffix(".hang").touch()
    words = ["study", "--tracker", *scenario.trackers, "--set", "clock.frames=8", "--seeds", "5"]
    words += ["--out", "rows.csv"]
    process = subprocess.Popen(
        [Path(sys.executable).with_name("rbftrack"), *words, "--jobs", "2"],
        stderr=subprocess.PIPE, text=True, start_new_session=True,
    )  # fmt: skip
    try:
        while process.poll() is None and not (Path("rows.csv").exists() and rows("rows.csv")):
            time.sleep(0.1)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60)[1].startswith("Stopped. The finished runs are in")
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode == 130
    saved = len(rows("rows.csv")) // 2
    log.with_suffix(".hang").unlink()
    log.unlink()
    assert command(*words, "--jobs", "1").code == 0
    assert (len(rows("rows.csv")), log.read_text().count("start")) == (10, 5 - saved)


def test_results_of_other_settings_or_code_are_never_reused_or_overwritten(tmp_path, monkeypatch):
    library = tmp_path / "elsewhere" / "offset_part.py"
    library.parent.mkdir()
    library.write_text("OFFSET = 0\n")
    monkeypatch.syspath_prepend(library.parent)
    (tmp_path / "mine.py").write_text(
        "class Mine:\n"
        "    def start(self, image, point): self.point = point\n"
        "    def update(self, image):\n"
        "        from offset_part import OFFSET\n"
        "        return self.point[0] + OFFSET, self.point[1]\n"
    )
    scenario, out = TINY.with_trackers(f"{tmp_path / 'mine.py'}:Mine"), tmp_path / "rows.csv"
    before = study(scenario, seeds=2, out=tmp_path / "results", jobs=1).file.read_text()
    out.write_text(before)
    assert study(scenario, seeds=2, out=out, jobs=1).reused == 2
    with pytest.raises(InputError, match="other settings"):
        study(scenario.with_settings({"camera.noise": 3}), seeds=2, out=out, jobs=1)
    library.write_text("OFFSET = 1\n")
    with pytest.raises(InputError, match="other settings, files or code"):
        study(scenario, seeds=2, out=out, jobs=1)
    study(scenario, seeds=2, out=tmp_path / "results", jobs=1)
    assert out.read_text() == before
    assert len(list((tmp_path / "results").iterdir())) == 2


@pytest.mark.parametrize("text", ["my notes", "a,b\n1,2\n"])
def test_a_file_that_is_no_study_is_left_alone(tmp_path, text):
    (tmp_path / "notes.csv").write_text(text)
    with pytest.raises(InputError, match="--force"):
        study(TINY, seeds=1, out=tmp_path / "notes.csv", jobs=1)
    assert (tmp_path / "notes.csv").read_text() == text


def test_fewer_seeds_keep_the_rows_of_the_others(tmp_path):
    study(TINY, seeds=3, out=tmp_path / "rows.csv", jobs=1)
    assert len(study(TINY, seeds=1, out=tmp_path / "rows.csv", jobs=1).cells[0].rows) == 3
    assert study(TINY, seeds=2, out=tmp_path / "rows.csv", jobs=1, force=True).reused == 2
    assert len(rows(tmp_path / "rows.csv")) == 9
    assert study(TINY, seeds=2, out=tmp_path / "rows.csv", jobs=1, fresh=True).reused == 0


def test_a_tracker_that_raises_fails_its_own_rows_alone(command):
    Path("bad.py").write_text(
        "class Bad:\n"
        "    def start(self, image, point): pass\n"
        "    def update(self, image): raise KeyError('a,\\nb')\n"
    )
    line = "study --tracker bad.py:Bad --tracker rbf --seeds 2 --jobs 1 --set clock.frames=20"
    done = command(f"{line} --out rows.csv")
    assert done.code == 1
    assert "Bad failed in every run" in done.out
    failures = {(row["tracker"], "failed at frame 1" in row["failure"]) for row in rows("rows.csv")}
    assert failures == {("Bad", True), ("rbf", False), ("oracle", False)}
    searched = command(f"{line} --break camera.noise=1,2")
    assert "KeyError" in searched.out
    assert "Bad breaks" not in searched.out


def test_each_row_holds_the_command_that_replays_it(command):
    command(
        "study --vary target.turn_rate=5,9 --set clock.frames=50 --seeds 2 --jobs 1 --out r.csv"
    )
    row = rows("r.csv")[-3]
    assert (row["target.turn_rate"], row["seed"], row["tracker"]) == ("9", "1", "rbf")
    replayed = json.loads(command(row["replay"].removeprefix("rbftrack") + " --json").out)
    assert replayed["trackers"]["rbf"]["mean"] == float(row["mean"])


def test_on_a_recording_the_seed_scatters_the_click(tmp_path, command):
    export_scene(
        SHORT.with_settings({"clock.frames": 15}),
        0,
        tmp_path / "a clip.mp4",
        tmp_path / "marks.csv",
    )
    recorded = Scenario().on_video("a clip.mp4", "marks.csv")
    (cell,) = study(recorded, seeds=3, jobs=1, out="rows.csv").cells
    assert len({each.mean for each in cell.scores("anchored").values()}) == 3
    assert len({each.mean for each in cell.scores("oracle").values()}) == 1
    replayed = json.loads(command(rows("rows.csv")[-1]["replay"][9:] + " --json").out)
    assert replayed["trackers"]["anchored"]["mean"] == cell.scores("anchored")[2].mean


def test_the_breaking_point_parts_runs_that_hold_from_runs_that_diverge():
    found = breaking_point(SHORT, "target.turn_rate", 1, 16, seeds=3, jobs=1)
    assert found.points["anchored"].outcome == "always holds"
    value = found.points["rbf"].value.value
    around = study(SHORT, {"target.turn_rate": [0.7 * value, 1.4 * value]}, 3, jobs=1)
    below, above = (around.summary(cell, "rbf").diverged.value for cell in around.cells)
    assert below < 0.5 < above


def test_cells_in_which_every_run_failed_have_no_curve(monkeypatch):
    def fail_in_noise(scenario, seed, timeout, run=batch.rows_of_run):
        if scenario.camera.noise > 2:
            return [Row(seed, name, None, "no start") for name in scenario.roster()]
        return run(scenario, seed, timeout)

    monkeypatch.setattr(batch, "rows_of_run", fail_in_noise)
    turning = SHORT.with_settings({"target.turn_rate": 20, "clock.frames": 40})
    result = study(turning, {"camera.noise": [3, 1, 2, *range(4, 14)]}, 1, jobs=1)
    text = as_text(study_report(result))
    assert "(2 of 13 cells)" in text
    assert re.findall(r"^(\w)  noise = (\S+):", text, re.MULTILINE) == [("a", "1"), ("b", "2")]
    legend = study_figure(result).subfigs[-1].legends[0]
    assert [each.get_text() for each in legend.texts] == ["1", "2"]
    assert not study_figure(study(turning, {"camera.noise": [3]}, 1, jobs=1)).subfigs[-1].legends


def test_the_report_has_a_table_curves_and_a_heat_map(command):
    line = "study aircraft --vary target.turn_rate=0,20 --vary camera.noise=1,3"
    done = command(f"{line} --set clock.frames=40 --seeds 3 --jobs 1")
    assert done.out.startswith("rbf diverges sooner as target.turn_rate rises")
    assert "rbf diverges in 6 of 12 runs" in done.out
    assert all(
        part in done.out for part in ("not reached", "no onset yet", "███ 100%", "rbf - anchored")
    )
    assert max(map(len, done.out.splitlines())) <= 80
    cells = json.loads(command(f"{line} --seeds 3 --jobs 1 --json").out)["cells"]
    assert [cell["trackers"]["rbf"]["diverged"]["value"] for cell in cells] == [0, 0, 1, 1]


@pytest.mark.parametrize("name", STUDIES)
def test_the_ready_studies_run(command, name):
    done = command(f"study {name} --seeds 1 --jobs 1 --set clock.frames=20 --json")
    assert len(json.loads(done.out)["cells"]) >= 5
