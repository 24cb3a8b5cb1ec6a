"""The paper's experiments, over many seeds."""

from collections.abc import Callable
from functools import partial

from rbfcore.errors import InputError
from reports.words import count
from scenarios.catalogue import load
from scenarios.paper.claims import judge
from scenarios.paper.exhibits import charts, tables
from scenarios.paper.trials import MARK_SCATTER, RECORDED_SCATTER, WIDE_RADIUS, Trials, run_seed
from testbed.experiments.findings import Findings
from testbed.experiments.workers import Workers
from testbed.model.scenario import Scenario

SEEDS, RECORDED_SEEDS = 50, 12


def default_seeds(scenario: Scenario) -> int:
    return RECORDED_SEEDS if scenario.recording else SEEDS


def repeat_paper(
    scenario: Scenario | None = None,
    seeds: int | None = None,
    jobs: int | None = None,
    progress: Callable[[int], None] | None = None,
) -> Findings:
    """`scenario` stands in for the paper's aircraft, and may be a recording."""
    scenario = scenario or load("aircraft")
    if scenario.is_steered:
        raise InputError("the paper's camera is not steered: set mount.gain=0 and controller=none")
    seeds = seeds or default_seeds(scenario)
    by_seed = {}
    with Workers(jobs) as workers:
        for seed, outcomes in workers.map(partial(run_seed, scenario), range(seeds)):
            by_seed[seed] = outcomes
            if progress:
                progress(1)
    trials = Trials([by_seed[seed] for seed in range(seeds)], bool(scenario.recording))
    if scenario.recording:
        marks = f"Each seed scatters the marks given to the trackers by {RECORDED_SCATTER:g} px."
    else:
        marks = (
            f"Outside Figure 4, marks scatter by {MARK_SCATTER:g} px on each axis, as a person's "
            "do, and claims are judged against those marks."
        )
    over = count(seeds, "seed")
    name = (scenario.recording and scenario.recording.video) or scenario.name
    stand_in = f"The paper's footage is not public: {name} stands in, over {over}."
    radius = (
        f"Counterexamples are tested at a radius of {WIDE_RADIUS:g} px, where they have effect."
    )
    return Findings([f"{stand_in} {marks} {radius}"], tables(trials), judge(trials), charts(trials))
