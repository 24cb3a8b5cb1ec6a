"""What makes footage hard, measured from its pixels alike for clips and for scenes.

What is marked is taken for a blob: the first peak, over scale, of the normalised Laplacian of
Gaussian about the reference. The figure is what stands out from the ground and joins that blob.
"""

import math
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import skimage
from scipy import ndimage

from rbfcore.levels import Levels
from rbfcore.window import read_window
from testbed.model.reference import Reference
from testbed.model.source import Frame, Source

SAMPLES = 12  # frames, each with the one after it
_SCALES = 2 ** np.arange(0, 5.1, 1 / 3)  # of the Gaussian, px; discs of 3 to 90 px
_NEAR = 48  # px about the target, within which clutter counts
_SLACK = 3  # px by which a reference may miss
_OUTLINE = 1 / 3  # of the blob's contrast, at which the figure ends
_BLOCK = 8  # px, as in video codecs


@dataclass(frozen=True)
class Difficulty:
    """Pixels, and levels of 255. Each is the median over the sampled frames, unless it says."""

    frames: int
    size: float  # the figure's longer side
    contrast: float  # the blob's; above 0 where it is brighter than its ground
    change: float  # 1 less its correlation with its first look
    step: float  # a frame, in the picture
    longest_step: float
    pan: float  # the whole picture's step, on average
    clutter: float  # the strongest like blob near it, over its own strength
    worst_clutter: float
    noise: float  # from frame to frame, on average
    grain: float  # from pixel to pixel, which takes in fixed patterns
    colour: float  # the channels' spread; 0 for grey or infrared
    blockiness: float  # steps on a codec's grid, over those off it


class _Blob(NamedTuple):
    x: int
    y: int
    scale: float
    response: float

    @property
    def contrast(self) -> float:
        """That of a disc with this response."""
        return self.response * math.e / 2


def difficulty(source: Source, reference: Reference) -> Difficulty:
    sampled = reference.spread(SAMPLES)
    numbers = sampled.frames.tolist()
    frames = source.pick(sorted({*numbers, *(number + 1 for number in numbers)}))
    pictures, colour, levels = {}, [], None
    for frame in frames:
        levels = levels or Levels.of([frame.image[:, :]], clipped=0)
        pictures[frame.number] = levels.eight_bit(frame.image[:, :])
        colour.append(_colour(frame, levels))
    sizes = np.nan_to_num(sampled.sizes_at(sampled.frames))
    places = zip(numbers, sampled.xy, sizes, strict=True)
    seen = [(pictures[n], _blob(pictures[n], xy, box)) for n, xy, box in places if n in pictures]
    pairs = [(pictures[n], pictures[n + 1]) for n in numbers if n + 1 in pictures]
    visible = reference.visible()
    steps = np.hypot(*np.diff(visible.xy, axis=0).T) / np.diff(visible.frames)
    contrasts = [blob.contrast for _, blob in seen]
    clutter = [_clutter(*each) for each in seen]
    return Difficulty(
        frames=len(reference.frames),
        size=_median([_size(*each) for each in seen]),
        contrast=math.copysign(_median([abs(each) for each in contrasts]), _median(contrasts)),
        change=_median([_change(*seen[0], *each) for each in islice(seen, 1, None)]),
        step=_median(steps.tolist()),
        longest_step=float(steps.max(initial=0)),
        pan=_mean([_pan(*pair) for pair in pairs]),
        clutter=_median(clutter),
        worst_clutter=max(clutter),
        noise=_mean([_spread(after.astype(float) - before) for before, after in pairs]),
        grain=_median([_spread(np.diff(picture.astype(float))) for picture, _ in seen]),
        colour=_median(colour),
        blockiness=_median([_blockiness(picture) for picture, _ in seen]),
    )


def _around(picture: np.ndarray, x: int, y: int, reach: int) -> np.ndarray:
    return read_window(picture, x - reach, y - reach, 2 * reach + 1, 2 * reach + 1).astype(float)


