"""Telling from the pictures whether a frame's even and odd rows show one instant or two.

Two successive frames hold four fields. Where something moves, fields differ the more, the further
apart they are in time. In frame periods:

                    within a frame    odd, then next even    even, then next odd
    progressive           0                   1                      1
    top first            1/2                 1/2                    3/2
    bottom first         1/2                 3/2                    1/2

Fields are compared as means over small bins, which keep combing and lose noise and fine detail.
Each cell of bins in which something moves has one vote.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

_BIN_ROWS, _BIN_COLUMNS = 8, 4
_CELL = 4  # bins each way
_LEAST_CHANGE = 0.025  # of the picture's range of levels; compression changes less
_LEAST_VOTES = 4


class Scan(NamedTuple):
    """Neither is true where too little moves to tell."""

    combed: bool = False
    progressive: bool = False
    first_field: Literal["top", "bottom"] | None = None


class _Binned(NamedTuple):
    even: np.ndarray
    odd: np.ndarray
    noise: np.ndarray  # the variance that noise alone would give to a difference of bins


def frames_to_sample(shape: tuple[int, ...]) -> int:
    """How many successive frames to look at in each of a few places, at a bounded cost."""
    return int(np.clip(1_500_000 // (shape[0] * shape[1]), 2, 8))


def scan(runs: Iterable[Iterable[np.ndarray]]) -> Scan:
    """The verdict on runs of successive frames, as they are stored."""
    binned = (map(_bin, filter(_holds_a_cell, run)) for run in runs)
    votes = np.array([_votes(*pair) for run in binned for pair in pairwise(run)]).reshape(-1, 4)
    whole, combed, top, bottom = votes.T
    # A title or a fade may be progressive amid interlaced footage, so pairs are judged alone.
    telling = combed > 2 * whole
    if combed[telling].sum() >= _LEAST_VOTES and 3 * telling.sum() >= (whole > combed).sum():
        lead = int(top[telling].sum() - bottom[telling].sum())
        clear = abs(lead) >= max(_LEAST_VOTES, (top + bottom)[telling].sum() / 2)
        return Scan(True, False, ("top" if lead > 0 else "bottom") if clear else None)
    clean = whole > 10 * combed
    enough = whole[clean].sum() >= _LEAST_VOTES and 2 * clean.sum() > (whole + combed > 0).sum()
    return Scan(progressive=bool(enough and not telling.any()))


def _holds_a_cell(picture: np.ndarray) -> bool:
    return picture.shape[0] > _BIN_ROWS * _CELL and picture.shape[1] >= _BIN_COLUMNS * _CELL


def _bin(picture: np.ndarray) -> _Binned:
    rows = (picture.shape[0] - 1) // (_BIN_ROWS * _CELL) * _BIN_ROWS * _CELL
    columns = picture.shape[1] // (_BIN_COLUMNS * _CELL) * _BIN_COLUMNS * _CELL
    lines = picture[:, :columns]

    def total(first: int, last: int) -> np.ndarray:
        chosen = (lines[row : row + rows : _BIN_ROWS] for row in range(first + 2, last + 1, 2))
        return sum(chosen, lines[first : first + rows : _BIN_ROWS].astype(np.float32))

    # Half weights on the outer even rows give both fields' bins the same centre.
    ends = lines[: rows + 1 : _BIN_ROWS].astype(np.float32)
    even = (total(2, _BIN_ROWS - 2) + (ends[:-1] + ends[1:]) / 2) / (_BIN_ROWS / 2)
    odd = total(1, _BIN_ROWS - 1) / (_BIN_ROWS / 2)
    # Noise differs between neighbouring columns as much as anywhere, and combing does not.
    comb = even - odd
    noise = _cells(_across((comb[:, ::2] - comb[:, 1::2]) ** 2, _BIN_COLUMNS // 2))
    return _Binned(
        _across(even, _BIN_COLUMNS), _across(odd, _BIN_COLUMNS), noise / 2 / _BIN_COLUMNS
    )


def _across(values: np.ndarray, width: int) -> np.ndarray:
    return sum((values[:, n::width] for n in range(1, width)), values[:, ::width]) / width


def _cells(bins: np.ndarray) -> np.ndarray:
    return _across(_across(bins.T, _CELL).T, _CELL)


def _votes(earlier: _Binned, later: _Binned) -> tuple[int, int, int, int]:
    """How many cells are progressive, combed, combed top first and combed bottom first."""

    def distance(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        return _cells((one - other) ** 2)

    change = (distance(earlier.even, later.even) + distance(earlier.odd, later.odd)) / 2
    within = (distance(earlier.even, earlier.odd) + distance(later.even, later.odd)) / 2
    if_top, if_bottom = distance(earlier.odd, later.even), distance(earlier.even, later.odd)
    nearer = np.minimum(if_top, if_bottom)
    noise = (earlier.noise + later.noise) / 2
    least = (_LEAST_CHANGE * max(np.ptp(earlier.even), np.ptp(later.even))) ** 2
    moving = change > np.maximum(least, 12 * noise)
    whole = moving & (within < nearer / 4) & (within < change / 10)
    combed = moving & (within > nearer / 2) & (within > change / 6) & (within < 2 * change)
    combed &= within > 4 * noise
    top, bottom = combed & (2 * if_top < if_bottom), combed & (2 * if_bottom < if_top)
    return whole.sum(), combed.sum(), top.sum(), bottom.sum()
