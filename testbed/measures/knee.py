"""Whether an error bends, merely grows, or stays flat.

A broken stick, two straight lines that meet, is fitted by least squares. The error of one frame is
much like that of the next, so tests and intervals allow for the residuals' autocorrelation.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from testbed.measures.onset import find_onset
from testbed.model.settings.protocol import OnsetRule

Growth = Literal["flat", "ramp", "knee", "loss"]

LEAST_RISE = 1.0  # px; less growth than this is none
TIMES_FASTER = 2.5  # after a knee than before it
SIDE = 10  # frames on each side of a knee, at least
_SIDE_POINTS = 3  # and scored ones
_SIGNIFICANT = 3.5**2  # a squared t; it is high, as the knee's place is chosen to raise it
_INTERVAL = 5.5  # the χ² of 3.84 would cover only 90% of planted knees, and this covers 95%
_MOST_CORRELATION = 0.95
_GRID = 64  # places tried for the start and the end of a rise that levels off
_LASTING = OnsetRule(bad_frames=_SIDE_POINTS, span=SIDE)


@dataclass(frozen=True)
class Trend:
    """Rates are px a frame. A "loss" is a knee at which the tag is lost, or jumped from."""

    growth: Growth | None = None  # None where there are too few frames to tell
    knee: int | None = None
    low: int | None = None  # the knee's 95% interval
    high: int | None = None
    before: float | None = None  # with no knee, the rate throughout
    after: float | None = None


def find_trend(frames: np.ndarray, error: np.ndarray, cap: float) -> Trend:
    """`error` is NaN where the tag is lost. From `cap` on, it no longer follows the tag at all."""
    gone = _gone_from(frames, ~(error < cap))
    kept = ~np.isnan(error[:gone])
    times, values = frames[:gone][kept].astype(float), np.minimum(error[:gone][kept], cap)
    trend = _fitted(times, values, cut_short=gone is not None)
    if gone is None or trend.knee is not None:
        return trend
    # A steady ramp may pass the cap too.
    expected = np.median(values[-SIDE:]) + SIDE * (trend.before or 0) if len(values) else 0
    if error[gone] <= expected + cap / 4:
        return trend
    at = int(frames[gone])
    return Trend("loss", at, int(times[-1]) + 1 if len(times) else at, at, trend.before)


def _gone_from(frames: np.ndarray, away: np.ndarray) -> int | None:
    """The row from which it is away for ten frames, and for most of the rest."""
    if not away.any():
        return None
    mostly = 2 * np.cumsum(away[::-1])[::-1] > np.arange(len(away), 0, -1)
    every = np.ones(len(away), bool)
    frame = find_onset(frames, every, away & mostly, ~every, _LASTING).frame
    return None if frame is None else int(frames.searchsorted(frame))


def _fitted(times: np.ndarray, values: np.ndarray, cut_short: bool) -> Trend:
    if len(times) < _SIDE_POINTS or times[-1] - times[0] + 1 < SIDE:
        return Trend()
    whole = _Stick(times, values)
    if np.ptp(values) >= LEAST_RISE:
        end = whole.end_of_rise()
        rising = _Stick(times[:end], values[:end]) if end else whole
        if knee := rising.knee(0 if cut_short or end else SIDE) or whole.knee(SIDE):
            return knee
    rise = whole.slope * (times[-1] - times[0])
    grows = rise >= LEAST_RISE and rise**2 * len(times) / 12 > _INTERVAL * _variance(whole.residual)
    return Trend("ramp" if grows else "flat", before=whole.slope)


class _Stick:
    """A straight line, and what a hinge max(t - k, 0) at each row k would add to it."""

    def __init__(self, times: np.ndarray, values: np.ndarray) -> None:
        self._times, t = times, times - times.mean()
        self._t, self._spread = t, (t * t).sum()
        self.slope = float((t * values).sum() / self._spread)
        self.residual = values - values.mean() - self.slope * t
        # Each hinge's sums with 1, with t, and with the residual.
        self._sum, self._moment, self._match = map(self._sums, (np.ones(len(t)), t, self.residual))

    def knee(self, after: float) -> Trend | None:
        """With at least so many frames `after` it."""
        times = self._times
        rows = np.flatnonzero((times >= times[0] + SIDE) & (times <= times[-1] - after))
        rows = rows[(rows >= _SIDE_POINTS) & (rows < len(times) - _SIDE_POINTS)]
        if not len(rows):
            return None
        bends = self._match[rows] / self._products(rows, rows)
        gains = np.maximum(bends, 0) * self._match[rows]
        row, bend = rows[gains.argmax()], float(bends[gains.argmax()])
        before = self.slope - float(bend * self._moment[row] / self._spread)
        rate, steady = before + bend, max(before, 0)
        # How far the knee lies under the line between the ends. Noise hides the foot of any ramp
        # of absolute errors, and that makes a shallow bend.
        depth = (rate - steady) / (1 / (times[row] - times[0]) + 1 / (times[-1] - times[row]))
        variance = _variance(self.residual - bend * self._hinge(row))
        if (
            gains.max() <= _SIGNIFICANT * variance
            or rate < TIMES_FASTER * steady
            or depth < LEAST_RISE
        ):
            return None
        low, high = times[rows[gains >= gains.max() - _INTERVAL * variance][[0, -1]]]
        return Trend("knee", int(times[row]), int(low), int(high), before, rate)

    def end_of_rise(self) -> int | None:
        """The row after which a rise levels off, if that fits clearly better than one hinge."""
        count = len(self._times)
        if count < 4 * _SIDE_POINTS:
            return None
        rows = np.unique(np.linspace(1, count - 1, _GRID).astype(int))
        starts, ends = (rows[each] for each in np.triu_indices(len(rows), 1))
        match = self._match[starts] - self._match[ends]
        norm = self._products(starts, starts) + self._products(ends, ends)
        bends = match / (norm - 2 * self._products(starts, ends))
        gains = np.maximum(bends, 0) * match
        best = gains.argmax()
        rise = bends[best] * (self._hinge(starts[best]) - self._hinge(ends[best]))
        lead = gains[best] - gains[ends == count - 1].max()
        is_clear = lead > _SIGNIFICANT * _variance(self.residual - rise)
        return int(ends[best]) + _SIDE_POINTS if is_clear else None

    def _sums(self, values: np.ndarray) -> np.ndarray:
        later, moments = (np.cumsum(each[::-1])[::-1] for each in (values, values * self._t))
        return moments - self._t * later

    def _products(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Of two hinges, each less its own straight line. The second is not the earlier."""
        sums, moments = self._sum, self._moment
        plain = moments[second] - self._t[first] * sums[second]
        plain -= sums[first] * sums[second] / len(sums)
        return plain - moments[first] * moments[second] / self._spread

    def _hinge(self, row: int) -> np.ndarray:
        """Less its own straight line."""
        t = self._t
        line = self._sum[row] / len(t) + self._moment[row] / self._spread * t
        return np.maximum(t - t[row], 0) - line


def _variance(residual: np.ndarray) -> float:
    """The long-run variance of a first-order autoregression: that which a slow fit has to bear."""
    total = float((residual * residual).sum())
    correlation = float((residual[1:] * residual[:-1]).sum()) / (total or math.inf)
    correlation = min(max(correlation, 0), _MOST_CORRELATION)
    return max(total / len(residual) * (1 + correlation) / (1 - correlation), 1e-12)
