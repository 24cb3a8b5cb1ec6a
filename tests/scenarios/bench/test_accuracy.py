"""`rbftrack bench`: its corpora, its figures and their comparison."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from scenarios.bench.accuracy import findings
from scenarios.bench.records import Record
from scenarios.bench.suites import SUITES
from scenarios.catalogue import SCENARIOS, load
from testbed import score, simulate
from testbed.experiments.benchmark import Protocol, benchmark

TRACKERS = """
class Still:
    def start(self, image, point):
        self.point = point

    def update(self, image):
        return self.point


class Brittle(Still):
    def update(self, image, frame):
        return 1 / 0 if frame == 4 else self.point
"""


@pytest.fixture
def folder(clip):
    """Makes a folder of clips, in each of which the tag moves 1.25 px right and 0.5 down."""

    def make(name, **lengths_and_boxes):
        Path(name).mkdir()
        for stem, (frames, box) in lengths_and_boxes.items():
            shutil.copy(clip.path, f"{name}/{stem}.mkv")
            rows = (f"{n},{x},{y},{box}\n" for n, (x, y) in enumerate(clip.first(range(frames))))
            Path(name, f"{stem}.csv").write_text("frame,x,y,width,height\n" + "".join(rows))

    Path("mine.py").write_text(TRACKERS)
    return make


@pytest.fixture
def bench(command):
    def run(line):
        done = command(f"bench {line} --only accuracy --jobs 1 --json")
        assert done.code == 0, done.err
        return json.loads(done.out)

    return run


def table(report, title):
    rows = next(each["rows"] for each in report["tables"] if each["title"] == title)
    return {next(iter(row.values())): row for row in rows}


def test_scenes_are_ranked_by_capped_error(bench):
    report = bench(
        "rotation --set clock.frames=40 --tracker rbf --tracker anchored --tracker phase"
    )
    errors = {
        n: row["capped error, px"] for n, row in table(report, "scenarios: precision").items()
    }
    assert next(iter(errors)) == "anchored"
    assert list(errors.values()) == sorted(errors.values())
    scenario = load("rotation").with_settings({"clock.frames": 40})
    assert errors["rbf"] == score(simulate(scenario), "rbf").capped
    assert table(report, "scenarios: capped error, px")["rotation"]["best peer"] == errors["phase"]


def test_each_folder_is_a_corpus_whose_figure_is_the_mean_over_its_clips(folder, bench):
    folder("boxed", long=(21, "10,40"), short=(5, "10,40"))
    folder("exact", a=(11, ","))
    folder("rough", a=(11, ","))
    report = bench("boxed exact --loose rough --tracker mine.py:Still --tracker anchored")
    still = {(r["corpus"], r["scene"]): r for r in report["results"] if r["tracker"] == "Still"}
    # 5 + 3 px are passed after frame 6, and 5 + 4 px after frame 7.
    assert (still["boxed", "long"]["held"], still["boxed", "short"]["held"]) == (6 / 20, 1)
    assert table(report, "boxed: holding")["Still"] | {"µs a frame": 0} == pytest.approx(
        {"tracker": "Still", "held, %": 65, "lost, %": 0, "wrong, %": 35}
        | {"confidently wrong, %": 32.5, "µs a frame": 0}
    )
    # At 1.75 px a frame, 4 px are passed after frame 2, and 16 px after frame 9.
    assert still["exact", "a"]["held"] == still["rough", "a"]["held"] == 0.9
    assert [still[name, "a"]["confidently_wrong"] for name in ("exact", "rough")] == [0.8, 0.1]
    assert table(report, "boxed: holding")["anchored"]["held, %"] == 100


def test_every_third_clip_is_set_aside_and_never_shown_by_name(folder, bench, command):
    folder("clips", **dict.fromkeys("gfedcba", (3, "9,9")))
    report = bench("--set-aside clips --tracker anchored")
    assert [r["scene"] for r in report["results"] if r["set_aside"]] == ["c", "f"]
    assert table(report, "clips, set aside: holding")["anchored"]["held, %"] == 100
    assert list(table(report, "clips: held, %")) == list("abdeg")
    tuning = bench("--set-aside clips --tuning --tracker anchored")
    assert [r["scene"] for r in tuning["results"]] == list("abdeg")
    text = command("bench --set-aside clips --tracker anchored --only accuracy --jobs 1").out
    assert max(map(len, text.splitlines())) <= 80


def test_boxes_are_carried_through_effects(folder, bench):
    folder("clips", a=(21, "90,90"))
    effects = "--set camera.shake=1 --set occlusion.start=3 --set occlusion.frames=2"
    report = bench(f"clips {effects} --tracker mine.py:Still --tracker rbf")
    assert table(report, "clips: holding")["Still"]["held, %"] == 100


def test_a_clip_may_have_a_folder_of_its_own(command, bench):
    Path("clips/two").mkdir(parents=True)
    command("export blob --out clips/one.mp4 --set clock.frames=12")
    command("export blob --out clips/two/clip.mp4 --set clock.frames=12")
    Path("clips/two/clip.reference.csv").rename("clips/two/reference.csv")
    assert [r["scene"] for r in bench("clips --tracker anchored")["results"]] == ["one", "two"]


def test_a_tracker_that_fails_or_refuses_is_lost_there_and_named(folder, bench):
    folder("clips", blank=(7, ","), long=(7, ","), short=(4, ","))
    Path("clips/blank.csv").write_text("frame,x,y\n0,60,130\n1,60,130\n")
    report = bench("clips --tracker mine.py:Brittle --tracker anchored")
    lost = {(r["tracker"], r["scene"]): r["lost"] for r in report["results"] if r["lost"]}
    assert lost == {("anchored", "blank"): 1, ("Brittle", "long"): 0.5}
    notes = " ".join(report["notes"])
    assert "anchored is counted as lost on blank" in notes
    assert "Brittle is counted as lost on long: tracker Brittle failed at frame 4" in notes


def test_earlier_results_stand_in_for_all_but_the_trackers_that_are_named(folder, bench, command):
    folder("clips", a=(5, ","), b=(5, ","))
    first = bench("clips --tracker rbf --tracker anchored")
    for result in first["results"]:
        result["held"] = 0.25
    Path("first.json").write_text(json.dumps(first))
    second = bench("clips --tracker anchored --earlier first.json")
    held = {name: row["held, %"] for name, row in table(second, "clips: holding").items()}
    assert held == {"anchored": 100, "rbf": 25}
    assert "2 results came from first.json" in second["notes"][-1]
    assert bench("--earlier first.json")["results"] == first["results"]
    assert command("bench clips --earlier first.json --mark-count 2").refused("from 1 mark")
    assert command("bench clips --earlier clips/a.csv").refused("not the accuracy")
    assert command("bench --loose nowhere").refused("nowhere is not a folder")


def records(corpus, seed, shares, scene="a"):
    blank = dict.fromkeys(Record.model_fields) | {"set_aside": False, "boxed": True}
    blank |= {"corpus": corpus, "scene": scene, "seed": seed, "conditions": "", "microseconds": 1}
    return [Record(**blank | {"tracker": f"t{n}", "held": held}) for n, held in enumerate(shares)]


def test_scenes_and_clips_are_compared_by_rank():
    scenes = records("scenes", 0, [0.1, 0.2, 0.3, 0.4, 0.9])
    one = records("one", None, [0.5, 0.6, 0.8, 0.7, 0.9])
    other = records("other", None, [0.9, 0.7, 0.6, 0.5, 0.0])
    *_, sheet = findings(scenes + one + other).sheets
    # Spearman's 1 − 6 Σd² / (n³ − n); the pooled clips rank as 4.5, 3, 4.5, 2, 1.
    pooled = np.corrcoef([1, 2, 3, 4, 5], [4.5, 3, 4.5, 2, 1])[0, 1]
    assert [row[2] for row in sheet.rows] == pytest.approx([pooled, 1 - 6 * 2 / 120, -1])
    assert sheet.rows[0][:2] == ["scenes against one with other", 5]


def test_a_tracker_with_results_on_part_of_a_corpus_is_left_out():
    found = findings(records("clips", None, [0.5, 1]) + records("clips", None, [0.7], "b"))
    assert [row[:2] for row in found.sheets[0].rows] == [["t0", 60]]
    assert "only part of clips: t1" in found.notes[1]


def test_suites_hold_ready_scenarios_and_hide_none():
    assert {name for suite in SUITES.values() for name in suite.scenarios} <= SCENARIOS.keys()
    assert not SUITES.keys() & SCENARIOS.keys()


def test_marks_help_every_tracker_and_are_not_scored():
    scenario = (
        load("rotation").with_settings({"clock.frames": 41}).with_trackers("template", "anchored")
    )
    alone, marked = (
        benchmark(scenario, 0, protocol) for protocol in (Protocol(), Protocol(True, mark_every=5))
    )
    assert marked["template"].score.capped < alone["template"].score.capped / 2
    assert marked["template"].score.scored == marked["anchored"].score.scored == 41 - 9
