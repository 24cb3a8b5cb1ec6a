"""The engine: plays frames to trackers, forward and backward from each of their marks.

A run, a click and a file of marks differ only in how many marks they give.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import chdir
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from rbfcore.errors import InputError
from rbfcore.tracker import NetworkTracker, Neuron, Point
from testbed.engine.clock import Deliveries, Playback
from testbed.engine.frames import (
    FrameCache,
    History,
    Progress,
    by_field,
    counted,
    in_grey,
    in_range,
)
from testbed.engine.joining import UNCERTAINTY, carry_pose, join_passes
from testbed.engine.mount import Servo
from testbed.engine.runner import COLUMNS, Mark, Runner
from testbed.model.reference import Reference
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.source import Frame, Source, TruncatedError
from testbed.model.timeline import UNSCRIPTED, Timeline
from testbed.model.track import Status, Track
from testbed.trackers.building import Built, build_tracker
from testbed.trackers.outside import TrackerError
from testbed.trackers.registry import TrackerPart

STOPPED = "it was stopped"


@dataclass(frozen=True)
class Assignment:
    """A tracker, and what it is told of the point that it is to follow."""

    tracker: TrackerPart
    marks: Mapping[int, Point | None]  # by rising frame; None where the tag is hidden
    lessons: Mapping[int, Point] | None = None  # an oracle's, which then takes no time


class BrokenOff(Exception):
    """What ended a run early, with the run up to there."""

    def __init__(self, cause: BaseException, run: Run) -> None:
        self.cause, self.run = cause, run


def follow(
    scenario: Scenario,
    seed: int,
    source: Source,
    frames: range,
    assignments: Mapping[str, Assignment],
    *,
    reference: Reference | None = None,
    progress: Progress | None = None,
    timeout: float | None = None,
    keep_going: bool = False,
    timeline: Timeline = UNSCRIPTED,
    servo: Servo | None = None,
    lessons_from: Source | None = None,
) -> Run:
    """A run with a track for each assignment, over those of `frames` that exist.

    With a `timeout`, users' trackers run in processes of their own. With `keep_going`, a tracker
    that fails has that in its track, and the others go on. `reference` is only put in the run.
    A `servo` points the camera by the answers, and the lessons are then from another source.
    """
    playback = Playback(scenario.clock, seed, timeline, servo)
    engine = _Engine(source, lessons_from or source, playback, timeout, keep_going)
    passes = {name: _Passes(engine, each) for name, each in assignments.items()}
    cause = None
    try:
        with chdir("."):  # a user's tracker may move it
            engine.play(frames, list(passes.values()), progress)
    except (TruncatedError, TrackerError, KeyboardInterrupt) as error:
        if not any(each.forward for each in passes.values()):
            raise
        cause = error
    log = playback.deliveries
    tracks = {name: each.track(log) for name, each in passes.items()}
    run = _by_frame(scenario, seed, source, frames, log, tracks, reference)
    run.events = timeline.events
    if cause:
        raise BrokenOff(cause, replace(run, cut_short=str(cause) or STOPPED)) from cause
    return run


class _Engine:
    def __init__(
        self,
        source: Source,
        lessons: Source,
        playback: Playback,
        timeout: float | None,
        keep_going: bool,
    ) -> None:
        self.playback, self.keep_going = playback, keep_going
        self._source, self._lessons, self._timeout = source, lessons, timeout

    def build(self, tracker: TrackerPart) -> Built:
        return build_tracker(tracker, self._source.pixel_aspect, self._timeout)

    def play(self, frames: range, everyone: list[_Passes], progress: Progress | None) -> None:
        marked: dict[int, list[_Passes]] = defaultdict(list)
        for each in everyone:
            for number in each.visible:
                marked[number].append(each)
        coming = counted(in_range(self._source, frames, marked), progress)
        if (first := next(coming, None)) is None:
            return
        coming = chain([first], coming)
        colour = False
        if max(marked) > first.number:
            colour = self._needs_colour(everyone)
            # Frames that are kept for the way back lose their colour, so all must.
            coming = coming if colour else map(in_grey, coming)
        history = History(self._source, first, colour)
        taught = sorted({number for each in everyone for number in each.taught})
        self.marked_frames = FrameCache(self._lessons, taught, first, colour)
        fields = by_field(history.recording(coming, max(marked)))

        reached: list[Frame] = []

        def up_to_a_mark() -> Iterator[Frame]:
            for frame in fields:
                yield frame
                if frame.number in marked and not frame.field:
                    reached.append(frame)
                    return

        while True:
            self.playback.play(up_to_a_mark(), [e.forward[-1] for e in everyone if e.forward])
            if not reached:
                return
            frame = reached.pop()
            self._turn(marked[frame.number], frame, history)

    def _needs_colour(self, everyone: list[_Passes]) -> bool:
        """Each point is judged by its first mark."""
        built = {part: self.build(part) for part in {each.assignment.tracker for each in everyone}}
        asked = defaultdict(list)
        for each in everyone:
            tracker, marks = built[each.assignment.tracker], each.assignment.marks
            if not (tracker.colour and each.visible):
                continue
            if not isinstance(tracker, NetworkTracker):
                return True
            asked[each.visible[0]].append((tracker, marks[each.visible[0]]))
        return any(
            point and frame.colour is not None and tracker.needs_colour(frame.colour, point)
            for frame in self._source.pick(asked)
            for tracker, point in asked[frame.number]
        )

    def _turn(self, turning: list[_Passes], frame: Frame, history: History) -> None:
        """At a mark: go back to the mark before, and set out towards the next."""
        log = self.playback.deliveries
        row = len(log) - 1
        goals = {each: each.forward[-1].row if each.forward else 0 for each in turning}
        for each in turning:
            each.arrive(frame, row)
        if row:
            backward, at = Playback(), row
            earlier = by_field(history.back_to(log.frames[min(goals.values())]), backward=True)
            for goal in sorted(set(goals.values()), reverse=True):
                runners = [each.backward[-1] for each in turning if goals[each] <= goal]
                backward.play(islice(earlier, at - goal), runners)
                at = goal
        for each in turning:
            each.set_out()


class _Passes:
    """The passes of one assignment: a forward and a backward one from each mark."""

    def __init__(self, engine: _Engine, assignment: Assignment) -> None:
        self._engine, self.assignment = engine, assignment
        self.visible = [number for number, point in assignment.marks.items() if point]
        self.taught = list(assignment.lessons or self.visible[1:])
        self._hidden = assignment.marks.keys() - self.visible
        self.forward: list[Runner] = []
        self.backward: list[Runner] = []

    def arrive(self, frame: Frame, row: int) -> None:
        point = self.assignment.marks[frame.number]
        assert point
        behind = [runner.mark for runner in self.forward[-1:]]
        for runner in self.forward[-1:]:
            runner.stop()
        self.forward.append(Runner((frame, point), row, self._hidden, not self.assignment.lessons))
        self.backward.append(Runner((frame, point), -1, self._hidden))
        if row:
            self._start(self.backward[-1], behind)
        for runner in self.forward[-2:-1] + self.backward[-2:-1]:
            runner.forget_picture()

    def set_out(self) -> None:
        self.backward[-1].stop()
        marks, done = self.assignment.marks, len(self.forward)
        following = {number: marks[number] for number in self.visible[done : done + 1]}
        ahead = self.assignment.lessons or following
        frames = ((self._engine.marked_frames.get(n), point) for n, point in ahead.items())
        runner = self.forward[-1]
        self._start(runner, ((f, point) for f, point in frames if f and point))
        if servo := self._engine.playback.servo:
            runner.listener = servo.answer
            servo.answer(*runner.mark[1], runner.mark[0].time)

    def _start(self, runner: Runner, lessons: Iterable[Mark]) -> None:
        runner.raises = not self._engine.keep_going
        tracker = None
        try:
            tracker = self._engine.build(self.assignment.tracker)
            runner.start(tracker, lessons)
        except InputError as error:
            # A featureless mark among several still stands, though no pass starts from it.
            if not isinstance(tracker, NetworkTracker) or len(self.visible) == 1:
                runner.fail(error)

    def track(self, log: Deliveries) -> Track:
        length = len(log)
        estimates, ready = np.full((length, COLUMNS), np.nan), np.full(length, np.nan)
        measured = np.zeros(COLUMNS, bool)
        rows = [runner.row for runner in self.forward]
        spans = zip([0, *rows], rows, [*rows[1:], length - 1], strict=False)
        for index, (before, row, after) in enumerate(spans):
            back, back_ready = (a[::-1] for a in self.backward[index].answers(row - before + 1))
            ahead, ready[row : after + 1] = self.forward[index].answers(after - row + 1)
            if index:
                back = join_passes(estimates[before : row + 1], back)
            else:
                ready[:row] = np.where(np.isnan(back_ready[:-1]), np.nan, log.times[:row])
            estimates[before : row + 1], estimates[row + 1 : after + 1] = back, ahead[1:]
            measured |= ~np.isnan(np.vstack([back[1:-1], ahead[1:]])).all(axis=0)
        if rows:
            estimates[rows[-1] :] = carry_pose(estimates[rows[-1] :])
        estimates[:, UNCERTAINTY:][:, ~measured[UNCERTAINTY:]] = np.nan

        status = np.where(np.isnan(estimates[:, 0]), Status.LOST, Status.TRACKED).astype(np.uint8)
        status[np.isnan(ready)] = Status.MISSED
        status[np.isin(log.frames, list(self._hidden))] = Status.HIDDEN
        status[rows] = Status.MARKED
        runners = [
            runner for pair in zip(self.backward, self.forward, strict=True) for runner in pair
        ]
        for runner in runners[-2:]:
            runner.stop()
        track = Track.from_estimates(status, estimates, ready, _one_record(runners))
        track.seconds = sum(runner.seconds for runner in runners)
        track.failure = next((str(runner.failure) for runner in runners if runner.failure), None)
        return track


def _one_record(runners: list[Runner]) -> list[Neuron] | None:
    """The neurons of all passes, with each mark's once."""
    records = [runner.neurons for runner in runners if runner.neurons is not None]
    if len(records) < 2:
        return records[0] if records else None
    neurons: list[Neuron] = []
    marks: dict[int, int] = {}  # frame: index in `neurons`
    for record in records:
        places: list[int] = []
        for neuron in record:
            place = marks.setdefault(neuron.frame, len(neurons)) if neuron.marked else len(neurons)
            if place == len(neurons):
                parents = {places[parent]: share for parent, share in neuron.parents.items()}
                neurons.append(replace(neuron, parents=parents))
            else:
                neurons[place].votes += neuron.votes
            places.append(place)
    return neurons


def _by_frame(
    scenario: Scenario,
    seed: int,
    source: Source,
    wanted: range,
    log: Deliveries,
    tracks: dict[str, Track],
    reference: Reference | None,
) -> Run:
    """From a row for each delivery to a row for each frame that was asked for."""
    numbers = np.array(log.frames[: len(log)], dtype=np.int64)
    times, arrivals = np.array(log.times[: len(log)]), np.array(log.arrivals)
    is_second = np.diff(numbers, prepend=-1) == 0
    rows = np.flatnonzero(~is_second & ((numbers - wanted.start) % wanted.step == 0))
    xy, hidden = (reference or Reference.from_marks({})).at(numbers[rows])
    run = Run(
        scenario, seed, source.shape, numbers[rows], times[rows], arrivals[rows], xy, hidden,
        {name: track.at(rows) for name, track in tracks.items()}, timed=source.timed,
    )  # fmt: skip
    if is_second.any():
        present = np.append(is_second, False)[rows + 1]
        seconds = np.where(present, rows + 1, rows)
        run.field_times = np.where(present, times[seconds], np.nan)
        for name, track in tracks.items():
            run.tracks[name].second_field = track.at(seconds)
    return run
