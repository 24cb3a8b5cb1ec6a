"""The fast case: while one anchor fits as it usually does, it answers alone."""

import cmath
import math

from rbfcore.anchored.constants import Constants
from rbfcore.anchored.hypotheses import VELOCITY_RATE, Beam
from rbfcore.anchored.matching import MISFIT_FLOOR
from rbfcore.anchored.pinning import QUIET, Pin, in_pose, spin_after
from rbfcore.tracker import Estimate, Image

QUIET_GAIN = 1.3  # the change of contrast in one frame that ends a lock
DEGREES = 180 / math.pi
PERIOD = 8  # frames after which the window is shaped anew
RIGID_LOCK, SPOT_LOCK, CORNER_LOCK = 64, 32, 8  # frames, at most
MOST_CORRECTION = 0.5  # pixels, that the hold after a lock should have to make


def length_after(last: int, is_rigid: bool, is_spot: bool, correction: float) -> int:
    """A lock that runs its course is followed by a longer one. `correction` is a frame's share."""
    longest = RIGID_LOCK if is_rigid else SPOT_LOCK if is_spot else CORNER_LOCK
    length = min((4 * last or 2) if is_rigid else (3 * last or 1), longest)
    return int(MOST_CORRECTION / correction) if length * correction > MOST_CORRECTION else length


class Lock:
    """It lasts for `length` frames, and then for as long as the misfit is under `clean`.

    It moves the leader and turns the pin, and `release` tells them the rest. `doubt` is the
    variance that it adds to every answer.
    """

    def __init__(
        self, pin: Pin, beam: Beam, length: int, clean: float, doubt: float, k: Constants
    ) -> None:
        self._pin, self._beam, self._length, self._doubt = pin, beam, length, doubt
        self._leader = leader = beam.hypotheses[0]
        self._most = min(QUIET * leader.misfit + MISFIT_FLOOR, k.lock_below)
        self._clean = clean
        self._spread, self._misses = 2 * beam.spread(leader), 0.0
        self._pull = VELOCITY_RATE if leader.count else 1.0
        self.last = self.tried = pin.last
        self.image: Image | None = None  # the last that it answered
        self.count, self.is_due = 0, False  # the latter: it ended only as its time was up

    def step(self, image: Image, gap: int) -> Estimate | None:
        """None ends the lock, and leaves the fit that it would not pass in `tried`."""
        pin, leader, last, count = self._pin, self._leader, self.last, self.count
        anchor, matcher, spun = last.anchor, pin.matcher, cmath.exp(pin.spin * gap)
        expected, turn = leader.place + leader.velocity * gap, last.turn * spun
        if not count % PERIOD:
            self._window = matcher.window(anchor, turn)
            self._right, self._bottom = image.shape[1] - 0.5, image.shape[0] - 0.5
        match = matcher.fit_in(
            self._window, image, anchor, expected, turn, last.strain * spun, True
        )
        place, misfit, turn, strain = match.position, match.misfit, match.turn, match.strain
        x, y, miss = place.real / matcher.aspect, place.imag, abs(place - expected)
        is_quiet = (
            misfit < self._most
            and miss < self._spread
            and 1 / QUIET_GAIN < match.gain / last.gain < QUIET_GAIN
            and in_pose(turn, strain)
            and -0.5 <= x <= self._right
            and -0.5 <= y <= self._bottom
        )
        if not is_quiet or (count >= self._length and misfit >= self._clean):
            self.tried, self.is_due = match, is_quiet
            return None
        twist = cmath.log(turn / last.turn)
        pin.angle = angle = pin.angle + twist.imag
        pin.spin = spin_after(pin.spin, twist / gap)
        leader.velocity += (place - expected) * (self._pull / gap)
        leader.place, self.last, self.image, self._pull = place, match, image, VELOCITY_RATE
        anchor.votes += 1
        self.count, self._misses = count + 1, self._misses + miss
        uncertainty = math.sqrt(matcher.doubt(match) + self._doubt)
        return Estimate(x, y, uncertainty, angle * DEGREES, match.scale)

    def release(self, frame: int) -> None:
        """`frame` is the last that it answered."""
        if self.count:
            self._pin.catch_up(self.last, frame)
            self._beam.catch_up(self.count, self._misses / self.count, self.last.misfit)
