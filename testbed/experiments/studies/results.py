"""A finished study, and what its rows add up to."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from pathlib import Path
from statistics import median
from typing import Any, Literal

from testbed.experiments.studies.rows import Row
from testbed.measures.error import ERROR_CAP, Score
from testbed.measures.judging import oracle_drifts
from testbed.measures.onset import Onset
from testbed.measures.statistics import Interval, Survival, first_to_diverge, mean, share, survival
from testbed.model.scenario import Scenario
from testbed.trackers.registry import ORACLE, without_oracle

Event = Literal["onset", "knee"]  # that has a survival curve


@dataclass(frozen=True, eq=False)
class Cell:
    """One combination of the varied settings."""

    values: dict[str, Any]
    scenario: Scenario
    rows: list[Row]  # by seed, then tracker

    def scores(self, tracker: str) -> dict[int, Score]:
        """By seed, for the runs that did not fail."""
        return {row.seed: row.score for row in self.rows if row.tracker == tracker and row.score}

    @property
    def oracle_drifts(self) -> bool:
        return oracle_drifts(self.scores(ORACLE).values())


def rests_on_drift(cells: Iterable[Cell]) -> bool:
    """One cell whose oracle drifts decides for all, so that they can still be compared."""
    return any(cell.oracle_drifts for cell in cells)


@dataclass(frozen=True, eq=False)
class Summary:
    """One tracker in one cell. An interval is None where there are no runs behind it."""

    runs: int
    failed: int
    untold: int  # runs with too few marks to tell whether they diverged
    error: Interval | None  # capped, so that losing the tag cannot improve it
    diverged: Interval | None
    survival: Survival
    latency: Interval | None  # seconds
    pointing: Interval | None  # pixels, with a steered mount
    in_view: Interval | None
    bent: Interval | None  # the share of runs with a knee
    knees: Survival
    rate_before: float | None  # medians of the runs with a knee, px a frame
    rate_after: float | None

    def curve(self, event: Event) -> Survival:
        return self.knees if event == "knee" else self.survival


@dataclass(frozen=True)
class Comparison:
    """Two trackers on the same seeds."""

    first: str
    second: str
    difference: Interval | None  # the first's capped error less the second's
    first_earlier: int  # seeds in which the first diverged before the second
    second_earlier: int
    p: float  # of the sign test on those two counts


@dataclass(frozen=True, eq=False)
class Study:
    scenario: Scenario
    seeds: int
    cells: list[Cell]
    drift: bool = False  # judge by the drift onset, not by the onset of divergence
    file: Path | None = None
    reused: int = 0  # runs that were already in the file
    notes: list[str] = field(default_factory=list)  # on the files
    planned: int = 0  # of one that was loaded: the cells that it was to have, if it says
    stored_settings: dict[str, str] | None = None  # and its settings, which `scenario` lacks
    _summaries: dict[tuple[Cell, str], Summary] = field(
        default_factory=dict, init=False, repr=False
    )

    @property
    def judged_by(self) -> str:
        return "drift_onset" if self.drift else "onset"

    @property
    def missing(self) -> int:
        """Rows that an unfinished study lacks."""
        wanted = max(self.planned, len(self.cells)) * self.seeds * len(self.trackers)
        return wanted - sum(len(cell.rows) for cell in self.cells)

    @property
    def keys(self) -> list[str]:
        """The settings that vary."""
        return list(self.cells[0].values)

    @cached_property
    def trackers(self) -> list[str]:
        """The oracle is last."""
        names = dict.fromkeys(row.tracker for cell in self.cells for row in cell.rows)
        return sorted(names, key=lambda name: name == ORACLE)

    @property
    def contestants(self) -> list[str]:
        return without_oracle(self.trackers)

    @property
    def failures(self) -> list[Row]:
        return [row for cell in self.cells for row in cell.rows if row.score is None]

    def always_failed(self, tracker: str) -> bool:
        return not any(cell.scores(tracker) for cell in self.cells)

    def onset(self, tracker: str, score: Score) -> Onset:
        """The oracle cannot diverge from itself, so it is always judged by its drift."""
        return score.drift_onset if self.drift or tracker == ORACLE else score.onset

    def event_name(self, event: Event) -> str:
        return "drift onset" if self.drift and event == "onset" else event

    def summary(self, cell: Cell, tracker: str) -> Summary:
        if (cell, tracker) not in self._summaries:
            self._summaries[cell, tracker] = self._summarise(cell, tracker)
        return self._summaries[cell, tracker]

    def _summarise(self, cell: Cell, tracker: str) -> Summary:
        scores = cell.scores(tracker).values()
        onsets = [onset for score in scores if (onset := self.onset(tracker, score)).known]
        knees = [score.censored_knee for score in scores if score.growth]
        bent = [score for score in scores if score.knee is not None]
        return Summary(
            runs=len(scores),
            failed=sum(row.tracker == tracker and not row.score for row in cell.rows),
            untold=len(scores) - len(onsets),
            error=mean(
                [score.capped for score in scores if score.capped is not None], 0, ERROR_CAP
            ),
            diverged=share(sum(onset.frame is not None for onset in onsets), len(onsets)),
            survival=survival(onsets),
            latency=mean([score.latency for score in scores if score.latency is not None], floor=0),
            pointing=mean([s.pointing for s in scores if s.pointing is not None], floor=0),
            in_view=mean([s.in_view for s in scores if s.in_view is not None], 0, 1),
            bent=share(len(bent), len(knees)),
            knees=survival(knees),
            rate_before=_median(score.rate_before for score in bent),
            rate_after=_median(score.rate_after for score in bent),
        )

    def comparisons(self, cell: Cell) -> list[Comparison]:
        ran = [tracker for tracker in self.contestants if cell.scores(tracker)]
        return [self._compare(cell, *pair) for pair in combinations(ran, 2)]

    def _compare(self, cell: Cell, first: str, second: str) -> Comparison:
        ours, theirs = cell.scores(first), cell.scores(second)
        pairs = [(ours[seed], theirs[seed]) for seed in ours if seed in theirs]
        errors = [(a.capped, b.capped) for a, b in pairs]
        gaps = [a - b for a, b in errors if a is not None and b is not None]
        onsets = [(self.onset(first, a), self.onset(second, b)) for a, b in pairs]
        return Comparison(
            first, second, mean(gaps, -ERROR_CAP, ERROR_CAP), *first_to_diverge(onsets)
        )


def _median(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return median(known) if known else None
