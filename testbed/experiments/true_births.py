"""A labelled replay: the paper's tracker, with each new neuron put on the reference."""

from functools import partial

from rbfcore.paper import RbfTracker
from rbfcore.paper.settings import RbfSettings
from rbfcore.tracker import Point
from testbed.engine.sequence import open_scenario
from testbed.engine.simulation import run_trackers
from testbed.model.reference import Reference
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.trackers.registry import TrackerPart


class _GuidedTracker(RbfTracker):
    """It still decides for itself when to learn, and its answers are still its own."""

    def __init__(self, reference: Reference, settings: RbfSettings = RbfSettings()) -> None:
        super().__init__(settings)
        self._tags = reference.marks()

    def birthplace(self, answer: Point, frame: int) -> Point:
        return self._tags.get(frame) or answer


def with_true_births(rbf: TrackerPart, reference: Reference) -> TrackerPart:
    return TrackerPart.of(partial(_GuidedTracker, reference, rbf.settings))


def replay_with_true_births(scenario: Scenario, seed: int) -> Run:
    """The run of `rbf` had it never misplaced a neuron. It sees the truth, so it is no score."""
    sequence = open_scenario(scenario, seed)
    guided = with_true_births(scenario.tracker("rbf"), sequence.reference)
    return run_trackers(scenario.with_trackers(), seed, sequence, trackers={"rbf": guided})
