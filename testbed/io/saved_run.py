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
from testbed.io.archive import Archive, open_archive
from testbed.io.reading import reading, require_file
from testbed.io.writing import writing
from testbed.model.axes import WorldAxes
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.timeline import MAX_EVENTS, Event, Ramp, Spell
from testbed.model.track import Status, Track, View

FORMAT, VERSION = "rbftrack run", 2
MAX_UNPACKED = 2**30  # bytes: ten points over two million frames
MAX_HEADER = 64 * 2**20  # bytes of JSON, which swells when it is parsed
_HEADER, _FIELD, _VIEW = "run.json", "second_field/", "view/"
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
_VIEW_ARRAYS: Layout = {"pointing": ("f", (2,)), "tag": ("f", (2,)), "hidden": ("b", ())}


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
    failure: str | None = None


class _EventEntry(BaseModel, from_attributes=True):
    time: float = Field(ge=0, le=_LARGEST)
    kind: Literal["set", "cloud", "object", "cut", "freeze", "drop", "stall"]
    details: dict[str, Any]

    def event(self) -> Event:
        """Only the details that reports read are checked, since a scene's may name files."""
        details, duration = self.details, self.details.get("duration")
        if self.kind == "set":
            details = Ramp.model_validate(details).model_dump()
        elif "over" in details:
            raise ValueError(f"a {self.kind} has no ramp")
        elif self.kind != "cut" or duration is not None:
            details = details | Spell.model_validate({"duration": duration}).model_dump()
        return Event(self.time, self.kind, details)


class _Header(BaseModel):
    format: Literal["rbftrack run"]
    version: int
    scenario: Scenario
    seed: NonNegativeInt
    shape: tuple[NonNegativeInt, NonNegativeInt] | None
    cut_short: str | None
    timed: bool
    notes: list[str] = []
    events: list[_EventEntry] = Field(default=[], max_length=MAX_EVENTS)
    axes: WorldAxes | None = None
    tracks: list[_TrackEntry] = Field(min_length=1)


