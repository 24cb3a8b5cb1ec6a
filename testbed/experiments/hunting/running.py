"""From a scenario to a finished hunt, on a study's workers and with its file of rows."""

from collections.abc import Collection, Sequence
from dataclasses import astuple, replace
from itertools import combinations
from math import comb
from pathlib import Path

from rbfcore.errors import InputError
from testbed.engine.sequence import open_scenario
from testbed.engine.simulation import run_trackers
from testbed.experiments.clips import CLIP, clips_of
from testbed.experiments.hunting.criterion import Outcome, judge
from testbed.experiments.hunting.kinds import Kind
from testbed.experiments.hunting.results import Coverage, Failure, Hunt, NearMiss
from testbed.experiments.hunting.search import Search
from testbed.experiments.hunting.space import Axis, Ranges, Space
from testbed.experiments.hunting.trials import Trial
from testbed.experiments.regression.limits import Limits
from testbed.experiments.replay import PLAIN, replay_command
from testbed.experiments.studies.batch import MAX_RUNS, Batch, Progress, varied_by_seed
from testbed.model.scenario import Scenario
from testbed.trackers.building import DEFAULT_TIMEOUT

DEFAULT_RUNS = 400
MOST_PLOTS = 12


def hunt(
    scenario: Scenario,
    ranges: Ranges | None = None,
    runs: int = DEFAULT_RUNS,
    *,
    seed: int = 0,
    limits: Limits | None = None,
    fixed: Collection[str] = (),
    base: Scenario = PLAIN,
    plots: bool = True,
    out: str | Path | None = None,
    force: bool = False,
    fresh: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
) -> Hunt:
    """Search for failures of the scenario's one tracker, in at most `runs` runs.

    A failure is a broken limit or, with no `limits`, a drift onset.

    `ranges` gives settings their two ends, or their choices. Without it, all that declare a range
    are searched, but for the `fixed`. With `plots`, the first kinds are run again, to be drawn.
    `base` is as for `replay_command`, and the rest is as in `study`. With no `timeout` and one
    job, everything runs in this process.
    """
    if len(scenario.trackers) != 1:
        raise InputError("a hunt is for one tracker: name it with --tracker")
    if not 1 <= runs <= MAX_RUNS or seed < 0:
        raise InputError(f"a hunt takes 1 to {MAX_RUNS:,} runs, and a seed from 0 up")
    scenario = varied_by_seed(scenario.resolved())
    if clips_of(scenario):
        raise InputError(f"a hunt takes one clip of a folder: choose it with --set {CLIP}=NAME")
    space, limits = Space.of(scenario, ranges, fixed), limits or Limits(no_drift=True)
    tracker = scenario.tracker(scenario.trackers[0]).name
    purpose = [*map(astuple, space.axes.values()), space.named, limits, seed]
    with Batch(
        scenario, [space.values({})], 1, drift=True, out=out, force=force, fresh=fresh, jobs=jobs,
        scheduler=scheduler, timeout=timeout, progress=progress, hunt=purpose,
    ) as batch:  # fmt: skip

        def play(trials: Sequence[Trial]) -> list[Outcome]:
            cells = batch.run([space.values(t.changes) for t in trials], [[t.seed] for t in trials])
            return [
                judge(next(row for row in cell.rows if row.tracker == tracker), limits)
                for cell in cells
            ]

        search = Search(space, play, runs, seed)
        search.run()
        if all(each.status == "not judged" for each in search.outcomes.values()):
            reason = next(iter(search.outcomes.values())).symptom
            raise InputError(f"no run could be judged: {reason}")
        found = _result(search, space, tracker, limits, seed, base)
        failures = [
            _with_run(each, scenario, timeout) if plots and place < MOST_PLOTS else each
            for place, each in enumerate(found.failures)
        ]
        return replace(
            found, failures=failures, file=batch.path, reused=batch.reused, notes=batch.notes
        )


def _result(
    search: Search, space: Space, tracker: str, limits: Limits, seed: int, base: Scenario
) -> Hunt:
    def replay(trial: Trial) -> str:
        return replay_command(space.scenario.with_settings(trial.changes), trial.seed, base)

    def failure(kind: Kind) -> Failure:
        first, *others = kind.examples
        changes = first.trial.changes
        return Failure(
            changes, first.trial.seed, first.outcome.symptom, first.outcome.status == "breaks down",
            {key: value for key, value in first.holds_at.items() if key in changes}, first.shrunk,
            kind.count, kind.found_at, [each.trial.changes for each in others], replay(first.trial),
        )  # fmt: skip

    outcomes = search.outcomes
    judged = [each for each in search.explored if outcomes[each].status != "not judged"]
    held = [each for each in judged if not outcomes[each].failed]
    near = max(held, key=lambda each: outcomes[each].nearness, default=None)
    pairs = {pair for each in judged for pair in combinations(each.changes, 2)}
    failures = map(failure, search.kinds.found)
    return Hunt(
        space.scenario, tracker, limits, seed, len(outcomes), len(search.explored),
        unchanged=sum(not each.changes for each in search.explored),
        failures=sorted(failures, key=lambda f: (not f.shrunk, len(f.settings), f.found_at)),
        unshrunk=len(search.waiting),
        always_fails=all(each.failed and not trial.changes for trial, each in outcomes.items()),
        coverage=[_coverage(axis, judged) for axis in space.axes.values()],
        pairs=len(pairs) / comb(len(space.axes), 2) if len(space.axes) > 1 else None,
        nearest=NearMiss(outcomes[near].nearness, near.changes, replay(near)) if near else None,
        not_judged=[each.symptom for each in outcomes.values() if each.status == "not judged"],
    )  # fmt: skip


def _coverage(axis: Axis, trials: Sequence[Trial]) -> Coverage:
    values = [each.changes[axis.key] for each in trials if axis.key in each.changes]
    if axis.choices or not values:
        return Coverage(axis, len(values), [each for each in axis.choices if each in values])
    return Coverage(axis, len(values), [min(values), max(values)])


def _with_run(failure: Failure, scenario: Scenario, timeout: float | None) -> Failure:
    if failure.broke_down:
        return failure
    scenario = scenario.with_settings(failure.settings)
    sequence = open_scenario(scenario, failure.seed)
    run = run_trackers(scenario, failure.seed, sequence, timeout=timeout, keep_going=True)
    return replace(failure, run=run)
