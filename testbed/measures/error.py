"""What a run says about each tracker. docs/method.md defines every measure."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from testbed.measures.confidence import IN_A_ROW, confident_onset, overconfidence
from testbed.measures.knee import SIDE, Growth, find_trend
from testbed.measures.onset import Onset, find_onset, nearness
from testbed.measures.pointing import Pointing, pointing
from testbed.model.run import Run
from testbed.model.track import Status, Track
from testbed.trackers.registry import ORACLE

ERROR_CAP = 16.0
DELTA_THRESHOLDS = np.array([1, 2, 4, 8, 16])
_SAME_INSTANT = 1e-9  # seconds


@dataclass(frozen=True, eq=False)
class Errors:
    """A tracker against the reference, with a row for each frame of the run."""

    scored: np.ndarray  # visible, delivered, and not given to it as a mark
    xy: np.ndarray  # the answer that stood at the frame's time
    offset: np.ndarray  # that answer less the reference; NaN where unscored or lost
    error: np.ndarray  # |ΔX| + |ΔY|
    uncertainty: np.ndarray  # stated with that answer


@dataclass(frozen=True)
class Score:
    """Pixels and seconds. None stands for a figure that has no frames behind it."""

    mean: float | None
    std: float | None
    max: float | None
    scored: int
    last_frame: int  # of the run
    lost: int
    continuous: bool
    neurons: int | None
    onset: Onset
    drift_onset: Onset
    capped: float | None
    euclidean: float | None
    bias_x: float | None
    bias_y: float | None
    jitter_x: float | None  # RMS change of the signed error from one frame to the next
    jitter_y: float | None
    delta_average: float | None  # at the picture's own resolution
    occlusion_accuracy: float | None
    hidden: int
    lost_while_hidden: int
    processed_mean: float | None  # on the frames it processed, as if it took no time
    latency: float | None
    missed: int
    pointing: float | None = None  # with a steered mount: the tag's RMS distance from the centre,
    in_view: float | None = None  # the share of frames that have it in the picture,
    left_view: int | None = None  # and the first that has not
    confident_onset: int | None = None  # the first of ten confidently wrong frames in a row
    near_confident: float | None = None  # how near it came to that, from 0 to 1,
    near_drift: float | None = None  # and to a drift onset
    growth: Growth | None = None  # of its error; this and the rest are the fields of a `Trend`
    knee: int | None = None
    knee_low: int | None = None
    knee_high: int | None = None
    rate_before: float | None = None
    rate_after: float | None = None

    @property
    def censored_knee(self) -> Onset:
        """The knee as a survival curve takes it."""
        has_none = self.growth and self.knee is None
        return Onset(self.knee, self.last_frame - SIDE if has_none else None)

    def as_json(self) -> dict[str, Any]:
        """Flat. An onset is its frame, and beside it stands the frame at which it was censored."""
        figures: dict[str, Any] = {}
        for name, value in vars(self).items():
            if isinstance(value, Onset):
                figures |= {name: value.frame, f"{name}_censored_at": value.censored_at}
            else:
                figures[name] = value
        return figures


def takes_time(run: Run, track: Track) -> bool:
    return bool((track.ready[1:] > run.arrivals[1:]).any())


def errors(run: Run, name: str) -> Errors:
    run, track = run.seen_by(name), run.tracks[name]
    scored = ~np.isnan(run.reference[:, 0] + run.arrivals) & (track.status != Status.MARKED)
    if takes_time(run, track):
        answered = np.flatnonzero(track.status != Status.MISSED)
        newest = np.searchsorted(track.ready[answered], run.times + _SAME_INSTANT) - 1
        xy, uncertainty = track.xy[answered[newest]], track.uncertainty[answered[newest]]
    else:
        xy, uncertainty = track.xy, track.uncertainty
        scored &= track.status != Status.MISSED
    offset = np.where(scored[:, None], xy - run.reference, np.nan)
    return Errors(scored, xy, offset, np.abs(offset).sum(axis=1), uncertainty)


def divergence(run: Run, name: str) -> np.ndarray:
    """The tracker's error less the oracle's, by frame; NaN where it is unscored or lost."""
    return errors(run, name).error - _oracle_allowance(run)


def oracle_failure(run: Run) -> int | None:
    """The first frame at which the oracle was lost, or began to stay beyond its cap."""
    run, oracle, rule = run.seen_by(ORACLE), errors(run, ORACLE), run.scenario.onset
    lost = run.frames[oracle.scored & np.isnan(oracle.error)][:1].tolist()
    astray = find_onset(run.frames, oracle.scored, oracle.error > rule.oracle_cap, run.hidden, rule)
    return min([*lost, *([] if astray.frame is None else [astray.frame])], default=None)


def score(run: Run, name: str) -> Score:
    run, track, found = run.seen_by(name), run.tracks[name], errors(run, name)
    error = found.error[found.scored]
    placed = ~np.isnan(error)
    offsets = found.offset[found.scored][placed]
    distance = np.hypot(*found.offset[found.scored].T)
    steps = np.diff(found.offset, axis=0)
    steps = steps[~np.isnan(steps[:, 0])]

    processed = track.status != Status.MISSED
    is_lost = processed & np.isnan(track.xy[:, 0])
    lost = int((is_lost & found.scored).sum())
    judged = found.scored | (run.hidden & ~np.isnan(run.arrivals))
    own_error = np.abs(track.xy - run.reference).sum(axis=1)
    unseen = run.hidden & ~np.isnan(found.xy[:, 0])
    ratio, rule = overconfidence(found.error, found.uncertainty, unseen), run.scenario.onset
    trend = find_trend(run.frames[found.scored], error, ERROR_CAP)
    tracking = Score(
        mean=_mean(error[placed]),
        std=float(error[placed].std()) if placed.any() else None,
        max=float(error[placed].max()) if placed.any() else None,
        scored=len(error),
        last_frame=int(run.frames[-1]),
        lost=lost,
        continuous=not lost,
        neurons=None if track.neurons is None else len(track.neurons),
        onset=_divergence_onset(run, name, found),
        drift_onset=_onset(run, found, found.error),
        capped=_mean(np.fmin(error, ERROR_CAP)),
        euclidean=_mean(distance[placed]),
        bias_x=_mean(offsets[:, 0]),
        bias_y=_mean(offsets[:, 1]),
        jitter_x=_rms(steps[:, 0]),
        jitter_y=_rms(steps[:, 1]),
        delta_average=_mean(distance[:, None] < DELTA_THRESHOLDS),
        occlusion_accuracy=_mean((np.isnan(found.xy[:, 0]) == run.hidden)[judged]),
        hidden=int((run.hidden & processed).sum()),
        lost_while_hidden=int((run.hidden & is_lost).sum()),
        processed_mean=_mean(own_error[found.scored & (track.status == Status.TRACKED)]),
        latency=_mean((track.ready - run.times)[1:][processed[1:]]),
        missed=int((~processed & ~np.isnan(run.arrivals)).sum()),
        confident_onset=confident_onset(run.frames, judged, ratio).frame,
        near_confident=nearness(ratio[judged], IN_A_ROW),
        near_drift=nearness(error / max(rule.threshold, 1e-9), max(rule.span, rule.bad_frames)),
        growth=trend.growth,
        knee=trend.knee,
        knee_low=trend.low,
        knee_high=trend.high,
        rate_before=trend.before,
        rate_after=trend.after,
    )
    steered = pointing(run, name)
    return _with_pointing(tracking, steered, run.frames, name) if steered else tracking


def scores(run: Run) -> dict[str, Score]:
    return {name: score(run, name) for name in run.tracks}


def _with_pointing(score: Score, steered: Pointing, frames: np.ndarray, name: str) -> Score:
    """A run in which the tag leaves the picture is broken from then on, if not before."""
    left = next(iter(frames[~steered.in_view][:1].tolist()), None)

    def at_latest(onset: Onset) -> Onset:
        return onset if left is None else Onset(min(left, onset.frame or left))

    return replace(
        score,
        pointing=_rms(steered.error),
        in_view=float(steered.in_view.mean()),
        left_view=left,
        continuous=score.continuous and left is None,
        onset=score.onset if name == ORACLE else at_latest(score.onset),
        drift_onset=at_latest(score.drift_onset),
    )


def _oracle_allowance(run: Run) -> np.ndarray:
    """The oracle's error as it counts: capped, and its median where it has none of its own."""
    error = errors(run, ORACLE).error
    own = ~np.isnan(error)
    if own.any():
        error = np.where(own, error, np.median(error[own]))
    return np.minimum(error, run.scenario.onset.oracle_cap)


def _divergence_onset(run: Run, name: str, found: Errors) -> Onset:
    if name == ORACLE or ORACLE not in run.tracks:
        return Onset()
    allowance = _oracle_allowance(run)
    return Onset() if np.isnan(allowance).all() else _onset(run, found, found.error - allowance)


def _onset(run: Run, found: Errors, excess: np.ndarray) -> Onset:
    rule = run.scenario.onset
    # A lost frame is NaN, which is never within the threshold.
    return find_onset(run.frames, found.scored, ~(excess <= rule.threshold), run.hidden, rule)


def _mean(values: np.ndarray) -> float | None:
    return float(values.mean()) if values.size else None


def _rms(values: np.ndarray) -> float | None:
    return math.sqrt(np.mean(values**2)) if values.size else None
