"""A finished hunt."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from testbed.experiments.hunting.space import Axis, Changes
from testbed.experiments.regression.limits import Limits
from testbed.model.run import Run
from testbed.model.scenario import Scenario


@dataclass(frozen=True, eq=False)
class Failure:
    """One kind of failure, by its mildest example."""

    settings: Changes
    seed: int
    symptom: str  # words that follow the tracker's name, or its own message if it `broke_down`
    broke_down: bool  # it raised, crashed or hung
    holds_at: dict[str, Any]  # by key, the nearest value at which it was seen to hold
    shrunk: bool  # or else the runs were used up first
    count: int  # failures that were merged in it
    found_at: int  # the run of the first, from 1
    variants: list[Changes]  # the settings of those that were shrunk to other values
    replay: str
    run: Run | None = None  # for its plot


@dataclass(frozen=True)
class Coverage:
    """Of one setting, in the runs that could be judged and were not for shrinking."""

    axis: Axis
    runs: int
    tried: list[Any]  # the least and the most, or the choices


@dataclass(frozen=True)
class NearMiss:
    nearness: float
    settings: Changes
    replay: str


@dataclass(frozen=True, eq=False)
class Hunt:
    scenario: Scenario
    tracker: str
    limits: Limits  # to break one is to fail
    seed: int
    runs: int  # with those for shrinking
    explored: int  # without them
    unchanged: int  # the first of those, which were of the scenario as it stands
    failures: list[Failure]  # those that need the fewest settings first
    unshrunk: int  # further failures, for which no runs were left
    always_fails: bool  # the scenario as it stands did on every seed, so nothing else was tried
    coverage: list[Coverage]
    pairs: float | None  # the share of pairs of settings that were changed in one run
    nearest: NearMiss | None  # of the runs that held
    not_judged: list[str]  # why, for each run with a refused mark or an impossible scene
    file: Path | None = None
    reused: int = 0  # runs that were already in the file
    notes: list[str] = field(default_factory=list)  # on the files
