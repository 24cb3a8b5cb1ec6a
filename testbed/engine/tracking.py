"""Following points through footage that has no reference."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from os import PathLike
from pathlib import Path
from textwrap import shorten
from typing import Any

import numpy as np

from rbfcore.errors import InputError
from rbfcore.tracker import Point
from testbed.engine.frames import Progress
from testbed.engine.measuring import Measuring
from testbed.engine.passes import Assignment, BrokenOff, follow
from testbed.engine.sequence import open_recording
from testbed.engine.starting import check_marks
from testbed.footage import Footage
from testbed.footage.extent import first_frame
from testbed.io.marks import UNNAMED, read_marks
from testbed.model.reference import Reference
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.scenario_parts import TrackerLike
from testbed.model.settings.recording import Recording

DEFAULT_TRACKER = "anchored"

ByFrame = Mapping[int, Point | None]


def track_video(
    video: Path | str,
    at: Point | Mapping[str, Point] | None = None,
    *,
    marks: Path | str | ByFrame | Mapping[str, ByFrame] | None = None,
    point: str | Iterable[str] = (),
    tracker: TrackerLike = DEFAULT_TRACKER,
    settings: Mapping[str, object] | None = None,
    ruler: str | Path | None = None,
    origin: Point | None = None,
    axis: float | None = None,
    progress: Progress | None = None,
    timeout: float | None = None,
    **footage: Any,
) -> Run:
    """Follow a point, or several by name, from its place `at` in frame `start` or from `marks`.

    `marks` is a file, from which `point` may choose, places by frame, or such mappings by name.
    `footage` takes the other `recording.` settings, such as `start`, `end`, `step` and `fps`.
    `ruler`, `origin` and `axis` are as in `rbftrack track`, and `motion` then gives real units.
    The run's tracks are keyed by point, a lone one being "tag". If it breaks off, it holds the
    frames up to there, and its `cut_short` says why.
    """
    changes = {f"recording.{name}": value for name, value in footage.items()}
    scenario = tracking_scenario(Path(video), tracker, changes | dict(settings or {}))
    assert scenario.recording
    source = open_recording(scenario.recording)
    measuring = Measuring.typed(ruler, None if origin is None else _point(origin), axis)
    file = marks if isinstance(marks, PathLike | str) else None
    chosen = [point] if isinstance(point, str) else point
    given = read_marks(Path(file), chosen, source) if file else _by_name(marks or {})
    clicks = {} if at is None else at if isinstance(at, Mapping) else {UNNAMED: at}
    points = with_clicks(given, clicks, scenario.recording.start)
    try:
        return follow_points(scenario, source, points, file, progress, timeout, measuring)
    except BrokenOff as broken:
        if isinstance(broken.cause, KeyboardInterrupt):
            raise broken.cause from None
        return broken.run


def tracking_scenario(
    video: Path, tracker: TrackerLike, settings: Mapping[str, object]
) -> Scenario:
    plain = Scenario(name=str(video)).on_video(video).with_trackers(tracker).resolved()
    scenario, name = plain.with_settings(settings), plain.tracker(plain.trackers[0]).name
    for key in scenario.differences(plain):
        of_footage = key.startswith("recording.") and key.partition(".")[2] not in _NOT_FOOTAGE
        if not (of_footage or key.startswith(f"{name}.")):
            raise InputError(f"{key} has no effect on tracking a point with {name}")
    return scenario


_NOT_FOOTAGE = ("video", "reference", "point")


def with_clicks(
    marks: Mapping[str, Reference], clicks: Mapping[str, Point], frame: int
) -> dict[str, Reference]:
    """Marks, and one more in `frame` for each click. A nameless click joins a lone point."""
    joined = dict(marks)
    for name, point in clicks.items():
        if name == UNNAMED and marks and name not in marks:
            name, *others = marks
            if others:
                raise InputError("the marks are of several points: name this one, as --at NAME=X,Y")
        earlier = joined[name].marks() if name in joined else {}
        joined[name] = Reference.from_marks(earlier | {frame: _point(point)})
    return joined


def follow_points(
    scenario: Scenario,
    source: Footage,
    points: Mapping[str, Reference],
    origin: object = None,
    progress: Progress | None = None,
    timeout: float | None = None,
    measuring: Measuring | None = None,
) -> Run:
    """`track_video` on open footage. `origin` is the file of the marks, for messages.

    Raises BrokenOff if it ends early.
    """
    recording, tracker = scenario.recording, scenario.tracker(scenario.trackers[0])
    assert recording
    if not points:
        raise InputError("there is no point to follow: give its place, or marks")
    _check_fields(recording, source)
    axes, axes_notes = measuring.axes(source, recording) if measuring else (None, [])
    featureless = check_marks(scenario, source, points, origin or "the list of marks")
    notes = [*source.notes(), *(_featureless_note(*each) for each in featureless.items())]
    notes += axes_notes
    assignments = {
        name: Assignment(tracker, given.between(recording.start, recording.stop).marks())
        for name, given in points.items()
    }
    try:
        run = follow(
            scenario, 0, source, recording.frames, assignments, progress=progress, timeout=timeout
        )
    except BrokenOff as broken:
        broken.run.notes += notes
        broken.run.axes = axes
        raise
    run.notes += notes
    run.axes = axes
    return run


def _check_fields(recording: Recording, source: Footage) -> None:
    if recording.fields and first_frame(recording, source).second_field is None:
        raise InputError(
            f"{recording.video} has no fields, as far as it says: leave out --fields, "
            "or add --interlaced top or bottom"
        )


def _featureless_note(name: str, frames: list[int]) -> str:
    marks = f"{len(frames)} featureless mark{'s' * (len(frames) > 1)}"
    whose = "" if name == UNNAMED else f" of {name}"
    listed = shorten(", ".join(map(str, frames)), 60)
    return f"Nothing is tracked from {marks}{whose}: check frame {listed}."


def _by_name(marks: Any) -> dict[str, Reference]:
    if not isinstance(marks, Mapping):
        raise InputError("marks are a file, or a mapping such as {0: (320, 240)}")
    is_named = all(isinstance(key, str) for key in marks)
    named = {}
    for name, places in (marks if is_named else {UNNAMED: marks}).items():
        is_by_frame = isinstance(places, Mapping) and all(
            isinstance(frame, Integral) and int(frame) >= 0 for frame in places
        )
        if not is_by_frame:
            raise InputError(f"the marks of {name} must map frames, from 0, to (x, y) or None")
        by_frame = {int(n): None if xy is None else _point(xy) for n, xy in places.items()}
        named[name] = Reference.from_marks(by_frame)
    return named


def _point(given: Any) -> Point:
    try:
        x, y = np.asarray(given, dtype=float).tolist()
        if np.isfinite(x + y):
            return x, y
    except TypeError, ValueError:
        pass
    raise InputError(f"a point is (x, y), not {given!r}")
