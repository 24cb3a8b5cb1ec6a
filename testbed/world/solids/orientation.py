"""Which way a user's mesh faces. Only an aircraft's shape says so."""

import numpy as np

from rbfcore.errors import InputError
from testbed.world.solids.mesh import face_normals

_CELLS = 12  # along each side of the grid in which symmetry is judged
_SAMPLES = 40_000
_SYMMETRIC = 0.2  # the share of the surface that may have no mirror image
_END = 0.15  # of the length
_TAIL_RATIO = 1.8  # a tail is taller than a nose, and this many times as wide


def _vector(axis: str) -> np.ndarray:
    return np.eye(3)["xyz".index(axis[-1])] * (-1 if axis[0] == "-" else 1)


def find_axes(
    triangles: np.ndarray, nose: str | None, up: str | None, usual_up: str | None
) -> tuple[np.ndarray, bool]:
    """Rows for forward, left and up; and whether forward is known, or only its longest side."""
    if nose and up and nose[-1] == up[-1]:
        raise InputError("target.nose and target.up must be different axes")
    points = _surface_points(triangles)
    found = _of_aircraft(points)
    if nose:
        forward = _vector(nose)
    elif found and not (up and found[0] @ _vector(up)):
        forward = found[0]
    else:
        sides = np.ptp(points, axis=0) * (1 - np.abs(_vector(up or usual_up or "z")))
        forward, found = np.eye(3)[sides.argmax()], None
    choices = [_vector(up)] if up else [found[1]] if found else []
    choices += [_vector(axis) for axis in (usual_up or "z", "z", "y")]
    top = next(each for each in choices if not each @ forward)
    return np.array([forward, np.cross(top, forward), top]), bool(nose or found)


def _surface_points(triangles: np.ndarray) -> np.ndarray:
    rng, corners = np.random.default_rng(0), triangles.reshape(-1, 3)
    areas = np.linalg.norm(face_normals(corners, np.arange(len(corners)).reshape(-1, 3)), axis=1)
    chosen = triangles[rng.choice(len(areas), _SAMPLES, p=areas / areas.sum())]
    return np.einsum("nk,nkd->nd", rng.dirichlet((1, 1, 1), _SAMPLES), chosen)


def _of_aircraft(points: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """Forward and up, if it mirrors only from side to side, and one end is a tail."""
    sides = np.ptp(points, axis=0)
    if not sides.all():
        return None
    points = (points - points.min(axis=0)) / sides
    cells = np.histogramdd(points, _CELLS, [(0, 1)] * 3)[0] / len(points)
    lopsided = np.array([np.abs(cells - np.flip(cells, k)).sum() / 2 for k in range(3)])
    across = lopsided.argmin()
    if (lopsided < _SYMMETRIC).sum() != 1:
        return None
    vertical, along = sorted({0, 1, 2} - {int(across)}, key=lambda k: sides[k])
    ends = points[points[:, along] < _END], points[points[:, along] > 1 - _END]
    if min(map(len, ends)) < 2:
        return None
    for sign, (tail, nose) in ((1, ends), (-1, ends[::-1])):
        ratios = np.ptp(tail, axis=0) / np.maximum(np.ptp(nose, axis=0), 1e-9)
        if ratios[vertical] > 1 and ratios[across] > _TAIL_RATIO:
            fin = tail[:, vertical].min() + tail[:, vertical].max() - 2 * nose[:, vertical].mean()
            return sign * np.eye(3)[along], np.copysign(1, fin) * np.eye(3)[vertical]
    return None
