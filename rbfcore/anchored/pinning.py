"""Pinning the tag on the figure: which anchor answers, and when a new one is learned."""

import cmath

from rbfcore.anchored.constants import Constants
from rbfcore.anchored.matching import MISFIT_FLOOR, Match, Matcher
from rbfcore.anchored.network import Anchor, Network
from rbfcore.anchored.pose import UNCHANGED, Shape, compose, invert
from rbfcore.tracker import Image

# An anchor's radius in pose: beyond these, the view is new however well it fits.
GROWN = 1.25
STRAINED = 0.13
SPIN_COAST = 40  # frames
SPIN_RATE = 0.15
LONGEST_WAIT = 16  # frames
QUIET = 1.5  # a misfit within this factor of another is no worse


class Pin:
    def __init__(
        self, matcher: Matcher, network: Network, learn_above: float, constants: Constants
    ) -> None:
        self.matcher, self.network = matcher, network
        self._learn_above, self._constants = learn_above, constants
        first = network.marks[0]
        self.last = Match(0.0, first.position, *UNCHANGED, 1.0, 0.0, 0.0, first)
        self.angle = 0.0  # radians since the start, whole turns included
        self.shape = UNCHANGED  # as predicted, relative to the last match's anchor
        self._frame = first.frame
        self.spin = self._spun = 0j  # growth and rotation as a logarithm: a frame's, and to now
        self._fresh: Anchor | None = None  # on trial
        self._wait, self._waited, self._turns = 0, 0, 0

    def look_ahead(self, frame: int) -> None:
        self._gap = gap = abs(frame - self._frame) or 1
        self._spun = self.spin * (gap if gap < SPIN_COAST else SPIN_COAST)
        spun, last = cmath.exp(self._spun), self.last
        self.shape = last.turn * spun, last.strain * spun

    @property
    def whole_shape(self) -> Shape:
        """As predicted, relative to the start."""
        return compose(self.shape, self.last.anchor.shape)

    @property
    def expected_angle(self) -> float:
        return self.angle + self._spun.imag

    @property
    def is_anchored(self) -> bool:
        """False once it may have drifted off the figure, when a good fit proves nothing."""
        anchor = self.last.anchor
        return anchor.drift < (self._constants.adrift * self.matcher.size * anchor.scale) ** 2

    def follow(self, image: Image, guess: complex) -> Match:
        return self.matcher.fit(image, self.last.anchor, guess, self.shape, True)

    def on_trial(self, image: Image, guess: complex, match: Match) -> Match:
        """The match of the fresh anchor, if there is one and it is worth its drift."""
        if not (fresh := self._fresh):
            return match
        shape = compose(self.whole_shape, invert(fresh.shape))
        renewed = self.matcher.fit(image, fresh, guess, shape)
        is_better = renewed.misfit < self._constants.fresh_share * match.misfit
        return renewed if is_better or (not in_pose(*match.shape) and renewed.misfit < 1) else match

    def older(self, image: Image, match: Match) -> Match:
        """That of an anchor nearer to a mark, if one fits: the drift since then is shed."""
        if not match.anchor.drift:
            return match
        whole = match.whole_shape
        suited = [
            (anchor, shape)
            for anchor in self.network.nearer_to_a_mark(match.anchor)
            if in_pose(*(shape := compose(whole, invert(anchor.shape))), 1.25)
        ]
        if not suited:
            return match
        self._turns += 1
        turn, odd = divmod(self._turns, 2)
        anchor, shape = suited[turn % len(suited) if odd else 0]
        old = self.matcher.fit(image, anchor, match.position, shape)
        fits = old.misfit < min(QUIET * match.misfit + MISFIT_FLOOR, 0.8 * self._learn_above)
        return old if fits and in_pose(*old.shape) else match

    def accept(self, match: Match, frame: int) -> None:
        anchor = match.anchor
        if anchor is self.last.anchor:
            twist = self._spun + cmath.log(match.turn / self.shape[0])
        else:
            if anchor is self._fresh:
                self.network.add(anchor)
                self._wait = 0
            elif not anchor.posed:
                anchor.set_shape(compose(invert(match.shape), self.whole_shape))
            twist = self._spun + cmath.log(match.whole_shape[0] / self.whole_shape[0])
        self.angle += twist.imag
        if self._gap < 4:
            self.spin = spin_after(self.spin, twist / self._gap)
        anchor.votes += 1
        self.last, self._frame = match, frame

    def catch_up(self, match: Match, frame: int) -> None:
        """The last anchor has answered alone up to this match, and kept `angle` and `spin`."""
        self.last, self._frame = match, frame

    def learn(
        self, image: Image, frame: int, match: Match | None, place: complex, doubt: float
    ) -> bool:
        """Put a fresh anchor on trial if the view is new. Failed trials make it wait longer."""
        self._fresh = None
        if match and match.misfit < self._learn_above and in_pose(*match.shape):
            return False
        self._waited += 1
        if self._waited <= self._wait and (not match or in_pose(*match.shape)):
            return False
        self._wait, self._waited = min(2 * self._wait + 1, LONGEST_WAIT), 0
        self._fresh = fresh = self.matcher.anchor(image, place, frame)
        fresh.parent, fresh.drift = self.last.anchor, doubt
        fresh.set_shape(self.last.whole_shape)
        return True

    def drop_trial(self) -> None:
        self._fresh = None


def spin_after(spin: complex, twist: complex) -> complex:
    # Growth fades, so that a mistaken change of scale cannot feed itself.
    return spin + SPIN_RATE * (twist - 0.3 * twist.real - spin)


def in_pose(turn: complex, strain: complex, slack: float = 1.0) -> bool:
    size, most = abs(turn), GROWN * slack
    return 1 / most < size < most and abs(strain) < STRAINED * slack * slack * size
