"""A file of marks that is being edited. Every change is saved at once, and can be undone."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from rbfcore.errors import InputError
from rbfcore.tracker import Point
from testbed.io.locks import locked
from testbed.io.marks import UNNAMED, Footage, read_marks, read_points
from testbed.io.marks.builder import point_name
from testbed.io.tables import reference_lines
from testbed.io.writing import check_outputs, check_table_name, write_text
from testbed.model.reference import Reference

Marks = dict[int, Point | None]  # None where the tag can't be seen
_SUFFIX = ".marks.csv"
_NO_MARKS = b"frame,x,y\n"
_PATIENCE = 10  # seconds to wait for another window's save


class MarkSheet:
    """One point's marks. A save changes one frame in the file as it then is, and no more."""

    def __init__(
        self, path: Path | None, point: str | None, video: Path, footage: Footage | None = None
    ) -> None:
        """With no `path`, the video's own file.

        A file that holds more than marks is only read: `path` is then one beside it.
        """
        self._video = video
        self._name = point_name(point or UNNAMED)
        self._history: list[tuple[int, Marks]] = []  # a frame, and the mark that it had, if any
        self._imported: Marks = {}  # from a file that is only read, until they are first saved
        self.marks: Marks = {}
        self._open(path or _own_file(video), point and self._name, footage)
        check_outputs([self.path], [video], force=True)
        if not self.path.exists():
            check_table_name(self.path)

    def _open(self, path: Path, point: str | None, footage: Footage | None) -> None:
        self.path = path
        if not path.exists():
            return
        if _is_blank(path):
            if self._name == UNNAMED:
                self.marks = self._imported = {}
            return
        points = read_points(path, footage)
        is_ours = _holds_only_marks(path, points)
        if not (is_ours and point):
            ((self._name, marks),) = read_marks(path, [point], footage).items()
        if not is_ours:
            self.marks = self._imported = marks.marks()
            self._open(_edits_of(path), None if self._name == UNNAMED else self._name, footage)
        elif self._name in points:
            self.marks, self._imported = points[self._name].marks(), {}

    def put(self, frame: int, point: Point | None) -> None:
        self._change(frame, {frame: point})

    def remove(self, frame: int) -> None:
        self._change(frame, {})

    def undo(self) -> int | None:
        """Gives the frame whose change was undone."""
        if not self._history:
            return None
        frame, mark = last = self._history[-1]
        self._save(frame, mark)
        self._history = [change for change in self._history if change is not last]
        return frame

    def _change(self, frame: int, mark: Marks) -> None:
        if mark != (before := _only(frame, self.marks)):
            self._save(frame, mark)
            self._history.append((frame, before))

    def _save(self, frame: int, mark: Marks) -> None:
        """Give the frame this mark, or none, unless that would replace one that was not seen."""
        with _locked(self.path):
            points = self._saved_points()
            saved = points[self._name].marks() if self._name in points else self._imported
            seen = self.marks
            self._drop_undo(seen, saved)
            if _as_saved(frame, saved) not in (_as_saved(frame, seen), _as_saved(frame, mark), {}):
                self.marks = saved
                raise InputError(
                    f"frame {frame} was marked in another window, and that mark is now shown"
                )
            marks = {other: xy for other, xy in saved.items() if other != frame} | mark
            points[self._name] = Reference.from_marks(marks)
            points = {name: each for name, each in points.items() if len(each.frames)}
            write_text(self.path, reference_lines(points), [self._video], force=True)
        self.marks, self._imported = marks, {}

    def _drop_undo(self, seen: Marks, saved: Marks) -> None:
        """An undo must not take back what another window has since done to a frame."""
        self._history = [
            (frame, mark)
            for frame, mark in self._history
            if _as_saved(frame, seen) == _as_saved(frame, saved)
        ]

    def _saved_points(self) -> dict[str, Reference]:
        if not self.path.exists():
            return {self._name: Reference.from_marks(self.marks)}
        points = {} if _is_blank(self.path) else read_points(self.path)
        if points and not _holds_only_marks(self.path, points):
            raise InputError(f"{self.path} now holds more than marks: run mark on it again")
        return points


def _only(frame: int, marks: Marks) -> Marks:
    return {frame: marks[frame]} if frame in marks else {}


def _as_saved(frame: int, marks: Marks) -> Marks:
    """A frame's mark, if any, to the file's four decimals."""
    mark = _only(frame, marks).items()
    return {at: xy and (round(xy[0], 4), round(xy[1], 4)) for at, xy in mark}


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    check_outputs([path], force=True)
    with locked(path, _PATIENCE, "is being saved by another window: try again"):
        yield


def _own_file(video: Path) -> Path:
    """Beside the video, or where that can't be written, here under a name that its path fixes."""
    if video.name in ("", ".."):
        video = video.resolve()
    beside = video.with_name(video.name + _SUFFIX)
    digest = sha256(os.fsencode(video.resolve())).hexdigest()[:8]
    here = Path(f"{video.name}.{digest}{_SUFFIX}")
    return beside if os.access(beside.parent, os.W_OK) and not here.exists() else here


def _edits_of(path: Path) -> Path:
    edits = path.with_name(path.name.removesuffix(".csv") + _SUFFIX)
    if edits.exists() and edits.stat().st_mtime < path.stat().st_mtime:
        raise InputError(
            f"{path} is newer than its edits: give --marks {edits} to go on with them, "
            "or move that file away to start again"
        )
    return edits


def _is_blank(path: Path) -> bool:
    return path.is_file() and path.stat().st_size < 64 and path.read_bytes() in (b"", _NO_MARKS)


def _holds_only_marks(path: Path, points: dict[str, Reference]) -> bool:
    """Whether it would lose no column and no line by being written again."""
    ours = list(reference_lines(points))
    theirs = path.read_text("utf-8-sig", errors="replace").strip().splitlines()
    return len(theirs) == len(ours) and theirs[0] == ours[0].strip()
