"""Tracks and references as lines of CSV, in the form that `testbed.io.marks` reads."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from testbed.io.marks import UNNAMED
from testbed.model.axes import WorldAxes
from testbed.model.digits import decimals, time_step
from testbed.model.motion import measured
from testbed.model.reference import Reference
from testbed.model.run import Run
from testbed.model.track import Status, Track

_STATUS_WORDS = {status.value: status.name.lower() for status in Status}
# Some spreadsheets split rows at semicolons, so a cell may begin after one too.
_FORMULA_START = re.compile(r"(^|;)(?=\s*[-+=@])")
_BLOCK = 4096  # rows


def track_lines(run: Run) -> Iterator[str]:
    """A row for each frame, or each field. Several points follow one another, named after them.

    A ruler's columns come last, so that they move no other.
    """
    named, recording = len(run.tracks) > 1, run.scenario.recording
    by_field, step = bool(recording and recording.fields), time_step(run.times)
    header = _header("frame,time,x,y,status,uncertainty,angle,scale" + ",field" * by_field, named)
    yield header[:-1] + ",world_x,world_y,vx,vy\n" if run.axes else header
    places, real = decimals(step, 3, least=6), _real_format(run.axes, step)
    for name, track in run.tracks.items():
        table = _table(run, run.times, track, 0)
        if by_field and track.second_field and run.field_times is not None:
            table = np.vstack([table, _table(run, run.field_times, track.second_field, 1)])
            table = table[np.argsort(table[:, 0], kind="stable")]
        if run.axes:
            table = np.column_stack([table, *measured(run.axes, table[:, 1], table[:, 2:4])[1:]])
        ends = [f",{field}" * by_field + _row_end(name, named)[:-1] for field in (0, 1)]
        for frame, time, x, y, status, uncertainty, angle, scale, field, *rest in blocks(table):
            row = f"{frame:.0f},{time:.{places}f},{x:z.3f},{y:z.3f},{_STATUS_WORDS[int(status)]}"
            row = f"{row},{uncertainty:.3f},{angle:z.2f},{scale:.4f}"
            yield row.replace("nan", "") + ends[int(field)] + real.format(*rest).replace("nan", "")


def _real_format(axes: WorldAxes | None, step: float) -> str:
    """As fine as the pixels' columns, which show a thousandth."""
    if axes is None:
        return "\n"
    pixel = min(axes.pixel_width, axes.pixel_height)
    fields = (f",{{:z.{decimals(size, 4)}f}}" * 2 for size in (pixel, pixel / step))
    return "".join(fields) + "\n"


def blocks(table: np.ndarray) -> Iterator[list[float]]:
    """Its rows as Python's numbers, made a few at a time."""
    for start in range(0, len(table), _BLOCK):
        yield from table[start : start + _BLOCK].tolist()


def text_line(cells: Iterable[object]) -> str:
    """Numbers stay numbers, None is an empty cell, and text is never a formula."""
    line = io.StringIO()
    safe = (spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in cells)
    csv.writer(line, lineterminator="\n").writerow(safe)
    return line.getvalue()


def _table(run: Run, times: np.ndarray, track: Track, field: int) -> np.ndarray:
    shown = times if run.timed else np.full(len(times), np.nan)
    columns = (run.frames, shown, track.xy, track.status, track.uncertainty, track.angle)
    table = np.column_stack([*columns, track.scale, np.full(len(times), field)])
    return table[(track.status != Status.MISSED) & ~np.isnan(times)]


def reference_lines(points: Mapping[str, Reference]) -> Iterator[str]:
    """Rows of `frame,x,y` and any box, with empty cells where the tag can't be seen."""
    named = any(name != UNNAMED for name in points)
    boxed = any(reference.sizes is not None for reference in points.values())
    yield _header("frame,x,y" + ",width,height" * boxed, named)
    for name, reference in points.items():
        end, frames = _row_end(name, named), reference.frames
        table = np.hstack([reference.xy, reference.sizes_at(frames)]) if boxed else reference.xy
        for frame, values in zip(frames.tolist(), table.tolist(), strict=True):
            yield f"{frame},{','.join(map(_coordinate, values))}{end}"


def spreadsheet_text(text: str) -> str:
    """A cell that a spreadsheet won't run as a formula: an apostrophe goes before such a start."""
    return _FORMULA_START.sub(r"\1'", text)


def _coordinate(value: float) -> str:
    return "" if math.isnan(value) else f"{value:z.4f}"


def _header(columns: str, named: bool) -> str:
    return f"{columns},point\n" if named else f"{columns}\n"


def _row_end(name: str, named: bool) -> str:
    return f",{text_line([name])}" if named else "\n"
