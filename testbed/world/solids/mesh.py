"""A solid as triangles. Its axes are forward, left and up; it is 1 long, about its centre."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

MIP_LEVELS = 11


class Paint(NamedTuple):
    red: float  # from 0 to 1, as a screen shows it in full light
    green: float
    blue: float
    gloss: float = 0.6
    heat: float = 0.55  # its level in infrared, from 0 to 1


class Hinge(NamedTuple):
    """An axis about which some vertices spin, or with a `swing` go to and fro."""

    pivot: tuple[float, float, float] = (0, 0, 0)
    axis: tuple[float, float, float] = (0, 0, 1)
    hertz: float = 0
    swing: float = 0  # radians
    lag: float = 0  # radians of its cycle

    def row(self) -> list[float]:
        return [*self.pivot, *self.axis, self.hertz, self.swing, self.lag]


class Textures(NamedTuple):
    uv: np.ndarray  # (vertices, 2), from the top left corner
    which: np.ndarray  # (vertices,) int32; -1 for none
    levels: np.ndarray  # (textures, MIP_LEVELS, [first texel, columns, rows]) int64
    texels: np.ndarray  # (n, 3) uint8


def _no_textures() -> Textures:
    levels = np.zeros((0, MIP_LEVELS, 3), np.int64)
    return Textures(np.zeros((0, 2)), np.zeros(0, np.int32), levels, np.zeros((0, 3), np.uint8))


@dataclass(frozen=True, eq=False)
class Mesh:
    points: np.ndarray  # (vertices, 3)
    normals: np.ndarray
    paints: np.ndarray  # (vertices, 5): the fields of Paint
    joints: np.ndarray  # (vertices,) int32: rows of `hinges`
    hinges: np.ndarray  # rows of Hinge; the first is the still body
    triangles: np.ndarray  # (n, 3) uint32, anticlockwise from outside
    closed: bool  # so no triangle is ever seen from behind
    nose: np.ndarray | None  # None where it can't be told
    metres: float  # its length
    textures: Textures = field(default_factory=_no_textures)
    from_own_axes: np.ndarray = field(default_factory=lambda: np.eye(3, 4))  # affine


def face_normals(points: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """Each is twice as long as its triangle's area."""
    a, b, c = points[triangles.T]
    return np.cross(b - a, c - a)


def smooth_normals(points: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    normals = np.zeros_like(points)
    np.add.at(normals, triangles, face_normals(points, triangles)[:, None])
    return unit(normals)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)
