import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import imageio.v3 as iio
import numpy as np
import pytest

import testbed
from testbed.io.marks import read_points

COLUMNS = ["frame", "time", "x", "y", "status", "uncertainty", "angle", "scale"]

SCRIPTED = """
import signal

class Scripted:
    def start(self, image, point):
        self.count = 0
        print("chatter")

    def update(self, image):
        self.count += 1
        if self.count == {interrupt_at}:
            signal.raise_signal(signal.SIGINT)
        return None if self.count == 2 else (self.count, 7)
"""


def scripted(interrupt_at=None):
    Path("mine.py").write_text(SCRIPTED.format(interrupt_at=interrupt_at))
    return "--tracker", "mine.py:Scripted"


def test_a_click_gives_a_track_on_standard_output_and_talk_on_standard_error(command, clip):
    answer = command("track", clip.path, "--at", "50,50")
    table = answer.table()
    assert answer.code == 0
    assert list(table) == COLUMNS
    assert table["status"] == ["marked"] + ["tracked"] * 39
    assert np.array(table["time"], float) == pytest.approx(np.arange(40) / 25)
    assert answer.xy() == pytest.approx(clip.first(range(40)), abs=0.25)
    assert np.array(table["scale"][1:], float) == pytest.approx(1, abs=0.05)
    assert answer.out.splitlines()[1].endswith("marked,0.000,0.00,1.0000")
    assert all(words in answer.err for words in ("never lost", "is good", "would help most"))


def test_a_range_keeps_the_frame_numbers_and_fps_sets_the_times(command, clip):
    options = "--at 55,52 --start 4 --end 16 --step 3 --fps 2000"
    answer = command("track", clip.path, *options.split())
    frames = [4, 7, 10, 13, 16]
    assert answer.table()["frame"] == [str(frame) for frame in frames]
    assert np.array(answer.table()["time"], float) == pytest.approx(np.array(frames) / 2000)
    assert answer.xy() == pytest.approx(clip.first(frames), abs=0.25)


def test_frames_with_no_times_leave_the_column_empty(command, clip):
    Path("frames").mkdir()
    for n in range(3):
        iio.imwrite(f"frames/{n}.png", clip.picture(n))
    answer = command("track", "frames", "--at", "50,50")
    assert answer.table()["time"] == [""] * 3
    assert "--fps" in answer.err
    answer = command("track frames --at 50,50 --fps 30000/1001 --out -")
    assert answer.table()["time"][1] == "0.033367"


def test_several_points_are_named_as_text_and_read_back(command, clip):
    points = ["--at", 'nose, "left"=50,50', "--at", "=1+1;@a=190,110"]
    table = command("track", clip.path, *points, "--out", "two.csv").table("two.csv")
    assert list(table) == [*COLUMNS, "point"]
    assert set(table["point"]) == {'nose, "left"', "'=1+1;'@a"}
    assert list(read_points(Path("two.csv"))) == ['nose, "left"', "=1+1;@a"]
    first, second = read_points(Path("two.csv")).values()
    assert first.xy == pytest.approx(clip.first(range(40)), abs=0.25)
    assert second.xy == pytest.approx(clip.second(range(40)), abs=0.25)


def test_marks_are_followed_both_ways_and_join_a_click(command, clip):
    Path("marks.csv").write_text("frame,x,y\n20,75,60\n")
    alone = command("track", clip.path, "--marks", "marks.csv")
    assert alone.xy() == pytest.approx(clip.first(range(40)), abs=0.25)
    command("track", clip.path, "--marks", "marks.csv", "--at", "50,50", "--out", "both.csv")
    # Of a track that is given as marks, only the marked rows count.
    status = command("track", clip.path, "--marks", "both.csv").table()["status"]
    assert [n for n, word in enumerate(status) if word == "marked"] == [0, 20]


def test_a_users_tracker_is_followed_and_its_printing_stays_out_of_the_track(command, clip):
    answer = command("track", clip.path, "--at", "50,50", "--end", 3, *scripted())
    assert answer.out.splitlines()[2:] == [
        "1,0.040000,1.000,7.000,tracked,,,",
        "2,0.080000,,,lost,,,",
        "3,0.120000,3.000,7.000,tracked,,,",
    ]
    assert "chatter" in answer.err
    assert "would help most at frame 2" in answer.err


