"""Assertions for your own test suite: run a tracker over many seeds, and hold it to limits."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

from rich.console import Group

from rbfcore.errors import InputError
from reports.terminal.hunt import hunt_report
from reports.terminal.run import plots
from reports.terminal.screen import as_text
from reports.words import count
from scenarios import catalogue
from testbed.engine.simulation import simulate
from testbed.experiments.clips import CLIP, clips_of, left_out, named_clip
from testbed.experiments.hunting import hunt
from testbed.experiments.hunting.space import Ranges
from testbed.experiments.regression.baseline import Baseline, ClipBaselines
from testbed.experiments.regression.limits import Limits, badness
from testbed.experiments.replay import NO_COMMAND, PLAIN, replay_command
from testbed.experiments.studies.batch import varied_by_seed
from testbed.measures.error import Score, score
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.scenario_parts import TrackerLike

UPDATE_VARIABLE = "RBFTRACK_UPDATE_BASELINES"
_NO_CLIP = ""


def assert_tracks(
    tracker: TrackerLike,
    scenario: str | Path | Scenario = "aircraft",
    *,
    seeds: int | Iterable[int] = 10,
    settings: Mapping[str, object] | None = None,
    timeout: float | None = None,
    mean_error: float | None = None,
    max_error: float | None = None,
    continuous: bool = False,
    no_drift_before: int | None = None,
    no_drift: bool = False,
    confident: bool = False,
) -> None:
    """Every seed must keep every limit given. Errors are |ΔX| + |ΔY| in pixels.

    `seeds` is their number, or a list. With a `timeout`, the tracker has a process of its own.
    """
    __tracebackhide__ = True
    limits = Limits(
        mean_error=mean_error,
        max_error=max_error,
        continuous=continuous,
        no_drift_before=no_drift_before,
        no_drift=no_drift,
        confident=confident,
    )
    if not limits:
        raise InputError("give a limit, such as mean_error, max_error, continuous or no_drift")
    trials = _trials(tracker, scenario, settings, seeds, timeout)
    _check_each(trials, lambda _, trial: trial.check(lambda _, found: limits.breaches(found)))


def assert_no_failure(
    tracker: TrackerLike,
    scenario: str | Path | Scenario = "plain",
    *,
    ranges: Ranges | None = None,
    runs: int = 100,
    seed: int = 0,
    settings: Mapping[str, object] | None = None,
    mean_error: float | None = None,
    max_error: float | None = None,
    continuous: bool = False,
    no_drift_before: int | None = None,
    confident: bool = False,
) -> None:
    """A hunt must find no broken limit or, with none given, no drift onset.

    `ranges` is such as {"camera.noise": (0, 20)}. Without it, all but `settings` is searched.
    """
    __tracebackhide__ = True
    limits = Limits(
        mean_error=mean_error,
        max_error=max_error,
        continuous=continuous,
        no_drift_before=no_drift_before,
        confident=confident,
    )

    def check(_: str, trial: _Trial) -> None:
        __tracebackhide__ = True
        found = hunt(
            trial.scenario, ranges, runs, seed=seed, limits=limits, fixed=settings or (),
            base=trial.base, jobs=1, timeout=None,
        )  # fmt: skip
        if found.failures:
            raise AssertionError(as_text(hunt_report(found, 76)))

    _check_each(_trials(tracker, scenario, settings, 1), check)


def assert_baseline(
    tracker: TrackerLike,
    scenario: str | Path | Scenario,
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
    path, trials = Path(baseline), _trials(tracker, scenario, settings, seeds)
    if update or os.environ.get(UPDATE_VARIABLE) == "1":
        new = {clip: Baseline.record(each.scenario, each.scores()) for clip, each in trials.items()}
        if CLIP in (settings or {}) and path.exists():
            new = ClipBaselines.load(path).clips | new
        (new.get(_NO_CLIP) or ClipBaselines(clips=new)).save(path)
        return
    stored: dict[str, Baseline] = {}
    if path.exists():
        is_one = _NO_CLIP in trials
        stored = {_NO_CLIP: Baseline.load(path)} if is_one else ClipBaselines.load(path).clips

    def check(clip: str, trial: _Trial) -> None:
        __tracebackhide__ = True
        absent = "lacks this clip" if stored else "does not exist"
        if problem := stored[clip].mismatch(trial.scenario, seeds) if clip in stored else absent:
            raise AssertionError(f"{path} {problem}: write it with {UPDATE_VARIABLE}=1")
        trial.check(lambda seed, found: stored[clip].breaches(seed, found, tolerance))

    _check_each(trials, check)


def _trials(
    tracker: TrackerLike,
    scenario: str | Path | Scenario,
    settings: Mapping[str, object] | None,
    seeds: int | Iterable[int],
    timeout: float | None = None,
) -> dict[str, _Trial]:
    """One for each clip of a folder, or else just one."""
    if not (listed := list(range(seeds) if isinstance(seeds, int) else seeds)):
        raise InputError(f"seeds must be 1 or more, not {seeds}")
    trial = partial(_Trial, seeds=listed, timeout=timeout)
    chosen = scenario if isinstance(scenario, Scenario) else catalogue.load(scenario)
    base = PLAIN if isinstance(scenario, Scenario) else chosen
    settings = dict(settings or {})
    clip = settings.pop(CLIP, None)
    chosen = varied_by_seed(chosen.with_trackers(tracker).resolved().with_settings(settings))
    if clip is not None:
        return {str(clip): trial(named_clip(clips_of(chosen), str(clip)), PLAIN)}
    for note in left_out(chosen):
        warnings.warn(note, stacklevel=3)
    clips = {name: trial(each, PLAIN) for name, each in clips_of(chosen).items()}
    return clips or {_NO_CLIP: trial(chosen, base)}


def _check_each(trials: Mapping[str, _Trial], check: Callable[[str, _Trial], None]) -> None:
    """A clip that fails, or can't be read, doesn't hide how the others do."""
    __tracebackhide__ = True
    failures = []
    for clip, trial in trials.items():
        try:
            check(clip, trial)
        except (AssertionError, InputError) as error:
            if clip == _NO_CLIP:
                raise
            failures.append(f"On {clip}: {error}")
    if failures:
        raise AssertionError(
            "\n".join([f"{len(failures)} of {len(trials)} clips fail.", *failures])
        )


class _Trial:
    """It runs in the test's own process, so fixtures, patches and debuggers all apply."""

    def __init__(
        self, scenario: Scenario, base: Scenario, seeds: list[int], timeout: float | None
    ) -> None:
        self.scenario, self.base, self._seeds, self._timeout = scenario, base, seeds, timeout
        self._name = scenario.tracker(scenario.trackers[0]).name

    def scores(self) -> dict[int, Score]:
        return {seed: score(self._run(seed), self._name) for seed in self._seeds}

    def check(self, breaches: Callable[[int, Score], list[str]]) -> None:
        __tracebackhide__ = True
        scores = self.scores()
        broken = {seed: found for seed in scores if (found := breaches(seed, scores[seed]))}
        if not broken:
            return
        seed = max(broken, key=lambda seed: badness(scores[seed]))
        plot = plots(self._run(seed), {self._name: scores[seed]}, 76, own_error=True)
        raise AssertionError(
            f"{self._name} fails in {len(broken)} of {count(len(self._seeds), 'seed')}. "
            f"In the worst, seed {seed}, it {', and '.join(broken[seed])}.\n"
            f"{as_text(Group(*plot))}{self._replay(seed)}"
        )

    def _run(self, seed: int) -> Run:
        try:
            return simulate(self.scenario, seed, timeout=self._timeout)
        except InputError as error:
            error.add_note(self._replay(seed))
            raise

    def _replay(self, seed: int) -> str:
        command = replay_command(self.scenario, seed, self.base)
        return command if command.startswith(NO_COMMAND) else f"Replay it with: {command}"
