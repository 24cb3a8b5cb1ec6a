"""Assertions for your own test suite: run a tracker over many seeds, and hold it to limits."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from rich.console import Group

from rbfcore.errors import InputError
from reports.terminal.run import plots
from reports.terminal.screen import as_text
from scenarios import catalogue
from testbed.engine.simulation import simulate
from testbed.experiments.regression.baseline import Baseline
from testbed.experiments.regression.limits import Limits, badness
from testbed.experiments.replay import PLAIN, replay_command
from testbed.experiments.studies.batch import varied_by_seed
from testbed.measures.error import Score, score
from testbed.model.run import Run
from testbed.model.scenario import Scenario, TrackerLike

UPDATE_VARIABLE = "RBFTRACK_UPDATE_BASELINES"


def assert_tracks(
    tracker: TrackerLike,
    scenario: str | Scenario = "aircraft",
    *,
    seeds: int = 10,
    settings: Mapping[str, object] | None = None,
    mean_error: float | None = None,
    max_error: float | None = None,
    continuous: bool = False,
    no_drift_before: int | None = None,
) -> None:
    """Every seed must keep every limit given. Errors are |ΔX| + |ΔY| in pixels."""
    __tracebackhide__ = True
    limits = Limits(
        mean_error=mean_error,
        max_error=max_error,
        continuous=continuous,
        no_drift_before=no_drift_before,
    )
    if not limits:
        raise InputError("give a limit: mean_error, max_error, continuous or no_drift_before")
    _Trial(tracker, scenario, settings, seeds).check(lambda _, found: limits.breaches(found))


def assert_baseline(
    tracker: TrackerLike,
    scenario: str | Scenario,
    baseline: str | Path,
    *,
    seeds: int = 10,
    settings: Mapping[str, object] | None = None,
    tolerance: float = 0.1,
    update: bool = False,
) -> None:
    """No seed may be worse than in the baseline file, by more than the share `tolerance`.

    `update`, or RBFTRACK_UPDATE_BASELINES=1 in the environment, writes the file instead.
    """
    __tracebackhide__ = True
    path, trial = Path(baseline), _Trial(tracker, scenario, settings, seeds)
    if update or os.environ.get(UPDATE_VARIABLE) == "1":
        Baseline.record(trial.scenario, trial.scores()).save(path)
        return
    stored = Baseline.load(path) if path.exists() else None
    problem = stored.mismatch(trial.scenario, seeds) if stored else "does not exist"
    if problem or not stored:
        raise AssertionError(f"{path} {problem}: write it with {UPDATE_VARIABLE}=1")
    trial.check(lambda seed, found: stored.breaches(seed, found, tolerance))


class _Trial:
    """It runs in the test's own process, so fixtures, patches and debuggers all apply."""

    def __init__(
        self,
        tracker: TrackerLike,
        scenario: str | Scenario,
        settings: Mapping[str, object] | None,
        seeds: int,
    ) -> None:
        if seeds < 1:
            raise InputError(f"seeds must be 1 or more, not {seeds}")
        chosen = scenario if isinstance(scenario, Scenario) else catalogue.load(scenario)
        self._base = PLAIN if isinstance(scenario, Scenario) else chosen
        chosen = chosen.with_trackers(tracker).resolved()
        self.scenario = varied_by_seed(chosen.with_settings(settings or {}))
        self._tracker, self._seeds = self.scenario.tracker(chosen.trackers[0]), seeds
        self._name = self._tracker.name

    def scores(self) -> dict[int, Score]:
        return {seed: score(self._run(seed), self._name) for seed in range(self._seeds)}

    def check(self, breaches: Callable[[int, Score], list[str]]) -> None:
        __tracebackhide__ = True
        scores = self.scores()
        broken = {seed: found for seed in scores if (found := breaches(seed, scores[seed]))}
        if not broken:
            return
        seed = max(broken, key=lambda seed: badness(scores[seed]))
        plot = plots(self._run(seed), {self._name: scores[seed]}, 76, own_error=True)
        raise AssertionError(
            f"{self._name} fails in {len(broken)} of {self._seeds} seeds. "
            f"In the worst, seed {seed}, it {', and '.join(broken[seed])}.\n"
            f"{as_text(Group(*plot))}{self._replay(seed)}"
        )

    def _run(self, seed: int) -> Run:
        try:
            return simulate(self.scenario, seed)
        except InputError as error:
            error.add_note(self._replay(seed))
            raise

    def _replay(self, seed: int) -> str:
        command = replay_command(self.scenario, seed, self._base)
        if not (self._tracker.is_registered or self._tracker.file):
            return f"To replay it, name a file and a class that make this very tracker: {command}"
        return f"Replay it with: {command}"
