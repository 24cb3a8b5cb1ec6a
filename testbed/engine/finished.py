"""Finished tracks, from any tool, set against a reference as a run."""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from pathlib import Path

import numpy as np

from rbfcore.errors import InputError
from testbed.footage.base import STAND_IN_FPS
from testbed.io import marks as references
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.settings import Recording
from testbed.model.track import Status, Track
from testbed.trackers.registry import ORACLE

NO_PICTURE = (0, 0)  # the shape of a run that was made without its footage


def compare_tracks(
    tracks: Path | str | Sequence[Path | str],
    reference: Path | str,
    point: str | None = None,
    *,
    fps: float | None = None,
    settings: Mapping[str, object] | None = None,
) -> Run:
    """A run whose tracks are these files', by name. A frame with no row counts as missed."""
    paths = [Path(each) for each in ([tracks] if isinstance(tracks, Path | str) else tracks)]
    recording = Recording(video=paths[0], reference=Path(reference), point=point, fps=fps)
    plain = Scenario(name=", ".join(map(str, paths)), recording=recording, trackers=())
    scenario = plain.with_settings(settings or {})
    for key in scenario.differences(plain):
        if not key.startswith("onset."):
            raise InputError(f"{key} has no effect on scoring a finished track")

    truth = _read(Path(reference), point).reference
    given = {path: _read(path, point) for path in paths}
    rows = {path: np.union1d(each.reference.frames, each.lost) for path, each in given.items()}
    for path, answered in rows.items():
        if not np.isin(answered, truth.visible().frames).any():
            raise InputError(f"{path} has none of the frames in which {reference} has a position")
    frames = reduce(np.union1d, rows.values(), truth.frames)

    known = {frame: time for each in given.values() for frame, time in each.times.items()}
    times = np.array([known.get(frame, math.nan) for frame in frames.tolist()])
    timed = fps is not None or not np.isnan(times).any()
    if fps is not None or not timed:
        times = frames / (fps or STAND_IN_FPS)
    named = {_name(path, paths): _track(each, frames, times) for path, each in given.items()}
    return Run(scenario, 0, NO_PICTURE, frames, times, times, *truth.at(frames), named, timed=timed)


def stops_short(run: Run, name: str) -> tuple[int | None, int | None]:
    """A finished track's first and last frames, each only if the reference goes on beyond it."""
    if run.shape != NO_PICTURE:
        return None, None
    answered = run.frames[run.tracks[name].status != Status.MISSED]
    seen = run.frames[~np.isnan(run.reference[:, 0])]
    # A track of every Nth frame is whole if it ends within a step of the reference.
    step = np.diff(answered).min() if len(answered) > 1 else 1
    first, last = answered[[0, -1]].tolist()
    return first if first - seen[0] >= step else None, last if seen[-1] - last >= step else None


def _read(path: Path, point: str | None) -> references.FileTrack:
    """`point` chooses among named points, so it passes over a file whose only one has no name."""
    found = references.read_tracks(path)
    if list(found) == [references.UNNAMED]:
        return found[references.UNNAMED]
    return references.read_track(path, point)


def _name(path: Path, paths: list[Path]) -> str:
    # A track that was called "oracle" would be taken as the standard for the others.
    clashes = path.stem == ORACLE or sum(other.stem == path.stem for other in paths) > 1
    return str(path) if clashes else path.stem


def _track(given: references.FileTrack, frames: np.ndarray, times: np.ndarray) -> Track:
    estimates = np.full((len(frames), 5), np.nan)
    estimates[:, :2], unseen = given.reference.at(frames)
    status = np.where(np.isnan(estimates[:, 0]), Status.MISSED, Status.TRACKED).astype(np.uint8)
    status[np.isin(frames, given.marked)] = Status.MARKED
    status[unseen | np.isin(frames, given.lost)] = Status.LOST
    return Track.from_estimates(status, estimates, np.where(status == Status.MISSED, np.nan, times))
