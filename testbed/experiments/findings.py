"""What a set of experiments found: claims with their evidence, tables and curves."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np

from testbed.measures.statistics import Interval, mean, share
from testbed.model.scenario import Scenario

Verdict = Literal["reproduced", "calibrated", "not reproduced", "inconclusive"]
_TIE = 1e-9  # a smaller spread is rounding


@dataclass(frozen=True)
class Evidence:
    """A measured figure, and the range in which a claim needs it to lie."""

    figure: str
    measured: Interval | None
    low: float = -math.inf
    high: float = math.inf
    tied: int = 0  # the number of seeds, if all gave the same value

    @classmethod
    def of_mean(
        cls, figure: str, values: Iterable[float], low: float = -math.inf, high: float = math.inf,
        most: float = math.inf,
    ) -> Self:  # fmt: skip
        """Values with no spread get no interval, since Student's would claim certainty."""
        known = [value for value in values if not math.isnan(value)]
        if len(known) > 1 and np.ptp(known) < _TIE:
            return cls(
                figure, Interval(round(float(known[0]), 9), None, None), low, high, len(known)
            )
        return cls(figure, mean(known, -most, most), low, high)

    @property
    def tied_share(self) -> Interval | None:
        """Of seeds that give the tied value."""
        return share(self.tied, self.tied)

    @property
    def holds(self) -> bool | None:
        """None where the interval reaches both into and out of the range."""
        if self.measured and (tied := self.tied_share):
            return self.low < self.measured.value < self.high if (tied.low or 0) > 0.5 else None
        if not self.measured or self.measured.low is None or self.measured.high is None:
            return None
        if self.low < self.measured.low and self.measured.high < self.high:
            return True
        return False if self.measured.high <= self.low or self.measured.low >= self.high else None


@dataclass(frozen=True)
class Claim:
    text: str
    evidence: list[Evidence]
    note: str = ""
    fitted: bool = False  # the scene was chosen to make it hold, so it can't count as reproduced
    by_radius: dict[str, Claim] = field(default_factory=dict)

    @property
    def verdict(self) -> Verdict:
        outcomes = {each.holds for each in self.evidence}
        if False in outcomes:
            return "not reproduced"
        if outcomes != {True}:
            return "inconclusive"
        return "calibrated" if self.fitted else "reproduced"

    @property
    def holds_at(self) -> list[str]:
        """The radii at which all its evidence holds."""
        return [r for r, claim in self.by_radius.items() if all(e.holds for e in claim.evidence)]


@dataclass(frozen=True)
class Sheet:
    """A table whose first column names its rows."""

    title: str
    headings: list[str]
    rows: list[list[str | float | None]]


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    frames: np.ndarray
    curves: dict[str, np.ndarray]
    band: tuple[np.ndarray, np.ndarray] | None = None  # holds 80% of the seeds
    published: list[tuple[float, float]] = field(default_factory=list)  # frames and values


@dataclass(frozen=True, eq=False)
class Trajectory:
    tag: np.ndarray  # (frames, 2), NaN where it is not known
    tracker: np.ndarray


@dataclass(frozen=True, eq=False)
class Trajectories:
    title: str
    frames: np.ndarray
    targets: dict[str, Trajectory]


@dataclass(frozen=True, eq=False)
class ErrorTable:
    """One of the paper's tables."""

    title: str
    heading: str
    rows: list[str]
    figures: dict[str, np.ndarray]  # by whose they are: each row's mean, std and maximum


@dataclass(frozen=True)
class Findings:
    notes: list[str]
    sheets: list[Sheet]
    claims: list[Claim] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    results: list[dict[str, Any]] = field(default_factory=list)  # behind the tables, for JSON
    trajectories: list[Trajectories] = field(default_factory=list)
    error_tables: list[ErrorTable] = field(default_factory=list)
    radius: str = ""  # of the claims' own evidence
    scenario: Scenario = field(default_factory=Scenario)  # that stands in for the paper's footage
