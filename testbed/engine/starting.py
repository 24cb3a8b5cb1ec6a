"""Whether a tracker can set out from the points that it is given, checked before the work."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import pairwise

from rbfcore.errors import InputError
from rbfcore.tracker import NetworkTracker, Point
from rbfcore.window import check_mark
from testbed.engine.passes import EVERY_FRAME
from testbed.footage.extent import check_any_chosen, check_within, has_frame
from testbed.io.marks import UNNAMED
from testbed.model.reference import Reference
from testbed.model.scenario import Scenario
from testbed.model.source import Frame, Source, TruncatedError
from testbed.trackers.registry import OWN, build_tracker


def objection(scenario: Scenario, source: Source, frame: Frame, point: Point) -> str | None:
    """Why the tracker can't start here, if it can't. Others' trackers are not tried."""
    if (spec := scenario.trackers[0]).lower() in OWN:
        tracker = build_tracker(spec, scenario, source.pixel_aspect)
        assert isinstance(tracker, NetworkTracker)
        try:
            tracker.start(frame.image, point, frame.number, frame.time)
        except InputError as error:
            return str(error)
    return None


def check_clicks(
    scenario: Scenario, source: Source, frame: Frame, clicks: Mapping[str, Point]
) -> None:
    for name, point in clicks.items():
        with _naming(name):
            check_mark(frame.image, point)
            if problem := objection(scenario, source, frame, point):
                raise InputError(problem)


def check_marks(
    scenario: Scenario, source: Source, marks: Mapping[str, Reference], origin: object
) -> dict[str, list[int]]:
    """Refuse marks that can't give a track. Gives the frames of featureless ones that may stand.

    `origin` is what messages call the marks.
    """
    recording = scenario.recording
    assert recording
    featureless = {}
    # Footage that is cut short is tracked as far as it goes, and is reported then.
    for name, given in marks.items():
        with _naming(name), suppress(TruncatedError):
            otherwise = f", or give the point in frame {recording.start} with --at X,Y"
            check_any_chosen(origin, given, recording, source, otherwise)
            check_within(origin, given, recording, source)
            chosen = given.between(recording.start, recording.stop)
            featureless[name] = _check_reach(scenario, source, chosen)
    return featureless


def _check_reach(scenario: Scenario, source: Source, marks: Reference) -> list[int]:
    """A blurred tag's mark is featureless, which is harmless while other marks reach around it."""
    recording, places = scenario.recording, marks.marks()
    assert recording
    seen = marks.visible().frames.tolist()
    problems = {}
    for frame in source.pick(seen):
        point = places[frame.number]
        assert point
        check_mark(frame.image, point)
        if problem := objection(scenario, source, frame, point):
            problems[frame.number] = problem
    starts = set(seen) - set(problems)
    for before, after in pairwise([recording.start - 1, *seen, recording.stop or EVERY_FRAME.stop]):
        if before in starts or after in starts:
            continue
        first = before + 1 + (recording.start - before - 1) % recording.step
        stranded = next((n for n in range(first, after, recording.step) if n not in places), None)
        if stranded is not None and has_frame(source, stranded):
            problem = problems.get(before) or problems[after]
            raise InputError(f"{problem}, or frame {stranded} and its neighbours can't be tracked")
    return list(problems)


@contextmanager
def _naming(point: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if point == UNNAMED:
            raise
        raise InputError(f"{point}: {error}") from error
