"""What the mark tells of the figure: its size, and the channels that tell it from its ground."""

from dataclasses import dataclass

import numpy as np

from rbfcore.anchored.constants import Constants
from rbfcore.anchored.likeness import REACH, contrast
from rbfcore.anchored.scale import bell, offsets, size_at
from rbfcore.anchored.view import SQUARE, View, look
from rbfcore.levels import LUMA_WEIGHTS
from rbfcore.tracker import Image

CELLS = 1.7  # in the figure's size, about
SURROUND = 2.45  # deviation of the weights that give the ground's level, in sizes
GROUND_REACH = 30  # cells around the mark from which the ground's colours are judged
LEAST_CLUTTER = 0.15  # of the figure's contrast, in any channel
FAINT_HUE = 0.15  # of the contrast in brightness, under which colour is not worth its time
# Times `own_hue`: the contrast in colour, over that in brightness, at which colour alone pins it,
# if the colour is its own and if it is the ground's.
PURE_HUE, ONLY_HUE = 1.25, 3.0

_RED, _, _BLUE = np.eye(3, dtype=np.float32)
_GREY = np.ones((1, 1), np.float32)
_YCC = np.array([LUMA_WEIGHTS, 2 * (_RED - LUMA_WEIGHTS), 1.6 * (_BLUE - LUMA_WEIGHTS)], "f4")
_TAPS = np.arange(-REACH, REACH + 1)


@dataclass(frozen=True, slots=True)
class Figure:
    size: float  # pixels; for a disc, about two thirds of its radius
    aspect: float  # a pixel's width over its height
    grain: int  # pixels to a side of the cells in which it is held
    mix: np.ndarray  # the channels in which it is held: brightness, and its own hue if it has one
    tone: np.ndarray  # the one channel in which it is pinned
    surround: np.ndarray  # weights across a template, of the cells whose mean is the ground's level
    weights: np.ndarray  # of those that count in a likeness
    core: np.ndarray  # and of the figure's own
    contrast_share: float


def figure_at(
    image: Image, ground: Image | None, aspect: float, mark: complex, k: Constants
) -> Figure:
    """`ground` is the picture with its clutter, which `image` may have been cut from.

    Raises NoFigure where nothing can be followed.
    """
    basis = _GREY if len(image.shape) == 2 else _YCC
    size = k.size_scale * size_at(image, aspect, mark, basis, k.roundness)
    grain = max(1, round(size / CELLS))
    cells = max(size / grain, 0.75 * CELLS)
    surround, weights, core = (
        bell(_TAPS, each * cells).astype(np.float32) for each in (SURROUND, k.extent, 1)
    )

    mix = tone = basis[:1]
    if basis is _YCC:
        view = look(image, aspect, mark, GROUND_REACH * grain * SQUARE, grain, basis)
        xs, ys = offsets(view, mark)
        near, around = (np.outer(bell(ys, s), bell(xs, s)).ravel() for s in (size, 3 * size))
        planes = _contrast(view, surround)
        own = planes * near @ planes.T
        (_, hue), directions = np.linalg.eigh(own[1:, 1:])
        # A grey figure has no colour of its own: it only lacks that of whatever is behind it.
        saturation = np.nan_to_num(np.hypot(*view.cells[1:])).ravel()
        is_own = saturation @ near > k.own_hue * (saturation @ around)
        # A colour that is not its own must be nearly all that there is to see.
        is_pure = hue > (k.own_hue * (PURE_HUE if is_own else ONLY_HUE)) ** 2 * own[0, 0]
        if is_pure or (is_own and hue > FAINT_HUE**2 * own[0, 0]):
            if ground is not None:
                reach = GROUND_REACH * grain * SQUARE
                planes = _contrast(look(ground, aspect, mark, reach, grain, basis), surround)
            # Each channel counts by the inverse of its clutter, so a rare colour stands out.
            both = np.array([[1, 0, 0], [0, *directions[:, 1]]])
            clutter = (both @ planes).var(axis=1) + LEAST_CLUTTER**2 * own.trace()
            both[1] *= np.sqrt(clutter[0] / clutter[1])
            mix = (both @ basis).astype(np.float32)
            tone = mix[1:] if is_pure else tone
    return Figure(size, aspect, grain, mix, tone, surround, weights, core, k.contrast_share)


def _contrast(view: View, surround: np.ndarray) -> np.ndarray:
    """A row for each channel."""
    channels, rows, columns = view.cells.shape
    planes = contrast(view.cells, 0, 0, columns, rows, surround)[0]
    return planes[:, REACH:-REACH, REACH : REACH + columns].reshape(channels, -1)
