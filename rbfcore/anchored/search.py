"""Finding what may be the figure in a frame, looking no further than the odds call for."""

import cmath
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rbfcore.anchored.constants import Constants
from rbfcore.anchored.figure import Figure
from rbfcore.anchored.ground import SLACK, Backdrop, Memory, Rivals
from rbfcore.anchored.hypotheses import BEAM, SPEED_SPREAD, Beam, Hypothesis, Sighting
from rbfcore.anchored.likeness import MARGIN, compare
from rbfcore.anchored.matching import Match
from rbfcore.anchored.network import Anchor
from rbfcore.anchored.pinning import Pin
from rbfcore.anchored.pose import UNCHANGED, Shape, compose
from rbfcore.anchored.survey import Peak, Survey
from rbfcore.anchored.templates import Templates
from rbfcore.anchored.view import SQUARE
from rbfcore.tracker import Image
from rbfcore.window import is_inside

PINNED = 4  # sightings that get an anchor posed on them, at most
THROWN, FURTHEST_THROW = 6, 32  # sizes; the usual step of a figure that has just left its ground
WORST_FIT = 0.5
AREAS, WHOLE = 3, 1e6  # separate ones that are searched, and the reach that takes in any picture
ANGLES, ANGLE_STRIDE, ANGLES_AT_ONCE = 18, 7, 6
SWERVE = cmath.rect(1, 0.45)  # the turn that is tried each way when the figure is missed
# While the tag is lost, these bound the cells that are searched a frame, and those times angles.
CELL_BUDGET, ANGLE_BUDGET = 60_000, 500_000

Finding = tuple[list[Survey], list[Hypothesis]]  # what was searched, and the likeliest first


class Area(NamedTuple):
    centre: complex
    half: complex


class Guess(NamedTuple):
    """A look to search for, and the anchor to pose where it is found."""

    template: np.ndarray
    anchor: Anchor
    shape: Shape


