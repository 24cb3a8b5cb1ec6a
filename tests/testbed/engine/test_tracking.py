"""Clicks and marks, which are one engine's work."""

from pathlib import Path

import av
import numpy as np
import pytest

import testbed
from rbfcore import InputError
from reports.tracks import reviews, track_verdicts
from testbed.footage.lazy import LazyPicture
from testbed.io.marks import read_reference
from testbed.model.track import Status

FAILING = """
class Failing:
    def __init__(self, at=-1):
        self.at = at
    def start(self, image, point):
        self.point = point
    def update(self, image, frame):
        if frame == self.at:
            raise ValueError("no more")
        return self.point[0] + frame / 8, self.point[1]
"""


@pytest.mark.parametrize("tracker", ["anchored", "rbf", "template", "mine.py:Failing"])
def test_a_click_and_one_row_of_marks_give_the_same_rows(command, clip, tracker):
    Path("mine.py").write_text(FAILING)
    Path("marks.csv").write_text("frame,x,y\n0,50,50\n")
    clicked = command("track", clip.path, "--at", "50,50", "--tracker", tracker)
    marked = command("track", clip.path, "--marks", "marks.csv", "--tracker", tracker)
    assert clicked.out == marked.out
    assert len(clicked.xy()) == 40


def test_a_peer_goes_both_ways_from_marks_that_are_given_as_a_mapping(clip):
    marks = {10: clip.first(10), 20: None, 30: tuple(clip.first(30))}
    track = testbed.track_video(clip.path, marks=marks, tracker="phase").tracks["tag"]
    assert track.status[[10, 20, 30]].tolist() == [Status.MARKED, Status.HIDDEN, Status.MARKED]
    seen = np.arange(40) != 20
    assert track.xy[seen] == pytest.approx(clip.first(range(40))[seen], abs=0.25)
    named = testbed.track_video(clip.path, marks={"a": marks, "b": {5: clip.second(5)}})
    assert named.tracks["b"].xy == pytest.approx(clip.second(range(40)), abs=0.25)


@pytest.mark.parametrize(
    ("marks", "words"),
    [
        ({3: None}, "no position"),
        ({500: (50, 50)}, "past the end"),
        ({0: (50, 50), 9: (400, 5)}, "outside the 240×160 picture of frame 9"),
        ({0: (200, 20)}, "featureless"),
        ({0: 5}, r"a point is \(x, y\)"),
        ({-1: (5, 5)}, "must map frames"),
        ([(0, 5, 5)], "a mapping such as"),
    ],
)
def test_useless_marks_are_refused(clip, marks, words):
    with pytest.raises(InputError, match=words):
        testbed.track_video(clip.path, marks=marks)


@pytest.mark.parametrize(("at", "frames"), [(25, range(25)), (3, range(4, 11))])
def test_a_tracker_that_raises_under_marks_keeps_its_rows(clip, at, frames):
    Path("mine.py").write_text(FAILING)
    run = testbed.track_video(
        clip.path, marks={10: (50, 50), 30: (60, 50)}, tracker="mine.py:Failing",
        settings={"Failing.at": at},
    )  # fmt: skip
    assert run.cut_short.startswith(f"tracker Failing failed at frame {at}: ValueError: no more")
    assert run.frames[run.tracks["tag"].status != Status.MISSED].tolist() == list(frames)


