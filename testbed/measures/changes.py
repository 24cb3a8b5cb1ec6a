"""What changed in the footage about one frame. It is evidence of a cause, and no proof."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from rbfcore.levels import Levels
from rbfcore.window import read_window
from testbed.model.run import Run
from testbed.model.source import Source

REACH = 10  # frames on each side
_EARLIER = 60  # frames that are sampled before those
_NEAR, _FAR = 16, 64  # px from the tag: its own patch, and the ground about it
_RADII = np.geomspace(3, _FAR - 2, 64)
_ANGLES = 180
_MOST_STEPS = 20  # of the radii, which is a factor of 2.6 in size
_ALIKE = 0.6  # the least correlation with the mark at which a turn and a size can be told


class _Measure(NamedTuple):
    unit: str
    least: float  # a smaller change means nothing,
    share: float = 0  # and nor does less than this share of the value before


_MEASURES = {
    "speed": _Measure("px a frame", 1, 0.5),
    "hidden": _Measure("share of frames", 0.5),
    "turn": _Measure("degrees from the mark", 4),
    "size": _Measure("times the mark's", 0, 0.1),
    "likeness": _Measure("correlation with the mark", 0.15),
    "contrast": _Measure("levels", 3, 0.2),
    "blur": _Measure("edge width, px", 0, 0.2),
    "background": _Measure("texture, levels a px", 0.3, 0.5),
    "brightness": _Measure("of the background, levels", 15),
}


@dataclass(frozen=True)
class Change:
    measure: str
    unit: str
    before: float  # the median of the earlier frames
    around: float  # the furthest from that, within ten frames
    strength: float  # the change, over the most that came before or the least that counts
    since_mark: bool  # it is no longer what it was at the mark, whenever that came about

    @property
    def notable(self) -> bool:
        return self.strength > 1


def changes_around(run: Run, frame: int, source: Source | None = None) -> list[Change]:
    """The strongest first. With no `source`, only what the reference tells."""
    seen = ~np.isnan(run.reference[:, 0])
    frames, places = run.frames[seen], run.reference[seen]
    known = seen | run.hidden
    series = {
        "speed": (frames[1:], np.hypot(*np.diff(places, axis=0).T) / np.diff(frames)),
        "hidden": (run.frames[known], run.hidden[known].astype(float)),
    }
    if source:
        first, last = _span(frames, frame)
        earlier = np.linspace(0, first - 1, min(first, _EARLIER)).round().astype(int)
        rows = np.r_[earlier, first:last]
        looks = list(_looks(source, frames[rows], places[rows]))
        for name in looks[0]:
            series[name] = frames[rows][: len(looks)], np.array([look[name] for look in looks])
    found = (_change(name, *each, frame) for name, each in series.items())
    return sorted(filter(None, found), key=lambda change: -change.strength)


def _span(frames: np.ndarray, frame: int) -> tuple[int, int]:
    """The rows about a frame: two on each side at least, as marks may be sparse. One is earlier."""
    first, at, last = frames.searchsorted([frame - REACH, frame, frame + REACH + 1]).tolist()
    return max(min(first, at - 2), 1), min(max(last, at + 2), len(frames))


def _change(name: str, frames: np.ndarray, values: np.ndarray, frame: int) -> Change | None:
    first, last = _span(frames, frame)
    before, around = (_steadied(each) for each in (values[:first], values[first:last]))
    if not (len(before) and len(around)):
        return None
    usual, measure = float(np.median(before)), _MEASURES[name]
    furthest = around.item(np.abs(around - usual).argmax())
    least = max(measure.least, measure.share * abs(usual), 1e-9)
    strength = abs(furthest - usual) / max(float(np.abs(before - usual).max()), least)
    since_mark = bool(abs(np.median(around) - before[0]) > least)
    return Change(name, measure.unit, usual, furthest, strength, since_mark)


def _steadied(values: np.ndarray) -> np.ndarray:
    """One stray mark is no change."""
    values = values[np.isfinite(values)]
    return scipy.ndimage.median_filter(values, 3, mode="mirror") if len(values) > 2 else values


def _looks(source: Source, frames: np.ndarray, places: np.ndarray) -> Iterator[dict[str, float]]:
    levels, marked = None, None
    for frame, (x, y) in zip(source.pick(frames.tolist()), places.tolist(), strict=False):
        levels = levels or Levels.of([frame.image[:, :]], clipped=0)
        left, top = round(x) - _FAR, round(y) - _FAR
        window = levels.eight_bit(read_window(frame.image, left, top, 2 * _FAR + 1, 2 * _FAR + 1))
        window = scipy.ndimage.gaussian_filter(window.astype(float), 1)
        polar = _log_polar(window, x - left, y - top)
        marked = polar if marked is None else marked
        yield _pose(marked, polar) | _light(window)


def _light(window: np.ndarray) -> dict[str, float]:
    """Medians pass over the target's own body, which fills less than half of the ground."""
    distance = np.hypot(*(np.indices(window.shape) - _FAR))
    near, slopes = distance <= _NEAR, np.hypot(*np.gradient(window))
    contrast, steepest = float(np.ptp(window[near])), slopes[near].max()
    return {
        "contrast": contrast,
        "blur": contrast / steepest if steepest else math.nan,
        "background": float(np.median(slopes[~near])),
        "brightness": float(np.median(window[~near])),
    }


def _log_polar(window: np.ndarray, x: float, y: float) -> np.ndarray:
    """A row for each radius, in which a turn and a change of size are shifts."""
    points = np.outer(_RADII, np.exp(2j * np.pi * np.arange(_ANGLES) / _ANGLES))
    return scipy.ndimage.map_coordinates(window, [y + points.imag, x + points.real], order=1)


def _pose(marked: np.ndarray, polar: np.ndarray) -> dict[str, float]:
    """By normalised correlation at every turn and size. Of equals, the smaller change wins."""
    steps = np.arange(-_MOST_STEPS, _MOST_STEPS + 1)
    scores = np.empty((len(steps), _ANGLES))
    spectra = np.fft.rfft(marked), np.fft.rfft(polar)
    for row, step in enumerate(steps.tolist()):
        was, now = (slice(max(each, 0), len(_RADII) + min(each, 0)) for each in (-step, step))
        products = np.fft.irfft((spectra[1][now] * spectra[0][was].conj()).sum(axis=0))
        covariance = products / polar[now].size - marked[was].mean() * polar[now].mean()
        scores[row] = covariance / (marked[was].std() * polar[now].std() + 1e-6)
    turns = np.fft.fftfreq(_ANGLES) * 360
    change = np.abs(steps)[:, None] / _MOST_STEPS + np.abs(turns) / 180
    row, column = divmod(int((scores - 0.05 * change).argmax()), _ANGLES)
    likeness = scores.item(row, column)
    told = 1 if likeness >= _ALIKE else math.nan
    size = (_RADII[1] / _RADII[0]) ** steps[row]
    return {"turn": told * abs(turns[column]), "size": told * size, "likeness": likeness}
