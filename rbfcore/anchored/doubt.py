"""Doubts that outlast a frame: of the look, the rivals, a slide, an arc, and staying behind."""

import math

from rbfcore.anchored.constants import Constants
from rbfcore.anchored.hypotheses import Hypothesis, Sighting
from rbfcore.anchored.matching import MISFIT_FLOOR, Match
from rbfcore.anchored.prototype import pivot

UNLIKELY = 6.0  # log odds behind the leader at which a hypothesis casts no doubt
SETTLED = 4  # sightings, before which the usual misfit is a guess
FIRST_BEST = 0.05
FASTEST = 0.25  # sizes a frame
DISTRUST, FURTHEST = 2.5, 100.0  # growth a frame while left behind, and its limit in sizes


class Doubt:
    def __init__(self, size: float, constants: Constants) -> None:
        self.slide = 0.0  # how far it may have gone since a bad fit
        self.behind = 0.0  # and how far the figure may have, if it has stayed with the ground
        self.best = FIRST_BEST  # the least that the usual misfit has been
        self._size, self._k = size, constants
        self._look = self._rivalry = self._speed = self._arc = 0.0
        self._since = 0

    @property
    def variance(self) -> float:
        return self._look + self._rivalry + self.slide**2 + self.behind**2 + self._arc**2

    def note_fit(self, seen: Sighting, before: Hypothesis, frame: int, frames: int) -> None:
        """A corner that fits far worse than it once did may be sliding onto something else.

        That goes on until an anchor from before the trouble fits again.
        """
        k, match = self._k, seen.match
        misfit = match.misfit if match else k.no_fit
        size = self._size * max(match.scale if match else 1, 1)
        self.best = min(self.best, before.misfit) if before.count > SETTLED else self.best
        if (excess := misfit - 2 * self.best - k.slide_above) > 0:
            self._since = self._since if self._speed else frame
            self._speed = max(self._speed, min(k.slide_speed * excess, FASTEST) * size)
        if match and self.is_close(misfit):
            self.confirm(match.anchor.frame, frame)
        self.slide += self._speed * frames

    def confirm(self, then: int, frame: int) -> None:
        """A picture from `then` fits, which proves nothing if it was taken during the slide."""
        if (then - self._since) * (frame - self._since) < 0:  # frames may count down
            self.end_slide()

    def is_close(self, misfit: float) -> bool:
        return misfit < 2 * self.best + MISFIT_FLOOR

    def note_turning(self, match: Match) -> None:
        """Nothing tells where on a plain arc the tag is, unless it is near the arc's centre."""
        radius, shown = pivot(match.anchor.points)
        share = min(max(radius / (self._k.unseen_turn * shown + 1e-9) - 1, 0), 1)
        self._arc = max(self._arc, share * (radius * abs(match.turn) - self._size / 2))

    def note_left_behind(self, is_behind: bool) -> float:
        """If it may have stayed with the ground, the figure is further off with each frame."""
        self.behind = min(DISTRUST * self.behind or 2 * self._size, FURTHEST * self._size)
        self.behind *= is_behind
        return self.behind

    def end_slide(self) -> None:
        self._speed = self.slide = 0.0

    def note_look(self, change: float) -> None:
        """However well it is followed, the less like the mark it is, the further off it may be."""
        self._look = self._k.change_doubt * change**2

    def note_others(self, others: list[Hypothesis], place: complex) -> float:
        """It may be one of those, or not there at all. Returns the chance of that."""
        total, spread, unseen = 1.0, 0.0, (4 * self._size + 8) ** 2
        for each in others:
            chance = math.exp(each.odds) * (each.odds > -UNLIKELY)
            total += chance
            spread += chance * (abs(each.place - place) ** 2 + (0 if each.sighting else unseen))
        self._rivalry = spread / total
        return 1 - 1 / total
