"""Following one figure: hold it against its ground, then pin the tag on it."""

import math
from dataclasses import replace
from typing import NamedTuple

from rbfcore.anchored.carrying import Carried, Carrier
from rbfcore.anchored.centring import Centring
from rbfcore.anchored.constants import Constants
from rbfcore.anchored.doubt import Doubt
from rbfcore.anchored.figure import figure_at
from rbfcore.anchored.finding import Finder
from rbfcore.anchored.ground import SLACK, Memory
from rbfcore.anchored.hypotheses import SETTLED, Beam, Hypothesis, Sighting
from rbfcore.anchored.identity import Identity, Trusted
from rbfcore.anchored.likeness import compare
from rbfcore.anchored.lock import DEGREES, PERIOD, Lock, length_after
from rbfcore.anchored.matching import Match, Matcher
from rbfcore.anchored.network import Network
from rbfcore.anchored.pinning import Pin, in_pose
from rbfcore.anchored.pose import UNCHANGED
from rbfcore.anchored.prototype import CONTRAST, FACTS
from rbfcore.anchored.review import Review, cost_of
from rbfcore.anchored.search import THROWN, Guess, Search
from rbfcore.anchored.settings import AnchoredSettings
from rbfcore.anchored.survey import Survey
from rbfcore.anchored.templates import Templates
from rbfcore.tracker import Estimate, Image

PATIENCE = 3  # frames of a loss in which the pin still tries where the tag should be
STEADY = 0.07  # the usual misfit of a figure on which a disturbance shows
LIKELY = 0.2  # the chance of the other hypotheses at which it is in doubt which thing it is
CORNER_LOOK = 0.3  # share of a spot's doubt for a change of look, since a corner's ground changes


class Mark(NamedTuple):
    image: Image
    place: complex
    frame: int


