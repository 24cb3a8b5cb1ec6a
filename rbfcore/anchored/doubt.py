"""The doubt that outlasts a frame: of the look, of which thing it is, and of a slide."""

import math

from rbfcore.anchored.constants import Constants
from rbfcore.anchored.hypotheses import Hypothesis, Sighting
from rbfcore.anchored.matching import MISFIT_FLOOR

UNLIKELY = 6.0  # log odds behind the leader at which a hypothesis casts no doubt
SETTLED = 4  # sightings, before which the usual misfit is a guess
FASTEST = 0.25  # sizes a frame


class Doubt:
    def __init__(self, size: float, constants: Constants) -> None:
        self.variance = 0.0
        self.left_behind = 0.0  # how far the figure may have gone while this stayed with the ground
        self.slide = 0.0  # how far it may have gone since a bad fit
        self._size, self._k = size, constants
        self._look = self._rivalry = self._speed = 0.0
        self._best, self._since = 1.0, 0

    def note_fit(self, seen: Sighting, before: Hypothesis, frame: int, frames: int) -> None:
        """A corner that fits far worse than it once did may be sliding onto something else.

        That goes on until an anchor from before the trouble fits again.
        """
        k, match = self._k, seen.match
        misfit = match.misfit if match else k.no_fit
        self._best = min(self._best, before.misfit) if before.count > SETTLED else self._best
        if (excess := misfit - 2 * self._best - k.slide_above) > 0:
            self._since = self._since if self._speed else frame
            self._speed = max(self._speed, min(k.slide_speed * excess, FASTEST) * self._size)
        # Frames may count down, so "before" is on the far side of the trouble's start.
        is_older = match and (match.anchor.frame - self._since) * (frame - self._since) < 0
        if is_older and misfit < 2 * self._best + MISFIT_FLOOR:
            self._speed = self.slide = 0.0
        self.slide += self._speed * frames

    def note_look(self, change: float, is_recognised: bool) -> None:
        """However well it is followed, the less like the mark it is, the further off it may be."""
        self._look = self._k.change_doubt * (self._size * change) ** 2
        if is_recognised:
            self._rivalry = 0.0

    def note_others(self, others: list[Hypothesis], place: complex) -> None:
        """It may be one of those, or not there at all. This ends a frame's notes."""
        total, spread, unseen = 1.0, 0.0, (4 * self._size + 8) ** 2
        for each in others:
            chance = math.exp(each.odds) * (each.odds > -UNLIKELY)
            total += chance
            spread += chance * (abs(each.place - place) ** 2 + (0 if each.sighting else unseen))
        self._rivalry = max(self._rivalry, spread / total)
        self.variance = self._look + self._rivalry + self.slide**2
