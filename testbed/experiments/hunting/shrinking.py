"""From a failure to the fewest and mildest settings that still cause it, on the same seed."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Any

from testbed.experiments.hunting.criterion import Outcome
from testbed.experiments.hunting.space import Axis, Changes, Space
from testbed.experiments.hunting.trials import Trial

PRECISION = 0.02  # of a setting's range
_ALIKE = 0.8  # of the way from the scenario's value to a failure's, from where it is that failure

Steps = Generator[Trial, Outcome]  # yields each run that it needs, and is sent the outcome


@dataclass(eq=False)
class Example:
    """A failure, as far as it is shrunk."""

    trial: Trial
    outcome: Outcome
    found_at: int  # the run of the hunt, from 1
    holds_at: dict[str, Any] = field(default_factory=dict)  # by key, the nearest seen to hold
    shrunk: bool = False

    def covers(self, changes: Changes, space: Space) -> bool:
        """Whether these settings have each of its own, about as harsh or harsher."""
        return all(
            key in changes and self._reaches(space.axes[key], changes[key])
            for key in self.trial.changes
        )

    def _reaches(self, axis: Axis, value: Any) -> bool:
        own = self.trial.changes[axis.key]
        if axis.choices:
            return bool(value == own)
        mild = axis.mildest[-1 if self.holds_at.get(axis.key, own) > own else 0]
        needed, reached = (axis.place(each) - axis.place(mild) for each in (own, value))
        return reached * needed >= _ALIKE * needed**2


def shrink(example: Example, space: Space, is_wanted: Callable[[Example], bool]) -> Steps:
    """Changes `example` as it goes. Its values are searched only if it `is_wanted` by then."""

    def fails(changes: Changes) -> Generator[Trial, Outcome, bool]:
        trial = Trial(space.tidy(changes), example.trial.seed)
        if not space.allows(trial.changes):
            return False
        outcome = yield trial
        # A tracker that raises has another fault than one that drifts.
        if same := outcome.status == example.outcome.status:
            example.trial, example.outcome = trial, outcome
        return same

    def fewest() -> Steps:
        before: Changes | None = None
        while before is None or len(example.trial.changes) < len(before):
            before = example.trial.changes
            for key in reversed(before):
                if key in (changes := example.trial.changes):
                    yield from fails({k: v for k, v in changes.items() if k != key})

    def mildest(axis: Axis) -> Steps:
        def now() -> Any:
            return example.trial.changes[axis.key]

        for held in axis.mildest:
            if held == axis.base:
                break
            if held != now() and not (yield from fails(example.trial.changes | {axis.key: held})):
                break
        else:
            return  # it fails all the way
        while abs(axis.place(now()) - axis.place(held)) > PRECISION:
            middle = axis.value((axis.place(now()) + axis.place(held)) / 2)
            if middle in (now(), held):
                break
            if not (yield from fails(example.trial.changes | {axis.key: middle})):
                held = middle
        example.holds_at[axis.key] = held

    if example.trial.changes and not (yield from fails({})):
        yield from fewest()
        if not is_wanted(example):
            return
        for key in example.trial.changes:
            if key in example.trial.changes and not space.axes[key].choices:
                yield from mildest(space.axes[key])
        yield from fewest()
    example.shrunk = True
