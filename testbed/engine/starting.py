"""Whether a tracker can set out from the marks that it is given, checked before the work."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import pairwise

from rbfcore.errors import InputError
from rbfcore.tracker import Point
from rbfcore.window import check_mark
from testbed.engine.runner import Runner
from testbed.footage.extent import check_any_chosen, check_within, has_frame
from testbed.io.marks import UNNAMED
from testbed.model.reference import Reference
from testbed.model.scenario import Scenario
from testbed.model.source import Frame, Source, TruncatedError
from testbed.trackers.building import build_tracker
from testbed.trackers.registry import PEERS


def objection(scenario: Scenario, source: Source, frame: Frame, point: Point) -> str | None:
    """Why the tracker can't start here, if it can't. Others' trackers are not tried."""
    tracker = scenario.tracker(scenario.trackers[0])
    if tracker.is_registered and tracker.spec not in PEERS:
        try:
            Runner((frame, point), 0).start(build_tracker(tracker, source.pixel_aspect))
        except InputError as error:
            return str(error)
    return None


def check_marks(
    scenario: Scenario, source: Source, points: Mapping[str, Reference], origin: object
) -> dict[str, list[int]]:
    """Refuse marks that can't give a track. Gives the frames of featureless ones that may stand.

    `origin` is what messages call the marks. The footage is read once for all points.
    """
    recording = scenario.recording
    assert recording
    chosen, by_frame = {}, defaultdict(list)
    for name, given in points.items():
        with _naming(name):
            otherwise = f", or give the point in frame {recording.start} with --at X,Y"
            check_any_chosen(origin, given, recording, source, otherwise)
        chosen[name] = given.between(recording.start, recording.stop)
        for number, point in chosen[name].marks().items():
            by_frame[number].append((name, point))

    problems: dict[str, dict[int, str]] = defaultdict(dict)
    # Footage that is cut short is tracked as far as it goes, and is reported then.
    with suppress(TruncatedError):
        for frame in source.pick(list(by_frame)):
            for name, point in by_frame.pop(frame.number):
                with _naming(name):
                    if point and (problem := _problem(scenario, source, frame, point)):
                        problems[name][frame.number] = problem
        for name, _ in by_frame[max(by_frame)] if by_frame else ():
            with _naming(name):
                check_within(origin, points[name], recording, source)
        exists = cache(partial(has_frame, source))
        for name, found in problems.items():
            for problem, number in _out_of_reach(chosen[name], found, recording.frames):
                if exists(number):
                    stranded = f", or frame {number} and its neighbours can't be tracked"
                    with _naming(name):
                        raise InputError(problem + stranded * (len(chosen[name].frames) > 1))
    return {name: list(found) for name, found in problems.items()}


def _problem(scenario: Scenario, source: Source, frame: Frame, point: Point) -> str | None:
    try:
        check_mark(frame.image, point)
    except InputError as error:
        raise InputError(f"{error} of frame {frame.number}") from None
    return objection(scenario, source, frame, point)


def _out_of_reach(
    marks: Reference, problems: Mapping[int, str], frames: range
) -> Iterator[tuple[str, int]]:
    """A blurred tag's mark is featureless, which is harmless while other marks reach around it."""
    places, seen = marks.marks(), marks.visible().frames.tolist()
    starts = set(seen) - set(problems)
    for before, after in pairwise([frames.start - 1, *seen, frames.stop]):
        if before not in starts and after not in starts:
            first = before + 1 + (frames.start - before - 1) % frames.step
            unmarked = (n for n in range(first, after, frames.step) if n not in places)
            if (stranded := next(unmarked, None)) is not None:
                yield problems.get(before) or problems[after], stranded


@contextmanager
def _naming(point: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if point == UNNAMED:
            raise
        raise type(error)(f"{point}: {error}") from error
