"""The anchored tracker: which neuron answers each frame, and when a new one is learned."""

import math
from copy import copy

from rbfcore.anchored.alignment import ADAPT, TRY
from rbfcore.anchored.expectation import BRIEF_LOSS, Expectation
from rbfcore.anchored.matching import Match, Sight
from rbfcore.anchored.network import Anchor, Network
from rbfcore.anchored.pose import UNCHANGED, compose, invert
from rbfcore.anchored.review import review
from rbfcore.anchored.seeking import SecondLook, Seeker
from rbfcore.anchored.settings import AnchoredSettings
from rbfcore.anchored.spans import Spans
from rbfcore.errors import InputError
from rbfcore.tracker import Estimate, Image, NetworkTracker, Neuron, Point
from rbfcore.window import as_image, check_features, check_mark, is_inside

ADAPT_SURPRISE = 0.59  # no habit is formed after a greater surprise,
LEARN_SURPRISE = 0.62  # and no neuron learned
FEATURES = 0.75  # side of the square around a mark that must not be flat, over the radius
DEGREES = 180 / math.pi
UNCONFIRMED_DOUBT = 4.0  # square pixels, while a find is in doubt
PATIENCE = 2  # frames of a loss in which the tag is still followed from where it was

# Until a mark's neuron has been matched this often, nothing shows that it can tell the tag from
# the rest of the picture, so more is asked of each match.
PROOFS, FIRST_PROOFS = 10, 3
PROOF_MISFIT = 0.05
PROOF_SPREAD = 0.002  # the position's variance, over the square of the patch's radius
CUT_MISFIT, CUT_RISE = 0.1, 15.0  # a misfit so great, and so many times the worst before

PERIOD = 8  # frames between second thoughts about the span and the anchor
REVIEW_ABOVE = 0.03  # misfit
REVIEW_RISE = 1.5  # a misfit that grows by this factor is reviewed at once
REVIEW_MOST = 0.3

# A neuron's radius in pose: beyond these, the view is new however well it fits.
SHRUNK = 0.72
GROWN = 1.3
STRAINED = 0.13
FRESH_SHARE = 0.33  # of the misfit, which a new neuron must get under to be worth its drift
EXCUSE = 1.2  # times the misfit, before a new neuron that was not worth it is tried again

# An anchor nearer to a mark takes over if its misfit is not much worse.
RETURN_FLOOR = 0.021
RETURN_RATIO = 1.5
RETURN_SHARE = 0.8  # of the misfit at which it would be left again
RETURN_SLACK = 1.25  # on its radius in pose, before it is tried at all