class Search:
    def __init__(
        self,
        figure: Figure,
        templates: Templates,
        pin: Pin,
        beam: Beam,
        mark: Memory,
        constants: Constants,
    ) -> None:
        self._figure, self._templates, self._pin, self._beam = figure, templates, pin, beam
        self._k, self.last_seen = constants, mark
        self._backdrop = Backdrop(mark, figure.size, constants.ground_slack)
        self._rivals = Rivals(figure, templates.is_spot)
        self._vacated = None if mark.hides else mark.place
        if not mark.hides:  # with no ground in its template, a poor likeness has no excuse
            beam.hypotheses[0].distance, beam.hypotheses[0].stray = SLACK, THROWN * figure.size
        self._near = figure.size + figure.grain  # two places within this are one
        self._sweep = 0

    def note(self, seen: Memory, is_sure: bool = True) -> None:
        """A frame in which the tag was followed."""
        self.last_seen = seen
        if is_sure:
            self._backdrop.note(seen)

    def plain(self, image: Image, gap: int, followed: Match) -> Finding | None:
        """A fit that looks as usual, where nothing else was in the running, needs no search."""
        beam, place = self._beam, followed.position
        leader, *others = beam.hypotheses
        is_expected = abs(place - leader.expected(gap)) < 2 * beam.spread(leader)
        if others or leader.unseen or not is_expected or followed.misfit >= self._k.vouch_below:
            return None
        survey = self.around(image, place)
        seen = self._vouched(survey, [], image, followed, place)
        if not (seen and seen.likeness > 1 - leader.distance - SLACK and self._allows(seen, image)):
            return None
        self._vacated = None
        return [survey], beam.extended([seen], gap)

    def around(self, image: Image, place: complex) -> Survey:
        return Survey(self._figure, image, place, 2 * self._near * SQUARE)

    def run(self, image: Image, frame: int, gap: int, followed: Match | None) -> Finding:
        """The hypotheses after this frame. `followed` is the pin's match from the prediction."""
        beam, figure = self._beam, self._figure
        leader = beam.hypotheses[0]
        areas = [Area(each.expected(gap), self._reach(each) * SQUARE) for each in beam.hypotheses]
        period = 1 + image.shape[0] * image.shape[1] // figure.grain**2 // CELL_BUDGET
        reach = WHOLE if leader.unseen > 1 and leader.unseen % period == 0 else areas[0].half.real
        for attempt in range(3):
            areas[0] = Area(areas[0].centre, reach * SQUARE)
            found = []
            for area in _joined(areas, MARGIN * figure.grain):
                survey = Survey(figure, image, *area)
                guesses = list(self._guesses(survey, leader, missed=attempt > 0))
                sightings = self._sightings(survey, guesses, image, frame, gap, followed)
                found.append((survey, sightings))
            new = beam.extended([seen for _, sightings in found for seen in sightings], gap)
            if self._vacated is not None:  # it has just moved, so it is most likely in sight
                new = [each for each in new if each.sighting] or new
            if leader.unseen or found[0][0].is_whole:
                break
            # Look further only if something there could be clearly better.
            needed = beam.reach(leader, new[0].odds + (new[0].sighting is not None))
            if self._vacated is not None:
                needed = min(needed, FURTHEST_THROW * figure.size)
            if needed <= reach:
                break
            reach = min(needed, WHOLE if attempt else 5 * reach)
        self._vacated = None
        return [survey for survey, _ in found], new

    def _reach(self, each: Hypothesis) -> float:
        return 2 * self._near + 3 * (each.stray + SPEED_SPREAD * abs(each.velocity))

    def _allows(self, seen: Sighting, image: Image) -> bool:
        figure, place = self._figure, seen.place
        is_vacated = self._vacated is not None and abs(place - self._vacated) < 2 * figure.size
        return not is_vacated and is_inside(image.shape, place.real / figure.aspect, place.imag)

    def _guesses(self, survey: Survey, leader: Hypothesis, missed: bool) -> Iterator[Guess]:
        pin, templates = self._pin, self._templates
        anchor, marks = pin.last.anchor, pin.network.marks
        for template in templates.stack:
            yield Guess(template, anchor, pin.shape)
        for seen in (each.sighting for each in self._beam.hypotheses[:2]):
            if seen and seen.match and seen.other_look is not None:
                yield Guess(seen.other_look, seen.match.anchor, seen.match.shape)
        is_turnable = not templates.is_spot  # a spot's round template serves for every angle
        if is_turnable and (missed or leader.unseen) and survey.area < CELL_BUDGET / 3:
            for turn in (SWERVE, SWERVE.conjugate()):
                shape = compose((turn, 0j), pin.shape)
                yield Guess(templates.turned(templates.stack[0], turn), anchor, shape)
        if not leader.unseen:
            return
        for mark in marks[1:]:
            yield Guess(mark.template, mark, UNCHANGED)
        # The last frames before a loss may have misled it, so other angles start from the mark.
        is_rigid = is_turnable and leader.misfit < self._k.lock_below
        count = ANGLE_BUDGET // (survey.area * len(self._figure.mix))
        for _ in range(min(count, ANGLES_AT_ONCE) * is_rigid):
            turn = cmath.rect(1, math.tau * self._sweep * ANGLE_STRIDE / ANGLES)
            self._sweep += 1
            scale = pin.last.scale if self._sweep // ANGLES % 2 else 1.0
            yield Guess(templates.turned(marks[0].template, turn), marks[0], (scale * turn, 0j))

    def _sightings(
        self,
        survey: Survey,
        guesses: list[Guess],
        image: Image,
        frame: int,
        gap: int,
        followed: Match | None,
    ) -> list[Sighting]:
        beam, near, leader = self._beam, self._near, self._beam.hypotheses[0]
        expected, spread = leader.expected(gap), beam.spread(leader)
        # A rigid figure may come back to where it was, and its anchors tell it from the ground.
        if not (leader.unseen and leader.misfit < self._k.rigid_below):
            self._backdrop.take_off(survey, image, expected)
        stack = self._templates.stack
        looks = stack if len(guesses) == len(stack) else np.array([g.template for g in guesses])
        peaks = survey.search(survey.parted, looks, self._k.least_likeness, expected, 3 * spread)

        sightings = []
        is_here = survey.covers(expected)
        if (
            followed
            and is_here
            and (vouched := self._vouched(survey, peaks, image, followed, expected))
        ):
            sightings.append(vouched)
            peaks = [peak for peak in peaks if abs(peak.place - vouched.place) > near]
        hopeful = []
        for peak in peaks:
            seen = Sighting(peak.place, peak.likeness, peak.place, peak.clutter)
            hope = max(beam.odds(each, seen, gap, each.misfit)[0] for each in beam.hypotheses[:2])
            hopeful.append((hope, seen, peak))
        hopeful.sort(key=lambda each: -each[0])
        best = [beam.odds(leader, seen, gap, seen.misfit)[0] for seen in sightings]
        bar = max([0, *best, *(hope for hope, _, _ in hopeful)]) - 0.6 * BEAM
        for hope, seen, peak in hopeful[:PINNED]:
            if hope < bar:
                break
            guess = guesses[peak.template]
            seen.other_look = guess.template if peak.template >= len(stack) else None
            self._pose(seen, guess, survey, image, leader.unseen > 0)
            if all(abs(seen.place - other.place) > near / 2 for other in sightings):
                sightings.append(seen)
                if leader.unseen or abs(seen.peak - expected) > 2 * spread:
                    seen.rival = self._rivals.is_one(
                        seen, guess.template, image, frame, self.last_seen, expected
                    )
        return [seen for seen in sightings if self._allows(seen, image)]

    def _vouched(
        self, survey: Survey, peaks: list[Peak], image: Image, match: Match, expected: complex
    ) -> Sighting | None:
        """A rigid figure that is followed well needs no ground taken off, and may fade."""
        k, pin, near, recent = self._k, self._pin, self._near, self._templates.stack[:1]
        leader = self._beam.hypotheses[0]
        if match.misfit > k.vouch_below and leader.misfit < k.rigid_below:
            # It was not where it was expected, and may stand where a twin stood before.
            found = survey.search(survey.whole, recent, k.least_likeness, expected, near)
            nearest = min(
                (p.place for p in found), key=lambda p: abs(p - expected), default=math.inf
            )
            if abs(nearest - expected) < 2 * near + leader.stray:
                match = pin.matcher.fit(image, match.anchor, nearest, pin.shape)
        place = match.position
        if match.misfit > k.vouch_below or not (pin.is_anchored and survey.covers(place)):
            return None
        seen = survey.template(survey.whole, place)
        correlation, light = compare(seen, recent[0], self._figure.core)
        change = match.gain / pin.last.gain if match.misfit < k.rigid_below else light
        likeness = correlation * 2 / (change + 1 / change)
        if any(p.likeness > likeness + 2 * SLACK for p in peaks if abs(p.place - place) < 2 * near):
            return None
        peak = next((peak.place for peak in peaks if abs(peak.place - place) < near), place)
        match = pin.on_trial(image, place, match)
        return Sighting(match.position, likeness, peak, 0.0, match, match.misfit, vouched=True)

    def _pose(
        self, seen: Sighting, guess: Guess, survey: Survey, image: Image, is_lost: bool
    ) -> None:
        """Pin the sighting, unless the anchor fits badly or slides off to something else."""
        pin, weights = self._pin, self._figure.weights
        match = pin.matcher.fit(image, guess.anchor, seen.peak, guess.shape)
        for _ in range(3 * is_lost):  # its pose may be far from the guess
            if match.misfit < WORST_FIT:
                match = pin.matcher.fit(image, guess.anchor, match.position, match.shape)
        match = pin.on_trial(image, seen.peak, match)
        if match.misfit < WORST_FIT and abs(match.position - seen.peak) < 2 * self._near:
            here, there = (
                compare(survey.template(survey.parted, place), guess.template, weights)[0]
                for place in (seen.peak, match.position)
            )
            if there > here - 2 * SLACK:
                seen.place, seen.match, seen.misfit = match.position, match, match.misfit
                if match.anchor.posed:
                    seen.turn = abs(cmath.log(match.whole_shape[0] / pin.whole_shape[0]))


def _joined(areas: list[Area], margin: float) -> list[Area]:
    """Areas that come within `margin` become one, and the first few that remain are searched."""
    joined: list[Area] = []
    for area in areas:
        for index, other in enumerate(joined):
            apart, room = area.centre - other.centre, area.half + other.half + margin * SQUARE
            if abs(apart.real) < room.real and abs(apart.imag) < room.imag:
                (a, b), (c, d) = ((e.centre - e.half, e.centre + e.half) for e in (area, other))
                low = complex(min(a.real, c.real), min(a.imag, c.imag))
                high = complex(max(b.real, d.real), max(b.imag, d.imag))
                joined[index] = Area((low + high) / 2, (high - low) / 2)
                break
        else:
            joined.append(area)
    return joined[:AREAS]
