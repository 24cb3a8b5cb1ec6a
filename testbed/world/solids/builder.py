"""Builds a mesh from hulls, aerofoils, rods and markings."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from testbed.world.solids.mesh import Hinge, Mesh, Paint, face_normals, smooth_normals, unit

Vector = tuple[float, float, float]
Rows = Sequence[tuple[float, ...]]

_LIFT = 0.0012  # of a marking above its hull
# Round an aerofoil from its trailing edge: the share of the chord, and of the thickness.
_AEROFOIL = np.array(
    [(1, 0), (0.4, 0.58), (0.1, 0.42), (0, 0), (0.12, -0.34), (0.45, -0.42), (1, 0)]
)


@dataclass(frozen=True)
class Hull:
    """Elliptic sections along x, each as x, half width, half height, and its centre's y and z."""

    sections: np.ndarray

    def at(self, x: np.ndarray, angle: np.ndarray, lift: float = 0) -> np.ndarray:
        """Points of its skin. The angle is in degrees from its top, towards its left."""
        xs, *others = self.sections[::-1].T
        x, angle = np.broadcast_arrays(x, np.radians(angle))
        wide, high, y, z = (np.interp(x, xs, column) for column in others)
        y, z = y + (wide + lift) * np.sin(angle), z + (high + lift) * np.cos(angle)
        return np.stack([x, y, z], axis=-1)


def grid_triangles(shape: tuple[int, ...], closed: bool) -> np.ndarray:
    """Those between a grid's points. If `closed`, its last column joins its first."""
    index = np.arange(shape[0] * shape[1]).reshape(shape[:2])
    index = np.hstack([index, index[:, :1]]) if closed else index
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