def save_run(run: Run, path: Path | str, *, force: bool = False) -> None:
    arrays = {name: getattr(run, name) for name in _RUN_ARRAYS}
    if run.field_times is not None:
        arrays["field_times"] = run.field_times
    for index, track in enumerate(run.tracks.values()):
        for folder, each in (
            (f"track{index}/", track),
            (f"track{index}/{_FIELD}", track.second_field),
        ):
            arrays |= {folder + name: getattr(each, name) for name in _TRACK_ARRAYS if each}
        if track.view:
            arrays |= {f"track{index}/{_VIEW}{n}": a for n, a in track.view._asdict().items()}
        for born, neuron in enumerate(track.neurons or []):
            arrays[f"track{index}/neuron{born}"] = neuron.patch
    entries = [vars(track) | {"name": name} for name, track in run.tracks.items()]
    header = _Header.model_validate(
        vars(run) | {"format": FORMAT, "version": VERSION, "tracks": entries}
    )
    with (
        writing(Path(path), run.scenario.inputs(), force) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(_HEADER, json.dumps(header.model_dump(), default=str))
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as file:
                np.save(file, array, allow_pickle=False)


def load_run(path: Path | str) -> Run:
    """Open a saved run. No code is run, and no other file is opened."""
    path = Path(path)
    with reading(path, "a saved run"):
        require_file(path)
        if not zipfile.is_zipfile(path):
            raise ValueError("it was not written by --save, or it is cut short")
        with open_archive(path) as archive:
            if _HEADER not in archive.names:
                raise ValueError("it was not written by --save")
            archive.check_size(archive.names, MAX_UNPACKED)
            header = _read_header(archive, path)
            run = _read_run(archive, header)
    return _from_version_1(run) if header.version == 1 else run


def _read_header(archive: Archive, path: Path) -> _Header:
    data = json.loads(archive.read(_HEADER, MAX_HEADER))
    if isinstance(data, dict) and data.get("version", VERSION) not in range(1, VERSION + 1):
        raise InputError(
            f"{path} is a saved run of version {data['version']!r:.20}, and this "
            f"release reads up to version {VERSION}: upgrade rbftrack"
        )
    try:
        return _Header.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from error


def _from_version_1(run: Run) -> Run:
    """It told a hidden mark by an uncertainty of 0, and finished tracks by a size of 0×0."""
    for track in run.tracks.values():
        hidden = (track.status == Status.LOST) & (track.uncertainty == 0)
        track.status[hidden], track.uncertainty[hidden] = Status.HIDDEN, np.nan
    if run.shape == (0, 0):
        run.shape, run.scenario = None, run.scenario.with_settings({"recording.video": None})
        for track in run.tracks.values():  # an absent row counts as lost
            track.status[track.status == Status.MISSED], track.ready = Status.LOST, run.times
    return run


def _read_run(archive: Archive, header: _Header) -> Run:
    frames = _read_array(archive, "frames")
    if frames.ndim != 1 or not len(frames) or (np.diff(frames) <= 0).any():
        raise ValueError("its frame numbers don't rise")
    interlaced = "field_times.npy" in archive.names
    layout = {**_RUN_ARRAYS, "field_times": ("f", ())} if interlaced else _RUN_ARRAYS
    tracks = {}
    for index, entry in enumerate(header.tracks):
        folder = f"track{index}/"
        tracks[entry.name] = track = _read_track(archive, folder, len(frames))
        track.seconds, track.failure = entry.seconds, entry.failure
        if entry.neurons is not None:
            track.neurons = _read_neurons(archive, folder, entry.neurons)
        if header.scenario.is_steered:
            track.view = View(**_read_arrays(archive, folder + _VIEW, _VIEW_ARRAYS, len(frames)))
        if interlaced:
            track.second_field = _read_track(archive, folder + _FIELD, len(frames))
    return Run(
        header.scenario, header.seed, header.shape,
        **_read_arrays(archive, "", layout, len(frames)),
        tracks=tracks, cut_short=header.cut_short, timed=header.timed, notes=header.notes,
        from_file=True, events=_read_events(header), axes=header.axes,
    )  # fmt: skip


def _read_events(header: _Header) -> tuple[Event, ...]:
    try:
        return tuple(entry.event() for entry in sorted(header.events, key=lambda entry: entry.time))
    except ValueError as error:
        raise ValueError("one of its events is none that a script could make") from error


def _read_track(archive: Archive, folder: str, length: int) -> Track:
    arrays = _read_arrays(archive, folder, _TRACK_ARRAYS, length)
    if arrays["status"].max() > max(Status):
        raise ValueError(f"{folder}status holds an unknown status")
    return Track(**arrays)


def _read_neurons(archive: Archive, folder: str, entries: list[_NeuronEntry]) -> list[Neuron]:
    neurons = []
    for born, entry in enumerate(entries):
        patch = _read_array(archive, f"{folder}neuron{born}")
        if patch.ndim != 2 or not patch.size or patch.dtype.kind not in "fiu":
            raise ValueError(f"{folder}neuron{born} is no picture")
        neurons.append(Neuron(patch=patch, **entry.model_dump()))
    return neurons


def _read_arrays(archive: Archive, folder: str, layout: Layout, length: int) -> dict[str, Any]:
    arrays = {name: _read_array(archive, folder + name) for name in layout}
    for name, (kind, shape) in layout.items():
        array = arrays[name]
        if array.dtype.kind != kind or array.shape != (length, *shape):
            raise ValueError(f"{folder}{name} doesn't fit its {length:,} frames")
        if (np.abs(array) > _LARGEST).any():
            raise ValueError(f"{folder}{name} holds a number that no run could")
    return arrays


def _read_array(archive: Archive, name: str) -> np.ndarray:
    with archive.open(f"{name}.npy", MAX_UNPACKED) as file:
        return np.lib.format.read_array(file, allow_pickle=False)
