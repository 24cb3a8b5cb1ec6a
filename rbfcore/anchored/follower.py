"""Following one figure: hold it against its ground, then pin the tag on it."""

import math
from typing import NamedTuple

from rbfcore.anchored.constants import Constants
from rbfcore.anchored.doubt import Doubt
from rbfcore.anchored.figure import figure_at
from rbfcore.anchored.ground import Memory
from rbfcore.anchored.hypotheses import Beam, Hypothesis, Sighting
from rbfcore.anchored.likeness import compare
from rbfcore.anchored.matching import MISFIT_FLOOR, Match, Matcher
from rbfcore.anchored.network import Network
from rbfcore.anchored.pinning import QUIET, Pin, in_pose
from rbfcore.anchored.prototype import CONTRAST, FACTS
from rbfcore.anchored.search import Search
from rbfcore.anchored.settings import AnchoredSettings
from rbfcore.anchored.survey import Survey
from rbfcore.anchored.templates import Templates
from rbfcore.tracker import Estimate, Image
from rbfcore.window import is_inside

LONGEST_LOCK, RIGID_LOCK = 16, 64  # frames in which the pin goes on alone
SHEDDING = 4  # frames of those between tries of an anchor that is nearer to a mark
DISTRUST, FURTHEST = 2.5, 100.0  # growth a frame, and its limit in sizes
RECOGNISED = 0.15  # 1 less a spot's correlation with the mark's templates
QUIET_GAIN = 1.15  # the change of contrast in one frame that ends a lock
CENTRE_RATE = 0.4
CONFIRMED = 6.0  # times the variance of the mark's templates
DEGREES = 180 / math.pi
PATIENCE = 3  # frames of a loss in which the pin still tries where the tag should be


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
        cluttered = None if ground.hides else ground.image_like(image)
        self.figure = figure = figure_at(image, cluttered, aspect, place, k)
        surveys = [Survey(figure, mark.image, mark.place, 0j) for mark in marks]
        looks = [s.template(s.whole, mark.place) for s, mark in zip(surveys, marks, strict=True)]
        self._templates = Templates(figure, looks[0], k)
        # A spot's noise is mostly its own flapping and tumbling, which no average clears.
        matcher = Matcher(figure, settings.radius, not self._templates.is_spot, k)
        self.network = Network([matcher.anchor(*mark) for mark in marks], settings.capacity)
        for anchor, look in zip(self.network.marks, looks, strict=True):
            anchor.template, anchor.posed = look, look is looks[0]
        self._pin = Pin(matcher, self.network, settings.learn_above, k)
        self._beam = Beam(place, figure.size, self._templates.is_spot, settings.tolerance, k)
        self._search = Search(figure, self._templates, self._pin, self._beam, ground, k)
        self._lock = self._locked = 0  # frames: the present lock's length, and how many have passed
        self._last_locked: Image | None = None
        self._doubt = Doubt(figure.size, k)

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
    def residual(self) -> float:
        """The misfit in the picture's own levels, squared."""
        return self.misfit * self.network.marks[0].points.item(FACTS, CONTRAST) ** 2

    def unlock(self) -> None:
        self._lock = 0

    def distrust(self, answer: Estimate | None, is_behind: bool) -> Estimate | None:
        """If it may have stayed with the ground, the figure is further off with each frame."""
        doubt = self._doubt
        doubt.left_behind = (DISTRUST * doubt.left_behind or 2 * self.figure.size) * is_behind
        doubt.left_behind = min(doubt.left_behind, FURTHEST * self.figure.size)
        return answer and answer._replace(uncertainty=max(answer.uncertainty, doubt.left_behind))

    def go_on_from(self, other: "Follower") -> None:
        """Expect the tag where `other`, which is a frame ahead, has found it."""
        leader, found = self.leader, other.leader
        leader.place, leader.velocity = found.place - found.velocity, found.velocity
        leader.count, leader.stray = 1, min(found.stray, self.figure.size)

    def follow(self, image: Image, frame: int) -> Estimate | None:
        """While nothing changes, the pin answers alone. Otherwise it is `hold`'s turn."""
        self._gap = gap = abs(frame - self.frame) or 1
        self.frame, pin, leader = frame, self._pin, self._beam.hypotheses[0]
        pin.look_ahead(frame)
        if leader.unseen > PATIENCE:
            self._followed = None
            return None
        expected = leader.place + leader.velocity * gap
        self._followed = match = pin.follow(image, expected)
        place, misfit, x = match.position, match.misfit, match.position.real / self.figure.aspect
        if not (
            misfit < QUIET * leader.misfit + MISFIT_FLOOR
            and misfit < self._k.lock_below
            and 1 / QUIET_GAIN < match.gain / pin.last.gain < QUIET_GAIN
            and abs(place - expected) < 2 * self._beam.spread(leader)
            and in_pose(match)
            and is_inside(image.shape, x, place.imag)
        ):
            self._lock = 0
        if self._locked + 1 >= self._lock:
            return None
        self._locked += 1
        self._last_locked = image
        if match.anchor.drift and not self._locked % SHEDDING:
            match = pin.older(image, match)
            place, misfit = match.position, match.misfit
        self._beam.move(leader, place, misfit, gap)
        pin.accept(match, frame)
        if match.anchor.average:
            pin.matcher.refine(image, match)
        return self._estimate(place, pin.matcher.doubt(match))

    def hold(self, image: Image) -> Estimate | None:
        """Weigh all that may be the figure in the frame that `follow` left open."""
        beam, pin, before, size = self._beam, self._pin, self.leader, self.figure.size
        frames, self._locked = self._locked + 1, 0
        if frames > 1 and self._last_locked is not None and self._last_locked is not image:
            self._search.note(Memory(self._last_locked, before.place, self.frame - self._gap))
        self._last_locked = None
        if not before.unseen:
            self._templates.face(pin.expected_angle)
        survey, new = self._search.run(image, self.frame, self._gap, self._followed)
        beam.keep(new)
        lock, self._lock = self._lock, 0
        if not (seen := new[0].sighting):
            pin.drop_trial()
            return None
        others = [
            each
            for each in beam.hypotheses[1:]
            if not each.sighting or abs(each.place - seen.place) > size
        ]
        is_sure = not others or others[0].odds < -self._k.sure
        if seen.match and is_sure:
            seen.match = pin.older(image, seen.match)
            self._centre(survey, seen.match)
            new[0].place = seen.place = seen.match.position
        if seen.match and (is_sure or not before.unseen):
            pin.accept(seen.match, self.frame)
            pin.matcher.refine(image, seen.match)
        if not self._templates.is_spot:  # a spot is drawn back to its middle
            self._doubt.note_fit(seen, before, self.frame, frames)
        place, doubt = self._blend(seen)
        if is_sure or not before.unseen:
            self._search.note(Memory(image, seen.place, self.frame), is_sure)
        if not is_sure:
            pin.drop_trial()
        elif self._learn(image, survey, seen, frames, place, doubt):
            is_rigid = seen.misfit < self._k.rigid_below and not self._doubt.slide
            self._lock = (
                min(4 * lock or 2, RIGID_LOCK) if is_rigid else min(2 * lock or 1, LONGEST_LOCK)
            )
        if is_sure and seen.misfit < self._k.lock_below:
            del beam.hypotheses[1:]
        self._doubt.note_others(others, place)
        return self._estimate(place, doubt)

    def _blend(self, seen: Sighting) -> tuple[complex, float]:
        """The pin's place, drawn for a spot towards the likeness's peak by their variances."""
        held = self._k.hold_doubt * self.figure.size**2 * (1.1 - seen.likeness)
        if not seen.match:
            return seen.peak, held
        pinned = self._pin.matcher.doubt(seen.match)
        is_loose = self._templates.is_spot and seen.misfit > self._k.rigid_below
        share = pinned / (pinned + held) * is_loose
        return seen.place + share * (seen.peak - seen.place), pinned

    def _centre(self, survey: Survey, match: Match) -> None:
        """Draw a learned anchor to the mark's own templates, which are coarse but never drift."""
        anchor, size, place = match.anchor, self.figure.size, match.position
        # A corner's templates peak to one side of it as its view changes.
        if not (anchor.drift and self._templates.is_spot):
            return
        peaks = survey.search(survey.whole, self._templates.stack[1:], 0.3, place, 2 * size)
        for likeness, peak, _, _ in [p for p in peaks if abs(p.place - place) < 2 * size][:1]:
            coarse = self._k.centre_doubt * size**2 * (1.05 - likeness) / likeness
            offset = match.turn * anchor.offset
            due = anchor.drift / (anchor.drift + coarse) * (peak - place + offset)
            anchor.offset += CENTRE_RATE * (due - offset) / match.turn
            match.position += CENTRE_RATE * (due - offset)
            # So confirmed, it is no further off than they may be.
            confirmed = CONFIRMED * coarse + abs(peak - place) ** 2
            anchor.drift = min(anchor.drift, confirmed / abs(match.turn) ** 2)

    def _learn(
        self,
        image: Image,
        survey: Survey,
        seen: Sighting,
        frames: int,
        place: complex,
        doubt: float,
    ) -> bool:
        """Learn from a sure sighting, and tell whether the pin can go on alone."""
        k, pin, templates, figure = self._k, self._pin, self._templates, self.figure
        look = survey.template(survey.whole, seen.place)
        templates.face(pin.angle)
        change = 1 - max(compare(look, marked, figure.weights)[0] for marked in templates.stack[1:])
        if templates.is_spot:
            fits_the_mark = seen.misfit < k.lock_below and not pin.last.anchor.drift
            self._doubt.note_look(change, change < RECOGNISED or fits_the_mark)
        else:  # many a corner is like the mark's template
            self._doubt.note_look(change, seen.misfit < k.rigid_below and not pin.last.anchor.drift)
        look = look if seen.vouched else survey.template(survey.parted, seen.place)
        if seen.other_look is not None:
            templates.stack[0], seen.other_look = seen.other_look, None
        templates.learn(look, frames, relight=seen.vouched and seen.misfit < k.rigid_below)
        on_trial = pin.learn(image, self.frame, seen.match, place, doubt)
        return pin.is_anchored and not on_trial and seen.misfit < k.lock_below

    def _estimate(self, place: complex, doubt: float) -> Estimate:
        pin, x = self._pin, place.real / self.figure.aspect
        uncertainty = math.sqrt(doubt + self._doubt.variance + self._doubt.left_behind**2)
        return Estimate(x, place.imag, uncertainty, pin.angle * DEGREES, pin.scale)