class Builder:
    """`detail` is 1, or 2 for a solid that is large in the picture."""

    def __init__(self, detail: int) -> None:
        self._detail = detail
        self._parts: list[tuple[np.ndarray, ...]] = []
        self._hinges = [Hinge()]

    def hinge(self, hinge: Hinge) -> int:
        self._hinges.append(hinge)
        return len(self._hinges) - 1

    def add(
        self, points: np.ndarray, triangles: np.ndarray, paint: Paint,
        joints: np.ndarray | int = 0, normals: np.ndarray | None = None,
    ) -> None:  # fmt: skip
        normals = smooth_normals(points, triangles) if normals is None else normals
        triangles = triangles[np.linalg.norm(face_normals(points, triangles), axis=1) > 1e-14]
        used, renumbered = np.unique(triangles, return_inverse=True)
        joints, paints = np.broadcast_to(joints, len(points)), np.tile(paint, (len(used), 1))
        part = points[used], normals[used], paints, joints[used], renumbered.reshape(-1, 3)
        self._parts.append(part)

    @contextmanager
    def both_sides(self) -> Iterator[None]:
        """What is built within is built again in mirror image."""
        parts, hinges = len(self._parts), len(self._hinges)
        yield
        added, flip = self._hinges[hinges:], np.array([1, -1, 1])
        self._hinges += [
            Hinge((x, -y, z), (-a, b, -c), *motion) for (x, y, z), (a, b, c), *motion in added
        ]
        for points, normals, paints, joints, triangles in self._parts[parts:]:
            joints = joints + len(added) * (joints >= hinges)
            self._parts.append((points * flip, normals * flip, paints, joints, triangles[:, ::-1]))

    def hull(
        self, sections: Rows, paint: Paint, y: float = 0, sides: int = 8, smooth: bool = True
    ) -> Hull:
        """From front to back, each as x, half width, half height and z. Its ends are points."""
        rows = np.insert(np.array(sections, float), 3, y, axis=1)
        for _ in range(self._detail * smooth):  # Chaikin's corner cutting
            cuts = np.stack([3 * rows[:-1] + rows[1:], rows[:-1] + 3 * rows[1:]], axis=1) / 4
            rows = np.vstack([rows[:1], cuts.reshape(-1, 5)[1:-1], rows[-1:]])
        hull, angles = Hull(rows), np.linspace(0, 360, sides * self._detail, endpoint=False)
        self._loft(hull.at(rows[:, :1], angles), paint, closed=True)
        return hull

    def marking(
        self, hull: Hull, xs: tuple[float, float], angles: tuple[float, float], paint: Paint,
        rear: tuple[float, float] | None = None,
    ) -> None:  # fmt: skip
        """A patch on a hull, from the front to the back. `rear` is its angles there."""
        bends = hull.sections[:, 0]
        x = np.array([xs[0], *bends[(bends < xs[0]) & (bends > xs[1])], xs[1]])[:, None]
        steps = int((angles[1] - angles[0]) * self._detail // 25) + 2
        front, back = np.linspace(*angles, steps), np.linspace(*(rear or angles), steps)
        around = front + (back - front) * (xs[0] - x) / (xs[0] - xs[1])
        points = hull.at(x, around, _LIFT)
        triangles = grid_triangles(points.shape, closed=False)
        self.add(points.reshape(-1, 3), triangles, paint)

    def wing(
        self, sections: Rows, paint: Paint, thickness: float = 0.1,
        joints: Sequence[int] | int = 0, place: Callable[[np.ndarray], np.ndarray] = np.asarray,
    ) -> None:  # fmt: skip
        """From root to tip, each as its leading edge's x, y and z, and its chord."""
        rows = np.array(sections, float)
        up = unit(np.cross((1, 0, 0), np.gradient(rows[:, :3], axis=0)))
        capped = [0, *range(len(rows)), len(rows) - 1]
        heights = thickness * np.pad(rows[:, 3], 1)[:, None] * _AEROFOIL[:, 1]
        rings = rows[capped, None, :3] + heights[..., None] * up[capped, None]
        rings[..., 0] -= rows[capped, 3:] * _AEROFOIL[:, 0]
        each = np.repeat(np.broadcast_to(joints, len(rows))[capped], len(_AEROFOIL))
        self._loft(place(rings), paint, closed=False, joints=each)

    def rod(self, start: Vector, end: Vector, radius: float, paint: Paint, sides: int = 5) -> None:
        ends = np.array([start, start, end, end])
        along = unit(ends[2] - ends[0])
        across = unit(np.cross(along, np.eye(3)[np.abs(along).argmin()]))
        angles = np.linspace(0, 2 * np.pi, sides * self._detail, endpoint=False)[:, None]
        ring = radius * (np.cos(angles) * across + np.sin(angles) * np.cross(along, across))
        self._loft(ends[:, None] + np.multiply.outer([0, 1, 1, 0], ring), paint, closed=True)

    def rotor(
        self, hinge: Hinge, blades: int, radius: float, chord: float, paint: Paint, taper: float
    ) -> None:
        joint, axis = self.hinge(hinge), np.array(hinge.axis, float)
        across = unit(np.cross(axis, np.eye(3)[np.abs(axis).argmin()]))
        widths = chord * np.array([0.45, 1, taper])
        blade = [(w / 2, radius * r, 0, w) for r, w in zip((0, 0.3, 1), widths, strict=True)]
        for angle in np.linspace(0, 2 * np.pi, blades, endpoint=False):
            out = np.cos(angle) * across + np.sin(angle) * np.cross(axis, across)
            ahead = unit(np.cross(axis, out) + 0.25 * np.sign(hinge.hertz) * axis)
            axes = np.array([ahead, out, np.cross(ahead, out)])
            self.wing(blade, paint, 0.14, joint, lambda p, axes=axes: p @ axes + hinge.pivot)  # type: ignore[misc]

    def mesh(self, nose: Vector, metres: float) -> Mesh:
        points, normals, paints, joints, triangles = zip(*self._parts, strict=True)
        starts = np.cumsum([0, *map(len, points[:-1])])
        numbered = np.vstack([each + start for each, start in zip(triangles, starts, strict=True)])
        return Mesh(
            np.vstack(points), np.vstack(normals), np.vstack(paints).astype(float),
            np.concatenate(joints).astype(np.int32),
            np.array([each.row() for each in self._hinges], float),
            np.ascontiguousarray(numbered, np.uint32), True, np.array(nose, float), metres,
        )  # fmt: skip

    def _loft(
        self, rings: np.ndarray, paint: Paint, closed: bool, joints: np.ndarray | int = 0
    ) -> None:
        points, triangles = rings.reshape(-1, 3), grid_triangles(rings.shape, closed)
        volume = np.sum(points[triangles[:, 0]] * face_normals(points, triangles))
        self.add(points, triangles if volume > 0 else triangles[:, ::-1], paint, joints)
