"""One run of a hunt."""

from dataclasses import dataclass

from testbed.experiments.hunting.space import Changes


@dataclass(frozen=True)
class Trial:
    changes: Changes
    seed: int

    def __hash__(self) -> int:
        return hash((self.seed, *sorted(self.changes.items())))
