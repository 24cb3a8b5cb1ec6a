"""The hunt itself, in rounds. What a round holds depends on outcomes alone, and not on workers."""

from collections.abc import Callable, Sequence

from testbed.experiments.hunting.criterion import Outcome
from testbed.experiments.hunting.kinds import Kinds
from testbed.experiments.hunting.proposals import Proposer
from testbed.experiments.hunting.shrinking import Example, Steps, shrink
from testbed.experiments.hunting.space import Space
from testbed.experiments.hunting.trials import Trial

Play = Callable[[Sequence[Trial]], list[Outcome]]

AS_IT_STANDS = 4  # seeds on which the scenario is run first
_ROUND = 8  # runs at least
_GROWTH = 25  # a round is also this part of the runs so far, so that a long hunt fills a cluster
_TO_SHRINK = 30  # runs that one failure usually takes


class Search:
    def __init__(self, space: Space, play: Play, runs: int, seed: int) -> None:
        self._space, self._play, self._budget = space, play, runs
        self.kinds = Kinds(space)
        self.outcomes: dict[Trial, Outcome] = {}  # in the order of the runs
        self.explored: list[Trial] = []  # those that were not for shrinking
        self.waiting: list[Example] = []  # to be shrunk
        self._shrinking: dict[Example, tuple[Steps, Trial]] = {}  # with the run that it needs next
        self._proposer = Proposer(space, seed, self.kinds.knows)

    def run(self) -> None:
        """It ends early if the scenario always fails, or if no run can be judged."""
        seeds = [self._proposer.scene_seed() for _ in range(min(AS_IT_STANDS, self._budget))]
        self._round([Trial({}, seed) for seed in seeds])
        if not all(each.failed for each in self.outcomes.values()):
            while self._left and not self.is_futile and self._round(self._proposals()):
                pass
        self._start_shrinking()
        for example in self._shrinking:
            self.kinds.add(example)
        self.waiting = [each for each in self.waiting if not self.kinds.absorb(each)]

    @property
    def is_futile(self) -> bool:
        enough = len(self.outcomes) >= min(self._budget, AS_IT_STANDS + 3 * _ROUND)
        return enough and all(each.status == "not judged" for each in self.outcomes.values())

    @property
    def _left(self) -> int:
        return self._budget - len(self.outcomes)

    def _proposals(self) -> list[Trial]:
        """Shrinking comes first, and keeps the runs that it will need."""
        self._start_shrinking()
        busy = len(self._shrinking)
        kept = _TO_SHRINK * (4 * busy + bool(self.kinds.found))
        size = max(_ROUND, len(self.outcomes) // _GROWTH) - busy
        # While a failure is shrunk its cause is unknown, and new runs would mostly find it again.
        count = 0 if self.waiting else min(size, self._left - kept)
        return self._proposer.propose(max(count, 0))

    def _round(self, proposed: list[Trial]) -> bool:
        """Whether there was anything to run."""
        needed = [trial for _, trial in self._shrinking.values()]
        trials = [each for each in dict.fromkeys(needed + proposed) if each not in self.outcomes]
        trials = trials[: self._left]
        for trial, outcome in zip(trials, self._play(trials), strict=True):
            self.outcomes[trial] = outcome
            if trial in proposed:
                self.explored.append(trial)
                if outcome.failed:
                    self.waiting.append(Example(trial, outcome, len(self.outcomes)))
                elif outcome.status == "holds":
                    self._proposer.note(trial, outcome.nearness)
        for example, (steps, trial) in list(self._shrinking.items()):
            if trial in self.outcomes:
                self._advance(example, steps, self.outcomes[trial])
        return bool(trials)

    def _start_shrinking(self) -> None:
        """Failures that share no setting have different causes, so they are shrunk side by side."""
        waiting, self.waiting = sorted(self.waiting, key=lambda each: len(each.trial.changes)), []
        for example in waiting:
            if self.kinds.absorb(example):
                continue
            if any(example.trial.changes.keys() & e.trial.changes.keys() for e in self._shrinking):
                self.waiting.append(example)
            else:
                steps = shrink(example, self._space, lambda it: not self.kinds.absorb(it))
                self._advance(example, steps, None)

    def _advance(self, example: Example, steps: Steps, outcome: Outcome | None) -> None:
        """On to the next run that has not been made yet."""
        try:
            trial = steps.send(outcome) if outcome else next(steps)
            while trial in self.outcomes:
                trial = steps.send(self.outcomes[trial])
            self._shrinking[example] = steps, trial
        except StopIteration:
            self._shrinking.pop(example, None)
            if example.shrunk:
                self.kinds.add(example)
