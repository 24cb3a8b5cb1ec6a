"""Whether what is followed is the marked thing, once its motion has failed to vouch for it."""

import math
from typing import NamedTuple

from rbfcore.anchored.constants import Constants
from rbfcore.anchored.ground import Memory
from rbfcore.anchored.hypotheses import Sighting
from rbfcore.anchored.review import Candidate, Review
from rbfcore.anchored.search import Guess
from rbfcore.tracker import Image

TWIN, LEAD = 0.4, 0.8  # costs: over the usual one for a twin, and under any other for the figure
NEARBY = 8.0  # sizes; a review takes in this much more than twice the doubt
BRIEF_WATCH, LONG_WATCH = 8, 64  # frames
PART = 16.0  # pixels, past two sizes, within which a small figure has its parts
TOGETHER = 5  # reviews in a row
LONGEST_WAIT, WAIT_AREA = 16, 15_000  # frames between reviews, and the cells that double them


class Trusted(NamedTuple):
    """The figure in the last frame in which there was no doubt of it."""

    look: Guess
    seen: Memory
    cost: float


class Identity:
    """A doubt grows with each frame, until a review finds just one thing that can be the figure.

    Among twins none ever does. But if the figure was never out of sight, and all that can be it
    keep close together, they are parts of one thing, and the doubt is only as wide as that.
    """

    def __init__(self, size: float, review: Review, mark: Trusted, k: Constants) -> None:
        self._size, self._review, self._k = size, review, k
        self._part = 0.0  # how far from the answer the marked part of the figure may be
        self.trust(mark)

    def trust(self, trusted: Trusted) -> None:
        self.trusted = trusted
        self.astray = 0.0  # how far from the answer the figure may be
        self._leap = 0.0  # the longest that began a doubt
        self._was_lost, self._together = False, 0  # the latter: reviews in a row that found parts
        self._rival = self._loose = math.inf  # the least cost of any other thing, and of one astir
        self._surveyed = 0.0  # how far the trusted frame has been searched for those
        self._due, self._wait, self._watch = 0, 1, 0  # frames

    @property
    def is_open(self) -> bool:
        return self.astray > 0 or self._watch > 0

    @property
    def variance(self) -> float:
        return self.astray**2 + self._part**2

    def watch(self, is_touched: bool) -> None:
        """Review it for a while, with no doubt unless a twin shows."""
        self._watch = max(self._watch, LONG_WATCH // 2 if is_touched else BRIEF_WATCH)

    def suspect(self, distance: float, was_lost: bool = False) -> None:
        self._leap, self._was_lost = max(self._leap, distance), self._was_lost or was_lost
        self._together *= distance <= 2 * self._size + PART and not was_lost
        self.astray = max(self.astray, distance, 2 * self._size)

    def note_part(self, distance: float) -> None:
        """It is the same target, but the marked part of it may be so far from the answer."""
        self._part = max(self._part, distance)

    def settle(self) -> None:
        """After a wide leap the reviews go on for a while, as the figure may still be hidden."""
        if self.astray and self._leap > NEARBY * self._size:
            self._watch = LONG_WATCH
        self.astray = 0.0

    def pass_time(self, frames: int, speed: float, image: Image) -> None:
        growth = self._k.astray_speed * (self._size + speed) * frames
        growth *= self.astray > 0 and not self._together
        self.astray = min(self.astray + growth, (image.shape[0] + image.shape[1]) / 3)
        self._due, self._watch = self._due - frames, self._watch - frames

    def has_twins(self, image: Image, distance: float) -> bool:
        """Whether anything as like it has been seen, to this distance from where it last was."""
        look, seen, usual = self.trusted
        reach = self._reach(distance)
        if reach > self._surveyed and (earlier := seen.image_like(image)) is not None:
            self._surveyed = reach = 2 * reach
            found = self._review.candidates(earlier, [look], seen.place, reach)
            self._note_rivals(found, seen.place, image)
        return self._rival < usual + TWIN

    def is_newcomer(self, place: complex, image: Image) -> bool:
        """Whether it can be none of the twins, since they have all stood still."""
        return self._loose >= self.trusted.cost + TWIN and not self._is_ground(place, image)

    def review(
        self, image: Image, marks: list[Guess], place: complex, slide: float
    ) -> Sighting | None:
        """The one thing that can be the figure, if a review is due. Each waits twice as long."""
        if self._due > 0:
            return None
        distance, usual = self.astray + slide, self.trusted.cost
        self.has_twins(image, distance if self._wait == 1 else 0.0)
        if self._loose < usual + TWIN:
            self._together = 0
            self.suspect(self._leap)
            return None
        guesses, reach = [self.trusted.look, *marks], self._reach(max(distance, self._leap))
        found = self._review.candidates(image, guesses, place, reach)
        found = [each for each in found if not self._is_ground(each[1].place, image)]
        self._wait = min(2 * self._wait, LONGEST_WAIT if self.astray else BRIEF_WATCH)
        self._due = self._wait * (1 + self._review.area // WAIT_AREA)
        if found and found[0][0] <= (known := usual + self._k.recognised_within):
            cost, best = found[0]
            self._note_rivals(found, best.place, image)
            self.has_twins(image, abs(best.place - place) / 2)  # it may have been there all along
            # It leaves what it follows only in doubt, and if nothing else passes for the figure.
            may_leave = distance > 2 * self._size and self._loose > known
            if cost + LEAD < self._loose and (may_leave or not self._is_apart(best.place, place)):
                self._leap = max(self._leap, abs(best.place - place))
                return best
            self.suspect(self._leap)
        if self.astray:
            self._note_parts(found, place)
        return None

    def _note_parts(self, found: list[Candidate], place: complex) -> None:
        alike = (abs(seen.place - place) for cost, seen in found if cost < found[0][0] + LEAD)
        width, most = max(alike, default=math.inf), 2 * self._size + PART
        if self._was_lost or max(width, self._leap) > most:
            self._together = 0
            return
        self._together, self.astray = self._together + 1, max(width, 2 * self._size)
        if self._together >= TOGETHER:
            self.note_part(self.astray / 2)
            self.astray = 0.0

    def _reach(self, distance: float) -> float:
        return 2 * distance + NEARBY * self._size

    def _note_rivals(self, found: list[Candidate], place: complex, image: Image) -> None:
        for cost, seen in found:
            if self._is_apart(seen.place, place):
                self._rival = min(self._rival, cost)
                if cost < self._loose and not self._is_ground(seen.place, image):
                    self._loose = cost

    def _is_apart(self, one: complex, other: complex) -> bool:
        return abs(one - other) > 3 * self._size + 2

    def _is_ground(self, place: complex, image: Image) -> bool:
        """Whether it stands as it stood while the figure was elsewhere."""
        then = self.trusted.seen
        if not self._is_apart(place, then.place) or (earlier := then.image_like(image)) is None:
            return False
        return self._review.is_unchanged(earlier, image, place)
