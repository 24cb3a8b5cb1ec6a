"""The row that a study keeps for each run and tracker, and how a worker makes it."""

from dataclasses import dataclass

from rbfcore.errors import InputError
from testbed.engine.sequence import open_scenario
from testbed.engine.simulation import run_trackers
from testbed.measures.error import Score, score
from testbed.model.scenario import Scenario


@dataclass(frozen=True, slots=True)
class Row:
    seed: int
    tracker: str
    score: Score | None  # None if the run failed
    failure: str = ""


def rows_of_run(scenario: Scenario, seed: int, timeout: float) -> list[Row]:
    """A tracker that raises, crashes or hangs fails its own row, and no other's."""
    try:
        sequence = open_scenario(scenario, seed)
        run = run_trackers(scenario, seed, sequence, timeout=timeout, keep_going=True)
    except InputError as error:
        return [Row(seed, name, None, str(error)) for name in scenario.roster()]
    return [
        Row(seed, name, None, track.failure) if track.failure else Row(seed, name, score(run, name))
        for name, track in run.tracks.items()
    ]
