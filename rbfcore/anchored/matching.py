"""Making an anchor of a frame, and posing it on another."""

from dataclasses import dataclass

import numpy as np

from rbfcore.anchored.alignment import align
from rbfcore.anchored.averaging import Average
from rbfcore.anchored.constants import Constants
from rbfcore.anchored.figure import Figure
from rbfcore.anchored.network import Anchor
from rbfcore.anchored.pose import Shape, compose
from rbfcore.anchored.prototype import FACTS, NOISE, RESIDUAL, X, Y, extract
from rbfcore.anchored.view import SQUARE, View, look
from rbfcore.levels import LUMA_WEIGHTS
from rbfcore.tracker import Image

MARGIN = 4.0  # cells read around a patch, so that alignment has room to move
CELLS = 54  # in a patch's radius, about
USUAL_SIZE = 4.3  # pixels; the figure for which a patch has the radius in the settings
AVERAGED = 4, 8, 16, 32  # frames, after each of which an anchor is made anew from their mean
ALLOWANCE = 2.2  # times its misfit then, up to which such an anchor still fits as usual
MISFIT_FLOOR = 0.03  # misfits under this are noise
RECORD_REACH = 16  # pixels from the tag to the edge of the patch in a neuron's record


@dataclass(slots=True)
class Match:
    misfit: float  # the share of the patch's variance that the anchor leaves unexplained
    position: complex
    turn: complex  # with `strain`, the target's shape relative to the anchor's picture
    strain: complex
    gain: float  # its contrast relative to that picture
    variance: float  # of the position, were the residuals independent noise
    anchor: Anchor

    @property
    def shape(self) -> Shape:
        return self.turn, self.strain

    @property
    def whole_shape(self) -> Shape:
        """The target's shape, relative to the start."""
        return compose((self.turn, self.strain), self.anchor.shape)


def patch_radius(figure: Figure, radius: float, constants: Constants) -> float:
    return max(radius * figure.size / USUAL_SIZE, min(constants.least_radius, radius))


class Matcher:
    def __init__(self, figure: Figure, radius: float, averages: bool, constants: Constants) -> None:
        self._tone, self._aspect, self._constants = figure.tone, figure.aspect, constants
        self._radius = patch_radius(figure, radius, constants)
        self._grain = max(1, round(self._radius / CELLS - 0.25))
        self.size, self._averages = figure.size, averages

    def anchor(self, image: Image, position: complex, frame: int) -> Anchor:
        view = self._view(image, position, 1.0)
        plane = view.cells[0]
        if not (finite := np.isfinite(plane)).all() and finite.any():
            plane[~finite] = plane[finite].mean()
        anchor = Anchor(
            frame, position, *self._extract(view, position), self.record(image, position)
        )
        anchor.average = Average(view, position) if self._averages else None
        return anchor

    def record(self, image: Image, position: complex) -> np.ndarray:
        """The picture there, in grey and at its own size."""
        grey = LUMA_WEIGHTS[None]  # a grey picture is not mixed
        return look(image, self._aspect, position, RECORD_REACH * SQUARE, 1, grey).cells[0]

    def _view(self, image: Image, position: complex, scale: float) -> View:
        reach = (self._radius + self._grain) * scale * SQUARE
        return look(image, self._aspect, position, reach, self._grain, self._tone)

    def refine(self, image: Image, match: Match) -> None:
        """Average frames into an anchor whose residuals are mostly noise or passing ground."""
        anchor, k = match.anchor, self._constants
        if not (average := anchor.average):
            return
        if anchor.votes == 1 and not anchor.drift:  # no ground has had time to pass yet
            anchor.allowance = min(ALLOWANCE * match.misfit, k.no_fit)
        if anchor.points.item(FACTS, NOISE) < k.average_above:
            # Trouble that comes later is something passing, and is not to be taken in.
            anchor.average = average if anchor.votes < AVERAGED[1] * average.count else None
            return
        position = match.position - match.turn * anchor.offset
        average.add(self._view(image, position, abs(match.turn)), position, *match.shape)
        if average.count in AVERAGED:
            facts = anchor.points[FACTS, [RESIDUAL, NOISE]]
            anchor.points, anchor.centre, anchor.half = self._extract(average.view, anchor.position)
            anchor.points[FACTS, [RESIDUAL, NOISE]] = facts
            again = self.fit(image, anchor, match.position, match.shape)
            match.gain, anchor.allowance = again.gain, min(ALLOWANCE * again.misfit, k.no_fit)
        if average.count == AVERAGED[-1]:
            anchor.average = None

    def _extract(self, view: View, position: complex) -> tuple[np.ndarray, complex, complex]:
        """A prototype, and the centre and half size of the box around its points."""
        (plane,), origin, pitch = view
        focus = self._constants.focus * self._radius
        points = extract(plane, origin, pitch, position, self._radius, focus)
        low, high = complex(*points[X : Y + 1].min(axis=1)), complex(*points[X : Y + 1].max(axis=1))
        return points, (low + high) / 2, (high - low) / 2

    def fit(
        self, image: Image, anchor: Anchor, position: complex, shape: Shape, adapt: bool = False
    ) -> Match:
        """Align the anchor, starting from a guess that is within about three cells."""
        turn, strain = shape
        position -= turn * anchor.offset
        grain, cosine, sine = self._grain, abs(turn.real), abs(turn.imag)
        margin, width, height = MARGIN * grain, anchor.half.real, anchor.half.imag
        reach = complex(
            cosine * width + sine * height + margin, sine * width + cosine * height + margin
        )
        cells, origin, pitch = look(
            image, self._aspect, position + turn * anchor.centre, reach, grain, self._tone
        )
        misfit, position, turn, strain, gain, variance = align(
            cells[0], origin, pitch, anchor.points, position, turn, strain, adapt
        )
        return Match(misfit, position + turn * anchor.offset, turn, strain, gain, variance, anchor)

    def doubt(self, match: Match) -> float:
        """The position's variance: inherited, from noise, and from a change of shape."""
        k, anchor, misfit = self._constants, match.anchor, match.misfit
        # What is left of the residuals, less their change from frame to frame, is a new shape.
        lasting = anchor.points.item(FACTS, RESIDUAL) - anchor.points.item(FACTS, NOISE)
        shape = k.misfit_doubt * misfit
        shape += k.lasting_doubt * lasting * lasting if lasting > 0 else 0.0
        # A change of view errs the same way each time, so these add up and do not average out.
        bias = anchor.drift**0.5 * abs(match.turn) + self.size * shape**0.5
        bias += abs(anchor.offset) / 2  # the anchor and the mark's templates disagree by that
        return bias * bias + k.noise_doubt * (misfit + MISFIT_FLOOR) * match.variance
