"""An object's pose at each of some times, and the geometry that poses are made from."""

from dataclasses import dataclass

import numpy as np

GRAVITY = 9.80665
FORWARD, LEFT, UP = np.eye(3)  # a solid's own axes


@dataclass(frozen=True)
class Perspective:
    """What a solid's pose adds to a sprite's."""

    attitude: np.ndarray  # (n, 3, 3): from its own axes to the camera's
    camera: np.ndarray  # (n, 3, 3): from the world's axes to the camera's
    closeness: np.ndarray  # its length over its depth
    sight: np.ndarray  # (n, 2): its x and y over its depth
    beats: np.ndarray  # seconds for which its rotors or wings have run at their natural rate


@dataclass(frozen=True)
class Course:
    xy: np.ndarray  # (n, 2): a sprite's tag, or a solid's centre
    angle: np.ndarray  # of a sprite, radians
    size: np.ndarray  # (n, 2): a sprite's length, and that of either when it is side on
    perspective: Perspective | None = None


def to_and_fro(travel: np.ndarray, limit: float) -> np.ndarray:
    """Travel at a steady rate that bounces between -limit and limit."""
    return np.abs((travel - limit) % (4 * limit) - 2 * limit) - limit


def direction(angle: np.ndarray | float) -> np.ndarray:
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def rotation(axis: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """Right-handed, about a unit axis."""
    x, y, z = axis
    cross, angles = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]]), angles[:, None, None]
    return np.eye(3) + np.sin(angles) * cross + (1 - np.cos(angles)) * (cross @ cross)


def looking(azimuth: np.ndarray | float, elevation: np.ndarray) -> np.ndarray:
    """From the world's axes to those of an upright camera that is turned right, and up."""
    azimuth, elevation = np.broadcast_arrays(azimuth, elevation)
    right, ahead, up, level = np.sin(azimuth), np.cos(azimuth), np.sin(elevation), np.cos(elevation)
    rows = ahead, -right, 0 * up, right * up, ahead * up, -level, right * level, ahead * level, up
    return np.stack(rows, axis=-1).reshape(-1, 3, 3)
