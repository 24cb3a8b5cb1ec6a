"""One seed of every experiment, at every radius. Networks that are compared see the same frames."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from rbfcore.paper import METHODS
from scenarios.catalogue import load
from scenarios.paper import published
from testbed.engine.sequence import AnnotatedSequence, open_scenario
from testbed.engine.simulation import run_trackers, scattered
from testbed.experiments.findings import Trajectory
from testbed.experiments.true_births import with_true_births
from testbed.measures.error import ERROR_CAP, Score, divergence, errors, score
from testbed.measures.knee import find_trend
from testbed.measures.lineage import lineage
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.trackers.registry import ORACLE, TrackerPart

# With this scatter the 7-neuron oracle is about 2.5 px from the marks, as in Table 1.
MARK_SCATTER = 1.2
RECORDED_SCATTER = 0.5
WHOLE_REGION = 128  # on a recording, whose aircraft's size is unknown
_DRAWN = ("blob average", "whole", "D 0")  # in Figures 2 and 3


class Radius(NamedTuple):
    """The initial radius of each network, in px."""

    rbf: float
    oracle: float

    def __str__(self) -> str:
        return f"{self.rbf:g}" + f"/{self.oracle:g}" * (self.oracle != self.rbf)


@dataclass(frozen=True)
class Outcome:
    """One network in one seed."""

    marks: Score  # against a person's marks, as in the paper
    truth: Score | None  # against the exact tag; only a scene has one, and only tables need it
    growth: float  # the capped error in the last third of the frames, less that in the first


@dataclass(frozen=True, eq=False)
class Divergence:
    """Figure 4 in one seed. A frame is None where there is no such thing."""

    frames: np.ndarray
    curve: np.ndarray  # capped, also where it is lost; NaN where unscored
    knee: int | None
    onset: int | None
    first_erroneous: int | None  # the birth of that neuron
    cured: bool  # with true births it has no onset


@dataclass(frozen=True)
class Seed:
    """At one radius."""

    outcomes: dict[str, Outcome]
    figure_4: Divergence
    trajectories: dict[str, Trajectory] = field(default_factory=dict)


@dataclass(frozen=True)
class Trials:
    """Every seed at one radius."""

    radius: Radius
    seeds: list[Seed]

    def figures(self, name: str, measure: str, against: str = "marks") -> np.ndarray:
        """One measure by seed, NaN where there is none."""
        values = (getattr(getattr(s.outcomes[name], against), measure) for s in self.seeds)
        return np.array([math.nan if value is None else value for value in values], dtype=float)

    def frame(self, papers: float) -> float:
        """The frame that is as far through these as that one is through the paper's."""
        frames = self.seeds[0].figure_4.frames
        return float(frames[0] + (frames[-1] + 1 - frames[0]) * papers / published.FRAMES)


def run_seed(scenario: Scenario, radii: Sequence[Radius], seed: int) -> tuple[int, list[Seed]]:
    """By radius. The first is the one that the tables and the figures show."""
    standard, blob = _standard(scenario), _standard(load("blob"))
    oracle, rbf = standard.tracker(ORACLE), standard.tracker("rbf")
    nose = {f"neurons {n}": _varied(oracle, neurons=n) for n in published.TABLE_1}
    nose |= {f"method {m}": _varied(oracle, method=m, counterexamples=1) for m in METHODS}
    nose |= {f"D {d}": _varied(rbf, counterexamples=d) for d in published.TABLE_3}
    symmetric = {f"blob {m}": _varied(blob.tracker("rbf"), method=m) for m in METHODS}
    symmetric["blob oracle"] = blob.tracker(ORACLE)
    whole = _whole(standard)

    found = [Seed({}, each) for each in _figure_4(scenario, radii, seed)]
    for scene, networks in (
        (standard, nose),
        (blob, symmetric),
        (whole, {"whole": whole.tracker("rbf")}),
    ):
        sequence = open_scenario(scene, seed)
        runs = _at_each_radius(scene, seed, sequence, [_at(r, networks) for r in radii])
        marks = scattered(sequence.reference, scene.marks.scatter, seed).xy
        for run, each in zip(runs, found, strict=True):
            is_shown = each is found[0]
            marked = run if scene.recording else replace(run, reference=marks)
            for name in networks:
                truth = score(run, name) if is_shown and not scene.recording else None
                each.outcomes[name] = Outcome(score(marked, name), truth, _growth(run, name))
                if is_shown and seed == 0 and name in _DRAWN:
                    each.trajectories[name] = Trajectory(run.reference, errors(run, name).xy)
    return seed, found