def _responses(picture: np.ndarray, x: int, y: int, reach: int, scale: float) -> np.ndarray:
    """To a blob of this scale, within `reach` of a pixel. A bright one is positive."""
    margin = math.ceil(4 * scale)
    window = _around(picture, x, y, reach + margin)
    responses = -(scale**2) * ndimage.gaussian_laplace(window - window.mean(), scale)
    return responses[margin:-margin, margin:-margin]


def _blob(picture: np.ndarray, xy: np.ndarray, box: np.ndarray) -> _Blob:
    x, y = (round(value) for value in xy.tolist())
    reach = _SLACK + int(min(box.max() / 4, _NEAR))
    best = _Blob(x, y, _SCALES[0], 0.0)
    for scale in _SCALES:
        responses = _responses(picture, x, y, reach, scale)
        row, column = divmod(int(np.abs(responses).argmax()), 2 * reach + 1)
        response = responses.item(row, column)
        if abs(response) < abs(best.response):
            break
        best = _Blob(x + column - reach, y + row - reach, scale.item(), response)
    return best


def _size(picture: np.ndarray, blob: _Blob) -> int:
    reach = 2 * _NEAR
    window = _around(picture, blob.x, blob.y, reach)
    # A row's median follows horizons and the sky's gradient.
    ground = np.median(window, axis=1, keepdims=True)
    stands_out = np.abs(window - ground) > _OUTLINE * abs(blob.contrast)
    stands_out[reach, reach] = True
    parts, _ = ndimage.label(ndimage.maximum_filter(stands_out, 3))
    figure = np.argwhere(stands_out & (parts == parts[reach, reach]))
    return int(np.ptp(figure, axis=0).max()) + 1


def _clutter(picture: np.ndarray, blob: _Blob) -> float:
    own = math.ceil(4 * blob.scale)
    reach = own + _NEAR
    like = _responses(picture, blob.x, blob.y, reach, blob.scale) / (blob.response or math.inf)
    distance = np.hypot(*(np.indices(like.shape) - reach))
    return float(like[(distance > own) & (distance <= reach)].max())


def _change(first: np.ndarray, was: _Blob, picture: np.ndarray, blob: _Blob) -> float:
    reach = math.ceil(3 * was.scale) + 1
    look = _around(first, was.x, was.y, reach)
    window = _around(picture, blob.x, blob.y, 2 * reach)
    return 1 - float(skimage.feature.match_template(window - window.mean(), look).max())


def _pan(before: np.ndarray, after: np.ndarray) -> float:
    taper = np.outer(*map(np.hanning, before.shape)).astype(np.float32)
    one, other = (np.gradient(each.astype(np.float32), axis=0) * taper for each in (before, after))
    if not (one.any() and other.any()):
        return 0.0
    shift, _, _ = skimage.registration.phase_cross_correlation(
        one, other, upsample_factor=10, normalization=None
    )
    return math.hypot(*shift)


def _spread(differences: np.ndarray) -> float:
    """The noise that gives such differences. The busiest blocks hold edges, and are left out."""
    blocks = skimage.measure.block_reduce(differences, _BLOCK, np.std)
    return float(blocks[blocks <= np.percentile(blocks, 75)].mean() / math.sqrt(2))


def _colour(frame: Frame, levels: Levels) -> float:
    return float(np.ptp(levels.eight_bit(frame.rgb()[::_BLOCK, ::_BLOCK]), axis=2).mean())


def _blockiness(picture: np.ndarray) -> float:
    steps = np.abs(np.diff(picture.astype(float))).mean(axis=0)
    on_grid = np.arange(len(steps)) % _BLOCK == _BLOCK - 1
    return float(steps[on_grid].mean() / steps[~on_grid].mean()) if steps[~on_grid].any() else 1.0


def _mean(values: list[float]) -> float:
    return float(np.mean(values)) if values else 0.0


def _median(values: list[float]) -> float:
    return float(np.median(values)) if values else 0.0