def test_a_truncated_file_keeps_its_rows_and_says_where_it_ended(command, clip):
    whole = clip.path.read_bytes()
    Path("cut.mkv").write_bytes(whole[: len(whole) // 2])
    answer = command("track", "cut.mkv", "--at", "50,50", "--out", "cut.csv", "--overlay", "o.mp4")
    xy = answer.xy("cut.csv")
    assert answer.code != 0
    assert 10 < len(xy) < 25
    assert f"ends after frame {len(xy) - 1}" in answer.err.splitlines()[-1]
    assert xy == pytest.approx(clip.first(range(len(xy))), abs=0.25)
    assert Path("o.mp4").exists()


def test_ctrl_c_keeps_the_rows_so_far_and_the_whole_track_from_before(command, clip):
    Path("track.csv").write_text("whole")
    options = ["--at", "50,50", "--out", "track.csv", "--force", *scripted(interrupt_at=5)]
    answer = command("track", clip.path, *options)
    assert answer.code == 130
    assert Path("track.csv").read_text() == "whole"
    assert answer.table("track.partial.csv")["frame"] == list("012345")


def test_one_bad_video_does_not_stop_the_rest(command, clip):
    videos = [Path(folder, "clip.mkv") for folder in "abc"]
    for video in videos:
        video.parent.mkdir()
        shutil.copy(clip.path, video)
    videos[1].write_text("no video")
    answer = command("track", *videos, "--at", "50,50", "--out", "out", "--save", "{name}.run")
    assert answer.code != 0
    assert "1 of 3 videos failed" in answer.err
    assert sorted(path.name for path in Path("out").iterdir()) == ["a-clip.csv", "c-clip.csv"]
    assert len(answer.xy("out/c-clip.csv")) == len(testbed.load_run("c-clip.run").frames) == 40


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--at 50", "X,Y"),
        ("--at nan,3", "X,Y"),
        ("--at 500,50", "outside"),
        ("--at 200,20", "featureless"),
        ("--at a=50,50 --at a=190,110", "two points"),
        ("--at 50,50 --start 40", "whose last frame is 39"),
        ("--at 50,50 --start 9 --end 3", "--end 3 is before --start 9"),
        ("--at 50,50 --end 3 --start 9", "--end 3 is before --start 9"),
        ("--at a=50,50 --at sky=200,20", "sky: the patch at (200, 20)"),
        ("--at 50,50 --out track.xlsx", ".csv"),
        ("--at 50,50 --html -", "name a file"),
        ("--at 50,50 --fps 1/0", "--fps"),
        ("--marks marks.csv --start 5 --end 9", "only in 0: widen --start"),
        ("--marks marks.csv --start 50", "whose last frame is 39"),
        ("--at 50,50 --fps 0", "--fps"),
        ("--at 50,50 --tracker anchord", "'anchored'"),
        ("--at 50,50 --tracker rbf --tracker anchored", "one --tracker"),
        ("--at 50,50 --set clock.drops=0.5", "no effect"),
        ("--at 50,50 --point nose", "--marks"),
        ("--at 50,50 --figure plot.doc", ".png"),
        ("--at 50,50 --html marks.csv", "--force"),
        ("--at 50,50 other.mp4", "--out FOLDER"),
        ("--at 50,50 other.mp4 --out one.csv", "several videos"),
        ("--marks marks.csv --out marks.csv --force", "is an input"),
    ],
)
def test_bad_input_gets_one_line_and_no_rows(command, clip, options, words):
    Path("marks.csv").write_text("frame,x,y\n0,50,50\n")
    scripted()
    assert command("track", clip.path, *options.split()).refused(words)


@pytest.mark.parametrize("given", ["at", "marks"])
def test_the_python_entry_gives_a_run_and_counts_each_frame_once(clip, given):
    steps = []
    Path("marks.csv").write_text("frame,x,y\n0,50,50\n")
    point = {"at": (50, 50)} if given == "at" else {"marks": "marks.csv"}
    run = testbed.track_video(clip.path, **point, progress=steps.append)
    assert run.tracks["tag"].xy == pytest.approx(clip.first(range(40)), abs=0.25)
    assert sum(steps) == 40


def test_marks_past_the_end_are_refused_as_a_reference_is(command, clip):
    Path("far.csv").write_text("frame,x,y\n0,50,50\n600,9,9\n")
    for name, option in (("track", "--marks"), ("mark", "--marks"), ("run", "--reference")):
        assert command(name, clip.path, option, "far.csv").refused("or add --end 39")
    assert command("track", clip.path, "--marks", "far.csv", "--end", 39).code == 0


def test_a_featureless_mark_stands_only_where_it_strands_no_frame(command, clip):
    Path("sky.csv").write_text("frame,x,y\n0,50,50\n20,200,20\n")
    assert command("track", clip.path, "--marks", "sky.csv").refused("frame 20 is featureless")
    Path("sky.csv").write_text("frame,x,y\n0,50,50\n20,200,20\n30,87.5,65\n")
    answer = command("track", clip.path, "--marks", "sky.csv")
    assert "1 featureless mark: check frame 20" in answer.err
    assert "lost" not in answer.table()["status"]


@pytest.mark.parametrize("words", ["track --at 50,50", "run --reference {reference}"])
def test_a_closed_pipe_costs_no_file(clip, words):
    reader, writer = os.pipe()
    os.close(reader)
    script = "import sys; from scenarios.cli import main; sys.exit(main())"
    words = [word.format(reference=clip.reference) for word in words.split()]
    line = [sys.executable, "-c", script, *words, clip.path, "--end", "5", "--save", "a.rbfrun"]
    code = subprocess.run(line, stdout=writer, stderr=writer).returncode
    os.close(writer)
    assert code == 0
    assert len(testbed.load_run("a.rbfrun").frames) == 6


def test_ctrl_c_during_the_overlay_says_what_was_not_written(command, clip, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("reports.write_overlay", interrupt)
    answer = command("track", clip.path, "--at", "50,50", "--save", "a.run", "--overlay", "a.mp4")
    assert answer.code == 130
    assert "a.mp4 was not written" in answer.err
    assert "a.run was not" not in answer.err


def test_an_archive_and_a_lone_picture_are_told_from_damage(command, clip):
    iio.imwrite("one.png", clip.picture(0))
    shutil.make_archive("project", "zip", clip.path.parent)
    assert command("track one.png --at 50,50").refused("name the folder")
    assert command("track project.zip --at 50,50").refused("unzip it")


def test_a_loss_that_is_marked_as_hidden_asks_for_no_more_marks(command):
    hide = "--set clock.frames=60 --set occlusion.start=30 --set occlusion.frames=40"
    command(f"export aircraft --out hidden.mp4 {hide}")
    header, first, *_ = Path("hidden.reference.csv").read_text().splitlines()
    Path("marks.csv").write_text(f"{header}\n{first}\n45,,\n")
    advice = command("track hidden.mp4 --marks marks.csv").err.partition("help most at")[2]
    assert max(map(int, re.findall(r"\d+", advice.splitlines()[0]))) < 30
