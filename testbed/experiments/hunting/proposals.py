"""Where to look next: at random, or about the runs that came nearest to failing.

The second is an evolution strategy. It gets most of the runs while it makes headway, and few when
it does not, since a fault that comes on abruptly is found only by chance.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from testbed.experiments.hunting.space import Changes, Space
from testbed.experiments.hunting.trials import Trial

SEEDS = 100_000  # of scenes, to draw from
_AT_ONCE = (1, 6)  # declared settings in a random run; with all of them, nothing could be tracked
_ON_ENDS = 0.05  # share of random values that lie on each end of their range
_STEERED = 0.8, 0.2  # share of the runs, with headway and without
_HEADWAY = 1.01  # the least gain in nearness that counts
_PATIENCE = 40  # runs without any
_PARENTS = 6
_CHILDREN = 32  # after which a parent is passed over
_STEP = 0.02, 0.25  # the least and the most σ of a mutation, as a share of the range
_ATTEMPTS = 50


@dataclass
class _Parent:
    trial: Trial
    nearness: float
    children: int = 0


class Proposer:
    """`is_known` tells settings that hold a failure already found, which are kept clear of."""

    def __init__(self, space: Space, seed: int, is_known: Callable[[Changes], bool]) -> None:
        self._space, self._is_known = space, is_known
        self._rng = np.random.default_rng(seed)
        self._held: list[_Parent] = []
        self._parents: list[_Parent] = []
        self._since_headway = 0

    def scene_seed(self) -> int:
        return int(self._rng.integers(SEEDS))

    def note(self, trial: Trial, nearness: float) -> None:
        """Take in a run that held."""
        gains = not self._parents or nearness > _HEADWAY * self._parents[0].nearness
        self._since_headway = 0 if gains else self._since_headway + 1
        if trial.changes:
            self._held.append(_Parent(trial, nearness))

    def propose(self, count: int) -> list[Trial]:
        """Fewer, if little of the space is left."""
        self._choose_parents()
        share = _STEERED[self._since_headway > _PATIENCE] * (len(self._parents) == _PARENTS)
        found = (self._one(self._rng.random() < share) for _ in range(count))
        return [trial for trial in found if trial]

    def _choose_parents(self) -> None:
        self._held.sort(key=lambda each: -each.nearness)
        self._parents = []
        while len(self._parents) < min(_PARENTS, len(self._held)):
            best = self._held[len(self._parents)]
            if best.children >= _CHILDREN or self._is_known(best.trial.changes):
                del self._held[len(self._parents)]
            else:
                self._parents.append(best)

    def _one(self, steered: bool) -> Trial | None:
        for attempt in range(_ATTEMPTS):
            # Half of the attempts are enough to tell that the parents lead only to what is known.
            parent = self._parent() if steered and 2 * attempt < _ATTEMPTS else None
            changes = self._space.tidy(self._child(parent) if parent else self._random())
            is_new = changes != (parent.trial.changes if parent else {})
            if is_new and not self._is_known(changes) and self._space.allows(changes):
                if not parent:
                    return Trial(changes, self.scene_seed())
                parent.children += 1
                # On the parent's seed, a gain is the settings' doing.
                return Trial(changes, parent.trial.seed)
        return None

    def _random(self) -> Changes:
        keys, changes = list(self._space.axes), Changes()
        if not self._space.named:
            count = self._rng.integers(*_AT_ONCE, endpoint=True)
            keys = self._rng.permutation(keys)[:count].tolist()
        for key in keys:
            self._draw(key, changes)
        return changes

    def _draw(self, key: str, changes: Changes) -> None:
        """Give a setting a random value, and so too the one that it needs."""
        place = (self._rng.random() - _ON_ENDS) / (1 - 2 * _ON_ENDS)
        changes[key] = self._space.axes[key].value(place)
        if (needed := self._space.lacks(key, changes)) in self._space.axes:
            self._draw(needed, changes)

    def _parent(self) -> _Parent:
        """The nearer to failing, the likelier."""
        return self._parents[int(len(self._parents) * self._rng.random() ** 2.5)]

    def _child(self, parent: _Parent) -> Changes:
        """Troubles add up, so it may take on another run's, or a new one. Then all are nudged."""
        axes, rng, other = self._space.axes, self._rng, self._parent().trial.changes
        changes = dict(parent.trial.changes)
        if rng.random() < 0.5:
            changes = {key: value for key, value in other.items() if rng.random() < 0.5} | changes
        step = np.exp(rng.uniform(*np.log(_STEP)))
        for key, value in changes.items():
            if not (axis := axes[key]).choices:
                place = (axis.place(value) + axis.place(other.get(key, value))) / 2
                changes[key] = axis.value(place + step * rng.standard_normal())
        if not self._space.named and len(changes) > 1 and rng.random() < len(changes) / 12:
            del changes[list(changes)[rng.integers(len(changes))]]
        if rng.random() < 0.3:
            self._draw(list(axes)[rng.integers(len(axes))], changes)
        return changes
