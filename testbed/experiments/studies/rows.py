"""The row that a study keeps for each run and tracker, and how a worker makes it."""

import re
from dataclasses import dataclass

from rbfcore.errors import InputError
from testbed.engine.sequence import open_scenario
from testbed.engine.simulation import run_trackers
from testbed.experiments.replay import replay_command
from testbed.measures.error import Score, score
from testbed.model.scenario import Scenario
from testbed.trackers.outside import REFUSED

_TIMED_OUT = re.compile(r"within (\d[\d.e+-]*) s \(--timeout\)")


@dataclass(frozen=True, slots=True)
class Row:
    seed: int
    tracker: str
    score: Score | None  # None if the run failed
    failure: str = ""

    @property
    def timed_out(self) -> float | None:
        """The timeout that the tracker ran past, if it did."""
        found = self.failure and _TIMED_OUT.search(self.failure)
        return float(found[1]) if found else None

    @property
    def broke_down(self) -> bool:
        """Whether the tracker raised, crashed or hung, and did not just refuse its input."""
        ours = f"tracker {self.tracker} "
        refused = self.failure.endswith(REFUSED) or self.failure.startswith(f"{ours}could not be")
        return self.failure.startswith(ours) and not refused

    def stands(self, timeout: float) -> bool:
        """Whether a rerun may take it over. A crash may be the machine's doing, so never that."""
        if self.timed_out:
            return self.timed_out >= float(f"{timeout:g}")
        return not self.failure.startswith(f"tracker {self.tracker} crashed")


def rows_of_run(scenario: Scenario, seed: int, timeout: float | None) -> list[Row]:
    """A tracker that raises, crashes or hangs fails its own row, and no other's."""
    try:
        sequence = open_scenario(scenario, seed)
        run = run_trackers(scenario, seed, sequence, timeout=timeout, keep_going=True)
    except InputError as error:
        return [Row(seed, name, None, str(error)) for name in scenario.roster()]
    except Exception as error:  # a fault of ours, in one run of thousands
        error.add_note(replay_command(scenario, seed))
        raise
    return [
        Row(seed, name, None, track.failure) if track.failure else Row(seed, name, score(run, name))
        for name, track in run.tracks.items()
    ]
