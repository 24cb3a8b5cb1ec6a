"""Why a run diverged: from its own record, and by replaying it with one cause removed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from rbfcore.errors import InputError
from testbed.effects.declarations import calm_of
from testbed.engine.sequence import open_scenario
from testbed.engine.simulation import run_trackers
from testbed.experiments.true_births import replay_with_true_births
from testbed.measures.error import Score, score, scores
from testbed.measures.judging import judged_by_drift
from testbed.measures.lineage import Lineage, lineage
from testbed.measures.onset import Onset
from testbed.model.event_words import event_name, event_noun
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.settings.base import Settings
from testbed.model.settings.scene import Target
from testbed.model.timeline import Event, Timeline
from testbed.trackers.registry import without_oracle

# Each cause, and the settings that take it away. Settings that declare a `Calm` value add theirs.
CAUSES: dict[str, dict[str, object]] = {
    "rotation": {"target.turn_rate": 0},
    "foreshortening": {"target.tilt_rate": 0},
    "zoom": {"target.zoom": 1},
    "haze": {"target.contrast": 1},
    "clouds": {"background.clouds": 0},
    "photograph": {"background.photo": None},
    "occlusion": {"occlusion.frames": 0},
    "decoy": {"decoy.strength": 0},
    "mark scatter": {"marks.scatter": 0},
    "click scatter": {"marks.click": None},
    "latency": {"clock.service": 0, "clock.jitter": 0},
    "the mount's delay": {"mount.delay": 0},
    "the mount's limits": {"mount.max_rate": None, "mount.max_acceleration": None},
    "steering": {"mount.gain": 0, "controller": None},
    "dropped frames": {"clock.drops": 0},
}
_LEAVING = {"leaving the picture": {"target.roam": Target().roam}}
_MOST_EVENTS = 8  # that get a replay each

_Removal = tuple[str, Scenario, tuple[Event, ...]]


@dataclass(frozen=True)
class Replay:
    cause: str
    onset: Onset
    error: float | None  # capped, px
    effect: float  # the mean of two shares: of the diverged frames won back, and of the error


@dataclass(frozen=True)
class Diagnosis:
    """One tracker's."""

    score: Score
    by_drift: bool  # the oracle drifts, or there is only a drift onset: replays then move that
    lineage: Lineage | None
    causes: list[Replay]  # the strongest first
    true_births: Replay | None = None  # the labelled replay, which sees the reference

    @property
    def onset(self) -> Onset:
        return self.score.drift_onset if self.by_drift else self.score.onset


@dataclass(frozen=True)
class Explanation:
    run: Run
    trackers: dict[str, Diagnosis]


def explain_record(run: Run) -> Explanation:
    """What the run's own record says, with no replay."""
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
        diagnoses[name] = Diagnosis(found[name], by_drift, lineage(run, name), [])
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
    diagnoses = explain_record(run).trackers
    diverged = [name for name, each in diagnoses.items() if each.onset.frame is not None]

    def compare(cause: str, replayed: Run, name: str) -> Replay:
        return _compare(cause, diagnoses[name], score(replayed, name), int(run.frames[-1]))

    for cause, without, events in _removals(run, sequence.timeline) if diverged else ():
        opened = open_scenario(without, seed, events)
        replayed = run_trackers(without, seed, opened, progress, timeout=timeout)
        for name in diverged:
            diagnoses[name].causes.append(compare(cause, replayed, name))
    for name in diverged:
        diagnoses[name].causes.sort(key=lambda replay: -replay.effect)
    # A steered run has no one truth to be guided by, as that follows from its answers.
    if "rbf" in diverged and (diagnoses["rbf"].score.neurons or 0) > 1 and not scenario.is_steered:
        guided = compare("misplaced learning", replay_with_true_births(scenario, seed), "rbf")
        diagnoses["rbf"] = replace(diagnoses["rbf"], true_births=guided)
    return Explanation(run, diagnoses)


def _removals(run: Run, timeline: Timeline) -> Iterator[_Removal]:
    """The run without each cause that it has: settings, users' effects and events."""
    scenario, events = run.scenario, timeline.events
    leaves = run.hidden.sum() > scenario.occlusion.frames
    causes = CAUSES | _declared_causes(scenario) | (_LEAVING if leaves else {})
    for cause, changes in causes.items():
        if changes.keys() <= timeline.settings.keys():
            without = scenario.with_settings(changes)
            if without != scenario or any(map(timeline.changes, changes)):
                yield cause, without, timeline.without(changes)
    for effect in scenario.effects:
        others = [each for each in scenario.effects if each is not effect]
        keys = [f"{effect.name}.{name}" for name in effect.arguments]
        yield effect.name, scenario.with_settings({"effects": others}), timeline.without(keys)
    for cause, removed in _grouped(events).items():
        yield cause, scenario, tuple(e for n, e in enumerate(events) if n not in removed)


def _declared_causes(scenario: Scenario) -> dict[str, dict[str, object]]:
    causes: dict[str, dict[str, object]] = {}
    for section, values in vars(scenario).items():
        for name, field in (
            type(values).model_fields.items() if isinstance(values, Settings) else ()
        ):
            if calm := calm_of(field):
                causes.setdefault(calm.cause, {})[f"{section}.{name}"] = calm.value
    return causes


def _grouped(events: Sequence[Event]) -> dict[str, set[int]]:
    """Each event by its name. Of many, each sort of event, or else all as one."""
    for name in (event_name, event_noun):
        groups: dict[str, set[int]] = {}
        for index, event in enumerate(events):
            groups.setdefault(f"the script's {name(event)}", set()).add(index)
        if len(groups) <= _MOST_EVENTS:
            return groups
    return {"the script": set(range(len(events)))}


def _compare(cause: str, before: Diagnosis, after: Score, last_frame: int) -> Replay:
    onset = after.drift_onset if before.by_drift else after.onset
    began = before.onset.frame or 0
    delay = (last_frame if onset.frame is None else onset.frame) - began
    frames_won = max(delay / max(last_frame - began, 1), -1)
    error_won = 0.0
    if before.score.capped and after.capped is not None:
        error_won = max(1 - after.capped / before.score.capped, -1)
    return Replay(cause, onset, after.capped, (frames_won + error_won) / 2)
