"""The ready ball. Its poles are on its x axis, so a sticker lies about its nose."""

import numpy as np

from testbed.world.solids.builder import Builder, grid_triangles
from testbed.world.solids.mesh import Mesh, Paint, face_normals

_SAGITTA = 0.035  # px by which a facet may fall short of the sphere
_PANELS = 6


def ball_sides(size: float) -> int:
    """Enough facets round a ball of this size in the picture for its outline to be true."""
    sides = np.pi * np.sqrt(size / 4 / _SAGITTA)
    return int(np.clip(np.ceil(sides / 12), 2, 32)) * 12


def ball(paint: Paint, trim: Paint, pattern: str, sides: int) -> Mesh:
    polar = np.linspace(0, np.pi, sides // 2 + 1)[:, None]
    around = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    axes = np.cos(polar), np.sin(polar) * np.cos(around), np.sin(polar) * np.sin(around)
    normals = np.stack(np.broadcast_arrays(*axes), axis=-1).reshape(-1, 3)
    triangles = grid_triangles((len(polar), sides), closed=True)[:, ::-1]
    # With the sphere's area it has, by Cauchy's formula, the sphere's mean silhouette.
    area = np.linalg.norm(face_normals(normals, triangles), axis=1).sum() / 2
    points = normals * np.sqrt(np.pi / area)
    ring, column = np.divmod(np.arange(len(triangles)) // 2, sides)
    marked = {
        "plain": ring < 0,
        "sticker": ring < sides // 12,
        "stripes": ring // (sides // 12) % 2 == 1,
        "panels": column // (sides // _PANELS) % 2 == 1,
    }[pattern]
    build = Builder(1)
    build.add(points, triangles[~marked], paint, normals=normals)
    build.add(points, triangles[marked], trim._replace(heat=0.8), normals=normals)
    return build.mesh((0.5, 0, 0), 0.22)
