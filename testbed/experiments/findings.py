"""What a set of experiments found: claims with their evidence, tables and curves."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from testbed.measures.statistics import Interval

Verdict = Literal["reproduced", "not reproduced", "inconclusive"]


@dataclass(frozen=True)
class Evidence:
    """A measured figure, and the range in which a claim needs it to lie."""

    figure: str
    measured: Interval | None
    low: float = -math.inf
    high: float = math.inf

    @property
    def holds(self) -> bool | None:
        """None where the interval reaches both into and out of the range."""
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

    @property
    def verdict(self) -> Verdict:
        outcomes = {each.holds for each in self.evidence}
        if False in outcomes:
            return "not reproduced"
        return "reproduced" if outcomes == {True} else "inconclusive"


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


@dataclass(frozen=True)
class Findings:
    notes: list[str]
    sheets: list[Sheet]
    claims: list[Claim] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    results: list[dict[str, Any]] = field(default_factory=list)  # behind the tables, for JSON
