"""Starting again from the mark, once later frames have shown what there was not the figure."""

import math
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from rbfcore.anchored.constants import Constants
from rbfcore.anchored.follower import Follower
from rbfcore.anchored.ground import Memory
from rbfcore.anchored.matching import MISFIT_FLOOR
from rbfcore.anchored.overlay import Painted, find_overlay
from rbfcore.anchored.parting import (
    UNEXPLAINED,
    cut_figure,
    has_changed,
    is_left_behind,
    unexplained,
)
from rbfcore.anchored.scale import NoFigure
from rbfcore.anchored.steadying import REACH, Change, Steadying
from rbfcore.tracker import Estimate, Image, Point

PARTED = 4.0  # sizes from the mark at which the figure has left it
PARTING_TRIES, OVERLAY_TRIES = 12, 6
SETTLED = 6  # sightings
STILL = 0.2  # sizes a frame
MOVED_CHANGE = 1.7  # the least change at the mark on a ground that has moved, over a still one's
SAME = 0.95  # likeness
CUT_LIKENESS = 0.5  # that a figure which is cut out must be found with

SetOut = Callable[[Image, Memory], Follower]  # from the mark's picture, and its frame as it was


class Restarts:
    """`follower` is the one in use, and `overlay` what is painted out of its frames."""

    def __init__(
        self, set_out: SetOut, image: Image, mark: Memory, point: Point, k: Constants
    ) -> None:
        self._set_out, self._mark, self._point, self._k = set_out, mark, point, k
        self.follower = set_out(image, mark)
        self.overlay: np.ndarray | None = None
        self._tries = PARTING_TRIES * (not self.follower.is_alone)
        self._overlay_tries, self._is_cut = OVERLAY_TRIES, False
        self._ground = Steadying(point, self.follower.figure)

    def check(self, image: Image, answer: Estimate | None) -> Estimate | None:
        """The answer to a held frame, or a better one if that has stayed with the ground."""
        if not (self._tries or self._ground.has_moved) and self._has_parted(self.follower):
            self.follower.doubt.note_left_behind(False)
        if not self._tries or (marked := self._mark.image_like(image)) is None:
            return answer
        follower, size = self.follower, self.follower.figure.size
        if not (answer or self._is_cut) and follower.leader.count > SETTLED:
            return None  # it is hidden; a follower that stays with the ground is not lost
        if follower.leader.count < SETTLED and follower.misfit > self._k.rigid_below:
            follower.unlock()
        if (steadied := self._steadied(marked, image, answer)) is None:
            return answer
        is_behind = self._is_cut or self._has_stayed(steadied, image, answer)
        self._tries -= is_behind
        if self._has_parted(follower) and (self._is_cut or not is_behind):
            self._tries = 0
            with suppress(NoFigure):
                if answer and (found := self._cut_clear(steadied, image, answer)):
                    return found
        if not is_behind:
            follower.doubt.note_left_behind(False)
        if is_behind or (answer and math.dist(answer[:2], self._point) > size / 2):
            with suppress(NoFigure):
                if found := self._without_overlay(marked, image):
                    return found
                if is_behind:
                    return self._without_ground(steadied, image, answer)
        return answer

    def _steadied(self, marked: Image, image: Image, answer: Estimate | None) -> Image | None:
        """Steadying is slow, and needless while the follower has what was at the mark."""
        ground, follower, point = self._ground, self.follower, self._point
        if not answer or self._is_cut:
            return ground.steadied(marked, image, Change(ground.shift, follower.gain))
        guess = Change(complex(*answer[:2]) - complex(*point), follower.gain)
        size, least = follower.figure.size, self._k.parting_change
        is_needed = ground.is_open and has_changed(marked, image, point, answer[:2], size, least)
        return ground.steadied(marked, image, guess) if is_needed or ground.has_moved else marked

    def _has_stayed(self, marked: Image, image: Image, answer: Estimate | None) -> bool:
        follower, point, k = self.follower, self._ground.point, self._k
        size, misfit = follower.figure.size, follower.misfit
        tag = answer[:2] if answer and misfit < k.vouch_below else None
        # A close fit that moves, or a very close one, has not stayed with any ground.
        away = math.dist(tag, point) if tag else 0.0
        is_close = misfit < (k.rigid_below if away > 0.5 else MISFIT_FLOOR / 2)
        is_close |= away > size / 3 and follower.likeness > SAME
        if follower.doubt.behind and away < size / 4:  # an anchor soon learns to ignore the gap
            is_close, tag = False, None
        least = k.parting_change
        if self._ground.has_moved:  # what was taken for the ground may be the target's own body
            least *= MOVED_CHANGE
        return not is_close and is_left_behind(marked, image, point, tag, size, least)

    def _has_parted(self, follower: Follower) -> bool:
        leader = follower.leader
        away = abs(leader.place - self._ground.place)
        return not leader.unseen and away > PARTED * follower.figure.size

    def _without_overlay(self, marked: Image, image: Image) -> Estimate | None:
        old, k = self.follower, self._k
        if self._overlay_tries <= 0 or self._is_cut or old.misfit < MISFIT_FLOOR:
            return None
        lines = find_overlay(marked, image, self._point, old.figure.size)
        self._overlay_tries -= 1 if lines is None else 2  # a trial takes whole frames
        if lines is None:
            return None
        marked, image = Painted(marked, lines), Painted(image, lines)
        mark = Memory(marked, self._mark.place, self._mark.frame)
        found = self._catch_up(new := self._set_out(marked, mark), image)
        if not (new.misfit < k.lock_below and new.residual < k.fresh_share * old.residual):
            return None
        self.follower, self._mark, self.overlay = new, mark, lines
        self._tries, self._overlay_tries = PARTING_TRIES * (not new.is_alone), 0
        return found

    def _without_ground(
        self, marked: Image, image: Image, answer: Estimate | None
    ) -> Estimate | None:
        old = self.follower
        if not (new := self._cut_out(marked, image)):
            self._tries = max(self._tries - PARTING_TRIES // 4, 0)  # the ground has changed too
            return answer
        old.unlock()
        if self._is_cut and old.leader.sighting:
            new.go_on_from(old)
        found = self._catch_up(new, image)
        if not (found and self._is_better(new, marked, image, found)):
            reach = old.doubt.note_left_behind(not self._has_parted(old))
            return answer and answer._replace(uncertainty=max(answer.uncertainty, reach))
        self.follower, self._is_cut = new, True
        if self._has_parted(new):
            self._tries = 0
            return found
        # Until the figure is clear of the mark, only a part of it has been seen.
        new.unlock()
        self._tries = max(self._tries, 1)
        return found._replace(uncertainty=math.hypot(found.uncertainty, new.figure.size / 2))

    def _cut_clear(self, marked: Image, image: Image, answer: Estimate) -> Estimate | None:
        """A spot that has got away at once still has its first ground in its looks."""
        old = self.follower
        if self._is_cut or old.leader.count > SETTLED or old.misfit < self._k.rigid_below:
            return None
        if not ((new := self._cut_out(marked, image)) and new.is_spot):
            return None
        new.go_on_from(old)
        found = self._catch_up(new, image)
        if not (found and math.dist(found[:2], answer[:2]) < 2 * old.figure.size):
            return None
        self.follower, self._is_cut = new, True
        return found

    def _cut_out(self, marked: Image, image: Image) -> Follower | None:
        """A follower of the marked figure alone, if it can be cut from its ground."""
        ground = self._ground
        if not (picture := cut_figure(marked, image, ground.point, self.follower.figure.size)):
            return None
        return self._set_out(picture, Memory(marked, ground.place, self._mark.frame, hides=False))

    def _is_better(self, new: Follower, marked: Image, image: Image, found: Estimate) -> bool:
        old, seen, size = self.follower, new.leader.sighting, new.figure.size
        if not seen or seen.likeness <= CUT_LIKENESS or seen.rival:
            return False
        if self._is_cut:  # what is found again and again in one place is the ground it uncovered
            return abs(old.leader.velocity) >= STILL * size
        if self._ground.has_moved and abs(seen.place - self._ground.place) > REACH * size:
            return False  # further out, the ground's move is not known, and any clutter seems new
        # The better the old follower fits, the surer this must be.
        share = UNEXPLAINED if old.misfit < self._k.lock_below / 2 else 1.0
        if unexplained(marked, image, self._ground.point, found[:2], size) > share:
            return False
        return not new.at_mark.has_twins(image, abs(seen.place - self._ground.place))

    def _catch_up(self, new: Follower, image: Image) -> Estimate | None:
        old = self.follower
        mark, given = new.network.marks[0], old.network.marks[0]
        mark.patch, mark.position = given.patch, given.position  # for the record
        new.frame = old.frame  # the figure may have rested until now, so this counts as one step
        new.unlock()
        return new.follow(image, old.frame) or new.hold(image)
