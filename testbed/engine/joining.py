"""Joining the forward and the backward pass between two marks.

A pass is an array with a row for each frame from one mark to the next, both included, and the
fields of an Estimate as its columns. A lost frame is a row of NaN.
"""

import numpy as np

XY, UNCERTAINTY, ANGLE, SCALE = slice(0, 2), 2, 3, 4

COINCIDENT = 0.3  # pixels between passes that answer from the same neuron
SNAP = 0.7  # and between them just before, if one has jumped
AGREED = 2.0  # pixels between passes that follow the same thing
PARTED = 12.0  # pixels between passes of which one has left the tag
STEEPEST = 5.0  # how many times faster than usual one frame may hand over to the other pass


def join_passes(forward: np.ndarray, backward: np.ndarray) -> np.ndarray:
    """One track that meets both marks and has no step where one pass takes over from the other.

    Each pass weighs in by its nearness to its own mark, so an error that grows steadily along
    the way cancels. The angle and scale go on from those in the first row of `forward`.
    """
    forward, backward = _with_common_pose(forward, backward)
    apart = np.hypot(*(backward - forward)[:, XY].T)
    guessed = _drop_outliers(forward, backward, apart)
    _drop_snapped(forward, backward)
    _drop_snapped(backward[::-1], forward[::-1])
    share = _backward_share(forward, backward)
    has_forward, has_backward = ~np.isnan(forward[:, 0]), ~np.isnan(backward[:, 0])
    both = has_forward & has_backward

    blend = forward + share[:, None] * (backward - forward)
    blend[:, UNCERTAINTY] = np.sqrt(
        ((1 - share) * forward[:, UNCERTAINTY]) ** 2
        + (share * backward[:, UNCERTAINTY]) ** 2
        + share * (1 - share) * apart**2
    )
    joined = blend.copy()
    rows = np.arange(len(forward))
    for lone, has, own_mark in ((forward, has_forward, 0), (backward, has_backward, rows[-1])):
        # Where a pass is alone, it keeps the correction that it has on either side.
        known, alone = both | (rows == own_mark), has & ~both
        corrections = np.nan_to_num(blend - lone)[known]
        joined[alone] = lone[alone]
        for axis in (0, 1):
            joined[alone, axis] += np.interp(rows[alone], rows[known], corrections[:, axis])
    ambiguity = np.minimum(evenly := np.linspace(0, 1, len(rows)), 1 - evenly) * apart
    joined[guessed, UNCERTAINTY] = np.maximum(joined[:, UNCERTAINTY], ambiguity)[guessed]
    joined[0], joined[-1] = forward[0], backward[-1]
    return joined


def _backward_share(forward: np.ndarray, backward: np.ndarray) -> np.ndarray:
    """From 0 to 1, rising fastest where the passes are least sure: there they came to differ."""
    variance = forward[:, UNCERTAINTY] ** 2 + backward[:, UNCERTAINTY] ** 2
    stated = variance[variance > 0]
    steps = np.fmin(variance, STEEPEST * np.median(stated) if len(stated) else 1.0)
    share = np.r_[0, np.cumsum(steps[1:] + steps[:-1])]
    return share / share[-1] if share[-1] else np.linspace(0, 1, len(share))


def carry_pose(forward: np.ndarray) -> np.ndarray:
    """A copy of a forward pass whose angle and scale go on from those at its mark."""
    carried = forward.copy()
    carried[1:, ANGLE] += forward[0, ANGLE]
    carried[1:, SCALE] *= forward[0, SCALE]
    return carried


def _with_common_pose(forward: np.ndarray, backward: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Copies whose angles and scales count from the same frame, if the passes ever agree."""
    forward, backward = carry_pose(forward), backward.copy()
    agreed = np.hypot(*(backward - forward)[:, XY].T) < PARTED
    if agreed.any():
        backward[:, ANGLE] += np.median((forward - backward)[agreed, ANGLE])
        backward[:, SCALE] *= np.median(forward[agreed, SCALE] / backward[agreed, SCALE])
    return forward, backward


def _drop_snapped(own: np.ndarray, other: np.ndarray) -> None:
    """Blank a pass from where it snaps to the other's mark, since that would be a step."""
    apart = np.hypot(*(other - own)[:, XY].T)
    differing = np.flatnonzero(apart > COINCIDENT)
    if len(differing) and apart[differing[-1]] > SNAP:
        own[(np.arange(len(own)) > differing[-1]) & (apart <= COINCIDENT)] = np.nan


def _drop_outliers(forward: np.ndarray, backward: np.ndarray, apart: np.ndarray) -> np.ndarray:
    """Where the passes part, blank the one that has left the tag; return where that is a guess.

    A pass that still disagrees on reaching the other's mark is the one at fault.
    """
    guessed = np.zeros(len(forward), dtype=bool)
    compared = np.flatnonzero(~np.isnan(apart))
    disputed = np.r_[False, apart[compared] > AGREED, False]
    last = len(forward) - 1
    for begin, end in np.flatnonzero(np.diff(disputed)).reshape(-1, 2):
        rows = compared[begin:end]
        if apart[rows].max() < PARTED:
            continue
        if (rows[0] == 0) == (rows[-1] == last):
            guessed[rows] = True
            backward_is_right = rows > last / 2
        else:
            backward_is_right = np.full(len(rows), rows[-1] == last)
        forward[rows[backward_is_right]] = np.nan
        backward[rows[~backward_is_right]] = np.nan
    return guessed
