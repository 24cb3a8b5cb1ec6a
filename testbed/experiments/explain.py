"""Why a run diverged: from its own record, and by replaying it with one cause removed."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from rbfcore.errors import InputError
from testbed.engine.simulation import simulate
from testbed.experiments.true_births import replay_with_true_births
from testbed.measures.error import Score, score, scores
from testbed.measures.lineage import Lineage, lineage
from testbed.measures.onset import Onset
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.settings.scene import Target
from testbed.trackers.registry import without_oracle

# Each cause, and the settings that take it away.
CAUSES: dict[str, dict[str, object]] = {
    "rotation": {"target.turn_rate": 0},
    "foreshortening": {"target.tilt_rate": 0},
    "zoom": {"target.zoom": 1},
    "haze": {"target.contrast": 1},
    "clouds": {"background.clouds": 0},
    "photograph": {"background.photo": None},
    "noise": {"camera.noise": 0},
    "blur": {"camera.blur": 0},
    "motion blur": {"camera.motion_blur": 0},
    "shake": {"camera.shake": 0},
    "shimmer": {"camera.shimmer": 0},
    "exposure": {"camera.exposure": 0},
    "reticle": {"camera.reticle": 0},
    "occlusion": {"occlusion.frames": 0},
    "decoy": {"decoy.strength": 0},
    "mark scatter": {"marks.scatter": 0},
    "click scatter": {"marks.click": None},
    "latency": {"clock.service": 0, "clock.jitter": 0},
    "dropped frames": {"clock.drops": 0},
}
_LEAVING = {"leaving the picture": {"target.roam": Target().roam}}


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
    by_drift: bool  # only its drift onset was found, so that is the onset that replays move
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
        by_drift = found[name].onset.frame is None and (
            found[name].drift_onset.frame is not None or not found[name].onset.known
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
    run = simulate(scenario, seed, progress, timeout=timeout)
    diagnoses = explain_record(run).trackers
    diverged = [name for name, each in diagnoses.items() if each.onset.frame is not None]

    def compare(cause: str, replayed: Run, name: str) -> Replay:
        return _compare(cause, diagnoses[name], score(replayed, name), int(run.frames[-1]))

    for cause, without in _removals(run).items() if diverged else ():
        replayed = simulate(without, seed, progress, timeout=timeout)
        for name in diverged:
            diagnoses[name].causes.append(compare(cause, replayed, name))
    for name in diverged:
        diagnoses[name].causes.sort(key=lambda replay: -replay.effect)
    if "rbf" in diverged and (diagnoses["rbf"].score.neurons or 0) > 1:
        guided = compare("misplaced learning", replay_with_true_births(scenario, seed), "rbf")
        diagnoses["rbf"] = replace(diagnoses["rbf"], true_births=guided)
    return Explanation(run, diagnoses)


def _removals(run: Run) -> dict[str, Scenario]:
    """The scenario without each cause that it has. On a recording, only the clock's and marks'."""
    scenario = run.scenario
    leaves = run.hidden.sum() > scenario.occlusion.frames
    settings = scenario.settings().keys()
    removals = {
        cause: scenario.with_settings(changes)
        for cause, changes in (CAUSES | _LEAVING if leaves else CAUSES).items()
        if changes.keys() <= settings
    }
    return {cause: without for cause, without in removals.items() if without != scenario}


def _compare(cause: str, before: Diagnosis, after: Score, last_frame: int) -> Replay:
    onset = after.drift_onset if before.by_drift else after.onset
    began = before.onset.frame or 0
    delay = (last_frame if onset.frame is None else onset.frame) - began
    frames_won = max(delay / max(last_frame - began, 1), -1)
    error_won = 0.0
    if before.score.capped and after.capped is not None:
        error_won = max(1 - after.capped / before.score.capped, -1)
    return Replay(cause, onset, after.capped, (frames_won + error_won) / 2)
