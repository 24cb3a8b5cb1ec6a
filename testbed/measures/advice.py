"""Which frames a person should mark next."""

import numpy as np
import scipy

from testbed.measures.error import ERROR_CAP
from testbed.model.track import Status, Track

UNSTATED_DOUBT = 1.0  # for a tracker that gives no uncertainty
REACH = 0.25  # share of the stretch between two marks that a new mark is taken to mend


def frames_to_mark(track: Track, frames: np.ndarray, count: int = 3) -> list[int]:
    """Up to `count` frames where one more mark would help most, the most helpful first.

    Each is the worst part of the most doubtful stretch between marks, the earlier choices
    counting as marks.
    """
    doubt = np.nan_to_num(np.minimum(track.uncertainty, ERROR_CAP), nan=UNSTATED_DOUBT)
    doubt[track.status == Status.LOST] = ERROR_CAP
    doubt[(track.status == Status.MARKED) | (track.status == Status.MISSED)] = 0
    lost = track.status == Status.LOST
    hidden = lost & (track.uncertainty == 0)
    # A loss in which a person has marked the tag as hidden is explained, and needs no more marks.
    spell = np.cumsum(~lost)
    doubt[lost & np.isin(spell, spell[hidden])] = 0
    marked = np.flatnonzero((track.status == Status.MARKED) | hidden)
    chosen: list[int] = []
    while len(chosen) < count and doubt.any():
        starts = np.union1d(marked, [0])
        worst = int(np.add.reduceat(doubt, starts).argmax())
        begin, end = np.r_[starts, len(doubt)][worst : worst + 2]
        stretch = doubt[begin:end]
        reach = max(1, round(REACH * len(stretch)))
        around = scipy.ndimage.uniform_filter1d(stretch, 2 * reach + 1, mode="constant")
        for _ in range(2):  # twice more, for a peak in the middle of an even stretch
            around = scipy.ndimage.uniform_filter1d(around, reach | 1, mode="constant")
        row = int((around * np.sqrt(stretch)).argmax())
        stretch *= np.minimum(np.abs(np.arange(len(stretch)) - row) / (2 * reach), 1)
        marked = np.append(marked, begin + row)
        chosen.append(int(frames[begin + row]))
    return chosen
