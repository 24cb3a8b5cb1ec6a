"""Which onset a verdict rests on."""

from collections.abc import Iterable

from testbed.measures.error import Score, score
from testbed.model.run import Run
from testbed.trackers.registry import ORACLE


def oracle_drifts(oracle: Iterable[Score]) -> bool:
    """Whether it has a drift onset in at least half of these runs, of those that can tell.

    Keeping up with such an oracle says nothing, so verdicts then rest on the drift onset.
    """
    drifts = [each.drift_onset.frame is not None for each in oracle if each.drift_onset.known]
    return bool(drifts) and 2 * sum(drifts) >= len(drifts)


def judged_by_drift(run: Run, name: str) -> bool:
    """The same rule for one run. With no oracle to compare with, there is only the drift onset."""
    return name == ORACLE or ORACLE not in run.tracks or oracle_drifts([score(run, ORACLE)])
