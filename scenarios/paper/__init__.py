"""The paper's experiments, over many seeds and the radii that it may have used."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from rbfcore.errors import InputError
from reports.words import count
from scenarios.catalogue import load
from scenarios.paper import exhibits
from scenarios.paper.claims import judge
from scenarios.paper.trials import MARK_SCATTER, RECORDED_SCATTER, Radius, Trials, run_seed
from testbed.experiments.findings import Findings
from testbed.experiments.workers import Workers
from testbed.model.scenario import Scenario

STAND_IN = "flyby"
SEEDS, RECORDED_SEEDS = 20, 12
# Under 1.3 px, a neuron's own frame gives fewer than the five results below which the tracker
# learns. Table 3's counterexamples at D=3 lie 4.2 px off, and only a wider radius feels them.
RADII = (1.5, 2.0, 3.0, 4.0, 5.0)


def default_seeds(scenario: Scenario) -> int:
    return RECORDED_SEEDS if scenario.recording else SEEDS


def repeat_paper(
    scenario: Scenario | None = None,
    seeds: int | None = None,
    jobs: int | None = None,
    progress: Callable[[int], None] | None = None,
    radii: Sequence[float] = RADII,
) -> Findings:
    """`scenario` stands in for the paper's aircraft, and may be a recording.

    Its own radius gives the verdicts, the tables and the figures. Claims are judged at `radii` too.
    """
    stand_in = load(STAND_IN)
    scenario = scenario or stand_in
    if scenario.is_steered:
        raise InputError("the paper's camera is not steered: set mount.gain=0 and controller=none")
    seeds = seeds or default_seeds(scenario)
    own = Radius(*(scenario.tracker(name).settings.radius for name in Radius._fields))
    tried = list(dict.fromkeys([own, *(Radius(radius, radius) for radius in radii)]))
    by_seed = {}
    with Workers(jobs) as workers:
        for seed, found in workers.map(partial(run_seed, scenario, tried), range(seeds)):
            by_seed[seed] = found
            if progress:
                progress(1)
    every = [Trials(r, [by_seed[seed][n] for seed in range(seeds)]) for n, r in enumerate(tried)]
    shown, in_order = every[0], sorted(every, key=lambda each: each.radius)

    fitted = not scenario.recording and scenario.target == stand_in.target
    judged = {str(each.radius): judge(each, fitted) for each in in_order}
    claims = [
        replace(claim, by_radius={radius: each[number] for radius, each in judged.items()})
        for number, claim in enumerate(judged[str(own)])
    ]
    tables = exhibits.error_tables(shown, bool(scenario.recording))
    return Findings(
        _notes(scenario, seeds, own),
        exhibits.sheets(tables, in_order),
        claims,
        [exhibits.figure_4(shown)],
        trajectories=exhibits.trajectories(shown, load("blob").clock.frames),
        error_tables=tables,
        radius=str(own),
        scenario=scenario,
    )


def _notes(scenario: Scenario, seeds: int, own: Radius) -> list[str]:
    if scenario.recording:
        marks = f"Each seed scatters the marks given to the trackers by {RECORDED_SCATTER:g} px."
    else:
        marks = (
            f"Outside Figure 4, marks scatter by {MARK_SCATTER:g} px on each axis, as a person's "
            "do, and claims are judged against those marks."
        )
    name = (scenario.recording and scenario.recording.video) or scenario.name
    over = count(seeds, "seed")
    both = " (the tracker's, then the oracle's)" * (own.rbf != own.oracle)
    return [
        f"The paper's footage is not public: {name} stands in, over {over}. {marks}",
        f"The paper gives no radius. Evidence, tables and figures are for this scenario's, {own} px"
        f"{both}.",
    ]
