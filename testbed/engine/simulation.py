"""From a scenario and a seed to a run of its trackers beside the oracle."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from rbfcore.errors import InputError
from rbfcore.tracker import Point
from testbed.engine.frames import Progress
from testbed.engine.passes import Assignment, BrokenOff, follow
from testbed.engine.sequence import AnnotatedSequence, open_scenario
from testbed.engine.steering import on_ideal_mount, steer
from testbed.model.reference import Reference
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.source import Source
from testbed.model.streams import stream
from testbed.model.track import Status
from testbed.trackers.registry import ORACLE, TrackerPart


def simulate(
    scenario: Scenario,
    seed: int = 0,
    progress: Progress | None = None,
    *,
    timeout: float | None = None,
) -> Run:
    """Run the scenario's trackers and the oracle side by side.

    With a `timeout`, a user's tracker runs in a process of its own, and has that many seconds for
    each answer.
    """
    scenario = scenario.resolved()
    return run_trackers(scenario, seed, open_scenario(scenario, seed), progress, timeout=timeout)


def run_trackers(
    scenario: Scenario,
    seed: int,
    sequence: AnnotatedSequence,
    progress: Progress | None = None,
    *,
    trackers: Mapping[str, TrackerPart] | None = None,
    marks: Reference | None = None,
    timeout: float | None = None,
    keep_going: bool = False,
) -> Run:
    """`simulate` on a sequence that is already open. The last two are as for `follow`.

    `trackers` run beside the scenario's, or in the place of those with their names. `marks`
    stand in place of the first click.
    """
    if scenario.is_steered:
        sequence = on_ideal_mount(scenario, seed, sequence)
    source, reference = sequence.source, sequence.reference
    if scenario.clock.service and not source.timed:
        raise InputError("these frames have no times, so a service time needs --fps")
    first, experts = reference.frames.item(0), scattered(reference, scenario.marks.scatter, seed)
    slip = stream(seed, "click").normal(0, scenario.marks.click or 0, 2)
    click = {first: _nearest_inside(source, (reference.xy[0] + slip).tolist())}

    def assign(tracker: TrackerPart) -> Assignment:
        if tracker.spec != ORACLE:
            return Assignment(tracker, marks.marks() if marks else click)
        taught = experts.spread(tracker.arguments["neurons"]).marks()
        lessons = {n: _nearest_inside(source, point) for n, point in taught.items() if point}
        return Assignment(tracker, {first: lessons[first]}, lessons)

    roster = scenario.roster() | dict(trackers or {})
    roster[ORACLE] = roster.pop(ORACLE)  # last, in every report
    assignments = {name: assign(tracker) for name, tracker in roster.items()}
    play = partial(
        follow, scenario, seed, frames=sequence.numbers, timeout=timeout, keep_going=keep_going,
        timeline=sequence.timeline,
    )  # fmt: skip
    try:
        if scenario.is_steered:
            run = steer(scenario, seed, sequence, assignments, play, progress)
        else:
            run = play(
                source=source, assignments=assignments, reference=reference, progress=progress
            )
    except BrokenOff as broken:
        raise broken.cause from broken.cause.__cause__
    for name, assignment in assignments.items():
        status, given = run.tracks[name].status, list(assignment.lessons or ())
        status[np.isin(run.frames, given) & (status == Status.TRACKED)] = Status.MARKED
    run.notes += sequence.notes
    return run


def scattered(reference: Reference, scatter: float, seed: int) -> Reference:
    """The marks that a person with this scatter would make."""
    slips = stream(seed, "marks").normal(0, scatter, reference.xy.shape)
    return Reference(reference.frames, reference.xy + slips)


def _nearest_inside(source: Source, point: Sequence[float]) -> Point:
    """Scatter can push a mark off the picture, where nobody could have clicked."""
    rows, columns = source.shape
    return min(max(point[0], -0.5), columns - 0.5), min(max(point[1], -0.5), rows - 0.5)
