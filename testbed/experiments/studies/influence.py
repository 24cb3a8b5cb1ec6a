"""Which of a study's settings matter to a tracker, and which way."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

import numpy as np
import scipy

from testbed.experiments.studies.results import Study
from testbed.measures.error import Score

LEAST_SHARE = 0.1  # of the larger figure; a smaller difference doesn't matter, however sure
LEAST_ERROR = 0.01  # pixels, likewise
STRIKING_SHARE = 0.5  # a difference so large is told of even if it may be chance

Measure = Literal["onset", "error"]


@dataclass(frozen=True)
class Influence:
    """Of one setting, averaged over the values of the others."""

    key: str
    measure: Measure
    best: Any  # the setting's value at which the tracker does best
    worst: Any
    trend: Literal["rises", "falls"] | None  # it does worse as the setting does this, throughout
    size: float  # the difference between those two, as a share of the larger figure
    sure: bool  # the seeds agree too well for it to be chance


def values_of(study: Study, key: str) -> list[Any]:
    """Numbers in rising order, and anything else as it was given."""
    values = list({repr(cell.values[key]): cell.values[key] for cell in study.cells}.values())
    return sorted(values) if are_numbers(values) else values


def are_numbers(values: list[Any]) -> bool:
    numbers = int | float | np.number
    return all(
        isinstance(v, numbers) and not isinstance(v, bool) and np.isfinite(v) for v in values
    )


def influences(study: Study, tracker: str) -> list[Influence]:
    """The sure ones first: those that move the onset, then those that move only the error."""
    onsets = [study.onset(tracker, s) for c in study.cells for s in c.scores(tracker).values()]
    # Runs are compared over the frames that all could tell of, so that length is no influence.
    horizon = min((o.censored_at for o in onsets if o.censored_at is not None), default=np.inf)

    def frames_held(score: Score) -> float:
        onset = study.onset(tracker, score)
        return (
            min(horizon, np.inf if onset.frame is None else onset.frame) if onset.known else np.nan
        )

    def error(score: Score) -> float:
        return np.nan if score.capped is None else score.capped

    found: list[Influence] = []
    for key in study.keys:
        harms: dict[Measure, np.ndarray] = {
            "onset": -_by_seed(study, tracker, key, frames_held),
            "error": _by_seed(study, tracker, key, error),
        }
        tried = (
            _influence(study, key, *each, sure) for sure in (True, False) for each in harms.items()
        )
        found += islice(filter(None, tried), 1)
    return sorted(found, key=lambda each: (not each.sure, each.measure != "onset", -each.size))


def _by_seed(study: Study, tracker: str, key: str, figure: Callable[[Score], float]) -> np.ndarray:
    """Seeds × the setting's values. Only runs that have a figure at each value are averaged."""
    place = {repr(value): column for column, value in enumerate(values_of(study, key))}
    blocks: dict[str, np.ndarray] = {}
    for cell in study.cells:
        others = repr([value for name, value in cell.values.items() if name != key])
        if others not in blocks:
            blocks[others] = np.full((study.seeds, len(place)), np.nan)
        for seed, score in cell.scores(tracker).items():
            blocks[others][seed, place[repr(cell.values[key])]] = figure(score)
    figures = np.array(list(blocks.values()))
    ran = ~np.isnan(figures).all(axis=(0, 1))
    whole = ~np.isnan(figures[..., ran]).any(axis=2)
    sums, counts = np.where(whole[..., None], figures, 0).sum(axis=0), whole.sum(axis=0)
    return sums[counts > 0] / counts[counts > 0, None]


def _influence(
    study: Study, key: str, measure: Measure, harm: np.ndarray, sure: bool
) -> Influence | None:
    ran = ~np.isnan(harm).any(axis=0)
    values, harm = (
        [v for v, has in zip(values_of(study, key), ran, strict=True) if has],
        harm[:, ran],
    )
    if len(values) < 2 or len(harm) < 1 + sure:
        return None
    means, exceeds = harm.mean(axis=0), _surely if sure else _strikingly
    best, worst = int(means.argmin()), int(means.argmax())
    over_best, under_worst = exceeds(harm, harm[:, [best]]), exceeds(harm[:, [worst]], harm)
    if not over_best[worst]:
        return None
    trend: Any = None
    if are_numbers(values):
        if not (over_best[:best].any() or under_worst[worst:].any()):
            trend = "rises"
        elif not (over_best[best:].any() or under_worst[:worst].any()):
            trend = "falls"
    size = float(np.ptp(means) / np.abs(means).max())
    return Influence(key, measure, values[best], values[worst], trend, size, sure)


def _surely(worse: np.ndarray, better: np.ndarray) -> np.ndarray:
    """By the paired t test at 5%, with Bonferroni's correction for every pair of values."""
    gaps = worse - better
    seeds, values = gaps.shape
    margin = scipy.stats.t.isf(0.05 / (values * (values - 1)), seeds - 1) / seeds**0.5
    is_sure = gaps.mean(axis=0) > margin * gaps.std(axis=0, ddof=1)
    return is_sure & _by_share(worse, better, LEAST_SHARE)


def _strikingly(worse: np.ndarray, better: np.ndarray) -> np.ndarray:
    return _by_share(worse, better, STRIKING_SHARE)


def _by_share(worse: np.ndarray, better: np.ndarray, share: float) -> np.ndarray:
    high, low = worse.mean(axis=0), better.mean(axis=0)
    return high - low > np.maximum(share * np.maximum(abs(high), abs(low)), LEAST_ERROR)
