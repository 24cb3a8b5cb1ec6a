"""A file of marks that is being edited. Every change is saved at once, and can be undone."""

import os
from hashlib import sha256
from pathlib import Path

from rbfcore.errors import InputError
from rbfcore.tracker import Point
from testbed.io.marks import UNNAMED, Footage, read_marks, read_points
from testbed.io.tables import reference_lines
from testbed.io.writing import check_outputs, check_table_name, write_text
from testbed.model.reference import Reference

Marks = dict[int, Point | None]  # None where the tag can't be seen
_SUFFIX = ".marks.csv"
_NO_MARKS = b"frame,x,y\n"


class MarkSheet:
    """One point's marks. The file's other points stay as they are."""

    def __init__(
        self, path: Path | None, point: str | None, video: Path, footage: Footage | None = None
    ) -> None:
        """With no `path`, the video's own file.

        A file that holds more than marks is only read: `path` is then one beside it.
        """
        self._video = video
        self._name = point or UNNAMED
        self._points: dict[str, Reference] = {}
        self._history: list[tuple[int, Marks]] = []
        self._open(path or _own_file(video), point)
        check_outputs([self.path], [video], force=True)
        if not self.path.exists():
            check_table_name(self.path)
        self.marks: Marks = self._points[self._name].marks() if self._name in self._points else {}

    def _open(self, path: Path, point: str | None) -> None:
        self.path = path
        if not path.exists():
            return
        if _is_blank(path):
            self._points.pop(UNNAMED, None)
            return
        points = read_points(path)
        is_ours = _holds_only_marks(path, points)
        if not (is_ours and point):
            ((self._name, marks),) = read_marks(path, [point] if point else []).items()
        self._points |= points if is_ours else {self._name: marks}
        if not is_ours:
            self._open(_edits_of(path), None if self._name == UNNAMED else self._name)

    def put(self, frame: int, point: Point | None) -> None:
        self._change(frame, self.marks | {frame: point})

    def remove(self, frame: int) -> None:
        self._change(frame, {other: xy for other, xy in self.marks.items() if other != frame})

    def undo(self) -> int | None:
        """Gives the frame whose change was undone."""
        if not self._history:
            return None
        frame, marks = self._history[-1]
        self._save(marks)
        self._history.pop()
        return frame

    def _change(self, frame: int, marks: Marks) -> None:
        if marks != (before := self.marks):
            self._save(marks)
            self._history.append((frame, before))

    def _save(self, marks: Marks) -> None:
        points = self._points | {self._name: Reference.from_marks(marks)}
        points = {name: each for name, each in points.items() if len(each.frames)}
        write_text(self.path, reference_lines(points), [self._video], force=True)
        self.marks = marks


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
