"""The camera's geometry: from where things are in a still, ideal picture to where they are seen.

The mount's turn shifts them. Then a rolling shutter shears each by its own speed, about the middle
row, which is read at the frame's time. Then come shimmer, and last the lens's distortion.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from testbed.effects.blur import gaussian
from testbed.model.streams import stream
from testbed.model.timeline import Timeline
from testbed.world import paint

_RIPPLE_WAVES = 3
_STEEPEST = 0.5  # pixels that anything may move while one row is read
NO_RIPPLE = np.zeros((2, 2, 0, 3))
NO_DISTORTION = np.zeros(4)


class Aim(NamedTuple):
    """How the camera is turned, in one picture or with a first axis for several."""

    offset: np.ndarray  # x and y, px
    speed: np.ndarray  # px a frame

    def against(self, place: np.ndarray, speed: np.ndarray) -> Aim:
        """To move a thing is to turn the camera the other way."""
        return Aim(self.offset - place, self.speed - speed)


STILL = Aim(np.zeros(2), np.zeros(2))


def aims(pointing: np.ndarray | None, numbers: np.ndarray) -> Aim:
    """Only the rows up to each frame's are read."""
    if pointing is None:
        return Aim(np.zeros((len(numbers), 2)), np.zeros((len(numbers), 2)))
    return Aim(pointing[numbers], pointing[numbers] - pointing[np.maximum(numbers - 1, 0)])


def drift(speed: np.ndarray, aim: Aim, row_time: np.ndarray | float) -> np.ndarray:
    """How far a thing moves in the picture while one row is read."""
    return np.clip((speed - aim.speed) * np.asarray(row_time)[..., None], -_STEEPEST, _STEEPEST)


def rolled(xy: np.ndarray, drifts: np.ndarray, middle: float) -> np.ndarray:
    rows = (xy[..., 1:] - middle) / (1 - drifts[..., 1:])
    return xy + drifts * rows


@lru_cache(maxsize=64)
def lens(sigma: float) -> np.ndarray:
    return gaussian(sigma)[None]


streak_of = lru_cache(maxsize=1)(paint.streak_weights)  # most often there is none


class Views:
    """The geometry at each of some times."""

    def __init__(
        self, timeline: Timeline, seed: int, shape: tuple[int, int], times: np.ndarray
    ) -> None:
        self.times = times
        self.blur, self.shutter, self.pan_shutter, readout, shimmer, distortion = (
            timeline.values(f"camera.{name}", times)
            for name in (
                "blur",
                "motion_blur",
                "pan_blur",
                "rolling_shutter",
                "shimmer",
                "distortion",
            )
        )
        self.row_time = readout / shape[0]  # frames
        self.centre = (np.array(shape[::-1]) - 1) / 2
        self.middle = self.centre.item(1)
        self.ripples = _ripples(shimmer, seed, times)
        self.radial = np.tile(
            [*self.centre, 4 / (shape[0] ** 2 + shape[1] ** 2), 0], (len(times), 1)
        )
        self.radial[:, 3] = distortion

    def seen(self, xy: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Points through the shimmer and the lens of these pictures."""
        if self.ripples.size:
            xy = paint.seen_through_ripples(self.ripples[rows], np.ascontiguousarray(xy))
        _, _, per_square, k = self.radial[rows].T
        if not k.any():
            return xy
        ideal = np.hypot(*(xy - self.centre).T) * np.sqrt(per_square)
        radius = within = np.minimum(ideal, 1 + k)  # past the corners the swell stays as there
        for _ in range(12):  # Newton's method
            radius = radius - (radius + k * radius**3 - within) / (1 + 3 * k * radius**2)
        return self.centre + (xy - self.centre) / (1 + k * radius**2)[:, None]


def _ripples(shimmer: np.ndarray, seed: int, times: np.ndarray) -> np.ndarray:
    """Heat shimmer, as (time, rows or columns, axis, wave, [amplitude, wavenumber, phase])."""
    if not shimmer.any():
        return np.zeros((len(times), *NO_RIPPLE.shape))
    rng, shape = stream(seed, "shimmer"), (2, 2, _RIPPLE_WAVES)
    ripples = np.empty((len(times), *shape, 3))
    ripples[..., 0] = shimmer[:, None, None, None] / np.sqrt(_RIPPLE_WAVES)
    ripples[..., 1] = 2 * np.pi / rng.uniform(50, 150, shape)
    hertz = rng.uniform(2, 8, shape) * rng.choice([-1, 1], shape)
    ripples[..., 2] = 2 * np.pi * (rng.random(shape) + np.multiply.outer(times, hertz))
    return ripples


def ripple_reach(ripple: np.ndarray) -> int:
    return int(ripple[:, 0, :, 0].sum()) + 1 if ripple.size else 0


def through_lens(
    draw: Callable[..., np.ndarray],
    radial: np.ndarray,
    left: int,
    top: int,
    width: int,
    height: int,
) -> np.ndarray:
    """A window, resampled from the part of the ideal picture that the lens bends into it."""
    corners = np.array([[left, top], [left + width, top + height]]) - radial[:2]
    nearest, farthest = np.clip(0, *corners), np.abs(corners).max(axis=0)
    swells = 1 + radial[3] * np.minimum(
        [nearest @ nearest * radial[2], farthest @ farthest * radial[2]], 1
    )
    ideal = (swells[:, None, None] * corners + radial[:2]).reshape(-1, 2)
    x0, y0 = (np.floor(ideal.min(axis=0)).astype(int) - 2).tolist()
    x1, y1 = (np.floor(ideal.max(axis=0)).astype(int) + 4).tolist()
    source = draw(x0, y0, x1 - x0, y1 - y0)
    return paint.resampled(source, x0, y0, left, top, width, height, NO_RIPPLE, radial)
