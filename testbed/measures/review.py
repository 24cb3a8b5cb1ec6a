"""What can be said of a track with no reference, and which frames a person should mark next."""

from dataclasses import dataclass

import numpy as np
import scipy

from testbed.measures.confidence import TOLERANCE
from testbed.measures.error import ERROR_CAP
from testbed.model.track import Status, Track

UNSTATED_UNCERTAINTY = 1.0  # for a tracker that gives no uncertainty
REACH = 0.25  # share of the stretch between two marks that a new mark is taken to mend


@dataclass(frozen=True)
class Review:
    marked: int
    tracked: int
    lost: int
    hidden: int  # frames that were marked so
    first_lost: int | None
    median_uncertainty: float | None  # pixels; None for a tracker that states none
    max_uncertainty: float | None
    doubtful: int  # frames whose uncertainty is too great for the position to count as sure
    least_sure: int | None  # the worst of those
    frames_to_mark: list[int]  # the most helpful first


def review(track: Track, frames: np.ndarray) -> Review:
    lost = frames[track.status == Status.LOST]
    tracked = track.status == Status.TRACKED
    stated = track.uncertainty[tracked & ~np.isnan(track.uncertainty)]
    doubtful = np.flatnonzero(tracked & (track.uncertainty > TOLERANCE))
    worst = max(doubtful, key=track.uncertainty.item, default=None)
    return Review(
        marked=int((track.status == Status.MARKED).sum()),
        tracked=int(tracked.sum()),
        lost=len(lost),
        hidden=int((track.status == Status.HIDDEN).sum()),
        first_lost=int(lost[0]) if len(lost) else None,
        median_uncertainty=float(np.median(stated)) if len(stated) else None,
        max_uncertainty=float(stated.max()) if len(stated) else None,
        doubtful=len(doubtful),
        least_sure=None if worst is None else int(frames[worst]),
        frames_to_mark=frames_to_mark(track, frames),
    )


def frames_to_mark(track: Track, frames: np.ndarray, count: int = 3) -> list[int]:
    """Up to `count` frames where one more mark would help most, the most helpful first.

    Each is the worst part of the least certain stretch between marks, the earlier choices
    counting as marks.
    """
    expected_error = np.nan_to_num(
        np.minimum(track.uncertainty, ERROR_CAP), nan=UNSTATED_UNCERTAINTY
    )
    expected_error[track.status == Status.LOST] = ERROR_CAP
    expected_error[(track.status == Status.MARKED) | (track.status == Status.MISSED)] = 0
    hidden = track.status == Status.HIDDEN
    lost = hidden | (track.status == Status.LOST)
    # A loss in which a person has marked the tag as hidden is explained, and needs no more marks.
    spell = np.cumsum(~lost)
    expected_error[lost & np.isin(spell, spell[hidden])] = 0
    marked = np.flatnonzero((track.status == Status.MARKED) | hidden)
    chosen: list[int] = []
    while len(chosen) < count and expected_error.any():
        starts = np.union1d(marked, [0])
        worst = int(np.add.reduceat(expected_error, starts).argmax())
        begin, end = np.r_[starts, len(expected_error)][worst : worst + 2]
        stretch = expected_error[begin:end]
        reach = max(1, round(REACH * len(stretch)))
        around = scipy.ndimage.uniform_filter1d(stretch, 2 * reach + 1, mode="constant")
        for _ in range(2):  # twice more, for a peak in the middle of an even stretch
            around = scipy.ndimage.uniform_filter1d(around, reach | 1, mode="constant")
        row = int((around * np.sqrt(stretch)).argmax())
        stretch *= np.minimum(np.abs(np.arange(len(stretch)) - row) / (2 * reach), 1)
        marked = np.append(marked, begin + row)
        chosen.append(int(frames[begin + row]))
    return chosen
