"""Suggested commands run as they are printed."""

import errno
import shutil
from pathlib import Path

from scenarios.cli.streams import outliving_readers
from testbed.io.shell import command_line


def test_a_video_whose_name_is_like_an_option(command, clip, monkeypatch):
    shutil.copy(clip.path, "-x y.mkv")
    monkeypatch.setattr("scenarios.marking.marks_file.edit_marks", lambda *_: None)
    said = command("track './-x y.mkv' --at 50,50 --end 20 --set anchored.radius=40").err
    said = command(said.partition("To add it: rbftrack")[2]).err
    tracked = command(said.partition("To track from them: rbftrack")[2])
    assert len(tracked.xy()) == 21
    assert "--set anchored.radius=40" in said


def test_windows_shells_get_double_quotes():
    words = ["rbftrack", r"C:\My clips\a.mp4", r"C:\a.csv", "1,2", "a&b", 'say "a"', "My dir\\"]
    assert command_line(words, windows=True) == (
        r'rbftrack "C:\My clips\a.mp4" C:\a.csv "1,2" "a&b" "say ""a""" "My dir\\"'
    )


def test_a_closed_pipe_as_windows_reports_it_is_outlived(monkeypatch):
    class Closed:
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

        def flush(self):
            pass

        def fileno(self):
            return file.fileno()

    with Path("stream").open("w") as file:
        monkeypatch.setattr("sys.stdout", Closed())
        with outliving_readers():
            print("a row")
        print("this goes nowhere from now on", file=file)
    assert Path("stream").read_text() == ""
