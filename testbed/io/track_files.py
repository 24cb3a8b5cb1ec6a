"""A run's tracks as a CSV file, in our layout or in DeepLabCut's."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from rbfcore.errors import InputError, unknown_name
from testbed.io.tables import blocks, text_line, track_lines
from testbed.io.writing import check_table_name, write_text
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.track import Status, Track

OURS, DEEPLABCUT = "rbftrack", "deeplabcut"
NEAR = 4.0  # pixels; a likelihood is the chance of being within this


def save_track(run: Run, path: Path | str, *, layout: str = OURS, force: bool = False) -> None:
    """What `track` writes. `layout` may be "deeplabcut"."""
    check_table_name(Path(path))
    write_text(Path(path), lines_in(layout, run), run.scenario.inputs(), force)


def lines_in(layout: str, run: Run) -> Iterator[str]:
    check_layout(layout, run.scenario)
    return _deeplabcut_lines(run) if layout == DEEPLABCUT else track_lines(run)


def check_layout(layout: str, scenario: Scenario) -> None:
    if layout not in (OURS, DEEPLABCUT):
        raise unknown_name("layout", layout, [OURS, DEEPLABCUT])
    if layout == DEEPLABCUT and scenario.recording and scenario.recording.fields:
        raise InputError("DeepLabCut's layout has one row a frame: leave out --fields")


def _deeplabcut_lines(run: Run) -> Iterator[str]:
    """Loaders count rows and ignore their numbers, so every frame from 0 has one."""
    names = list(run.tracks)
    yield text_line(["scorer", *["rbftrack"] * 3 * len(names)])
    yield text_line(["bodyparts", *(name for name in names for _ in range(3))])
    yield text_line(["coords", *["x", "y", "likelihood"] * len(names)])
    row, blank = "{:.0f}" + ",{:z.3f},{:z.3f},{:.4f}" * len(names) + "\n", ",,," * len(names)
    table = np.column_stack([run.frames, *map(_columns, run.tracks.values())])
    written = 0
    for values in blocks(table):
        yield from (f"{frame}{blank}\n" for frame in range(written, int(values[0])))
        yield row.format(*values).replace("nan", "")
        written = int(values[0]) + 1


def _columns(track: Track) -> np.ndarray:
    """The error is taken as normal, with the uncertainty as its RMS."""
    likelihood = 1 - np.exp(-((NEAR / np.fmax(track.uncertainty, 1e-3)) ** 2))
    likelihood[np.isnan(track.xy[:, 0])] = 0
    likelihood[track.status == Status.MISSED] = np.nan
    return np.c_[track.xy, likelihood]
