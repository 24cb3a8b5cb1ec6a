"""References and tracks, as people and other tools write them, in our frames and pixels."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from rbfcore.errors import InputError
from testbed.io.marks.footage import Footage
from testbed.io.marks.formats import read_any
from testbed.io.marks.track import UNNAMED, FileTrack, FormatError
from testbed.io.reading import reading, require_file
from testbed.model.reference import Reference

__all__ = [
    "UNNAMED",
    "FileTrack",
    "Footage",
    "read_marks",
    "read_points",
    "read_reference",
    "read_track",
    "read_tracks",
]

_LISTED = 40  # names in a message


def read_reference(
    path: Path, point: str | None = None, footage: Footage | None = None
) -> Reference:
    """The marks of one point. `point` names it, where the file holds several."""
    return read_track(path, point, footage).reference


def read_points(path: Path, footage: Footage | None = None) -> dict[str, Reference]:
    """The marks of every point, by name. A lone point with no name is called `UNNAMED`."""
    return {name: track.reference for name, track in read_tracks(path, footage).items()}


def read_marks(
    path: Path, points: Iterable[str] = (), footage: Footage | None = None
) -> dict[str, Reference]:
    """The marks of these points, or of the file's only one. Of a track, only its marked rows."""
    found = {}
    for point in tuple(points) or (None,):
        track = read_track(path, point, footage)
        frames, xy = track.reference.frames, track.reference.xy
        keep = np.isin(frames, track.marked) | np.isnan(xy[:, 0]) | (len(track.marked) == 0)
        found[point or next(iter(read_tracks(path, footage)))] = Reference(frames[keep], xy[keep])
    return found


def read_track(path: Path, point: str | None = None, footage: Footage | None = None) -> FileTrack:
    """One point's positions, with the frames that were marked and those that were lost."""
    tracks = read_tracks(path, footage)
    names = list(tracks) if point is None else _named(point, list(tracks))
    if len(names) == 1:
        return tracks[names[0]]
    choices = names or list(tracks)
    listed = ", ".join(choices[:_LISTED]) + (", ..." if len(choices) > _LISTED else "")
    problem = f"holds {len(names)} points" if names else f"has no point {point!r}"
    raise InputError(f"{path} {problem}: choose with --point from {listed}")


def read_tracks(path: Path, footage: Footage | None = None) -> dict[str, FileTrack]:
    """The track of every point, by name."""
    with reading(path, "a reference"):
        require_file(path)
        try:
            points = read_any(path)
        except FormatError as error:
            raise InputError(f"{path}: {' '.join(str(error).split())}") from error
        tracks = {name: rows.build() for name, rows in points.items() if rows.marks or rows.lost}
    if not tracks:
        raise InputError(f"{path} holds no marks")
    return tracks


def _named(point: str, names: list[str]) -> list[str]:
    """The names that `point` may mean: 'Mouse:Snout' also answers to 'mouse' and 'snout'."""
    if point in names:
        return [point]
    wanted = point.casefold()
    return [name for name in names if wanted in (name.casefold(), *name.casefold().split(":"))]
