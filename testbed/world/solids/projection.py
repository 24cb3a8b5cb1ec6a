"""Kernels that project a mesh, and find what is seen at one spot of the picture.

A pose is a row of `Solid.poses`. Depth is held as nearness, which is linear across the picture.
"""

import math
from typing import Any

import numpy as np

from rbfcore.jit import compiled

_unsigned: Any = np.uint64  # such an index needs no check for wrapping round


@compiled(error_model="numpy")
def project(
    points: np.ndarray, joints: np.ndarray, hinges: np.ndarray, pose: np.ndarray,
    screen: np.ndarray, placings: np.ndarray,
) -> tuple[float, ...]:  # fmt: skip
    """Fill in each vertex's x, y and nearness, and each joint's 3×4 map to the camera's axes.

    Gives the least x, y and nearness, and then the greatest.
    """
    for j in range(len(hinges)):
        x, y, z = hinges[j, 3], hinges[j, 4], hinges[j, 5]
        angle = 2 * math.pi * hinges[j, 6] * pose[18] - hinges[j, 8]
        if hinges[j, 7]:
            angle = hinges[j, 7] * math.sin(angle)
        cos, sin = math.cos(angle), math.sin(angle)
        for row in range(3):  # Rodrigues' formula, on each row of the body's rotation
            a, b, c = pose[3 * row], pose[3 * row + 1], pose[3 * row + 2]
            along = (a * x + b * y + c * z) * (1 - cos)
            p = a * cos + (b * z - c * y) * sin + x * along
            q = b * cos + (c * x - a * z) * sin + y * along
            r = c * cos + (a * y - b * x) * sin + z * along
            placings[j, row, 0], placings[j, row, 1], placings[j, row, 2] = p, q, r
            shift = (a - p) * hinges[j, 0] + (b - q) * hinges[j, 1] + (c - r) * hinges[j, 2]
            placings[j, row, 3] = shift
    centre_x, centre_y, size = pose[9], pose[10], pose[11]
    sight_x, sight_y, closeness = pose[12], pose[13], pose[14]
    shear, stretch, middle = pose[15], pose[16], pose[17]
    x0 = y0 = w0 = math.inf
    x1 = y1 = w1 = -math.inf
    for v in range(len(points)):
        j, a, b, c = _unsigned(joints[v]), points[v, 0], points[v, 1], points[v, 2]
        m = placings
        x = m[j, 0, 0] * a + m[j, 0, 1] * b + m[j, 0, 2] * c + m[j, 0, 3]
        y = m[j, 1, 0] * a + m[j, 1, 1] * b + m[j, 1, 2] * c + m[j, 1, 3]
        z = m[j, 2, 0] * a + m[j, 2, 1] * b + m[j, 2, 2] * c + m[j, 2, 3]
        scale = 1 / (1 + z * closeness)
        down = (centre_y - middle + size * scale * (y - sight_y * z)) * stretch
        x, y = centre_x + size * scale * (x - sight_x * z) + shear * down, middle + down
        screen[v, 0], screen[v, 1], screen[v, 2] = x, y, -z * scale
        x0, y0, x1, y1 = min(x0, x), min(y0, y), max(x1, x), max(y1, y)
        w0, w1 = min(w0, -z * scale), max(w1, -z * scale)
    return x0, y0, w0, x1, y1, w1


@compiled(error_model="numpy")
def nearest_hits(
    points: np.ndarray, joints: np.ndarray, hinges: np.ndarray, triangles: np.ndarray,
    poses: np.ndarray, spots: np.ndarray,
) -> np.ndarray:  # fmt: skip
    """For each pose, the nearness of the surface that is seen at a spot, or minus infinity."""
    hits = np.empty(len(poses))
    screen, placings = np.empty((len(points), 3)), np.empty((len(hinges), 3, 4))
    sides = np.empty(len(points), np.uint8)
    for n in range(len(poses)):
        project(points, joints, hinges, poses[n], screen, placings)
        x, y, hit = spots[n, 0], spots[n, 1], -math.inf
        for v in range(len(points)):
            dx, dy = screen[v, 0] - x, screen[v, 1] - y
            sides[v] = (dx < 0) | (dx > 0) << 1 | (dy < 0) << 2 | (dy > 0) << 3
        for t in range(len(triangles)):
            i, j, k = triangles[t, 0], triangles[t, 1], triangles[t, 2]
            if sides[i] & sides[j] & sides[k]:
                continue
            xi, yi, xj, yj = screen[i, 0] - x, screen[i, 1] - y, screen[j, 0] - x, screen[j, 1] - y
            xk, yk = screen[k, 0] - x, screen[k, 1] - y
            a, b, c = xj * yk - xk * yj, xk * yi - xi * yk, xi * yj - xj * yi
            if (min(a, b, c) >= 0 or max(a, b, c) <= 0) and a + b + c != 0:
                here = (a * screen[i, 2] + b * screen[j, 2] + c * screen[k, 2]) / (a + b + c)
                hit = max(hit, here)
        hits[n] = hit
    return hits
