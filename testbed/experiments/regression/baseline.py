"""A stored record of how well a tracker did, to hold later versions to."""

from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar, Literal, Self

from pydantic import ValidationError

from rbfcore.errors import InputError
from testbed.experiments.regression.limits import Limits
from testbed.io.writing import write_text
from testbed.measures.error import ERROR_CAP, Score
from testbed.model.scenario import Scenario
from testbed.model.settings.base import Settings
from testbed.model.settings.recording import Recording
from testbed.parts.text import setting_text

SLACK = 0.01  # px, so that rounding on another machine does not fail a near-perfect tracker


class SeedResult(Settings):
    capped_error: float
    lost: int
    drift_onset: int | None


class _Stored(Settings):
    what: ClassVar[str]

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError, InputError:
            raise InputError(f"{path} is not {cls.what} that this version can read") from None

    def save(self, path: Path) -> None:
        if path.exists():
            self.load(path)  # only ever replace a baseline
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, [self.model_dump_json(indent=2), "\n"], force=True)


class Baseline(_Stored):
    what = "a baseline"

    format: Literal["rbftrack baseline"]
    version: Literal[1]
    settings: dict[str, str]
    seeds: dict[int, SeedResult]

    @classmethod
    def record(cls, scenario: Scenario, scores: Mapping[int, Score]) -> Baseline:
        seeds = {
            seed: SeedResult(
                capped_error=ERROR_CAP if score.capped is None else score.capped,
                lost=score.lost,
                drift_onset=score.drift_onset.frame,
            )
            for seed, score in scores.items()
        }
        return cls(format="rbftrack baseline", version=1, settings=_scene(scenario), seeds=seeds)

    def mismatch(self, scenario: Scenario, seeds: int) -> str | None:
        """Why this baseline says nothing about these runs, if so."""
        # A setting that is newer than the baseline was at its default then.
        made = _scene(Scenario(recording=scenario.recording and Recording())) | self.settings
        for key, value in _scene(scenario).items():
            if made.get(key, value) != value:
                return f"was made with {key}={made[key]}, not {value}"
        if not set(range(seeds)) <= set(self.seeds):
            return f"holds {len(self.seeds)} seeds, not {seeds}"
        return None

    def breaches(self, seed: int, score: Score, tolerance: float) -> list[str]:
        """Where a seed is worse than before, by more than the share `tolerance`."""
        before = self.seeds[seed]
        onset = score.drift_onset.frame
        limits = Limits(mean_error=round(before.capped_error * (1 + tolerance) + SLACK, 3))
        found = limits.breaches(score)
        if score.lost > before.lost * (1 + tolerance):
            found.append(f"is lost in {score.lost} frames, up from {before.lost}")
        if onset is not None and before.drift_onset is None:
            found.append(f"drifts at frame {onset}, and did not drift before")
        elif onset is not None and onset < (before.drift_onset or 0) * (1 - tolerance):
            found.append(f"drifts at frame {onset}, down from {before.drift_onset}")
        return found


class ClipBaselines(_Stored):
    what = "a baseline of a folder of clips"

    format: Literal["rbftrack baselines of clips"] = "rbftrack baselines of clips"
    version: Literal[1] = 1
    clips: dict[str, Baseline]


def _scene(scenario: Scenario) -> dict[str, str]:
    """What the tracker is tested on. Its own settings may change, and a checkout may move."""
    names = {key: path.name for key, path in scenario.files().items()}
    names["script"] = scenario.script.name if scenario.script else "none"
    names["controller"] = scenario.controller.name if scenario.controller else "none"
    names["effects"] = ",".join(effect.name for effect in scenario.effects) or "none"
    return {
        key: names.get(key, setting_text(value)) for key, value in scenario.world_settings().items()
    }
