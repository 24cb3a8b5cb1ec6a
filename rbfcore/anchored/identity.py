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
LONGEST_WAIT, WAIT_AREA = 16, 15_000  # frames between reviews, and the cells that double them


class Trusted(NamedTuple):
    """The figure in the last frame in which there was no doubt of it."""

    look: Guess
    seen: Memory
    cost: float


class Identity:
    """A doubt grows with each frame, until a review finds just one thing that can be the figure.

    Among twins none ever does.
    """

    def __init__(self, size: float, review: Review, mark: Trusted, k: Constants) -> None:
        self._size, self._review, self._k = size, review, k
        self.trust(mark)

    def trust(self, trusted: Trusted) -> None:
        self.trusted = trusted
        self.astray = 0.0  # how far from the answer the figure may be
        self._leap = 0.0  # the longest that began a doubt
        self._rival = math.inf  # the least cost of any other thing
        self._surveyed = 0.0  # how far the trusted frame has been searched for those
        self._due, self._wait, self._watch = 0, 1, 0  # frames

    @property
    def is_open(self) -> bool:
        return self.astray > 0 or self._watch > 0

    def watch(self) -> None:
        """Review it for a while, with no doubt unless a twin shows."""
        self._watch = max(self._watch, BRIEF_WATCH)

    def suspect(self, distance: float) -> None:
        self._leap = max(self._leap, distance)
        self.astray = max(self.astray, distance, 2 * self._size)

    def settle(self) -> None:
        """After a wide leap the reviews go on for a while, as the figure may still be hidden."""
        if self.astray and self._leap > NEARBY * self._size:
            self._watch = LONG_WATCH
        self.astray = 0.0

    def pass_time(self, frames: int, speed: float, image: Image) -> None:
        growth = self._k.astray_speed * (self._size + speed) * frames if self.astray else 0.0
        self.astray = min(self.astray + growth, (image.shape[0] + image.shape[1]) / 3)
        self._due, self._watch = self._due - frames, self._watch - frames

    def has_twins(self, image: Image, distance: float) -> bool:
        """Whether anything as like it has been seen, to this distance from where it last was."""
        look, seen, usual = self.trusted
        reach = self._reach(distance)
        if reach > self._surveyed and (earlier := seen.image_like(image)) is not None:
            self._surveyed = reach = 2 * reach
            found = self._review.candidates(earlier, [look], seen.place, reach)
            self._note_rivals(found, seen.place)
        return self._rival < usual + TWIN

    def review(
        self, image: Image, marks: list[Guess], place: complex, slide: float
    ) -> Sighting | None:
        """The one thing that can be the figure, if a review is due. Each waits twice as long."""
        if self._due > 0:
            return None
        distance, usual = self.astray + slide, self.trusted.cost
        if self.has_twins(image, distance if self._wait == 1 else 0.0):
            self.suspect(self._leap)
            return None
        guesses, reach = [self.trusted.look, *marks], self._reach(max(distance, self._leap))
        found = self._review.candidates(image, guesses, place, reach)
        self._wait = min(2 * self._wait, LONGEST_WAIT if self.astray else BRIEF_WATCH)
        self._due = self._wait * (1 + self._review.area // WAIT_AREA)
        if not found or found[0][0] > usual + self._k.recognised_within:
            return None
        cost, best = found[0]
        self._note_rivals(found, best.place)
        self.has_twins(image, abs(best.place - place) / 2)  # it may have been there all along
        if cost + LEAD < self._rival:
            return best
        self.suspect(self._leap)
        return None

    def _reach(self, distance: float) -> float:
        return 2 * distance + NEARBY * self._size

    def _note_rivals(self, found: list[Candidate], place: complex) -> None:
        others = (cost for cost, seen in found if abs(seen.place - place) > 3 * self._size + 2)
        self._rival = min([self._rival, *others])
