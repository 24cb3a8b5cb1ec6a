"""Estimates over seeds, each with its 95% confidence interval."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from testbed.measures.onset import Onset

_TIE = 1e-9  # survival is a running product, so an exact half may be off by rounding


class Interval(NamedTuple):
    """A bound is None where the data set none."""

    value: float
    low: float | None
    high: float | None


@dataclass(frozen=True, eq=False)
class Survival:
    """The Kaplan–Meier curve: the share of runs with no onset yet, from each frame on."""

    frames: np.ndarray
    share: np.ndarray
    median: int | None  # None where it is not reached, and likewise for its bounds
    median_low: int | None
    median_high: int | None

    def at(self, frames: np.ndarray) -> np.ndarray:
        return np.r_[1.0, self.share][np.searchsorted(self.frames, frames, side="right")]


def mean(
    values: Sequence[float], floor: float = -np.inf, ceiling: float = np.inf
) -> Interval | None:
    """With Student's t interval, cut to the range that the figure can have."""
    if len(values) < 2:
        return Interval(float(values[0]), None, None) if len(values) else None
    centre = float(np.mean(values))
    half = float(scipy.stats.t.ppf(0.975, len(values) - 1) * np.std(values, ddof=1))
    half /= len(values) ** 0.5
    return Interval(centre, max(centre - half, floor), min(centre + half, ceiling))


def share(hits: int, total: int) -> Interval | None:
    """With Wilson's interval."""
    if not total:
        return None
    low, high = scipy.stats.binomtest(hits, total).proportion_ci(method="wilson")
    return Interval(hits / total, float(low), float(high))


def survival(onsets: Sequence[Onset]) -> Survival:
    """The median's interval is where Greenwood's log-log band crosses a half."""
    if not onsets:
        return Survival(np.empty(0), np.empty(0), None, None, None)
    sample = scipy.stats.CensoredData.right_censored(
        [onset.censored_at if onset.frame is None else onset.frame for onset in onsets],
        [onset.frame is None for onset in onsets],
    )
    curve = scipy.stats.ecdf(sample).sf
    with warnings.catch_warnings(action="ignore"):  # the band is undefined at a share of 0 or 1
        band = curve.confidence_interval(method="log-log")

    def halved(shares: np.ndarray) -> int | None:
        frames = curve.quantiles[(shares <= 0.5 + _TIE) | (curve.probabilities == 0)]
        return int(frames[0]) if len(frames) else None

    medians = map(halved, (curve.probabilities, band.low.probabilities, band.high.probabilities))
    return Survival(curve.quantiles, curve.probabilities, *medians)


def first_to_diverge(pairs: Sequence[tuple[Onset, Onset]]) -> tuple[int, int, float]:
    """How often each of two was surely the earlier, and the sign test's p."""

    def earlier(one: Onset, other: Onset) -> bool:
        if one.frame is None:
            return False
        if other.frame is not None:
            return one.frame < other.frame
        return other.censored_at is not None and one.frame <= other.censored_at

    first, second = sum(earlier(a, b) for a, b in pairs), sum(earlier(b, a) for a, b in pairs)
    p = scipy.stats.binomtest(first, first + second).pvalue if first + second else 1.0
    return first, second, float(p)
