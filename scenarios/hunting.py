"""From what was typed to a hunt."""

from dataclasses import dataclass
from typing import Any, Self

from rbfcore.errors import InputError
from scenarios import catalogue
from scenarios.choosing import pairs
from scenarios.outputs import saving_progress
from testbed.experiments.hunting import Hunt, hunt
from testbed.experiments.hunting.space import Ranges
from testbed.experiments.replay import PLAIN
from testbed.model.scenario import Scenario


@dataclass(frozen=True)
class HuntRequest:
    scenario: Scenario
    base: Scenario  # the one that was named, before any option
    ranges: Ranges
    fixed: list[str]

    @classmethod
    def typed(
        cls, name: str, scenario: Scenario, changes: list[str] | None, ranges: list[str] | None
    ) -> Self:
        """A range with no ends is the one that its setting declares."""
        parts = [text.partition("=") for text in ranges or ()]
        given = {key: values.split(",") if sign else None for key, sign, values in parts}
        if len(given) < len(parts):
            raise InputError("a setting is given two ranges")
        base = catalogue.load(name) if catalogue.has(name) else PLAIN
        return cls(scenario, base, given, list(pairs("--set", changes)))

    def run(self, runs: int, **how: Any) -> Hunt:
        """`how` holds the keyword arguments of `hunt`."""
        with saving_progress(runs, how["out"]) as how["progress"]:
            return hunt(self.scenario, self.ranges, runs, fixed=self.fixed, base=self.base, **how)
