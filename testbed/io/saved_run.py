"""Saving a run whole, and opening it again. The file holds only JSON and plain arrays."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from rbfcore.errors import InputError
from rbfcore.tracker import Neuron
from testbed.io.reading import reading, require_file
from testbed.io.writing import inputs_of, writing
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.track import Status, Track

FORMAT, VERSION = "rbftrack run", 1
MAX_UNPACKED = 2**30  # bytes: ten points over two million frames
MAX_HEADER = 64 * 2**20  # bytes of JSON, which swells when it is parsed
_HEADER = "run.json"
_LARGEST = 1e15  # far beyond any frame, time or position; statistics overflow on much more

# Each array's kind of number, and its shape after the axis of frames.
Layout = Mapping[str, tuple[str, tuple[int, ...]]]
_RUN_ARRAYS: Layout = {
    "frames": ("i", ()), "times": ("f", ()), "arrivals": ("f", ()),
    "reference": ("f", (2,)), "hidden": ("b", ()),
}  # fmt: skip
_TRACK_ARRAYS: Layout = {
    "status": ("u", ()), "xy": ("f", (2,)), "uncertainty": ("f", ()),
    "angle": ("f", ()), "scale": ("f", ()), "ready": ("f", ()),
}  # fmt: skip


class SavedRun(Run):
    """A run from a file. Anyone may have written it, so the files that it names stay closed."""


class _NeuronEntry(BaseModel, from_attributes=True, allow_inf_nan=False):
    frame: int
    x: float
    y: float
    marked: bool
    parents: dict[int, float]
    votes: float


class _TrackEntry(BaseModel):
    name: str
    seconds: float
    neurons: list[_NeuronEntry] | None


class _Header(BaseModel):
    format: Literal["rbftrack run"]
    version: int
    scenario: Scenario
    seed: NonNegativeInt
    shape: tuple[NonNegativeInt, NonNegativeInt]
    cut_short: str | None
    timed: bool
    tracks: list[_TrackEntry] = Field(min_length=1)


def save_run(run: Run, path: Path | str, *, force: bool = False) -> None:
    arrays = {name: getattr(run, name) for name in _RUN_ARRAYS}
    entries = []
    for index, (name, track) in enumerate(run.tracks.items()):
        arrays |= {f"track{index}/{field}": getattr(track, field) for field in _TRACK_ARRAYS}
        for born, neuron in enumerate(track.neurons or []):
            arrays[f"track{index}/neuron{born}"] = neuron.patch
        entries.append({"name": name, "seconds": track.seconds, "neurons": track.neurons})
    header = _Header.model_validate(
        vars(run) | {"format": FORMAT, "version": VERSION} | {"tracks": entries}
    )
    with (
        writing(Path(path), inputs_of(run.scenario), force) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(_HEADER, json.dumps(header.model_dump(), default=str))
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as file:
                np.save(file, array, allow_pickle=False)


def load_run(path: Path | str) -> SavedRun:
    """Open a saved run. No code is run, and no other file is opened."""
    path = Path(path)
    with reading(path, "a saved run"):
        require_file(path)
        if not zipfile.is_zipfile(path):
            raise ValueError("it was not written by --save, or it is cut short")
        with zipfile.ZipFile(path) as archive:
            _check_archive(archive)
            try:
                return _read_run(archive, _read_header(archive))
            except ValidationError as error:
                first = error.errors()[0]
                raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from error


def _check_archive(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    if _HEADER not in archive.namelist():
        raise ValueError("it was not written by --save")
    # Other methods are unpacked whole, whatever size the archive claims for them.
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise ValueError("it is compressed in an unusual way")
    for what, size, limit in (
        ("it", sum(member.file_size for member in members), MAX_UNPACKED),
        (_HEADER, archive.getinfo(_HEADER).file_size, MAX_HEADER),
    ):
        if size > limit:
            raise ValueError(
                f"{what} unpacks to {size >> 20:,} MiB, over the {limit >> 20:,} allowed"
            )


def _read_header(archive: zipfile.ZipFile) -> _Header:
    with archive.open(_HEADER) as file:
        data = json.loads(file.read(MAX_HEADER))
    if isinstance(data, dict) and data.get("version", VERSION) != VERSION:
        raise InputError(
            f"{archive.filename} is a saved run of version {data['version']!r:.20}, and this "
            f"release reads version {VERSION}: upgrade rbftrack"
        )
    return _Header.model_validate(data)


def _read_run(archive: zipfile.ZipFile, header: _Header) -> SavedRun:
    frames = _read_array(archive, "frames")
    if frames.ndim != 1 or not len(frames) or (np.diff(frames) <= 0).any():
        raise ValueError("its frame numbers don't rise")
    tracks = {
        entry.name: _read_track(archive, f"track{index}/", entry, len(frames))
        for index, entry in enumerate(header.tracks)
    }
    return SavedRun(
        header.scenario, header.seed, header.shape,
        **_read_arrays(archive, "", _RUN_ARRAYS, len(frames)),
        tracks=tracks, cut_short=header.cut_short, timed=header.timed,
    )  # fmt: skip


def _read_track(archive: zipfile.ZipFile, folder: str, entry: _TrackEntry, length: int) -> Track:
    arrays = _read_arrays(archive, folder, _TRACK_ARRAYS, length)
    if arrays["status"].max() > max(Status):
        raise ValueError(f"{folder}status holds an unknown status")
    neurons = []
    for born, neuron in enumerate(entry.neurons or []):
        patch = _read_array(archive, f"{folder}neuron{born}")
        if patch.ndim != 2 or not patch.size or patch.dtype.kind not in "fiu":
            raise ValueError(f"{folder}neuron{born} is no picture")
        neurons.append(Neuron(patch=patch, **neuron.model_dump()))
    return Track(**arrays, neurons=entry.neurons and neurons, seconds=entry.seconds)  # type: ignore[arg-type]


def _read_arrays(
    archive: zipfile.ZipFile, folder: str, layout: Layout, length: int
) -> dict[str, Any]:
    arrays = {name: _read_array(archive, folder + name) for name in layout}
    for name, (kind, shape) in layout.items():
        array = arrays[name]
        if array.dtype.kind != kind or array.shape != (length, *shape):
            raise ValueError(f"{folder}{name} doesn't fit its {length:,} frames")
        if (np.abs(array) > _LARGEST).any():
            raise ValueError(f"{folder}{name} holds a number that no run could")
    return arrays


def _read_array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    with archive.open(f"{name}.npy") as file:
        return np.lib.format.read_array(file, allow_pickle=False)
