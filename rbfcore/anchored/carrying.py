"""When the ground spoils the pin: whether the body confirms it, carries the tag, or is covered."""

import cmath
from collections import deque
from enum import Enum, auto
from typing import NamedTuple

from rbfcore.anchored.body import Body, Pose
from rbfcore.anchored.constants import Constants
from rbfcore.anchored.figure import Figure
from rbfcore.anchored.ground import Memory
from rbfcore.anchored.matching import MISFIT_FLOOR, Match
from rbfcore.anchored.pinning import Pin
from rbfcore.anchored.pose import Shape, compose, invert
from rbfcore.tracker import Image

LONGEST_WAIT = 16  # frames after a body was not found
SPOT_TRIES = 3  # a spot that has shown no body by then has none
RECALL = 8  # frames between the earlier ones that are kept
RECENT = 4  # frames within which the body's own spin foretells its shape better than the pin
SPIN_RATE = 0.2
EXACT, ROUGH = 0.15, 1.5  # sizes within which the pin agrees: if the ground crosses it, or not
HIDDEN_SIZES, HIDDEN_SHARE = 3.0, 0.25  # a gap over both, the latter of the radius, hides the tag
ABRUPT = 0.1  # a rise of the misfit in one frame
BIRTH_DOUBT, SLIP = 0.1, 0.02  # sizes: for any body, and for each frame in which it is not rigid


class Verdict(Enum):
    PINNED = auto()  # the pin fits where the body is
    CARRIED = auto()  # only the body tells where the tag is
    COVERED = auto()  # the body is there, but something may be coming in front of the tag


class Carried(NamedTuple):
    verdict: Verdict
    match: Match
    doubt: float = 0.0  # the variance of a carried tag
    is_rigid: bool = False  # the body is in sight, and fits as well as the noise allows
    is_crossed: bool = False  # and so it is the ground that spoils the pin's fit


class Source(NamedTuple):
    """A frame that a body can be made of."""

    seen: Memory
    shape: Shape
    spin: float
    doubt: float
    is_clean: bool


