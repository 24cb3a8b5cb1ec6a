"""Tracks and references as lines of CSV, in the form that `testbed.io.marks` reads."""

import csv
import io
import math
import re
from collections.abc import Iterator, Mapping

import numpy as np

from testbed.io.marks import UNNAMED
from testbed.model.reference import Reference
from testbed.model.run import Run
from testbed.model.track import Status

_STATUS_WORDS = {status.value: status.name.lower() for status in Status}
# Some spreadsheets split rows at semicolons, so a cell may begin after one too.
_FORMULA_START = re.compile(r"(^|;)(?=\s*[-+=@])")
_BLOCK = 4096  # rows turned into Python numbers at a time


def track_lines(run: Run) -> Iterator[str]:
    """A row for each frame. Several points follow one another, named in a last column."""
    named = len(run.tracks) > 1
    yield _header("frame,time,x,y,status,uncertainty,angle,scale", named)
    times = run.times if run.timed else np.full(len(run.frames), np.nan)
    for name, track in run.tracks.items():
        end = _row_end(name, named)
        columns = (run.frames, times, *track.xy.T, track.status)
        columns += (track.uncertainty, track.angle, track.scale)
        answered = np.flatnonzero(track.status != Status.MISSED)
        for rows in np.array_split(answered, len(answered) // _BLOCK + 1):
            block = zip(*(column[rows].tolist() for column in columns), strict=True)
            for frame, time, x, y, status, doubt, angle, scale in block:
                row = f"{frame},{time:.6f},{x:z.3f},{y:z.3f},{_STATUS_WORDS[status]}"
                yield f"{row},{doubt:.3f},{angle:z.2f},{scale:.4f}".replace("nan", "") + end


def reference_lines(points: Mapping[str, Reference]) -> Iterator[str]:
    """Rows of `frame,x,y`, with empty cells where the tag can't be seen."""
    named = any(name != UNNAMED for name in points)
    yield _header("frame,x,y", named)
    for name, reference in points.items():
        end = _row_end(name, named)
        for frame, (x, y) in zip(reference.frames.tolist(), reference.xy.tolist(), strict=True):
            yield f"{frame},{_coordinate(x)},{_coordinate(y)}{end}"


def spreadsheet_text(text: str) -> str:
    """A cell that a spreadsheet won't run as a formula: an apostrophe goes before such a start."""
    return _FORMULA_START.sub(r"\1'", text)


def _coordinate(value: float) -> str:
    return "" if math.isnan(value) else f"{value:z.4f}"


def _header(columns: str, named: bool) -> str:
    return f"{columns},point\n" if named else f"{columns}\n"


def _row_end(name: str, named: bool) -> str:
    if not named:
        return "\n"
    text = spreadsheet_text(name)
    cell = io.StringIO()
    csv.writer(cell, lineterminator="\n").writerow([text])
    return f",{cell.getvalue()}"
