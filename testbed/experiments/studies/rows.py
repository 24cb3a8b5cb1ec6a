"""The row that a study keeps for each run and tracker, and how a worker makes it."""

from dataclasses import dataclass

from testbed.engine.simulation import simulate
from testbed.measures.error import Score, score
from testbed.model.scenario import Scenario
from testbed.parts.loading import describe
from testbed.trackers.registry import ORACLE, named


@dataclass(frozen=True, slots=True)
class Row:
    seed: int
    tracker: str
    score: Score | None  # None if the run failed
    failure: str = ""


def rows_of_run(scenario: Scenario, seed: int) -> list[Row]:
    """A tracker that raises fails its own row, and no other's."""
    specs = named([*scenario.trackers, ORACLE])
    try:
        run = simulate(scenario, seed)
        return [Row(seed, name, score(run, name)) for name in specs]
    except Exception:
        return [
            _row_alone(scenario.with_trackers(spec), seed, name) for name, spec in specs.items()
        ]


def _row_alone(scenario: Scenario, seed: int, name: str) -> Row:
    try:
        return Row(seed, name, score(simulate(scenario, seed), name))
    except Exception as error:
        return Row(seed, name, None, describe(error))
