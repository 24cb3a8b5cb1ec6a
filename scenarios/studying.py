"""From what was typed to a study or a search."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from rbfcore.errors import InputError
from scenarios import catalogue
from scenarios.choosing import pairs
from scenarios.outputs import saving_progress
from testbed.experiments.clips import CLIP, clips_of
from testbed.experiments.studies import BreakingPoints, Study, breaking_point, study
from testbed.model.scenario import Scenario


@dataclass(frozen=True)
class StudyRequest:
    scenario: Scenario
    grid: Mapping[str, list[Any]]
    search: tuple[str, str, str] | None
    seeds: int

    @classmethod
    def typed(
        cls, scenario: Scenario, changes: list[str] | None, vary: list[str] | None,
        search: str | None, seeds: int | None,
    ) -> Self:  # fmt: skip
        """The options, over the `vary` and `seeds` that the scenario's script may set."""
        if search and vary:
            raise InputError(
                "--break searches one setting, so fix the others with --set, not --vary"
            )
        own_grid, own_seeds = catalogue.study_plan(scenario.name)
        key = scenario.key
        fixed = set(map(key, pairs("--set", changes)))
        grid = {key(name): values for name, values in own_grid.items() if key(name) not in fixed}
        varied = {key(name): text.split(",") for name, text in pairs("--vary", vary).items()}
        if len(varied) < len(vary or ()):
            raise InputError("a setting is given to --vary twice: list its values once")
        if both := fixed & varied.keys():
            raise InputError(f"{both.pop()} is given to both --set and --vary")
        bounds = None
        for name, text in pairs("--break", [search] if search else []).items():
            if len(ends := text.split(",")) != 2:
                raise InputError(f"--break takes KEY=LOW,HIGH, such as {name}=0,100")
            bounds = name, ends[0], ends[1]
        return cls(scenario, grid | varied, bounds, seeds or own_seeds)

    def run(self, **how: Any) -> Study | BreakingPoints:
        """`how` holds the keyword arguments of `study`."""
        axes = {CLIP: clips_of(self.scenario) or [None], **self.grid}
        total = None if self.search else self.seeds * math.prod(map(len, axes.values()))
        with saving_progress(total, how["out"]) as how["progress"]:
            if self.search:
                return breaking_point(self.scenario, *self.search, self.seeds, **how)
            return study(self.scenario, self.grid, self.seeds, **how)
