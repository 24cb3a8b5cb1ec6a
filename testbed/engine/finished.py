"""Finished tracks, from any tool, set against a reference as a run."""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np

from rbfcore.errors import InputError
from testbed.engine.sequence import open_recording
from testbed.footage import Footage
from testbed.footage.base import STAND_IN_FPS
from testbed.footage.extent import check_within
from testbed.io.marks import UNNAMED, FileTrack, choose_points, read_tracks
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.settings.recording import Recording
from testbed.model.track import Status, Track
from testbed.trackers.registry import ORACLE


def compare_tracks(
    tracks: Path | str | Sequence[Path | str],
    reference: Path | str,
    point: str | None = None,
    *,
    settings: Mapping[str, object] | None = None,
    **footage: Any,
) -> Run:
    """A run whose tracks are these files', by name. A frame with no row counts as lost.

    `footage` takes the other `recording.` settings: `start`, `end` and `step` choose the frames,
    and with a `video` the files are held against it.
    """
    paths = [Path(each) for each in ([tracks] if isinstance(tracks, Path | str) else tracks)]
    chosen = Recording(reference=Path(reference), point=point)
    plain = Scenario(name=", ".join(map(str, paths)), recording=chosen, trackers=())
    changes = {f"recording.{name}": value for name, value in footage.items()}
    scenario = plain.with_settings(changes | dict(settings or {}))
    for key in scenario.differences(plain):
        if not key.startswith(("onset.", "recording.")):
            raise InputError(f"{key} has no effect on scoring a finished track")
    recording = scenario.recording
    assert recording
    source = open_recording(recording) if recording.video else None

    whole = _read(Path(reference), recording.point, source).reference
    if source:
        check_within(reference, whole, recording, source)
    truth = whole.between(recording.start, recording.stop, recording.step)
    seen = truth.visible().frames
    given = {_name(path, paths): _read(path, recording.point, source) for path in paths}
    rows = {name: np.union1d(each.reference.frames, each.lost) for name, each in given.items()}
    for path, answered in zip(paths, rows.values(), strict=False):
        if not np.isin(answered, seen).any():
            raise InputError(f"{path} has none of the frames in which {reference} has a position")
    frames = reduce(np.union1d, rows.values(), truth.frames)
    frames = frames[[frame in recording.frames for frame in frames.tolist()]]

    known = {frame: time for each in given.values() for frame, time in each.times.items()}
    times = np.array([known.get(frame, math.nan) for frame in frames.tolist()])
    timed = recording.fps is not None or not np.isnan(times).any()
    if recording.fps is not None or not timed:
        times = frames / (recording.fps or STAND_IN_FPS)
    notes = [
        f"{name} has no row for {absent:,} of the reference's frames, which count as lost; "
        "--start, --end and --step choose which frames are scored."
        for name, answered in rows.items()
        if (absent := len(np.setdiff1d(seen, answered)))
    ]
    return Run(
        scenario, 0, source.shape if source else None, frames, times, times, *truth.at(frames),
        {name: _track(each, frames, times) for name, each in given.items()},
        timed=timed, notes=notes,
    )  # fmt: skip


def _read(path: Path, point: str | None, source: Footage | None) -> FileTrack:
    """`point` chooses among named points, so it passes over a file whose only one has no name."""
    found = read_tracks(path, source)
    (name,) = choose_points(path, found, [None if list(found) == [UNNAMED] else point])
    return found[name]


def _name(path: Path, paths: list[Path]) -> str:
    # A track that was called "oracle" would be taken as the standard for the others.
    clashes = path.stem == ORACLE or sum(other.stem == path.stem for other in paths) > 1
    return str(path) if clashes else path.stem


def _track(given: FileTrack, frames: np.ndarray, times: np.ndarray) -> Track:
    estimates = np.full((len(frames), 5), np.nan)
    estimates[:, :2], _ = given.reference.at(frames)
    status = np.where(np.isin(frames, given.marked), Status.MARKED, Status.TRACKED)
    status[np.isnan(estimates[:, 0])] = Status.LOST
    return Track.from_estimates(status.astype(np.uint8), estimates, times)
