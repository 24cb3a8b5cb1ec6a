"""Why a run diverged: from its own record, and by replaying it with causes removed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations

from rbfcore.errors import InputError
from testbed.engine.sequence import open_scenario
from testbed.engine.simulation import run_trackers
from testbed.experiments.causes import Cause, causes_of, own_causes, without
from testbed.experiments.true_births import replay_with_true_births
from testbed.measures.changes import Change, changes_around
from testbed.measures.error import Score, score, scores
from testbed.measures.judging import judged_by_drift
from testbed.measures.lineage import Lineage, lineage
from testbed.measures.onset import Onset
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.source import Source
from testbed.trackers.registry import without_oracle

NOTABLE_EFFECT = 0.15
_EQUAL = 0.05  # a smaller gap between two effects is none
_PAIRED = 5  # causes, of which every pair is tried


@dataclass(frozen=True)
class Replay:
    cause: str
    onset: Onset
    error: float | None  # capped, px
    effect: float  # the mean of two shares: of the diverged frames won back, and of the error
    settings: dict[str, object] = field(default_factory=dict)  # that were changed for it

    @property
    def cures(self) -> bool:
        return self.onset.frame is None and self.onset.known


@dataclass(frozen=True)
class Diagnosis:
    """One tracker's."""

    score: Score
    by_drift: bool  # the oracle drifts, or there is only a drift onset: replays then move that
    lineage: Lineage | None
    causes: list[Replay]  # the strongest first
    pairs: list[Replay] = field(default_factory=list)  # those that do clearly more than any one
    changes: list[Change] = field(default_factory=list)  # in a recording, about the onset
    true_births: Replay | None = None  # the labelled replay, which sees the reference

    @property
    def onset(self) -> Onset:
        return self.score.drift_onset if self.by_drift else self.score.onset


@dataclass(frozen=True)
class Explanation:
    run: Run
    trackers: dict[str, Diagnosis]


def explain_record(run: Run, source: Source | None = None) -> Explanation:
    """What the run's own record says, and a recording's frames if they are given."""
    if not run.has_reference:
        raise InputError("this run has no reference, so nothing says where its neurons belonged")
    found = scores(run)
    names = without_oracle(found)
    diagnoses = {}
    for name in names:
        by_drift = judged_by_drift(run, name) or (
            found[name].onset.frame is None
            and (found[name].drift_onset.frame is not None or not found[name].onset.known)
        )
        diagnoses[name] = each = Diagnosis(found[name], by_drift, lineage(run, name), [])
        if run.scenario.recording and each.onset.frame is not None:
            each.changes.extend(changes_around(run, each.onset.frame, source))
    return Explanation(run, diagnoses)


def explain(
    scenario: Scenario,
    seed: int = 0,
    progress: Callable[[int], None] | None = None,
    *,
    timeout: float | None = None,
) -> Explanation:
    """Run a scenario, and replay it for each tracker that diverged. `progress` counts frames."""
    scenario = scenario.resolved()
    sequence = open_scenario(scenario, seed)
    run = run_trackers(scenario, seed, sequence, progress, timeout=timeout)
    diagnoses = explain_record(run, sequence.source).trackers
    diverged = [name for name, each in diagnoses.items() if each.onset.frame is not None]

    last_frame, causes = int(run.frames[-1]), causes_of(scenario, sequence.timeline)

    def replay(names: Sequence[str], removed: Sequence[Cause]) -> dict[str, Replay]:
        """By tracker. There is none where the scene would be impossible, or the tracker breaks."""
        specs = [scenario.roster()[name].spec for name in names]
        try:
            changed, events = without(scenario, sequence.timeline, removed)
            opened = open_scenario(changed := changed.with_trackers(*specs), seed, events)
            again = run_trackers(changed, seed, opened, progress, timeout=timeout, keep_going=True)
        except InputError:
            return {}
        return {
            name: _compare(removed, diagnoses[name], score(again, name), last_frame)
            for name in names
            if not again.tracks[name].failure
        }

    singles = {cause: replay(diverged, [cause]) for cause in causes} if diverged else {}
    for name in diverged:
        tried = singles | {c: replay([name], [c]) for c in own_causes(scenario.roster()[name])}
        own = {cause: found[name] for cause, found in tried.items() if name in found}
        pairs = _pairs(own, partial(replay, [name]))
        diagnoses[name] = replace(diagnoses[name], causes=_ranked(own), pairs=pairs)
    # A steered run has no one truth to be guided by, as that follows from its answers.
    if "rbf" in diverged and (diagnoses["rbf"].score.neurons or 0) > 1 and not scenario.is_steered:
        after = score(replay_with_true_births(scenario, seed), "rbf")
        guided = _compare([Cause("misplaced learning")], diagnoses["rbf"], after, last_frame)
        diagnoses["rbf"] = replace(diagnoses["rbf"], true_births=guided)
    return Explanation(run, diagnoses)


def _ranked(replays: Mapping[Cause, Replay]) -> list[Replay]:
    """A lag needs both speed and latency. Of such equals, what every scene has is the lesser."""

    def rank(cause: Cause) -> tuple[bool, float]:
        replay = replays[cause]
        return replay.cures, replay.effect - _EQUAL * (replay.cures and cause.is_default)

    return [replays[cause] for cause in sorted(replays, key=rank, reverse=True)]


def _pairs(
    singles: Mapping[Cause, Replay], replay: Callable[[Sequence[Cause]], dict[str, Replay]]
) -> list[Replay]:
    """They are tried where no one cause takes the onset away."""
    if any(each.cures for each in singles.values()):
        return []

    def suspicion(cause: Cause) -> float:
        """Two causes that each suffice hide one another, but each does its harm alone."""
        alone = replay([other for other in singles if other is not cause]).values()
        return singles[cause].effect + sum(1 - each.effect for each in alone)

    suspects = list(singles)
    if len(suspects) > _PAIRED:
        suspects = sorted(suspects, key=suspicion, reverse=True)[:_PAIRED]
    found = [each for pair in combinations(suspects, 2) for each in replay(pair).values()]
    enough = max([0, *(each.effect for each in singles.values())]) + NOTABLE_EFFECT
    return sorted((e for e in found if e.effect >= enough), key=lambda each: -each.effect)


def _compare(removed: Sequence[Cause], before: Diagnosis, after: Score, last_frame: int) -> Replay:
    onset = after.drift_onset if before.by_drift else after.onset
    began = before.onset.frame or 0
    delay = (last_frame if onset.frame is None else onset.frame) - began
    frames_won = max(delay / max(last_frame - began, 1), -1)
    error_won = 0.0
    if before.score.capped and after.capped is not None:
        error_won = max(1 - after.capped / before.score.capped, -1)
    name = " and ".join(cause.name for cause in removed)
    settings = {key: value for cause in removed for key, value in cause.settings.items()}
    return Replay(name, onset, after.capped, (frames_won + error_won) / 2, settings)
