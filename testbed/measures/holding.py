"""Whether a tracker stays on its target, and whether it says so when it doesn't."""

from dataclasses import dataclass

import numpy as np

from testbed.measures.confidence import overconfidence
from testbed.measures.error import ERROR_CAP, errors
from testbed.model.run import Run

BOX_MARGIN = 3.0  # px


@dataclass(frozen=True)
class Holding:
    """Shares of the scored frames, and for the last, of those and the hidden ones."""

    held: float | None
    lost: float | None
    wrong: float | None
    confidently_wrong: float | None


def holding(run: Run, name: str, sizes: np.ndarray | None = None, loose: bool = False) -> Holding:
    """`sizes` are the reference's boxes, by frame. `loose` is as for `confidently_wrong`."""
    found = errors(run, name)
    held, lost = _held(found.offset, sizes), np.isnan(found.error)
    judged = found.scored | _hidden(run)
    return Holding(
        held=_share(held[found.scored]),
        lost=_share(lost[found.scored]),
        wrong=_share((~held & ~lost)[found.scored]),
        confidently_wrong=_share(confidently_wrong(run, name, sizes, loose)[judged]),
    )


def confidently_wrong(
    run: Run, name: str, sizes: np.ndarray | None = None, loose: bool = False
) -> np.ndarray:
    """By frame. With a `loose` reference, a frame that is held never counts.

    A position that comes with no uncertainty is taken to be stated as exact.
    """
    found = errors(run, name)
    error = _outside(found.offset, sizes).sum(axis=1)
    if loose:
        error[_held(found.offset, sizes)] = 0
    unseen = _hidden(run) & ~np.isnan(found.xy[:, 0])
    return overconfidence(error, found.uncertainty, unseen) > 1


def _outside(offset: np.ndarray, sizes: np.ndarray | None) -> np.ndarray:
    """On each axis, how far beyond its box an answer is. No box is one of no size."""
    return np.maximum(np.abs(offset) - (0 if sizes is None else np.nan_to_num(sizes) / 2), 0)


def _held(offset: np.ndarray, sizes: np.ndarray | None) -> np.ndarray:
    outside = _outside(offset, sizes)
    boxed = False if sizes is None else ~np.isnan(sizes[:, 0])
    return np.where(boxed, outside.max(axis=1) <= BOX_MARGIN, outside.sum(axis=1) < ERROR_CAP)


def _hidden(run: Run) -> np.ndarray:
    return run.hidden & ~np.isnan(run.arrivals)


def _share(flags: np.ndarray) -> float | None:
    return float(flags.mean()) if flags.size else None
