"""How error passed from neuron to neuron, read from a run's own record."""

import math
from dataclasses import dataclass

import numpy as np

from testbed.model.run import Run


@dataclass(frozen=True)
class Birth:
    """Distances are |ΔX| + |ΔY| in pixels, and None where the reference has no mark to tell."""

    number: int
    frame: int
    marked: bool
    error: float | None  # how far from the tag it was born
    inherited: float | None  # how far off its parents were born, weighted by their shares
    parents: dict[int, float]
    vote_share: float


@dataclass(frozen=True)
class Lineage:
    births: list[Birth]
    erroneous_above: float  # px
    first_erroneous: int | None
    descendants: list[int]  # every neuron that it helped to place, or that they did
    main_line: list[int]  # from it, each time to the child that owes it most
    tainted_votes: float  # the share of all votes cast by it and its descendants


def lineage(run: Run, name: str) -> Lineage | None:
    """None for a tracker that has no neurons. Erroneous means off by half the onset threshold."""
    neurons = run.tracks[name].neurons
    if neurons is None:
        return None
    tags = dict(zip(run.frames.tolist(), run.seen_by(name).reference, strict=True))
    unknown = np.full(2, np.nan)
    offsets = [(neuron.x, neuron.y) - tags.get(neuron.frame, unknown) for neuron in neurons]
    votes = sum(neuron.votes for neuron in neurons) or 1.0
    births = []
    for number, neuron in enumerate(neurons):
        handed_down = [share * offsets[parent] for parent, share in neuron.parents.items()]
        inherited = _distance(np.sum(handed_down, axis=0)) if handed_down else None
        births.append(
            Birth(
                number, neuron.frame, neuron.marked, _distance(offsets[number]), inherited,
                neuron.parents, neuron.votes / votes,
            )
        )  # fmt: skip

    limit = run.scenario.onset.threshold / 2
    first = next((b.number for b in births if not b.marked and (b.error or 0) > limit), None)
    if first is None:
        return Lineage(births, limit, None, [], [], 0.0)
    family = {first}
    for birth in births[first + 1 :]:
        if not family.isdisjoint(birth.parents):
            family.add(birth.number)
    heirs: dict[int, Birth] = {}
    for birth in births:
        for parent, share in birth.parents.items():
            if parent < birth.number and (
                parent not in heirs or share > heirs[parent].parents[parent]
            ):
                heirs[parent] = birth
    line = [first]
    while line[-1] in heirs:
        line.append(heirs[line[-1]].number)
    tainted = sum(births[number].vote_share for number in family)
    return Lineage(births, limit, first, sorted(family - {first}), line, tainted)


def _distance(offset: np.ndarray) -> float | None:
    distance = float(np.abs(offset).sum())
    return None if math.isnan(distance) else distance