class Carrier:
    """A body is made only once it is needed, of a frame that has been noted."""

    def __init__(
        self, figure: Figure, radius: float, pin: Pin, mark: Memory, is_spot: bool, k: Constants
    ) -> None:
        self._figure, self._radius, self._pin, self._k = figure, radius, pin, k
        self._source = Source(mark, pin.last.whole_shape, 0.0, 0.0, False)
        self._sources, self._earlier = [self._source], deque([self._source], maxlen=3)
        self._mark = mark
        self._body: Body | None = None
        self._is_spot, self._spot_tries = is_spot, SPOT_TRIES
        self._wait, self._failures, self._failed_at = 0, 0, mark.frame
        self._was_covered = False
        self.is_needed = False  # it was of use in the last frame that it was asked about

    @property
    def born(self) -> int:
        """The frame that the body was made of."""
        return self._source.seen.frame

    def note(self, seen: Memory, match: Match, doubt: float, is_carried: bool = False) -> None:
        """A frame in which the tag is sure. The last clean one is tried first, and then this."""
        is_clean = match.misfit < self._k.clean_below and not is_carried
        is_settled = is_clean and match.anchor.votes > RECENT and not self._is_spot
        source = Source(seen, match.whole_shape, self._pin.spin.imag, doubt, is_settled)
        self._sources[:] = [source] if is_clean or is_carried else [*self._sources[:1], source]
        if abs(seen.frame - self._earlier[-1].seen.frame) >= RECALL:
            self._earlier.append(source)

    def recognises(self, image: Image, match: Match) -> bool:
        """Whether the body, if there is one, is where this match would have it."""
        if not self._body:
            return True
        shape = compose(match.whole_shape, invert(self._source.shape))
        pose = self._body.follow(image, match.position, shape, self._figure.size)
        return pose is not None and pose.tightness > self._k.rigid_tightness

    def carry(
        self, image: Image, frame: int, expected: complex, gate: float, followed: Match
    ) -> Carried | None:
        """`followed` is the pin's match from the prediction, and the tag is within `gate` of it."""
        was_covered, self._was_covered, self.is_needed = self._was_covered, False, False
        if not ((pose := self._find(image, frame, expected, gate)) and (body := self._body)):
            return None
        pin, size, k = self._pin, self._figure.size, self._k
        anchor, whole_shape = pin.last.anchor, compose(pose[1:3], self._source.shape)
        shape = compose(whole_shape, invert(anchor.shape))
        pinned = pin.matcher.fit(image, anchor, pose.position, shape)
        in_sight = pose.gap < max(HIDDEN_SIZES * size, HIDDEN_SHARE * self._radius)
        is_tight, fits = pose.tightness > k.rigid_tightness, pinned.misfit < k.vouch_below
        is_rigid, self.is_needed = is_tight and in_sight, is_tight
        is_crossed = is_rigid and pinned.misfit > 2 * body.noise + MISFIT_FLOOR
        if fits and abs(pinned.position - pose.position) < (EXACT if is_crossed else ROUGH) * size:
            return Carried(Verdict.PINNED, pinned, 0.0, is_rigid, is_crossed)
        if pinned.misfit < k.spoilt_above:  # so it is the body that has gone with the ground
            self._body = None
            return Carried(Verdict.PINNED, pinned)
        if not in_sight:
            return None
        match = Match(0.0, pose.position, *shape, pin.last.gain, pose.variance, 0.0, anchor)
        # What comes over the tag at once is in front of it. Any two signs of that will do.
        rise = followed.misfit - pin.last.misfit if pin.last.misfit else 0.0
        signs = body.has_opened + was_covered + (rise > ABRUPT) + (rise > 2 * ABRUPT)
        self._was_covered, self.is_needed = signs >= 2, True
        if self._was_covered:
            return Carried(Verdict.COVERED, match) if body.was_tight else None
        doubt = (self._source.doubt**0.5 + self._slip * size) ** 2 + 4 * pose.variance
        return Carried(Verdict.CARRIED, match, doubt, is_rigid)

    def _find(self, image: Image, frame: int, expected: complex, gate: float) -> Pose | None:
        """The pose of the present body, or else of a new one. Each failure makes it wait longer."""
        if abs(frame - self._failed_at) <= self._wait or not self._spot_tries:
            return None
        self._spot_tries -= self._is_spot
        pose = self._follow(image, frame, expected, gate)
        # One that was never found may only have needed the layers to move further apart.
        is_spent = not self._body or self._body.count or self._failures > 1
        while not pose and self._sources and (is_spent or self._sources[0].is_clean):
            if self._make_body(self._sources.pop(0), image):
                pose = self._follow(image, frame, expected, gate)
        if pose:
            self._wait, self._failures, self._spot_tries = 0, 0, -1
        else:
            self._failures, self._failed_at = self._failures + 1, frame
            self._wait = min(2 * self._wait + (self._failures > 1), LONGEST_WAIT)
        return pose

    def _make_body(self, source: Source, now: Image) -> bool:
        seen, shape, spin, _, is_clean = source
        if (picture := seen.image_like(now)) is None:
            return False
        body = Body(self._figure, self._radius, picture, seen.place, is_clean, self._k)
        # A clean one can be cut by the oldest frame, from which even a slow ground has moved.
        # Any other may be the ground, unless it has come along with the tag.
        before = [each for each in self._earlier if abs(each.seen.frame - seen.frame) >= RECENT]
        if before and source.seen is not self._mark:
            then = before[0 if is_clean else -1]
            earlier, since = then.seen.image_like(now), compose(then.shape, invert(shape))
            if not (
                (earlier is not None and body.recall(earlier, then.seen.place, since)) or is_clean
            ):
                return False
        self._body, self._source, self._slip = body, source, BIRTH_DOUBT
        self._used, self._spin, self._pinned_shape = seen.frame, spin, shape
        self._failures *= self._wait > 0
        return True

    def _follow(self, image: Image, frame: int, expected: complex, gate: float) -> Pose | None:
        if not (body := self._body):
            return None
        last, frames, pinned_shape = body.pose, abs(frame - self._used) or 1, self._pin.whole_shape
        since = cmath.rect(1, self._spin * frames), 0j
        if frames > RECENT:
            since = compose(pinned_shape, invert(self._pinned_shape))
        if pose := body.follow(image, expected, compose(since, last[1:3]), gate):
            spin = cmath.phase(pose.turn / last.turn) / frames
            self._spin += min(SPIN_RATE * frames, 1) * (spin - self._spin)
            self._slip += (
                SLIP * min(frames, 2 * RECENT) * (pose.tightness <= self._k.rigid_tightness)
            )
            self._used, self._pinned_shape = frame, pinned_shape
        return pose
