"""Looking over a wide part of a frame for everything that could be the figure."""

import math

import numpy as np

from rbfcore.anchored.figure import Figure
from rbfcore.anchored.hypotheses import DISTANCE_FLOOR, Sighting
from rbfcore.anchored.matching import MISFIT_FLOOR, Matcher
from rbfcore.anchored.parting import has_changed
from rbfcore.anchored.search import Guess
from rbfcore.anchored.survey import Survey
from rbfcore.anchored.view import SQUARE
from rbfcore.tracker import Image

LEAST_LIKENESS = 0.45
UNCHANGED_BELOW = 0.1  # squared change, over the variance around it

Candidate = tuple[float, Sighting]  # with its cost


def cost_of(misfit: float, likeness: float) -> float:
    """How unlike the figure a sighting is, as a logarithm."""
    return math.log((misfit + MISFIT_FLOOR) * (1 - likeness + DISTANCE_FLOOR))


class Review:
    def __init__(self, figure: Figure, matcher: Matcher, no_fit: float) -> None:
        self._figure, self._matcher, self._no_fit = figure, matcher, no_fit
        self.area = 0  # cells, of the last search

    def candidates(
        self, image: Image, guesses: list[Guess], centre: complex, reach: float
    ) -> list[Candidate]:
        """The least cost first. Neither motion nor the ground has any part in it."""
        size, no_fit, found = self._figure.size, self._no_fit, []
        survey = Survey(self._figure, image, centre, reach * SQUARE)
        self.area, looks = survey.area, np.array([guess.template for guess in guesses])
        for peak in survey.search(survey.whole, looks, LEAST_LIKENESS, centre, 4 * size):
            _, anchor, shape = guesses[peak.template]
            match = self._matcher.fit(image, anchor, peak.place, shape)
            if match.misfit < no_fit:
                match = self._matcher.fit(image, anchor, match.position, match.shape)
            seen = Sighting(peak.place, peak.likeness, peak.place, vouched=True)
            if match.misfit < no_fit and abs(match.position - peak.place) < 2 * size + 2:
                seen.place, seen.match, seen.misfit = match.position, match, match.misfit
            found.append((cost_of(min(seen.misfit, no_fit), seen.likeness), seen))
        return sorted(found, key=lambda each: each[0])

    def is_unchanged(self, earlier: Image, image: Image, place: complex) -> bool:
        point = place.real / self._figure.aspect, place.imag
        return not has_changed(earlier, image, point, point, self._figure.size, UNCHANGED_BELOW)
