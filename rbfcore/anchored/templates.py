"""The figure's looks: as marked, as lately seen, and as it is at any angle."""

import cmath

import numpy as np

from rbfcore.anchored.constants import Constants
from rbfcore.anchored.figure import Figure
from rbfcore.anchored.likeness import REACH, compare, cut_out

SPOT = 0.6  # correlation of a spot with its round part
TURN_STEP = 0.2  # radians that the figure turns before the templates are turned after it

_RADII = np.abs(np.add.outer(1j * np.arange(-REACH, REACH + 1), np.arange(-REACH, REACH + 1)))
_RING = np.rint(_RADII).astype(int).ravel()
_COUNTS = np.bincount(_RING)
_MIDDLES = np.cumsum(_COUNTS) - (_COUNTS + 1) // 2
_RING_RADII = np.bincount(_RING, _RADII.ravel()) / _COUNTS


class Templates:
    """`stack` holds the recent look, the mark's at the present angle, and its round part."""

    def __init__(self, figure: Figure, marked: np.ndarray, constants: Constants) -> None:
        self._figure, self._k, self._marked = figure, constants, marked
        self.stack = np.array([marked, marked, constants.round_share * _round_part(marked)])
        roundness = compare(marked, self.stack[2], figure.weights)[0]
        self.is_spot = roundness > SPOT
        # What an outline's look turns into is mostly another part of the target.
        self._roundness = min(max(roundness / SPOT, 0), 1)
        self._angle, self._light = 0.0, 1.0

    def turned(self, template: np.ndarray, turn: complex) -> np.ndarray:
        """The template after the figure has turned by the angle of `turn`."""
        back, aspect = turn.conjugate() / abs(turn), self._figure.aspect
        across = complex(back.real, back.imag * aspect)
        down = complex(-back.imag / aspect, back.real)
        return cut_out(template, complex(REACH, REACH), across, down)

    def face(self, angle: float) -> None:
        if abs(angle - self._angle) > TURN_STEP:
            self.stack[0] = self.turned(self.stack[0], cmath.rect(1, angle - self._angle))
            self.stack[1] = self.turned(self._marked, cmath.rect(1, angle)) * self._light
            self._angle = angle

    def learn(self, seen: np.ndarray, frames: int, relight: bool) -> None:
        """Move the recent look towards this one, though never far from the mark's."""
        stack, k = self.stack, self._k
        if relight:
            _, light = compare(seen, stack[0], self._figure.core)
            stack *= light
            self._light *= light
        rate = 1 - (1 - k.template_rate * self._roundness) ** frames
        stack[0] += rate * (seen + k.mark_share * (stack[1] - seen) - stack[0])


def _round_part(template: np.ndarray) -> np.ndarray:
    """The median of each ring about the middle, which is all that lasts of a tumbling figure."""
    planes = template.reshape(len(template), -1)
    profiles = [plane[np.lexsort((plane, _RING))[_MIDDLES]] for plane in planes]
    return np.array([np.interp(_RADII, _RING_RADII, each) for each in profiles], np.float32)
