"""One seed of every experiment. Networks that are compared see the same frames."""

import math
from dataclasses import dataclass, replace

import numpy as np

from rbfcore.paper import METHODS
from scenarios.catalogue import load
from testbed.engine.sequence import open_scenario
from testbed.engine.simulation import run_trackers, scattered, simulate
from testbed.experiments.true_births import replay_with_true_births
from testbed.measures.error import ERROR_CAP, Score, divergence, errors, score
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.trackers.registry import ORACLE, TrackerPart

# With this scatter the 7-neuron oracle is about 2.5 px from the marks, as in Table 1.
MARK_SCATTER = 1.2
RECORDED_SCATTER = 0.5
ORACLE_SIZES = (1, 4, 7, 19)
DISPLACEMENTS = (0, 1, 2, 3)
# A counterexample outside the radius cuts nothing, so they are tested with one that reaches D=3.
WIDE_RADIUS = 4.0
LONG = 3  # times the usual length
WHOLE_REGION = 128  # on a recording, whose aircraft's size is unknown


@dataclass(frozen=True, eq=False)
class Outcome:
    """One network in one seed."""

    marks: Score  # against a person's marks, as in the paper
    truth: Score  # against the exact tag; on a recording, the reference again
    frames: np.ndarray
    error: np.ndarray  # capped, against the truth; NaN where unscored
    divergence: np.ndarray
    births: list[int]


@dataclass(frozen=True)
class Trials:
    seeds: list[dict[str, Outcome]]
    recorded: bool

    def __getitem__(self, name: str) -> list[Outcome]:
        return [outcomes[name] for outcomes in self.seeds]

    def figures(self, name: str, measure: str, against: str = "marks") -> np.ndarray:
        """One measure by seed, NaN where there is none."""
        values = (getattr(getattr(each, against), measure) for each in self[name])
        return np.array([math.nan if value is None else value for value in values], dtype=float)


def run_seed(scenario: Scenario, seed: int) -> tuple[int, dict[str, Outcome]]:
    standard = _standard(scenario)
    nose = {f"neurons {n}": _varied(standard, ORACLE, neurons=n) for n in ORACLE_SIZES}
    nose["nose"] = standard.tracker("rbf")
    wide = standard.with_settings({"rbf.radius": WIDE_RADIUS, "oracle.radius": WIDE_RADIUS})
    nose |= {f"method {m}": _varied(wide, ORACLE, method=m, counterexamples=1) for m in METHODS}
    nose |= {f"D {d}": _varied(wide, "rbf", counterexamples=d) for d in DISPLACEMENTS}
    outcomes = _trial(standard, seed, nose)

    blob = _standard(load("blob"))
    round_ = {f"blob {m}": _varied(blob, "rbf", method=m) for m in METHODS}
    outcomes |= _trial(blob, seed, round_ | {"blob oracle": blob.tracker(ORACLE)})

    whole = _whole(standard)
    outcomes |= _trial(whole, seed, {"whole": whole.tracker("rbf")})

    long = standard
    if not scenario.recording:
        long = standard.with_settings({"clock.frames": LONG * scenario.clock.frames})
    pair = {f"long {d}": _varied(wide, "rbf", counterexamples=d) for d in (0, 2)}
    outcomes |= _trial(long, seed, pair)

    figure_4 = _figure_4(scenario)
    for name, run in (
        ("figure 4", simulate(figure_4, seed)),
        ("true births", replay_with_true_births(figure_4, seed)),
    ):
        outcomes[name] = _outcome(run, run, "rbf")
    return seed, outcomes


def _varied(scenario: Scenario, network: str, **changes: object) -> TrackerPart:
    return scenario.tracker(network).with_arguments(changes)


def _standard(scenario: Scenario) -> Scenario:
    """The paper's default method, with a person's marks."""
    scatter = RECORDED_SCATTER if scenario.recording else MARK_SCATTER
    settings: dict[str, object] = {"marks.scatter": scatter, "marks.click": scatter}
    for network in ("rbf", "oracle"):
        settings |= {f"{network}.method": "average", f"{network}.counterexamples": 0}
    return scenario.with_settings(settings | {"oracle.neurons": 7}).with_trackers()


def _figure_4(scenario: Scenario) -> Scenario:
    settings: dict[str, object] = {"rbf.method": "average", "rbf.counterexamples": 2}
    settings |= {"oracle.method": "radius", "oracle.neurons": 7}
    if scenario.recording:
        settings["marks.click"] = RECORDED_SCATTER
    return scenario.with_settings(settings).with_trackers("rbf")


def _whole(scenario: Scenario) -> Scenario:
    settings: dict[str, object] = {}
    region = WHOLE_REGION
    if not scenario.recording:
        settings["target.tag"] = "centre"
        region = min(32 * math.ceil(scenario.target.size / 32), 512)
    return scenario.with_settings(settings | {"rbf.region": region, "rbf.search": region + 68})


def _trial(scenario: Scenario, seed: int, trackers: dict[str, TrackerPart]) -> dict[str, Outcome]:
    sequence = open_scenario(scenario, seed)
    run = marked = run_trackers(scenario, seed, sequence, trackers=trackers)
    if not scenario.recording:
        marks = scattered(sequence.reference, scenario.marks.scatter, seed)
        marked = replace(run, reference=marks.xy)
    return {name: _outcome(marked, run, name) for name in trackers}


def _outcome(marked: Run, exact: Run, name: str) -> Outcome:
    found = errors(exact, name)
    error = np.where(found.scored, np.fmin(found.error, ERROR_CAP), np.nan)
    births = [neuron.frame for neuron in exact.tracks[name].neurons or [] if not neuron.marked]
    return Outcome(
        score(marked, name),
        score(exact, name),
        exact.frames,
        error,
        divergence(exact, name),
        births,
    )
