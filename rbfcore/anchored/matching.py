"""Making an anchor of a frame, and posing it on another."""

import math
from dataclasses import dataclass

from rbfcore.anchored.alignment import align
from rbfcore.anchored.constants import Constants
from rbfcore.anchored.figure import Figure
from rbfcore.anchored.network import Anchor
from rbfcore.anchored.pose import Shape, compose
from rbfcore.anchored.prototype import FACTS, TIP_SHARE, X, Y, extract, steepness
from rbfcore.anchored.view import SQUARE, Window, look, plane_at
from rbfcore.levels import LUMA_WEIGHTS
from rbfcore.tracker import Image

MARGIN = 4.0  # cells read around a patch, so that alignment has room to move
CELLS = 54  # in a patch's radius, about
USUAL_SIZE = 4.3  # pixels; the figure for which a patch has the radius in the settings
FLAT_SHARE = 1.2  # how well a flat pixel competes for a place with one of average steepness
FLAT_REACH = 3.0  # foci, beyond which only edges are taken, so that less of a frame is read
BLUR = 4.5  # pixels by which lens and compression widen what a change of shape can move
LEAST_VARIANCE = 3e-4  # square pixels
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
    lasting: float  # the part of the usual residual that is no noise, but a change of shape
    anchor: Anchor

    @property
    def shape(self) -> Shape:
        return self.turn, self.strain

    @property
    def scale(self) -> float:
        """The target's size, over that at the start."""
        turn, strain = abs(self.turn), abs(self.strain)
        return self.anchor.scale * math.sqrt(turn * turn - strain * strain)

    @property
    def whole_shape(self) -> Shape:
        """The target's shape, relative to the start."""
        return compose((self.turn, self.strain), self.anchor.shape)


def patch_radius(figure: Figure, radius: float, constants: Constants) -> float:
    return max(radius * figure.size / USUAL_SIZE, min(constants.least_radius, radius))


def grain_for(radius: float) -> int:
    return max(1, round(radius / CELLS - 0.25))


class Matcher:
    def __init__(self, figure: Figure, radius: float, is_spot: bool, constants: Constants) -> None:
        self._tip_share = 0.0 if is_spot else constants.tip_share
        self._focus = constants.spot_focus if is_spot else constants.corner_focus
        self.tone, self.aspect, self._constants = figure.tone, figure.aspect, constants
        self.radius = patch_radius(figure, radius, constants)
        self.grain, self.size = grain_for(self.radius), figure.size
        self.extent = figure.size + BLUR

    def anchor(self, image: Image, position: complex, frame: int) -> Anchor:
        radius, focus = self.radius, self._focus * self.radius
        reach = (radius + self.grain) * SQUARE
        plane, origin, pitch = plane_at(image, self.aspect, position, reach, self.grain, self.tone)
        steep = steepness(plane)
        mean = float(steep.sum()) / max((len(plane) - 2) * (plane.shape[1] - 2), 1) + 1e-30
        claims, corner = steep / mean + FLAT_SHARE, origin - position
        points = extract(plane, corner, pitch, claims, radius, FLAT_REACH * focus, focus, mean)
        points[FACTS, TIP_SHARE] = self._tip_share
        low, high = complex(*points[X : Y + 1].min(axis=1)), complex(*points[X : Y + 1].max(axis=1))
        # A grey picture is not mixed.
        record = look(image, self.aspect, position, RECORD_REACH * SQUARE, 1, LUMA_WEIGHTS[None])
        return Anchor(frame, position, points, (low + high) / 2, (high - low) / 2, record.cells[0])

    def window(self, anchor: Anchor, turn: complex) -> Window:
        """One that holds the anchor's points at about this turn, with room to move."""
        cosine, sine, half = abs(turn.real), abs(turn.imag), anchor.half
        reach = cosine * half + sine * complex(half.imag, half.real) + MARGIN * self.grain * SQUARE
        return Window(self.aspect, reach, self.grain, self.tone)

    def fit(
        self, image: Image, anchor: Anchor, position: complex, shape: Shape, adapt: bool = False
    ) -> Match:
        """Align the anchor, starting from a guess that is within about three cells."""
        return self.fit_in(self.window(anchor, shape[0]), image, anchor, position, *shape, adapt)

    def fit_in(
        self,
        window: Window,
        image: Image,
        anchor: Anchor,
        position: complex,
        turn: complex,
        strain: complex,
        adapt: bool,
    ) -> Match:
        offset = anchor.offset
        position -= turn * offset
        plane, origin = window.read(image, position + turn * anchor.centre)
        misfit, position, turn, strain, gain, variance, lasting = align(
            plane, origin, window.pitch, anchor.points, position, turn, strain, adapt
        )
        position += turn * offset
        return Match(misfit, position, turn, strain, gain, variance, lasting, anchor)

    def doubt(self, match: Match) -> float:
        """The position's variance: inherited, from noise, and from a change of shape."""
        k, anchor, misfit, lasting = self._constants, match.anchor, match.misfit, match.lasting
        size = abs(match.turn)
        # A solid that grows or narrows in the picture is mostly turning, which moves its outline.
        posed = (abs(match.strain) / size) ** 2 + math.log(size) ** 2
        shape = k.lasting_doubt * lasting * lasting + k.pose_doubt * posed
        # The figure's middle has disagreed with the anchor by its offset.
        bias = self.extent * math.sqrt(shape) + abs(anchor.offset)
        noise = k.noise_doubt * misfit * match.variance + LEAST_VARIANCE
        return anchor.drift * size * size + bias * bias + noise
