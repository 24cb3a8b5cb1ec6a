import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from PIL import Image, ImageGrab

from rbfcore.errors import InputError
from testbed.io.marks import read_reference
from testbed.io.marksheet import MarkSheet

PATIENCE = 90  # seconds; only a failure waits this long
SKY = 90


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


class Desk:
    """A command's window on a screen of its own, looked at and clicked as a person would."""

    def __init__(self, display, clip):
        self.display, self.clip = display, clip
        self.environment = os.environ | {"DISPLAY": display, "MPLBACKEND": "TkAgg"}

    def start(self, *words):
        script = "import sys; from scenarios.cli import main; sys.exit(main())"
        command = [sys.executable, "-c", script, *map(str, words)]
        self.process = subprocess.Popen(command, env=self.environment, stderr=subprocess.PIPE)
        self.corner, self.size = wait_for(self._find_the_picture)

    def finish(self):
        _, talk = self.process.communicate(timeout=PATIENCE)
        assert self.process.returncode == 0, talk
        return talk.decode()

    def screen(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.display))

    def do(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True)

    def on_screen(self, point):
        share = (np.array(point) + 0.5) / (self.clip.width, self.clip.height)
        return (self.corner + share * self.size).round().astype(int)

    def click(self, point, button=1):
        self.do("mousemove", *self.on_screen(point), "click", button)

    def shows_a_ring_at(self, point):
        x, y = self.on_screen(point)
        near = self.screen()[y - 12 : y + 12, x - 12 : x + 12].astype(int)
        ring = np.argwhere(near[..., 2] - near[..., 0] > 100)
        return len(ring) > 20 and np.abs(ring.mean(axis=0) - 11.5).max() < 2.5

    def _find_the_picture(self):
        assert self.process.poll() is None, self.process.stderr.read()
        levels = self.screen()[:, :900]
        red, green, blue = ((levels >= SKY - 1) & (levels <= SKY + 1)).transpose(2, 0, 1)
        sky = red & green & blue
        columns, rows = (np.flatnonzero(sky.sum(axis) > 300) for axis in (0, 1))
        if len(columns) and len(rows):
            return np.array([columns[0], rows[0]]) - 1, np.array(
                [np.ptp(columns), np.ptp(rows)]
            ) + 2
        return None


@pytest.fixture
def desk(require, clip):
    require(shutil.which("Xvfb") and shutil.which("xdotool"), "Xvfb and xdotool are not installed")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1300x800x24", "-noreset"]
    command += ["-dpi", "96"]  # at any other, the window changes its size after it first shows
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        desk = Desk(f":{server.stdout.readline().strip()}", clip)
        yield desk
        desk.process.kill()
        server.terminate()


def test_a_click_chooses_the_point_to_track(desk, clip):
    desk.start("track", clip.path, "--out", "track.csv")
    desk.click((200, 20))  # bare sky, which Enter must not take
    desk.do("key", "Return")
    desk.click((190, 110))
    desk.do("key", *["shift+Right"] * 8, "Return")
    assert "You clicked --at" in desk.finish()
    track = read_reference(Path("track.csv")).xy
    assert track - (2, 0) == pytest.approx(clip.second(range(40)), abs=0.7)


def test_a_ruler_is_drawn_and_its_length_typed(desk, clip):
    desk.start("track", clip.path, "--out", "track.csv")
    desk.click((50, 50))
    desk.do("key", "r")
    for end in ((20, 140), (220, 140)):
        desk.click(end)
        desk.do("key", "Return")
    desk.do("key", "Return", "4", "1", "BackSpace", "0", "c", "m", "Return", "Return")
    assert re.search(r"You drew --ruler [\d.,]+=40cm", desk.finish())
    found = np.genfromtxt("track.csv", delimiter=",", names=True)
    assert found["vx"][1:-1].mean() == pytest.approx(1.25 * clip.fps * 40 / 200, rel=0.01)


def test_with_no_display_a_ruler_to_be_drawn_says_what_to_pass(command, clip):
    matplotlib.use("agg")
    answer = command("track", clip.path, "--at", "50,50", "--ruler", "20 cm")
    assert answer.refused("pass it as --ruler X1,Y1,X2,Y2=20cm")


