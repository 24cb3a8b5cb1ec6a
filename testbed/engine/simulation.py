"""From a scenario and a seed to a run."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from rbfcore.errors import InputError
from rbfcore.paper import Oracle, OracleSettings
from rbfcore.tracker import NetworkTracker, Point, Tracker
from rbfcore.window import is_inside
from testbed.engine.clock import Timeline, play
from testbed.engine.runner import Follower, follower
from testbed.footage import open_footage
from testbed.footage.extent import check_any_chosen, check_within
from testbed.io.marks import read_reference
from testbed.model.reference import Reference
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.settings import Recording
from testbed.model.source import Frame, Source
from testbed.model.streams import stream
from testbed.model.track import Status, Track
from testbed.trackers.registry import ORACLE, build_tracker, named
from testbed.world import Scene

Progress = Callable[[int], None]  # called with the number of frames just read


@dataclass(frozen=True)
class Subject:
    """A source and its reference, from the first frame in which the tag is seen."""

    source: Source
    reference: Reference
    step: int = 1

    def __len__(self) -> int:
        return len(range(*self._span))

    def frames(self) -> Iterator[Frame]:
        return self.source.frames(*self._span)

    @property
    def _span(self) -> tuple[int, int, int]:
        return self.reference.frames.item(0), self.reference.frames.item(-1) + 1, self.step


def open_scenario(scenario: Scenario, seed: int) -> Subject:
    if seed < 0:
        raise InputError(f"a seed is a whole number from 0 up, not {seed}")
    if scenario.recording:
        return _open_recording(scenario.recording)
    scene = Scene(scenario, seed)
    if np.isnan(scene.truth.xy[0, 0]):
        raise InputError("the tag starts outside the picture: lower target.roam or camera.shake")
    return Subject(scene, scene.truth)


def simulate(scenario: Scenario, seed: int = 0, progress: Progress | None = None) -> Run:
    """Run the scenario's trackers and the oracle side by side."""
    return run_trackers(scenario, seed, open_scenario(scenario, seed), progress)


def run_trackers(
    scenario: Scenario,
    seed: int,
    subject: Subject,
    progress: Progress | None = None,
    built: Mapping[str, Tracker | NetworkTracker | OracleSettings] | None = None,
) -> Run:
    """`simulate` on a subject that is already open.

    `built` adds trackers that the caller made, and further oracles by their settings.
    """
    source, reference = subject.source, subject.reference
    if scenario.clock.service and not source.timed:
        raise InputError("these frames have no times, so a service time needs --fps")
    marks = scattered(reference, scenario.marks.scatter, seed)
    slip = stream(seed, "click").normal(0, scenario.marks.click or 0, 2)
    click = _nearest_inside(source, (reference.xy[0] + slip).tolist())

    entrants: dict[str, Tracker | NetworkTracker | OracleSettings] = {
        name: build_tracker(spec, scenario, source.pixel_aspect)
        for name, spec in named(scenario.trackers).items()
        if name != ORACLE
    }
    entrants |= {**(built or {}), ORACLE: scenario.oracle}
    experts = {n: e for n, e in entrants.items() if isinstance(e, OracleSettings)}
    oracles = _teach_oracles(experts, source, marks)
    followers = [
        oracles[name] if isinstance(entrant, OracleSettings) else follower(name, entrant, click)
        for name, entrant in entrants.items()
    ]
    timeline = play(counted(subject.frames(), progress), followers, scenario.clock, seed)
    if timeline.stopped_by:
        raise timeline.stopped_by

    tracks = {each.name: each.track(len(timeline.frames)) for each in followers}
    for name, settings in experts.items():
        status, given = tracks[name].status, marks.spread(settings.neurons).frames
        status[np.isin(timeline.frames, given) & (status == Status.TRACKED)] = Status.MARKED
    return assemble(scenario, seed, source, timeline, tracks, reference)


def assemble(
    scenario: Scenario,
    seed: int,
    source: Source,
    timeline: Timeline,
    tracks: dict[str, Track],
    reference: Reference | None = None,
) -> Run:
    frames, times, arrivals = map(np.array, (timeline.frames, timeline.times, timeline.arrivals))
    xy, hidden = (reference or Reference.from_marks({})).at(frames)
    return Run(
        scenario, seed, source.shape, frames, times, arrivals, xy, hidden, tracks,
        str(timeline.stopped_by) if timeline.stopped_by else None, source.timed,
    )  # fmt: skip


def scattered(reference: Reference, scatter: float, seed: int) -> Reference:
    """The marks that a person with this scatter would make."""
    slips = stream(seed, "marks").normal(0, scatter, reference.xy.shape)
    return Reference(reference.frames, reference.xy + slips)


def counted(frames: Iterable[Frame], progress: Progress | None) -> Iterator[Frame]:
    for frame in frames:
        yield frame
        if progress:
            progress(1)


def _teach_oracles(
    experts: Mapping[str, OracleSettings], source: Source, marks: Reference
) -> dict[str, Follower]:
    """Oracles read their marks in a pass of their own, before the clock starts."""
    oracles = {name: Oracle(settings) for name, settings in experts.items()}
    lessons = {name: marks.spread(settings.neurons).marks() for name, settings in experts.items()}
    for frame in source.pick(sorted({number for lesson in lessons.values() for number in lesson})):
        for name, oracle in oracles.items():
            if point := lessons[name].get(frame.number):
                oracle.teach(frame.image, _nearest_inside(source, point), frame.number)
    first = _nearest_inside(source, marks.xy[0].tolist())
    return {name: Follower(name, each, first, takes_time=False) for name, each in oracles.items()}


def _nearest_inside(source: Source, point: Sequence[float]) -> Point:
    """Scatter can push a mark off the picture, where nobody could have clicked."""
    rows, columns = source.shape
    return min(max(point[0], -0.5), columns - 0.5), min(max(point[1], -0.5), rows - 0.5)


def _open_recording(recording: Recording) -> Subject:
    source = open_footage(recording.video, recording.fps)
    if recording.reference is None:
        raise InputError(f"{recording.video} needs --reference FILE, to say where the tag is")
    name = recording.reference
    whole = read_reference(name, recording.point)
    check_any_chosen(name, whole, recording, source)
    check_within(name, whole, recording, source)
    reference = whole.between(recording.start, recording.stop)
    seen = reference.visible()
    first = seen.frames[0].item()
    x, y = seen.xy[0].tolist()
    if not is_inside(source.shape, x, y):
        size = f"{source.shape[1]}×{source.shape[0]}"
        raise InputError(f"{name} starts at ({x:g}, {y:g}), outside the {size} picture")
    reference = reference.between(first, None, recording.step)
    # A tag that is marked outside the picture can't be seen.
    inside = np.array([is_inside(source.shape, x, y) for x, y in reference.xy.tolist()])
    xy = np.where(inside[:, None], reference.xy, np.nan)
    return Subject(source, Reference(reference.frames, xy), recording.step)
