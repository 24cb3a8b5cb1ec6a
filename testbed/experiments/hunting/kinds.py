"""Failures that have one cause."""

from dataclasses import dataclass, field

from testbed.experiments.hunting.shrinking import Example
from testbed.experiments.hunting.space import Changes, Space


@dataclass(eq=False)
class Kind:
    """Failures that need the same settings, each changed the same way. The mildest stands first."""

    examples: list[Example]
    found_at: int
    count: int = 1


@dataclass
class Kinds:
    space: Space
    found: list[Kind] = field(default_factory=list)

    def knows(self, changes: Changes) -> bool:
        """A scenario that fails as it stands on some seeds rules out no settings."""
        examples = (each for kind in self.found for each in kind.examples if each.trial.changes)
        return any(each.covers(changes, self.space) for each in examples)

    def absorb(self, example: Example) -> bool:
        """Count a failure under a kind that accounts for it, if one does."""
        for kind in self.found:
            if any(self._accounts_for(each, example) for each in kind.examples):
                kind.count += 1
                kind.found_at = min(kind.found_at, example.found_at)
                return True
        return False

    def add(self, example: Example) -> None:
        if self.absorb(example):
            return
        new = Kind([example], example.found_at)
        for kind in list(self.found):
            is_same = self._cause(kind.examples[0]) == self._cause(example)
            if is_same or all(self._accounts_for(example, each) for each in kind.examples):
                self.found.remove(kind)
                new.examples += kind.examples * is_same
                new.count += kind.count
                new.found_at = min(new.found_at, kind.found_at)
        new.examples.sort(key=lambda each: (not each.shrunk, self._harshness(each), each.found_at))
        self.found.append(new)

    def _accounts_for(self, known: Example, other: Example) -> bool:
        if known.outcome.status != other.outcome.status:
            return False
        if not known.trial.changes:
            return not other.trial.changes or known.trial.seed == other.trial.seed
        return known.covers(other.trial.changes, self.space)

    def _offsets(self, example: Example) -> dict[str, float]:
        """From the scenario's values, as shares of the ranges."""
        axes = self.space.axes
        return {
            key: 0 if (a := axes[key]).choices else a.place(value) - a.place(a.mildest[0])
            for key, value in example.trial.changes.items()
        }

    def _cause(self, example: Example) -> object:
        ways = {key: offset >= 0 for key, offset in self._offsets(example).items()}
        return example.outcome.status, ways

    def _harshness(self, example: Example) -> float:
        return sum(map(abs, self._offsets(example).values()))
