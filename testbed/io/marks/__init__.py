"""References and tracks, as people and other tools write them, in our frames and pixels."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from rbfcore.errors import InputError
from testbed.io.marks.builder import UNNAMED, FileTrack, FormatError, point_name
from testbed.io.marks.files import read_file
from testbed.io.marks.footage import Footage
from testbed.io.reading import reading, require_file
from testbed.model.reference import Reference

__all__ = [
    "UNNAMED",
    "FileTrack",
    "Footage",
    "choose_points",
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
    path: Path, points: Iterable[str | None] = (), footage: Footage | None = None
) -> dict[str, Reference]:
    """The marks of these points, or else of all. Of a track, only its marked rows."""
    tracks = read_tracks(path, footage)
    wanted = tuple(points) or tuple(tracks)
    names = choose_points(path, tracks, wanted)
    return {point or name: _marks(tracks[name]) for point, name in zip(wanted, names, strict=True)}


def read_track(path: Path, point: str | None = None, footage: Footage | None = None) -> FileTrack:
    """One point's positions, with the frames that were marked and those that were lost."""
    tracks = read_tracks(path, footage)
    return tracks[choose_points(path, tracks, [point])[0]]


def read_tracks(path: Path, footage: Footage | None = None) -> dict[str, FileTrack]:
    """The track of every point, by name."""
    with reading(path, "a reference"):
        require_file(path)
        try:
            points = read_file(path, footage)
        except FormatError as error:
            raise InputError(f"{path}: {' '.join(str(error).split())}") from error
        tracks = {name: rows.build() for name, rows in points.items() if rows.marks or rows.lost}
    if not tracks:
        raise InputError(f"{path} holds no marks")
    return tracks


def choose_points(path: Path, names: Iterable[str], points: Iterable[str | None]) -> list[str]:
    """The name in the file that each point means. None means the file's only one.

    'Mouse:Snout' also answers to 'mouse' and 'snout'.
    """
    known = dict.fromkeys(names)
    aliases = defaultdict(list)
    for name in known:
        for alias in {name.casefold(), *name.casefold().split(":")}:
            aliases[alias].append(name)
    chosen = []
    for point in points:
        if point is None:
            meant = list(known)
        else:
            meant = [name] if (name := point_name(point)) in known else aliases[name.casefold()]
        if len(meant) != 1:
            choices = meant or list(known)
            listed = ", ".join(choices[:_LISTED]) + (", ..." if len(choices) > _LISTED else "")
            problem = f"holds {len(meant)} points" if meant else f"has no point {point!r}"
            raise InputError(f"{path} {problem}: choose with --point from {listed}")
        chosen += meant
    return chosen


def _marks(track: FileTrack) -> Reference:
    frames, xy = track.reference.frames, track.reference.xy
    keep = np.isin(frames, track.marked) | np.isnan(xy[:, 0]) | (len(track.marked) == 0)
    return track.reference.rows(keep)
