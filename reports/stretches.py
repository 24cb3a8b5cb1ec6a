"""Where a run's tracks are lost, and where its tag is hidden."""

import numpy as np

from testbed.measures.error import errors
from testbed.model.run import Run
from testbed.model.track import Status


def stretches(rows: np.ndarray) -> np.ndarray:
    """The first and the last row of each run of true ones, as (n, 2)."""
    return np.flatnonzero(np.diff(rows, prepend=False, append=False)).reshape(-1, 2) - (0, 1)


def lost_rows(run: Run, name: str) -> np.ndarray:
    """With a reference, only those that count against the track."""
    if not run.has_reference:
        return run.tracks[name].status == Status.LOST
    found = errors(run, name)
    # Unscored frames neither begin a loss nor end one, as between a person's sparse marks.
    latest = np.maximum.accumulate(np.where(found.scored, np.arange(len(run.frames)), 0))
    was_lost = (found.scored & np.isnan(found.error))[latest]
    return was_lost & np.isnan(found.xy[:, 0]) & ~hidden_rows(run, name)


def hidden_rows(run: Run, name: str) -> np.ndarray:
    return run.seen_by(name).hidden | (run.tracks[name].status == Status.HIDDEN)