class Follower:
    """The first mark is the start. `ground` is its frame, which the mark's may be cut from."""

    def __init__(
        self,
        marks: list[Mark],
        ground: Memory,
        aspect: float,
        settings: AnchoredSettings,
        constants: Constants,
    ) -> None:
        image, place, self.frame = marks[0]
        self._k = k = constants
        self._start = ground
        cluttered = None if ground.hides else ground.image_like(image)
        self.figure = figure = figure_at(image, cluttered, aspect, place, k)
        surveys = [Survey(figure, mark.image, mark.place, 0j) for mark in marks]
        looks = [s.template(s.whole, mark.place) for s, mark in zip(surveys, marks, strict=True)]
        self._templates = templates = Templates(figure, looks[0], k)
        matcher = Matcher(figure, settings.radius, is_spot := templates.is_spot, k)
        self.network = Network([matcher.anchor(*mark) for mark in marks], settings.capacity)
        for anchor, look in zip(self.network.marks, looks, strict=True):
            anchor.template, anchor.posed = look, look is looks[0]
        self._pin = pin = Pin(matcher, self.network, settings.learn_above, k)
        self._beam = beam = Beam(place, figure.size, is_spot, settings.tolerance, k)
        self._search = search = Search(figure, templates, pin, beam, ground, k)
        self._centring = Centring(figure, templates, pin, image if ground.hides else None, k)
        self.is_spot = is_spot
        self.is_alone, radius = self._centring.is_alone, max(matcher.radius, settings.radius)
        self._carrier = None
        if ground.hides and not self.is_alone:
            self._carrier = Carrier(figure, radius, pin, Memory(*marks[0]), is_spot, k)
        self.doubt, review = Doubt(figure.size, k), Review(figure, matcher, k.no_fit)
        self.doubt.note_turning(pin.last)
        self._identity = Identity(figure.size, review, self._trusted(), k)
        self.at_mark = Identity(figure.size, review, self._trusted(), k)  # stays as it is
        self._finder = Finder(figure, pin, beam, search, self._carrier, self._identity, k)
        lock = Lock(pin, beam, 0, k.clean_below, self._variance, k)
        self._lock = lock if ground.hides else None
        self._length = 0  # of the last lock, as planned
        self._spread = beam.spread(self.leader)  # when it was last seen

    @property
    def leader(self) -> Hypothesis:
        return self._beam.hypotheses[0]

    @property
    def misfit(self) -> float:
        """In the last frame that was held."""
        return seen.misfit if (seen := self.leader.sighting) else 1.0

    @property
    def likeness(self) -> float:
        return seen.likeness if (seen := self.leader.sighting) else 0.0

    @property
    def gain(self) -> float:
        return self._pin.last.gain

    @property
    def residual(self) -> float:
        """The misfit in the picture's own levels, squared."""
        return self.misfit * self.network.marks[0].points.item(FACTS, CONTRAST) ** 2

    def unlock(self) -> None:
        self._lock, self._length = None, 0

    def go_on_from(self, other: Follower) -> None:
        """Expect the tag where `other`, which is a frame ahead, has found it."""
        leader, found = self.leader, other.leader
        leader.place, leader.velocity = found.place - found.velocity, found.velocity
        leader.count, leader.stray = 1, min(found.stray, self.figure.size)

    def follow(self, image: Image, frame: int) -> Estimate | None:
        """The answer of a lock. Otherwise it is `hold`'s turn."""
        self._before, self.frame, lock = self.frame, frame, self._lock
        if not (lock and (answer := lock.step(image, abs(frame - self._before) or 1))):
            return None
        if not lock.count % (2 * PERIOD):
            self._remember(Memory(image, lock.last.position, frame), lock.last)
        return answer

    def hold(self, image: Image) -> Estimate | None:
        """Weigh all that may be the figure in the frame that `follow` left open."""
        before, identity = self.leader, self._identity
        self._gap = abs(self.frame - self._before) or 1
        frames, followed = self._end_lock(image)
        if not before.unseen:
            self._templates.face(self._pin.expected_angle)
            self._spread = self._beam.spread(before)
            if before.count > SETTLED and not (identity.is_open or self.doubt.slide):
                identity.trust(self._trusted())
        # A doubt from the first frames is of a figure whose speed was never known.
        unknown = THROWN * self.figure.size * (identity.trusted.seen is self._start)
        identity.pass_time(frames, max(abs(before.velocity), unknown), image)
        (surveys, new), carried = self._finder.find(image, self.frame, self._gap, followed)
        self._beam.keep(new)
        if carried and carried.is_rigid and self._carrier:
            self.doubt.confirm(self._carrier.born, self.frame)
        if (seen := new[0].sighting) and surveys:
            survey = next((each for each in surveys if each.covers(seen.place)), surveys[0])
            return self._answer(image, survey, seen, before, frames, carried)
        self._pin.drop_trial()
        self._length = 0 if carried else self._length // 2
        if not (seen and carried and self._carrier):
            return None
        # Only the body has it, and nothing is learned from such a frame.
        self._pin.accept(carried.match, self.frame)
        self._suspect(before, seen, 0.0, is_rigid=True)
        if match := self._reviewed(image, seen.place):
            return self._estimate(match.position, self._pin.matcher.doubt(match))
        self._search.note(now := Memory(image, seen.place, self.frame))
        self._carrier.note(now, carried.match, carried.doubt, is_carried=True)
        return self._estimate(seen.place, carried.doubt)

    def _answer(
        self,
        image: Image,
        survey: Survey,
        seen: Sighting,
        before: Hypothesis,
        frames: int,
        carried: Carried | None,
    ) -> Estimate:
        beam, pin, size, k = self._beam, self._pin, self.figure.size, self._k
        others = [
            each
            for each in beam.hypotheses[1:]
            if not each.sighting or abs(each.place - seen.place) > size
        ]
        is_sure = not others or others[0].odds < -k.sure
        is_rigid, is_crossed = carried[-2:] if carried else (False, False)
        place = pinned = seen.place
        if seen.match and is_sure:
            seen.match = pin.older(image, seen.match)
            place = self._centring.correct(image, survey, seen, seen.match)
            self.leader.place = seen.place = seen.match.position
        if seen.match and (is_sure or not before.unseen):
            pin.accept(seen.match, self.frame)
            self.doubt.note_turning(seen.match)
        doubt = pin.matcher.doubt(seen.match) if seen.match else self._centring.peak_variance(seen)
        if not beam.is_spot:  # a spot is drawn back to its middle
            self.doubt.note_fit(seen, before, self.frame, frames)
        if is_sure and seen.match:
            self._remember(Memory(image, seen.place, self.frame), seen.match)
        elif is_sure or not before.unseen:
            self._search.note(Memory(image, seen.place, self.frame), is_sure)
        pin.drop_trial()
        can_lock = is_sure and seen.misfit < k.lock_below
        if can_lock:
            del beam.hypotheses[1:]
        if is_sure:
            self._learn_look(survey, seen, frames)
            # What a rigid body leaves unexplained is the ground, which no anchor should take in.
            if not (is_crossed and seen.match and in_pose(*seen.match.shape)):
                can_lock &= not pin.learn(image, self.frame, seen.match, place, doubt)
        self._suspect(before, seen, self.doubt.note_others(others, place), is_rigid)
        length, self._length = self._length, self._length // 2
        if (not is_rigid or self._identity.astray) and (match := self._reviewed(image, seen.place)):
            return self._estimate(match.position, pin.matcher.doubt(match))
        if can_lock and pin.is_anchored and not is_crossed:
            self._start_lock(seen, length, abs(place - pinned) / frames)
        return self._estimate(place, doubt)

    def _start_lock(self, seen: Sighting, last: int, correction: float) -> None:
        k, is_spot, is_calm = self._k, self._beam.is_spot, not self.doubt.slide
        is_rigid = is_calm and seen.misfit < k.rigid_below
        self._length = length_after(last, is_rigid, is_spot, correction)
        # While a settled corner's fit is unspoilt, no hold could tell anything more.
        clean = k.clean_below if is_spot or self.leader.count < PERIOD else k.spoilt_above
        if self._identity.is_open:
            self._length, is_calm = min(self._length, PERIOD), False
        self._lock = Lock(
            self._pin, self._beam, self._length - 1, clean * is_calm, self._variance, k
        )

    def _end_lock(self, image: Image) -> tuple[int, Match | None]:
        """The frames since the last one that was held, and the pin's match from the prediction."""
        pin, lock, leader, self._lock = self._pin, self._lock, self.leader, None
        if not lock:
            pin.look_ahead(self.frame)
            is_near = leader.unseen <= PATIENCE
            return 1, pin.follow(image, leader.expected(self._gap)) if is_near else None
        lock.release(self._before)
        self._length //= 1 if lock.is_due else 4
        if lock.image is not None and lock.image is not image:
            self._remember(Memory(lock.image, leader.place, self._before), lock.last)
            if lock.count > PERIOD and not lock.is_due:  # the templates may be far out of date
                survey = self._search.around(lock.image, leader.place)
                self._templates.face(pin.angle)
                look = survey.template(survey.whole, leader.place)
                self._templates.learn(look, lock.count, lock.last.misfit < self._k.rigid_below)
        pin.look_ahead(self.frame)
        return lock.count + 1, lock.tried

    def _remember(self, seen: Memory, match: Match) -> None:
        self._search.note(seen)
        if self._carrier:
            self._carrier.note(seen, match, self._pin.matcher.doubt(match))

    def _learn_look(self, survey: Survey, seen: Sighting, frames: int) -> None:
        pin, templates, weights = self._pin, self._templates, self.figure.weights
        look = survey.template(survey.whole, seen.place)
        templates.face(pin.angle)
        change = 1 - max(compare(look, marked, weights)[0] for marked in templates.stack[1:])
        self.doubt.note_look(
            change * pin.matcher.extent * (1 if templates.is_spot else CORNER_LOOK)
        )
        look = look if seen.vouched else survey.template(survey.parted, seen.place)
        if seen.other_look is not None:
            templates.stack[0], seen.other_look = seen.other_look, None
        templates.learn(look, frames, relight=seen.vouched and seen.misfit < self._k.rigid_below)

    def _trusted(self) -> Trusted:
        leader, last, best = self.leader, self._pin.last, self.doubt.best
        misfit, distance = (
            (leader.misfit, leader.distance) if leader.count > SETTLED else (best, SLACK)
        )
        misfit = min(misfit, self._k.no_fit if self._beam.is_spot else best)
        look = Guess(self._templates.stack[0].copy(), last.anchor, last.shape)
        return Trusted(look, self._search.last_seen, cost_of(misfit, 1 - distance))

    def _suspect(self, before: Hypothesis, seen: Sighting, chance: float, is_rigid: bool) -> None:
        """A leap, a loss, a rival or new clutter casts doubt. A jolt or a touch asks for a look."""
        size, k = self.figure.size, self._k
        miss = abs(seen.place - before.expected(self._gap))
        excess = miss - k.leap * self._spread
        is_touched = not is_rigid and seen.misfit > 2 * before.misfit + k.spoilt_above
        if excess > 2 * size or chance > LIKELY or before.unseen >= PATIENCE:
            self._identity.suspect(max(miss, before.unseen * size), before.unseen >= PATIENCE)
        elif self._centring.is_beset:
            self._identity.suspect(0.0)
        elif before.count > SETTLED and before.misfit < STEADY and (excess > 0 or is_touched):
            self._identity.watch(is_touched)

    def _reviewed(self, image: Image, place: complex) -> Match | None:
        """Review any doubt. If the figure is elsewhere or an older anchor fits, go on from that."""
        identity, doubt, pin, size = self._identity, self.doubt, self._pin, self.figure.size
        if not (identity.is_open or doubt.slide > 2 * size):
            return None
        mark, faced = self.network.marks[0], self._templates.stack[1]
        marks = [Guess(mark.template, mark, UNCHANGED), Guess(faced, mark, pin.whole_shape)]
        if not (found := identity.review(image, marks, place, doubt.slide)):
            return None
        match = found.match if found.misfit < self._k.vouch_below else None
        is_here, is_close = abs(found.place - place) < 2 * size, doubt.is_close(found.misfit)
        if is_here or match:
            identity.settle()
            doubt.note_others([], found.place)
        if not match or (is_here and not is_close):
            return None
        doubt.end_slide()
        if is_here and match.anchor.drift >= pin.last.anchor.drift:
            return None
        velocity = self.leader.velocity * is_here
        self._beam.keep(
            [replace(self.leader, place=found.place, velocity=velocity, sighting=found)]
        )
        self._templates.stack[0] = identity.trusted.look.template
        pin.drop_trial()
        pin.accept(match, self.frame)
        return match

    @property
    def _variance(self) -> float:
        return self.doubt.variance + self._identity.variance

    def _estimate(self, place: complex, doubt: float) -> Estimate:
        pin, x = self._pin, place.real / self.figure.aspect
        uncertainty = math.sqrt(doubt + self._variance)
        return Estimate(x, place.imag, uncertainty, pin.angle * DEGREES, pin.last.scale)
