"""Which thing is the target: a few hypotheses of where it is, each with its log odds.

A sighting gains by how far it stands out from its ground, and loses by how much worse it looks
than the target usually does and by how far it is from the prediction.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from rbfcore.anchored.constants import Constants
from rbfcore.anchored.matching import MISFIT_FLOOR, Match

KEPT = 6
SETTLED = 2  # sightings, before which the motion and the usual look are guesses
BEAM = 10.0  # log odds behind the leader at which a hypothesis is dropped
COAST = 0.9  # share of its velocity that an unseen target keeps each frame
GROWTH = 1.2  # of its spread, each such frame
WIDEST = 25.0  # times the least spread
SPEED_SPREAD = 0.1  # of a step, which any prediction may miss by
STRAY_RATE, USUAL_RATE, DOUBT_RATE = 0.3, 0.1, 0.4
VELOCITY_RATE = 0.7
BUSY = 0.2  # clutter among which a spot no longer stands alone
FIRST_TAIL = 0.9  # the first step may be of any length, so short ones are barely preferred
FIRST_LOOK = 0.3  # the distance and misfit that are usual, until the footage has shown better
LEAST_DISTANCE = 0.03  # that the cells' coarseness leaves
DISTANCE_FLOOR = 0.1  # changes of likeness under this are noise


@dataclass(slots=True)
class Sighting:
    place: complex
    likeness: float
    peak: complex  # of the likeness
    clutter: float = 0.0
    match: Match | None = None  # if an anchor could be posed on it
    misfit: float = 1.0
    vouched: bool = False  # by that match, so that it is judged with no ground taken off
    rival: bool = False
    turn: float = 0.0  # how far its angle and size are from those expected, as a logarithm
    other_look: np.ndarray | None = None  # the template that found it, if none of the usual did


@dataclass(slots=True, eq=False)
class Hypothesis:
    odds: float
    place: complex
    velocity: complex
    stray: float  # by how much its prediction usually misses
    distance: float  # 1 less its usual likeness
    misfit: float  # its usual one
    count: int = 0  # sightings
    doubt: float = 0.0  # from 0 to 1: how little its motion has lately vouched for it
    unseen: int = 0  # frames
    sighting: Sighting | None = None

    def expected(self, gap: int) -> complex:
        return self.place + self.velocity * gap


class Beam:
    """The odds are against the leader's, and a frame in which the target is unseen adds none."""

    def __init__(
        self, mark: complex, size: float, is_spot: bool, tolerance: float, constants: Constants
    ) -> None:
        self._k, self._tolerance, self.is_spot = constants, tolerance, is_spot
        self._rise = constants.rise if is_spot else constants.corner_rise
        self._least = constants.least_spread * size + 0.5
        self._jump = constants.jump * self._worth(1.0, constants.least_likeness, 0.0)
        self.hypotheses = [Hypothesis(0.0, mark, 0j, 2 * self._least, FIRST_LOOK, FIRST_LOOK)]

    def spread(self, each: Hypothesis) -> float:
        return each.stray + self._least + SPEED_SPREAD * abs(each.velocity)

    def _tail(self, each: Hypothesis) -> float:
        return self._k.tail if each.count else FIRST_TAIL

    def _motion_cost(self, old: Hypothesis, miss: float) -> float:
        """Misses have heavy tails, and beyond them the target may be anywhere."""
        cost = self._tail(old) * math.log1p(0.5 * (miss / self.spread(old)) ** 2)
        return min(cost + math.log1p(old.stray / self._least), self._jump)

    def reach(self, old: Hypothesis, to_beat: float) -> float:
        """How far off a sighting as good as usual could be, and still have these odds."""
        spare = old.odds - to_beat
        spare += self._worth(1 - old.distance, self._k.least_likeness, old.misfit)
        if spare > self._jump:
            return math.inf
        spare = max(spare - self._motion_cost(old, 0.0), 0.0)
        return self.spread(old) * math.sqrt(2 * math.expm1(spare / self._tail(old)))

    def _worth(self, likeness: float, bar: float, misfit: float) -> float:
        k = self._k
        fit = k.fit * likeness * _rise(k.no_fit, misfit, MISFIT_FLOOR)
        return k.evidence * (likeness - bar / self._tolerance) + fit

    def odds(self, old: Hypothesis, seen: Sighting, gap: int, misfit: float) -> tuple[float, float]:
        """Of going on to this sighting, with the doubt that it then has."""
        k, misfit = self._k, min(misfit, self._k.no_fit)
        motion = self._motion_cost(old, abs(seen.place - old.expected(gap)))
        doubt = min(max(motion / self._jump, old.doubt, old.unseen), 1)
        rise = _rise(1 - seen.likeness, old.distance, DISTANCE_FLOOR)
        rise += _rise(misfit, old.misfit, MISFIT_FLOOR / (1 + 2 * doubt))
        # What moves as expected need not stand out, and a close fit is no accident of the clutter.
        clutter = min(k.clutter * seen.clutter, doubt) * min(2 * misfit / k.no_fit, 1)
        # A corner is known by its shape, but a spot also by being the only thing around.
        caution = 1 - k.lone * self.is_spot * max(1 - seen.clutter / BUSY, 0)
        cost = motion + caution * (self._rise + doubt * k.return_rise) * rise / self._tolerance
        cost += seen.rival * k.rival_cost * (doubt if old is self.hypotheses[0] else 1)
        worth = self._worth(seen.likeness, k.least_likeness + clutter, misfit)
        return old.odds + worth - cost, doubt

    def extended(self, sightings: list[Sighting], gap: int) -> list[Hypothesis]:
        """The best way to each sighting and the best way to stay unseen, the likeliest first."""
        old = self.hypotheses[0]
        stray = min(GROWTH * (old.stray + self._least), WIDEST * self._least) - self._least
        new = [
            Hypothesis(
                old.odds, old.expected(gap), COAST * old.velocity, stray,
                old.distance, old.misfit, old.count, old.doubt, old.unseen + gap,
            )
        ]  # fmt: skip
        for seen in sightings:
            odds, doubt = -math.inf, 0.0
            for each in self.hypotheses:
                if (way := self.odds(each, seen, gap, seen.misfit))[0] > odds:
                    (odds, doubt), old = way, each
            child = Hypothesis(
                odds, old.place, old.velocity, old.stray, old.distance, old.misfit, old.count,
                doubt, old.unseen, seen,
            )  # fmt: skip
            child.distance = self._usual(child, old.distance, 1 - seen.likeness, DISTANCE_FLOOR)
            self.move(child, seen.place, min(seen.misfit, self._k.no_fit), gap)
            new.append(child)
        new.sort(key=lambda each: -each.odds)
        return new

    def move(self, each: Hypothesis, place: complex, misfit: float, gap: int) -> None:
        miss = place - each.expected(gap)
        pull = VELOCITY_RATE if each.count else 1.0
        each.velocity = each.velocity + pull * miss / (gap + each.unseen) if each.unseen < 5 else 0j
        each.stray += STRAY_RATE * (min(abs(miss), WIDEST * self._least) - each.stray)
        each.misfit = self._usual(each, each.misfit, misfit, MISFIT_FLOOR)
        each.place, each.unseen = place, 0
        each.count += 1

    def catch_up(self, frames: int, miss: float, misfit: float) -> None:
        """The leader was followed alone for these frames, with this mean miss and last misfit."""
        leader = self.hypotheses[0]
        leader.stray += (1 - (1 - STRAY_RATE) ** frames) * (miss - leader.stray)
        leader.misfit = self._usual(leader, leader.misfit, misfit, MISFIT_FLOOR, frames)
        # Its likeness was not measured meanwhile, but is no worse than so good a fit implies.
        distance = min(leader.distance, 2 * misfit + LEAST_DISTANCE)
        leader.distance = self._usual(leader, leader.distance, distance, DISTANCE_FLOOR, frames)
        leader.count += frames

    def alone(self, seen: Sighting, gap: int, is_continuous: bool = False) -> Hypothesis:
        """The leader goes on to this sighting, however it looks. A carried one has no misfit."""
        leader = replace(self.hypotheses[0], sighting=seen)
        leader.unseen *= not is_continuous
        self.move(leader, seen.place, seen.misfit or leader.misfit, gap)
        return leader

    def _usual(
        self, each: Hypothesis, usual: float, now: float, floor: float, frames: int = 1
    ) -> float:
        """A running geometric mean, which a passing disturbance moves little."""
        rate = 1 - (1 - (self._k.usual_rise if now > usual else USUAL_RATE)) ** frames
        rate = max(rate, frames / (each.count + frames + 0.1))
        rate *= 1 - each.doubt if each.count else 1
        return (usual + floor) * ((now + floor) / (usual + floor)) ** rate - floor

    def keep(self, new: list[Hypothesis]) -> None:
        best = new[0].odds
        self.hypotheses = [each for each in new[:KEPT] if each.odds > best - BEAM]
        for each in self.hypotheses:
            each.odds -= best
        new[0].doubt *= 1 - DOUBT_RATE * (not new[0].unseen)


def _rise(now: float, usual: float, floor: float) -> float:
    return math.log((now + floor) / (usual + floor)) if now > usual else 0.0