def _varied(network: TrackerPart, **changes: object) -> TrackerPart:
    return network.with_arguments(changes)


def _at(radius: Radius, networks: dict[str, TrackerPart]) -> dict[str, TrackerPart]:
    return {
        name: _varied(each, radius=getattr(radius, each.spec)) for name, each in networks.items()
    }


def _at_each_radius(
    scenario: Scenario, seed: int, sequence: AnnotatedSequence, sets: list[dict[str, TrackerPart]]
) -> list[Run]:
    """A run for each set of networks, though the frames are played only once."""
    every = {f"{name} at {n}": part for n, each in enumerate(sets) for name, part in each.items()}
    run = run_trackers(scenario.with_trackers(), seed, sequence, trackers=every)
    return [
        replace(run, tracks={name: run.tracks[f"{name} at {n}"] for name in each})
        for n, each in enumerate(sets)
    ]


def _standard(scenario: Scenario) -> Scenario:
    """The paper's default method, with a person's marks."""
    scatter = RECORDED_SCATTER if scenario.recording else MARK_SCATTER
    settings: dict[str, object] = {"marks.scatter": scatter, "marks.click": scatter}
    for network in ("rbf", "oracle"):
        settings |= {f"{network}.method": "average", f"{network}.counterexamples": 0}
    return scenario.with_settings(settings | {"oracle.neurons": 7})


def _whole(scenario: Scenario) -> Scenario:
    settings: dict[str, object] = {}
    region = WHOLE_REGION
    if not scenario.recording:
        settings["target.tag"] = "centre"
        region = min(32 * math.ceil(scenario.target.size / 32), 512)
    return scenario.with_settings(settings | {"rbf.region": region, "rbf.search": region + 68})


def _figure_4(scenario: Scenario, radii: Sequence[Radius], seed: int) -> list[Divergence]:
    if scenario.recording:
        scenario = scenario.with_settings({"marks.click": RECORDED_SCATTER})
    pair = {
        "rbf": _varied(scenario.tracker("rbf"), method="average", counterexamples=2),
        ORACLE: _varied(scenario.tracker(ORACLE), method="radius", neurons=7),
    }
    sequence, sets = open_scenario(scenario, seed), [_at(radius, pair) for radius in radii]
    for each in sets:
        each["guided"] = with_true_births(each["rbf"], sequence.reference)
    return list(map(_divergence, _at_each_radius(scenario, seed, sequence, sets)))


def _divergence(run: Run) -> Divergence:
    scored, curve, family = errors(run, "rbf").scored, divergence(run, "rbf"), lineage(run, "rbf")
    born = None
    if family and family.first_erroneous is not None:
        born = family.births[family.first_erroneous].frame
    return Divergence(
        run.frames,
        _capped(curve, scored),
        find_trend(run.frames[scored], curve[scored], ERROR_CAP).knee,
        score(run, "rbf").onset.frame,
        born,
        score(run, "guided").onset.frame is None,
    )


def _growth(run: Run, name: str) -> float:
    found = errors(run, name)
    first, _, last = np.array_split(np.fmin(found.error[found.scored], ERROR_CAP), 3)
    return float(last.mean() - first.mean()) if len(last) else math.nan


def _capped(values: np.ndarray, scored: np.ndarray) -> np.ndarray:
    return np.where(scored, np.fmin(values, ERROR_CAP), np.nan)
