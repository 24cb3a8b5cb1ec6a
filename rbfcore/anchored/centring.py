"""Keeping the tag in the middle of a figure that bends, flaps or tumbles."""

from rbfcore.anchored.constants import Constants
from rbfcore.anchored.figure import Figure
from rbfcore.anchored.hypotheses import Sighting
from rbfcore.anchored.matching import Match
from rbfcore.anchored.pinning import Pin
from rbfcore.anchored.silhouette import centroid_at
from rbfcore.anchored.survey import Survey
from rbfcore.anchored.templates import Templates
from rbfcore.tracker import Image

RING = 2.6  # sizes from the middle to the circle that shows the ground
OUTLINE, FAINT = 0.55, 0.2  # shares of the figure's contrast: for its outline, and for any clutter
CENTRAL = 0.7  # sizes from the centroid within which a mark means the middle
CENTROID_DOUBT = 0.1  # sizes
TEMPLATE_RATE = 0.4
CONFIRMED = 6.0  # times the variance of the middle


class Centring:
    """The middle is the silhouette's centroid or else the templates' peak. Neither drifts.

    `image` is the marked frame, or None for a figure that was cut from a busy ground.
    """

    def __init__(
        self, figure: Figure, templates: Templates, pin: Pin, image: Image | None, k: Constants
    ) -> None:
        self._figure, self._templates, self._pin, self._k = figure, templates, pin, k
        self._variance = 0.0  # of the centroid as a stand-in for the tag, if it is one
        self.is_alone = False  # a spot with nothing around it, so no body and no ground to leave
        # When last corrected, it had come into clutter or was unlike the mark.
        self.is_beset = False
        if image is None:
            return
        mark, size = pin.last.position, figure.size
        middle, rough = self._centroid(image, mark, OUTLINE)
        if rough < k.plain_below and abs(mark - middle) < CENTRAL * size:
            self._variance = (CENTROID_DOUBT * size) ** 2 + abs(mark - middle) ** 2
        if templates.is_spot:
            self.is_alone = self._centroid(image, mark, FAINT)[1] < k.plain_below / 2

    def correct(self, image: Image, survey: Survey, seen: Sighting, match: Match) -> complex:
        """Draw the match's anchor to the middle, by their variances, and return the tag's place."""
        anchor, size, k = match.anchor, self._figure.size, self._k
        is_loose, self.is_beset = match.misfit > k.rigid_below, False
        if self._variance and (anchor.drift or is_loose or anchor.offset):
            middle, rough = self._centroid(image, match.position, OUTLINE)
            self.is_beset = self.is_alone and rough > 2 * k.plain_below
            if rough < k.plain_below:
                _draw(match, middle, self._variance, self._pin.matcher.doubt(match), 1.0)
                return match.position
        # A corner's templates peak to one side of it as its view changes.
        if not self._templates.is_spot:
            return match.position
        place, marked = match.position, self._templates.stack[1:]
        peaks = survey.search(survey.whole, marked, 0.3, place, 2 * size) if anchor.drift else []
        near = [peak for peak in peaks if abs(peak.place - place) < 2 * size]
        self.is_beset |= bool(anchor.drift) and not (near or self.is_alone)
        for likeness, peak, _, _ in near[:1]:
            coarse = k.centre_doubt * size**2 * (1.05 - likeness) / likeness
            _draw(match, peak, coarse, anchor.drift, TEMPLATE_RATE)
        pinned = self._pin.matcher.doubt(match)
        share = is_loose * pinned / (pinned + self.peak_variance(seen))
        return match.position + share * (seen.peak - match.position)

    def peak_variance(self, seen: Sighting) -> float:
        return self._k.hold_doubt * self._figure.size**2 * (1.1 - seen.likeness)

    def _centroid(self, image: Image, place: complex, cut: float) -> tuple[complex, float]:
        """With the share of the circle around it that is not plain."""
        radius = RING * self._figure.size * max(self._pin.last.scale, 1) + 1
        return centroid_at(self._figure, image, place, radius, cut)[:2]


def _draw(match: Match, middle: complex, variance: float, own: float, rate: float) -> None:
    anchor, offset = match.anchor, match.turn * match.anchor.offset
    miss = middle - match.position
    step = rate * (own / (own + variance) * (miss + offset) - offset)
    anchor.offset += step / match.turn
    match.position += step
    # So confirmed, it is no further off than the middle may be.
    confirmed = CONFIRMED * variance + abs(miss) ** 2
    anchor.drift = min(anchor.drift, confirmed / abs(match.turn) ** 2)
