"""A flight through the air, followed by a camera on the ground."""

from collections.abc import Callable

import numpy as np

from testbed.world.motion.course import GRAVITY, direction, looking

Curve = Callable[[np.ndarray], np.ndarray]  # of time

_ROLL_IN = 0.5  # seconds after a turn begins, over which the bank follows it


def integrated(rate: Curve, times: np.ndarray) -> Curve:
    """The integral of a vector from the first of some rising times, by the midpoint rule."""
    steps = rate((times[:-1] + times[1:]) / 2) * np.diff(times)[:, None]
    totals = np.pad(steps.cumsum(axis=0), ((1, 0), (0, 0)))

    def integral(at: np.ndarray) -> np.ndarray:
        known = np.maximum(times.searchsorted(at, "right") - 1, 0)
        return totals[known] + rate((times[known] + at) / 2) * (at - times[known])[:, None]

    return integral


def level_pass(
    airspeed: Curve, turn: Curve, distance: float, elevation: float,
    closest: float, leftward: bool, times: np.ndarray,
) -> Curve:  # fmt: skip
    """Its place in metres. `turn` is to its right; with none, it is `distance` off at `closest`."""
    way = -1 if leftward else 1
    flown = integrated(lambda t: way * airspeed(t)[:, None] * direction(-turn(t)), times)
    start = -way * closest * airspeed(np.zeros(1))
    ground, height = distance * direction(elevation)

    def place(t: np.ndarray) -> np.ndarray:
        x, y = flown(t).T
        return np.stack([start + x, ground + y, np.full(len(t), height)], axis=1)

    return place


class Flypast:
    """The aircraft points along its path and banks as in a balanced turn, within `span`."""

    def __init__(self, place: Curve, span: tuple[float, float] = (-np.inf, np.inf)) -> None:
        self._place, self._span = place, span

    def sighted(self, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The camera's axes, and the range."""
        x, y, z = self._place(times).T
        ground = np.hypot(x, y)
        return looking(np.arctan2(x, y), np.arctan2(z, ground)), np.hypot(ground, z)

    def attitude(self, times: np.ndarray) -> np.ndarray:
        """From the aircraft's axes to the world's."""
        now, before = self.velocity(times), self.velocity(times - _ROLL_IN)
        forward = _unit(now, (1, 0, 0))
        lift = (now - before) / _ROLL_IN + (0, 0, GRAVITY)
        left = _unit(np.cross(lift, forward), (0, 1, 0))
        return np.stack([forward, left, np.cross(forward, left)], axis=2)

    def velocity(self, times: np.ndarray) -> np.ndarray:
        step = 1e-3
        times = np.clip(times, self._span[0] + step, self._span[1] - step)
        return (self._place(times + step) - self._place(times - step)) / (2 * step)


def _unit(vectors: np.ndarray, otherwise: tuple[int, int, int]) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.where(lengths > 1e-9, vectors / np.maximum(lengths, 1e-9), otherwise)