def test_marks_are_added_moved_and_deleted_and_saved_as_they_go(desk, clip):
    def saved():
        return read_reference(Path("marks.csv")).marks()

    desk.start("mark", clip.path, "--marks", "marks.csv", "--at", "50,50")
    desk.do("mousemove", 5, 5, "key", "Up", "Up")
    wait_for(lambda: desk.shows_a_ring_at(clip.first(20)))
    desk.click((78, 60))
    wait_for(lambda: 20 in saved())
    desk.click((75, 60))
    desk.do("key", "Right", "h", "Up")
    desk.click(clip.first(31))
    wait_for(lambda: 31 in saved())
    desk.do("key", "Delete", "bracketleft", "Delete", "u", "q")
    assert "3 marks in marks.csv" in desk.finish()
    assert saved() == {0: (50, 50), 20: pytest.approx((75, 60), abs=0.7), 21: None}


@pytest.mark.parametrize(("name", "words"), [("track", "--at X,Y"), ("mark", "frame,x,y")])
def test_with_no_display_the_frame_is_written_with_axes(command, clip, name, words):
    matplotlib.use("agg")
    Path("glide.frame3.png").write_text("mine")
    answer = command(name, clip.path, "--start", 3)
    assert answer.refused(words)
    assert "glide.frame3.new.png" in answer.err
    assert Path("glide.frame3.png").read_text() == "mine"
    with Image.open("glide.frame3.new.png") as picture:
        assert np.median(picture.convert("L")) == pytest.approx(SKY, abs=1)


def test_editing_one_point_keeps_the_others(clip):
    path = Path("marks.csv")
    for name, point in (("nose", (1, 2)), ("tail", (3, 4))):
        MarkSheet(path, name, clip.path).put(5, point)
    sheet = MarkSheet(path, "nose", clip.path)
    sheet.put(6, None)
    assert read_reference(path, "nose").marks() == {5: (1, 2), 6: None}
    assert read_reference(path, "tail").marks() == {5: (3, 4)}


def test_a_sheet_whose_marks_were_all_deleted_opens_again(clip):
    sheet = MarkSheet(Path("marks.csv"), None, clip.path)
    sheet.put(5, (1, 2))
    sheet.remove(5)
    assert MarkSheet(Path("marks.csv"), None, clip.path).marks == {}


@pytest.mark.parametrize("text", ["frame,x,y,note\n5,1,2,blurred\n", "frame,x,y\n# why\n5,1,2\n"])
def test_a_file_that_holds_more_than_marks_is_left_alone(clip, text):
    Path("notes.csv").write_text(text)
    MarkSheet(Path("notes.csv"), None, clip.path).put(6, (3, 4))
    assert Path("notes.csv").read_text() == text
    assert read_reference(Path("notes.marks.csv")).marks() == {5: (1, 2), 6: (3, 4)}


def test_a_second_sitting_goes_on_from_the_first(clip):
    notes = Path("notes.csv")
    notes.write_text("frame,x,y,point,note\n5,1,2,a,blurred\n5,3,4,b,\n")
    for frame, point in ((6, "a"), (7, "b"), (8, "a")):
        MarkSheet(notes, point, clip.path).put(frame, None)
    assert list(read_reference(Path("notes.marks.csv"), "a").marks()) == [5, 6, 8]
    assert list(read_reference(Path("notes.marks.csv"), "b").marks()) == [5, 7]
    os.utime("notes.marks.csv", (0, 0))
    with pytest.raises(InputError, match="newer than its edits"):
        MarkSheet(notes, "a", clip.path)


@pytest.mark.parametrize("read_only", [False, True])
def test_videos_of_one_name_keep_their_own_marks(monkeypatch, read_only):
    videos = [Path("day1/clip.mp4"), Path("day2/clip.mp4"), Path("day2/clip.avi")]
    monkeypatch.setattr(os, "access", lambda path, _: not (read_only and "day" in Path(path).name))
    for frame, video in enumerate(videos):
        video.parent.mkdir(exist_ok=True)
        MarkSheet(None, None, video).put(frame, (1, 2))
    for frame, video in enumerate(videos):
        sheet = MarkSheet(None, None, video.absolute())
        assert sheet.marks == {frame: (1, 2)}
        assert sheet.path.parent.samefile("." if read_only else video.parent)


def test_at_replaces_the_files_mark_as_it_does_in_track(command, clip, monkeypatch):
    monkeypatch.setattr("scenarios.marking.editing.edit_marks", lambda *_: None)
    Path("marks.csv").write_text("frame,x,y\n0,48,49\n")
    assert "from 48,49" in command("mark", clip.path, "--marks", "marks.csv", "--at", "50,50").err
    assert read_reference(Path("marks.csv")).marks() == {0: (50, 50)}
