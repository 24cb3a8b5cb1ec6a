"""Several windows on one file of marks."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rbfcore.errors import InputError
from testbed.io.marks import read_points
from testbed.io.marksheet import MarkSheet

FILE = Path("marks.csv")


def window(point, path=FILE):
    return MarkSheet(path, point, Path("clip.mp4"))


def saved(path=FILE):
    return {name: each.marks() for name, each in read_points(path).items()}


def test_windows_that_save_at_once_lose_nothing_and_leave_nothing():
    def click(sheet, frames):
        for frame in frames:
            sheet.put(frame, (frame, 1))

    sheets = [window("nose"), window("nose"), window("tail")]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(click, sheets, [range(5), range(5, 10), range(10)]))
    marks = {frame: (frame, 1) for frame in range(10)}
    assert saved() == {"nose": marks, "tail": marks}
    assert list(Path().iterdir()) == [FILE]


def test_undo_takes_back_only_its_own_change():
    one, two = window("nose"), window("nose")
    one.put(1, (1.23456, 1))
    two.put(2, (2, 2))
    assert one.undo() == 1
    assert saved() == {"nose": {2: (2, 2)}}
    assert one.marks == {2: (2, 2)}


def test_a_mark_is_shown_before_another_window_may_replace_it():
    one, two = window("nose"), window("nose")
    one.put(1, (1, 1))
    with pytest.raises(InputError, match="frame 1 was marked in another window"):
        two.put(1, (2, 2))
    assert two.marks == saved()["nose"] == {1: (1, 1)}
    two.put(1, (2, 2))
    with pytest.raises(InputError, match="another window"):
        one.undo()
    assert one.undo() is None
    assert saved() == {"nose": {1: (2, 2)}}


def test_windows_on_a_file_that_is_only_read_share_its_edits():
    FILE.write_text("frame,x,y,point,note\n0,1,2,a,blurred\n0,3,4,b,\n")
    a, b = window("a"), window("b")
    a.put(1, None)
    b.remove(0)
    b.put(2, (5, 6))
    assert saved(a.path) == {"a": {0: (1, 2), 1: None}, "b": {2: (5, 6)}}


def test_notes_that_were_added_meanwhile_are_not_written_over():
    sheet = window(None)
    FILE.write_text(text := "frame,x,y,note\n0,1,2,blurred\n")
    with pytest.raises(InputError, match="more than marks"):
        sheet.put(1, (3, 4))
    assert FILE.read_text() == text
