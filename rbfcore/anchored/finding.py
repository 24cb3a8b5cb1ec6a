"""Where the figure is in a frame: by the pin, by the body, by a search, or as a whole."""

from functools import partial

from rbfcore.anchored.carrying import Carried, Carrier, Verdict
from rbfcore.anchored.constants import Constants
from rbfcore.anchored.figure import Figure
from rbfcore.anchored.hypotheses import SETTLED, Beam, Hypothesis, Sighting
from rbfcore.anchored.identity import Identity
from rbfcore.anchored.matching import Match
from rbfcore.anchored.pinning import Pin
from rbfcore.anchored.search import WHOLE, Finding, Search
from rbfcore.anchored.whole import whole_again
from rbfcore.tracker import Image
from rbfcore.window import is_inside

YOUNG = 16  # sightings, within which the ground behind the mark may begin to show
SUDDEN = 0.01  # a rise of the misfit over the usual one, which a change of shape is too slow for
BODY_GATE, TWIN_GATE = 1.5, 3.0  # spreads from the prediction
BRIEF = 8  # unseen frames
COVERED = 3  # frames of a cover that count as a loss, though the body is still followed
TURNED = 0.7  # the logarithm of a change of angle and size


class Finder:
    """A spot that stands alone, or was cut out, has no `carrier`."""

    def __init__(
        self,
        figure: Figure,
        pin: Pin,
        beam: Beam,
        search: Search,
        carrier: Carrier | None,
        identity: Identity,
        k: Constants,
    ) -> None:
        self._figure, self._pin, self._beam, self._search = figure, pin, beam, search
        self._carrier, self._identity, self._k = carrier, identity, k

    def find(
        self, image: Image, frame: int, gap: int, followed: Match | None
    ) -> tuple[Finding, Carried | None]:
        """`followed` is the pin's match from the prediction. What is carried has no surveys."""
        plain = self._search.plain(image, gap, followed) if followed else None
        carried = None
        if followed and (not plain or self._is_spoilt(followed.misfit)):
            carried = self._carried(image, frame, gap, followed)
        if not carried:
            return plain or self._searched(image, frame, gap, followed), None
        match, leader = carried.match, self._beam.hypotheses[0]
        if not (carried.verdict is Verdict.PINNED or carried.is_rigid):
            # A body that fits only roughly gives way to a close fit on the tag's way.
            found = self._searched(image, frame, gap, followed)
            seen, gate = found[1][0].sighting, TWIN_GATE * self._beam.spread(leader)
            is_near = seen and abs(seen.place - match.position) < gate
            if seen and is_near and seen.misfit < self._k.rigid_below:
                return found, None
        if carried.verdict is Verdict.PINNED:
            if plain:
                return plain, carried
            match = self._pin.on_trial(image, match.position, match)
            surveys, likeness = [self._search.around(image, match.position)], 1 - leader.distance
        else:
            surveys, likeness = [], 1.0
        seen = Sighting(match.position, likeness, match.position, 0.0, match, match.misfit, True)
        new = self._beam.alone(seen, gap, is_continuous=not surveys)
        if carried.verdict is Verdict.COVERED:
            new.unseen, new.sighting = min(leader.unseen + 1, COVERED), None
        return (surveys, [new]), carried

    def _is_spoilt(self, misfit: float) -> bool:
        """Whether a fit that looks right may yet have been pulled by the ground."""
        k, leader = self._k, self._beam.hypotheses[0]
        is_sudden = misfit > max(leader.misfit + SUDDEN, k.rigid_below)
        is_needed = self._carrier is not None and self._carrier.is_needed
        return misfit > k.spoilt_above and (is_sudden or is_needed or leader.count < YOUNG)

    def _carried(self, image: Image, frame: int, gap: int, followed: Match) -> Carried | None:
        if not self._carrier:
            return None
        leader = self._beam.hypotheses[0]
        gate = BODY_GATE * (self._beam.spread(leader) + leader.stray)
        gate = gate if leader.count >= SETTLED else WHOLE
        if not (carried := self._carrier.carry(image, frame, leader.expected(gap), gate, followed)):
            return None
        place = carried.match.position
        is_in = is_inside(image.shape, place.real / self._figure.aspect, place.imag)
        return carried if is_in else None

    def _searched(self, image: Image, frame: int, gap: int, followed: Match | None) -> Finding:
        k, leader = self._k, self._beam.hypotheses[0]
        surveys, new = self._search.run(image, frame, gap, followed)
        # Among twins only motion tells the figure, so no find far from its way counts.
        expected, gate = leader.expected(gap), TWIN_GATE * self._beam.spread(leader)
        if (miss := abs(new[0].place - expected)) > gate and leader.count > SETTLED:
            near = [each for each in new if abs(each.place - expected) <= gate]
            fits = any(each.sighting and each.sighting.misfit < k.vouch_below for each in near)
            if (fits or leader.misfit < k.rigid_below) and self._identity.has_twins(image, miss):
                is_new = partial(self._identity.is_newcomer, image=image)
                new = [e for e in new if e in near or (e.sighting and is_new(e.place))] or new
        # Many a corner is like this one, at some angle and size.
        seen, carrier = new[0].sighting, self._carrier
        turned = seen and seen.turn > TURNED and not (followed or self._beam.is_spot) and seen.match
        if turned and carrier and not carrier.recognises(image, turned):
            new = new[1:] or new
        # A look that has never varied does not change at once, but is covered.
        varies = leader.count > SETTLED and leader.misfit > 2 * k.clean_below
        if varies and not new[0].sighting and leader.unseen <= BRIEF:
            return self._as_a_whole(image, gap, new) or (surveys, new)
        return surveys, new

    def _as_a_whole(self, image: Image, gap: int, new: list[Hypothesis]) -> Finding | None:
        """A target that is the only thing around is not lost for looking different."""
        leader, k = self._beam.hypotheses[0], self._k
        then, expected = self._search.last_seen, leader.expected(gap)
        if not (found := whole_again(self._figure, then, image, expected, k.plain_below / 2)):
            return None
        place, whole = found
        on_it = (e.sighting for e in new if e.sighting and abs(e.place - place) < whole.radius / 3)
        seen = next(on_it, None) or Sighting(place, 1 - leader.distance, place, misfit=k.no_fit)
        seen.misfit = min(seen.misfit, k.no_fit)
        self._identity.note_part(whole.radius / 2)
        return [self._search.around(image, seen.place)], [self._beam.alone(seen, gap)]