def test_a_track_that_broke_off_is_never_called_good(clip):
    whole = clip.path.read_bytes()
    Path("cut.mkv").write_bytes(whole[: len(whole) // 2])
    run = testbed.track_video("cut.mkv", (50, 50))
    said = " ".join(track_verdicts(run, reviews(run)))
    assert said.startswith("The track broke off")
    assert "good" not in said


def test_a_hidden_mark_has_its_own_status_and_reads_back_as_hidden(command, clip):
    Path("marks.csv").write_text("frame,x,y\n0,50,50\n7,,\n")
    done = command("track", clip.path, "--marks", "marks.csv", "--out", "a.csv")
    assert Path("a.csv").read_text().splitlines()[8] == "7,0.280000,,,hidden,,,"
    assert "never lost. It is marked as hidden in 1." in done.err
    assert command("track", clip.path, "--marks", "a.csv").out == Path("a.csv").read_text()


@pytest.fixture
def woven(clip):
    """The clip's pictures as the fields of 20 frames, top first, in a file that doesn't say so."""
    with av.open("woven.mkv", "w") as container:
        stream = container.add_stream("ffv1", rate=25)
        stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = clip.width, clip.height, "gray"
        for n in range(20):
            picture = clip.picture(2 * n)
            picture[1::2] = clip.picture(2 * n + 1)[1::2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "gray")))
        container.mux(stream.encode())
    return "track woven.mkv --interlaced top"


def test_interlaced_video_has_a_row_for_each_frame_or_each_field(command, clip, woven):
    Path("marks.csv").write_text("frame,x,y\n5,62.5,55\n15,87.5,65\n")
    for given in ("--at 50,50", "--marks marks.csv"):
        frames = command(f"{woven} {given}")
        command(f"{woven} {given} --fields --out fields.csv --save a.rbfrun --force")
        table = frames.table("fields.csv")
        assert frames.xy() == pytest.approx(clip.first(range(0, 40, 2)), abs=0.25)
        assert frames.xy("fields.csv") == pytest.approx(clip.first(range(40)), abs=0.25)
        assert table["field"] == ["0", "1"] * 20
        assert np.array(table["time"], float) == pytest.approx(np.arange(40) / 50)
        assert read_reference(Path("fields.csv")).xy == pytest.approx(frames.xy())
    second = testbed.load_run("a.rbfrun").tracks["tag"].second_field
    assert second.xy == pytest.approx(clip.first(range(1, 40, 2)), abs=0.25)
    assert command("track", clip.path, "--at", "50,50", "--fields").refused("--interlaced")


def test_the_shared_faults_of_footage_are_tracked_rightly(shared):
    folder = shared / "faults" / "tracking" / "interlaced"
    reference = read_reference(folder / "reference.csv")
    run = testbed.track_video(next(folder.glob("clip.*")), reference.xy[0])
    assert run.tracks["tag"].xy == pytest.approx(reference.xy, abs=0.5)
    run = testbed.track_video(shared / "faults" / "files" / "split_recording", (100, 120))
    assert len(run.frames) == 30
    assert run.tracks["tag"].xy[1] == pytest.approx((102.0, 122.8), abs=0.2)


def test_many_points_read_the_footage_no_more_often_than_two(clip, monkeypatch):
    def openings(count):
        calls = []
        with monkeypatch.context() as patch:
            patch.setattr(
                av, "open", lambda *a, real=av.open, **k: calls.append(a) or real(*a, **k)
            )
            marks = {f"p{n}": {n % 2: (50, 50), 4: clip.first(4)} for n in range(count)}
            testbed.track_video(clip.path, marks=marks, end=5)
        return len(calls)

    assert openings(30) == openings(2)


def test_every_point_of_a_file_is_followed_unless_some_are_chosen(command, clip):
    Path("two.csv").write_text("frame,x,y,point\n0,50,50,a\n0,190,110,b\n")
    assert list(testbed.track_video(clip.path, marks="two.csv", end=2).tracks) == ["a", "b"]
    assert list(testbed.track_video(clip.path, marks="two.csv", point="b", end=2).tracks) == ["b"]
    assert command("track", clip.path, "--marks", "two.csv", "--at", "9,9").refused("NAME=X,Y")


def test_a_colour_frame_is_converted_only_around_the_point(shared, monkeypatch):
    monkeypatch.setattr(LazyPicture, "__array__", lambda *_, **__: 1 / 0)
    folder = shared / "faults/tracking/equal_brightness"
    truth = read_reference(folder / "reference.csv").xy
    track = testbed.track_video(folder / "clip.mp4", tuple(truth[0])).tracks["tag"]
    assert np.abs(track.xy - truth).max() < 1
