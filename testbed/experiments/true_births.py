"""A labelled replay: the paper's tracker, with each new neuron put on the reference."""

from rbfcore.paper import RbfSettings, RbfTracker
from rbfcore.tracker import Point
from testbed.engine.simulation import open_scenario, run_trackers
from testbed.model.reference import Reference
from testbed.model.run import Run
from testbed.model.scenario import Scenario


class _GuidedTracker(RbfTracker):
    """It still decides for itself when to learn, and its answers are still its own."""

    def __init__(self, settings: RbfSettings, reference: Reference) -> None:
        super().__init__(settings)
        self._tags = reference.marks()

    def birthplace(self, answer: Point, frame: int) -> Point:
        return self._tags.get(frame) or answer


def replay_with_true_births(scenario: Scenario, seed: int) -> Run:
    """The run of `rbf` had it never misplaced a neuron. It sees the truth, so it is no score."""
    subject = open_scenario(scenario, seed)
    guided = _GuidedTracker(scenario.rbf, subject.reference)
    return run_trackers(scenario.with_trackers(), seed, subject, built={"rbf": guided})
