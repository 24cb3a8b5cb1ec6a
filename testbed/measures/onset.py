"""When does a run of bad frames begin?"""

from dataclasses import dataclass

import numpy as np

from testbed.model.settings.protocol import OnsetRule


@dataclass(frozen=True)
class Onset:
    """With neither field set, there were too few marks to tell."""

    frame: int | None = None
    censored_at: int | None = None  # with no onset: the last frame where one could have begun

    @property
    def known(self) -> bool:
        return self.frame is not None or self.censored_at is not None


def find_onset(
    frames: np.ndarray, scored: np.ndarray, bad: np.ndarray, hidden: np.ndarray, rule: OnsetRule
) -> Onset:
    """The first of consecutive bad scored frames that are many enough and cover enough frames."""
    # A clock that counts frames, and stands still while the tag is hidden.
    elapsed = np.cumsum(np.diff(frames, prepend=frames[:1]) * ~hidden)[scored]
    frames, bad = frames[scored], bad[scored]

    def long_enough(first: np.ndarray, last: np.ndarray | int) -> np.ndarray:
        many = last - first + 1 >= rule.bad_frames
        return many & (elapsed[last] - elapsed[first] + 1 >= rule.span)

    if not len(frames):
        return Onset()
    firsts, afters = np.flatnonzero(np.diff(bad, prepend=False, append=False)).reshape(-1, 2).T
    if len(onsets := firsts[long_enough(firsts, afters - 1)]):
        return Onset(frame=int(frames[onsets[0]]))
    possible = frames[long_enough(np.arange(len(frames)), len(frames) - 1)]
    return Onset(censored_at=int(possible[-1]) if len(possible) else None)


def nearness(ratios: np.ndarray, length: int) -> float | None:
    """How near so many frames in a row came to all being bad, where a bad one's ratio is over 1."""
    if len(ratios) < length:
        return None
    sums = np.cumsum(np.r_[0, np.fmin(ratios, 1)])
    return round(float((sums[length:] - sums[:-length]).max()) / length, 6)