class AnchoredTracker(NetworkTracker):
    """An RBF network whose neurons are posed on each frame and know their distance from a mark.

    `pixel_aspect` is a pixel's width over its height.
    """

    def __init__(
        self, settings: AnchoredSettings = AnchoredSettings(), pixel_aspect: float = 1.0
    ) -> None:
        if not 0.1 <= pixel_aspect <= 10:
            raise InputError(f"pixel_aspect must be from 0.1 to 10, not {pixel_aspect:g}")
        self._settings, self._aspect = settings, float(pixel_aspect)
        self._spans = Spans.of(settings.radius)
        self._taught: list[Anchor] = []
        self._network = Network(self._taught, settings.capacity)
        self._started = False

    def _mark(self, sight: Sight, point: Point) -> Anchor:
        check_mark(sight.image, point)
        position = complex(float(point[0]) * self._aspect, float(point[1]))
        sight.look_for_overlay(position, self._spans.context.radius)
        return sight.anchor(position, self._spans.context.radius)

    def teach(self, image: Image, point: Point, frame: int) -> None:
        self._taught.append(self._mark(Sight(as_image(image), frame, self._aspect), point))

    def start(self, image: Image, point: Point, frame: int = 0, time: float | None = None) -> None:
        image = as_image(image)
        sight = Sight(image, frame, self._aspect)
        first = self._mark(sight, point)
        check_features(image, point, frame, round(FEATURES * self._settings.radius))
        first.prototype(self._spans.patch)
        others = [
            Anchor(mark.frame, mark.view, mark.position, posed=False)
            for mark in self._taught
            if mark.frame != frame
        ]
        self._network = Network([first, *others], self._settings.capacity)
        match = Match(0.0, first.position, *UNCHANGED, 1.0, 0.0, first, self._spans.patch)
        self._go_on_from(Expectation(sight, match))
        self._second_look: SecondLook | None = None
        self._frame, self._lost, self._review_above = frame, 0, REVIEW_ABOVE
        self._proofs: list[float] = []  # the misfits of the first matches
        self._started = True

    def _go_on_from(self, expect: Expectation) -> None:
        self._expect, self._seeker = expect, Seeker(expect, self._spans, self._settings.tolerance)

    def update(
        self, image: Image, frame: int | None = None, time: float | None = None
    ) -> Estimate | None:
        if not self._started:
            raise InputError("call start(image, (x, y)) before update(image)")
        image = as_image(image)
        shape = image.shape
        if len(shape) != 2:
            check_mark(image, (0, 0))
        self._frame = frame = self._frame + 1 if frame is None else frame
        expect = self._expect
        sight = Sight(image, frame, self._aspect, expect.sight.overlaid)
        expect.look_ahead(frame)
        match, surprise = self._follow(sight) if self._lost < PATIENCE else (None, math.inf)
        if match is None or surprise > self._settings.tolerance:
            match, surprise = self._recover(sight), self._settings.tolerance
        elif self._second_look and (better := self._look_again(sight, match)):
            match, surprise = better, self._settings.tolerance
        if match and (len(self._proofs) >= PROOFS or self._proves_mark(match)):
            x, y = sight.point(match.position)
            if is_inside(shape, x, y):
                expect = self._expect
                expect.accept(sight, match, surprise, self._lost)
                self._lost = 0
                doubt, scale = match.doubt_and_scale()
                if self._second_look:
                    doubt += UNCONFIRMED_DOUBT
                return Estimate(x, y, doubt**0.5, expect.angle * DEGREES, scale)
        self._lost += 1
        return None

    def _proves_mark(self, match: Match) -> bool:
        """A poor fit could be anything if it is vague, follows a loss, or follows good ones."""
        tolerance, earlier = self._settings.tolerance, self._proofs
        misfit = match.misfit / tolerance
        if len(earlier) < FIRST_PROOFS and misfit > PROOF_MISFIT:
            vague = match.variance > PROOF_SPREAD * (tolerance * self._settings.radius) ** 2
            if vague or self._lost >= PATIENCE:
                return False
        if earlier and misfit > max(CUT_MISFIT, CUT_RISE * max(earlier)):
            return False
        earlier.append(match.misfit)
        return True

    def _recover(self, sight: Sight) -> Match | None:
        if self._lost == PATIENCE - 1:
            if self._second_look:  # the doubtful find came to nothing
                self._seeker, self._expect = (
                    self._second_look.seeker,
                    self._second_look.seeker.expect,
                )
            self._expect.roll_back()
            self._expect.look_ahead(sight.number)
        match, surprise = self._seeker.recover(sight, self._network.marks, self._lost)
        if match is None or not is_inside(sight.image.shape, *sight.point(match.position)):
            return None
        second_look = SecondLook(self._seeker, surprise, self._lost)
        self._second_look = None if second_look.is_over or self._lost < PATIENCE else second_look
        return self._take_up(match, self._expect)

    def _look_again(self, sight: Sight, held: Match) -> Match | None:
        second_look = self._second_look
        assert second_look
        better = second_look.better_than(sight, held, self._network.marks)
        if second_look.is_over:
            self._second_look = None
        if better is None:
            return None
        self._lost = BRIEF_LOSS + 1  # nothing since the loss was the tag
        return self._take_up(better, second_look.seeker.expect)

    def _take_up(self, found: Match, before: Expectation) -> Match:
        """Follow a find, and leave the expectation from before the loss as it is."""
        self._go_on_from(copy(before))
        if not found.anchor.posed:
            found.anchor.set_shape(compose(invert(found.shape), before.last.whole_shape))
        return found

    def _follow(self, sight: Sight) -> tuple[Match, float]:
        """The best match that goes on from the last, and its surprise."""
        expect = self._expect
        anchor, span = expect.last.anchor, expect.last.span
        mode = ADAPT if expect.last_surprise < ADAPT_SURPRISE else TRY
        match = sight.fit(anchor, span, expect.position, expect.shape, mode)
        due = expect.count % PERIOD == 0
        if match.misfit > expect.quiet_below:
            match = self._seeker.improve(sight, match, expect.shape)
        elif not due and match.misfit < self._review_above and expect.is_routine(match):
            return match, 0.0
        if match.misfit > self._review_above or (
            due and (match.misfit > REVIEW_ABOVE or span is not self._spans.patch)
        ):
            self._review_above = min(max(REVIEW_ABOVE, REVIEW_RISE * match.misfit), REVIEW_MOST)
            match = review(sight, match, self._spans, expect, self._seeker)
        surprise = expect.surprise(match)
        novel = match.misfit > self._settings.learn_above and match.misfit > anchor.excused
        if novel or not _in_pose(match.turn, match.strain):
            if renewed := self._learn(sight, match, surprise):
                return renewed, min(surprise, LEARN_SURPRISE * self._settings.tolerance)
        elif due and anchor.parent and surprise < self._settings.tolerance:
            match = self._older(sight, match, anchor, both=False) or match
        return match, surprise

    def _learn(self, sight: Sight, match: Match, surprise: float) -> Match | None:
        """Make an anchor of the last frame, and keep it if it explains this one much better.

        So no anchor is ever made from a frame whose next has not borne it out.
        """
        expect, tolerance = self._expect, self._settings.tolerance
        last, parent = expect.last, match.anchor
        if self._lost or parent.frame == expect.sight.number:
            return None
        if expect.last_surprise > LEARN_SURPRISE * tolerance:
            return None
        then, step = expect.sight, (expect.shape[0] / last.turn, 0j)
        if sight.overwrote(then):
            if surprise > LEARN_SURPRISE * tolerance:
                return None
            then, last, step = sight, match, UNCHANGED
        fresh = then.anchor(last.position, self._spans.context.radius)
        fresh.parent, fresh.drift, fresh.light = parent, last.doubt_and_scale()[0], last.light
        fresh.set_shape(last.whole_shape)
        guess = match.position if surprise < tolerance else expect.position
        renewed = sight.fit(fresh, match.span, guess, step)
        if renewed.misfit > expect.quiet_below:
            renewed = self._seeker.improve(sight, renewed, step)
        needed = renewed.misfit < FRESH_SHARE * match.misfit or not _in_pose(*match.shape)
        if not needed or expect.surprise(renewed) > LEARN_SURPRISE * tolerance:
            if surprise < tolerance:
                parent.excused = EXCUSE * match.misfit
            return None
        if older := self._older(sight, renewed, parent, both=True):
            return older
        self._network.add(fresh)
        return renewed

    def _older(self, sight: Sight, match: Match, left: Anchor, both: bool) -> Match | None:
        """A match of an anchor nearer to a mark, by which the drift since then is shed.

        Of those whose pose suits, it tries the nearest and one other, both or by turns.
        """
        whole_shape = match.whole_shape
        suited = [
            (anchor, shape)
            for anchor in self._network.nearer_to_a_mark(match.anchor)
            if anchor is not left
            and _in_pose(*(shape := compose(whole_shape, invert(anchor.shape))), RETURN_SLACK)
        ]
        if not suited:
            return None
        turn, odd = divmod(self._expect.count // PERIOD, 2)
        picks = 0, turn % len(suited)
        for index in sorted(set(picks)) if both else [picks[odd]]:
            anchor, shape = suited[index]
            old = sight.fit(anchor, match.span, match.position, shape)
            stays = old.misfit < RETURN_SHARE * max(self._settings.learn_above, anchor.excused)
            rivals = old.misfit < RETURN_FLOOR + RETURN_RATIO * match.misfit
            if stays and rivals and _in_pose(*old.shape):
                return old
        return None

    @property
    def neurons(self) -> list[Neuron]:
        return self._network.record(self._aspect)

    @property
    def size(self) -> int:
        return len(self._network.marks) + len(self._network.learned)


def _in_pose(turn: complex, strain: complex, slack: float = 1.0) -> bool:
    size = abs(turn)
    return SHRUNK / slack < size < GROWN * slack and abs(strain) < STRAINED * slack * slack * size
