"""Following points through footage that has no reference."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from rbfcore.errors import InputError
from rbfcore.tracker import NetworkTracker, Point
from testbed.engine.clock import Timeline, play
from testbed.engine.passes import EVERY_FRAME, follow_marks
from testbed.engine.runner import follower
from testbed.engine.simulation import Progress, assemble, counted
from testbed.engine.starting import check_clicks, check_marks
from testbed.footage import open_footage
from testbed.footage.extent import starts_too_late
from testbed.io.marks import UNNAMED, read_marks
from testbed.measures.advice import frames_to_mark
from testbed.model.reference import Reference
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.settings import Recording
from testbed.model.source import Frame, Source, TruncatedError
from testbed.model.track import Status, Track
from testbed.trackers.registry import OWN, build_tracker, tracker_name

DEFAULT_TRACKER = "anchored"


def track_video(
    video: Path | str,
    at: Point | Mapping[str, Point] | None = None,
    *,
    marks: Path | str | Mapping[str, Reference] | None = None,
    tracker: str = DEFAULT_TRACKER,
    start: int = 0,
    end: int | None = None,
    step: int = 1,
    fps: float | None = None,
    settings: Mapping[str, object] | None = None,
    progress: Progress | None = None,
) -> Run:
    """Follow a point, or several by name, from its place `at` in frame `start` or from `marks`.

    The run's tracks are keyed by point, a lone one being "tag". If the footage is cut short, the
    run holds the frames that were read, and its `cut_short` says why.
    """
    recording = Recording(video=Path(video), start=start, end=end, step=step, fps=fps)
    scenario = tracking_scenario(recording, tracker, settings or {})
    clicks = {} if at is None else at if isinstance(at, Mapping) else {UNNAMED: at}
    given = read_marks(Path(marks)) if isinstance(marks, Path | str) else marks or {}
    source = open_footage(recording.video, fps)
    if given:
        origin = marks if isinstance(marks, Path | str) else "the list of marks"
        check_marks(scenario, source, with_clicks(given, clicks, start), origin)
    return follow_points(scenario, source, clicks, given, progress)


def tracking_scenario(
    recording: Recording, tracker: str, settings: Mapping[str, object]
) -> Scenario:
    name = tracker_name(tracker)
    plain = Scenario(name=str(recording.video), recording=recording, trackers=(tracker,))
    scenario = plain.with_settings(settings)
    for key in scenario.differences(plain):
        if not key.startswith(f"{name}."):
            raise InputError(f"{key} has no effect on tracking a point with {name}")
    return scenario


def frame_range(recording: Recording) -> range:
    return range(recording.start, recording.stop or EVERY_FRAME.stop, recording.step)


def first_frame(recording: Recording, source: Source) -> Frame:
    for frame in source.pick([recording.start]):
        return frame
    raise starts_too_late(recording, source)


def follow_points(
    scenario: Scenario,
    source: Source,
    clicks: Mapping[str, Point],
    marks: Mapping[str, Reference],
    progress: Progress | None = None,
) -> Run:
    """`track_video` on open footage. `progress` may raise TruncatedError to end the run there."""
    recording = scenario.recording
    assert recording
    if marks:
        return _follow_marks(
            scenario, source, with_clicks(marks, clicks, recording.start), progress
        )
    if not clicks:
        raise InputError("there is no point to follow: give its place, or marks")
    followers = [
        follower(name, build_tracker(scenario.trackers[0], scenario, source.pixel_aspect), point)
        for name, point in clicks.items()
    ]
    frames = source.frames(recording.start, recording.stop, recording.step)
    if (first := next(frames, None)) is None:
        raise starts_too_late(recording, source)
    check_clicks(scenario, source, first, clicks)
    timeline = play(counted(chain([first], frames), progress), followers, scenario.clock, 0)
    tracks = {each.name: each.track(len(timeline.frames)) for each in followers}
    return assemble(scenario, 0, source, timeline, tracks)


def with_clicks(
    marks: Mapping[str, Reference], clicks: Mapping[str, Point], frame: int
) -> dict[str, Reference]:
    """Marks, and one more in `frame` for each click. A nameless click joins a lone point."""
    joined = dict(marks)
    for name, point in clicks.items():
        name = next(iter(marks)) if name == UNNAMED and len(marks) == 1 else name
        earlier = joined[name].marks() if name in joined else {}
        joined[name] = Reference.from_marks(earlier | {frame: point})
    return joined


def _follow_marks(
    scenario: Scenario, source: Source, marks: dict[str, Reference], progress: Progress | None
) -> Run:
    assert scenario.recording
    spec = scenario.trackers[0]

    def make_tracker() -> NetworkTracker:
        tracker = build_tracker(spec, scenario, source.pixel_aspect)
        if not isinstance(tracker, NetworkTracker):
            raise InputError(f"{spec} can't learn from marks: use --at, or {' or '.join(OWN)}")
        return tracker

    make_tracker()
    tick = (lambda _: progress(1)) if progress else None
    found = follow_marks(source, marks, make_tracker, frame_range(scenario.recording), tick)
    times = found.times.tolist()
    stopped_by = TruncatedError(found.cut_short) if found.cut_short else None
    timeline = Timeline(found.frames.tolist(), times, times, stopped_by)
    return assemble(scenario, 0, source, timeline, found.tracks)


@dataclass(frozen=True)
class Review:
    """What can be said of a track with no reference."""

    marked: int
    tracked: int
    lost: int
    first_lost: int | None
    median_uncertainty: float | None  # pixels; None for a tracker that states none
    max_uncertainty: float | None
    frames_to_mark: list[int]  # the most helpful first


def has_reference(run: Run) -> bool:
    return bool(run.hidden.any() or not np.isnan(run.reference).all())


def review(track: Track, frames: np.ndarray) -> Review:
    lost = frames[track.status == Status.LOST]
    tracked = track.status == Status.TRACKED
    doubt = track.uncertainty[tracked & ~np.isnan(track.uncertainty)]
    return Review(
        marked=int((track.status == Status.MARKED).sum()),
        tracked=int(tracked.sum()),
        lost=len(lost),
        first_lost=int(lost[0]) if len(lost) else None,
        median_uncertainty=float(np.median(doubt)) if len(doubt) else None,
        max_uncertainty=float(doubt.max()) if len(doubt) else None,
        frames_to_mark=frames_to_mark(track, frames),
    )
