"""Kernels that rasterise a projected mesh, with 16 samples in each pixel.

A sample is one integer: the nearness in its high bits and a triangle's number, from 1, in the low.
So the nearest triangle is a maximum, and only what is seen is shaded. A sample depends only on its
place in the frame, never on the window.
"""

import math
from typing import Any

import numpy as np

from rbfcore.jit import compiled
from testbed.world.solids.mesh import Mesh

SAMPLES = 16
# Direct3D's pattern, in sixteenths of a pixel: no two samples share a row or a column.
_SAMPLE_X = (np.array([1, -1, -3, 4, -5, 2, 5, 3, -2, 0, -4, -6, -8, 7, 6, -7]) + 0.5) / 16
_SAMPLE_Y = (np.array([1, -3, 2, -1, -2, 5, 3, -5, 6, -7, -6, 4, 0, -4, 7, -8]) + 0.5) / 16
_ALL = (1 << SAMPLES) - 1
_TALLIES = (1 << SAMPLES | 1 << np.arange(SAMPLES)).astype(np.int32)  # a count above a bit
_BAND_PIXELS = 1 << 13  # rasterised at a time, so that their samples stay in the cache
_KEPT = 1024  # triangles whose shading is remembered
_GLINT_RADIUS = 0.2  # radians that a normal may be off the mirror's
_GLINT, _TEXTURE, _ATTRIBUTES = 3, 6, 9  # places in a vertex's shading, which begins with colour

_unsigned: Any = np.uint64  # such an index needs no check for wrapping round
_kernel = compiled(error_model="numpy")
# Without Numba's runtime a function counts no references to its arrays, which would be slow.
_inner = compiled(error_model="numpy", forceinline=True, no_cpython_wrapper=True, _nrt=False)


@_inner
def _limits(a: float, b: float, c: float) -> tuple[float, float, float]:
    """An edge bounds the columns that reach inside it, from the left or from the right.

    Gives the bound's slope down the rows, and its value in row 0 for each side.
    """
    inverse = -1 / a if a else 0.0
    bound = (c + abs(b) / 2) * inverse
    return b * inverse, bound - 0.5 if a > 0 else -math.inf, bound + 0.5 if a < 0 else math.inf


@_inner
def _mark(
    samples: np.ndarray, runs: np.ndarray, row: int, begin: int, end: int,
    xs: np.ndarray, ys: np.ndarray, planes: tuple[Any, ...], number: int, low: int,
) -> None:  # fmt: skip
    """Give a triangle the samples of a run of pixels that are inside it, where it is nearest.

    `planes` is the x slope, the y slope and the value in column 0, for each edge and for nearness.
    All the run's samples go in one loop, since one pixel's are too few to vectorise.
    """
    a0, b0, c0, a1, b1, c1, a2, b2, c2, aw, bw, cw = planes
    word: Any = np.int32
    high, own = word(~low), word(number)
    offset = _unsigned(row * SAMPLES)
    for n in range(_unsigned(begin * SAMPLES), _unsigned(max(end, begin) * SAMPLES)):
        x, y = xs[n], ys[n]
        inside = (a0 * x + b0 * y + c0 >= 0) & (a1 * x + b1 * y + c1 >= 0)
        inside &= a2 * x + b2 * y + c2 >= 0
        offer = word(word(word(aw * x + bw * y + cw) & high) | own) if inside else word(0)
        samples[offset + n] = max(samples[offset + n], offer)
    if begin < end:
        first = _unsigned(row + begin)
        runs[first] = max(runs[first], end)


@_kernel
def _cover(
    samples: np.ndarray, runs: np.ndarray, x0: int, y0: int, x1: int, y1: int,
    screen: np.ndarray, triangles: np.ndarray, moving: np.ndarray, wanted: bool, closed: bool,
    allowed: int, low: int, farthest: float, nearest: float,
) -> None:  # fmt: skip
    """Mark a band's samples with the triangles that are `moving`, or else with the others."""
    sides = np.empty(len(screen), np.uint8)
    for v in range(len(screen)):
        x, y = screen[v, 0], screen[v, 1]
        across = (x < x0 - 0.5) | (x > x1 + 0.5) << 1
        sides[v] = across | (y < y0 - 0.5) << 2 | (y > y1 + 0.5) << 3 | (moving[v] != wanted) << 4
    width = x1 - x0 + 1
    xs, ys = np.empty(width * SAMPLES, np.float32), np.empty(width * SAMPLES, np.float32)
    for n in range(len(xs)):
        sample = n % SAMPLES
        xs[n] = x0 + n // SAMPLES + _SAMPLE_X[sample]
        ys[n] = _SAMPLE_Y[sample] if allowed >> sample & 1 else np.nan  # which is inside nothing
    single, unit = np.float32, 1.75 * 2**30 / (nearest - farthest + 1e-9)
    for t in range(len(triangles)):
        i, j, k = triangles[t, 0], triangles[t, 1], triangles[t, 2]
        if sides[i] & sides[j] & sides[k]:
            continue
        xi, yi, xj, yj = screen[i, 0], screen[i, 1], screen[j, 0], screen[j, 1]
        xk, yk = screen[k, 0], screen[k, 1]
        area = (xj - xi) * (yk - yi) - (xk - xi) * (yj - yi)
        if area == 0 or (area > 0 and closed):
            continue
        # Two triangles' terms for their shared edge are exact opposites, so no sample leaks.
        sign = math.copysign(1, area)
        a0, b0, c0 = sign * (yj - yk), sign * (xk - xj), sign * (xj * yk - xk * yj)
        a1, b1, c1 = sign * (yk - yi), sign * (xi - xk), sign * (xk * yi - xi * yk)
        a2, b2, c2 = sign * (yi - yj), sign * (xj - xi), sign * (xi * yj - xj * yi)
        rise_j, rise_k = screen[j, 2] - screen[i, 2], screen[k, 2] - screen[i, 2]
        aw = (a1 * rise_j + a2 * rise_k) * (unit / abs(area))
        bw = (b1 * rise_j + b2 * rise_k) * (unit / abs(area))
        cw = (screen[i, 2] - farthest) * unit + 2**27 - aw * xi - bw * yi
        (s0, l0, h0), (s1, l1, h1) = _limits(a0, b0, c0), _limits(a1, b1, c1)
        s2, l2, h2 = _limits(a2, b2, c2)
        least, most = max(min(xi, xj, xk) - 0.5, x0), min(max(xi, xj, xk) + 0.5, x1)
        upper, lower = max(min(yi, yj, yk) - 0.5, y0), min(max(yi, yj, yk) + 0.5, y1)
        for y in range(math.ceil(upper), math.floor(lower) + 1):
            first = min(max(least, s0 * y + l0, s1 * y + l1, s2 * y + l2), most + 1)
            last = max(min(most, s0 * y + h0, s1 * y + h1, s2 * y + h2), least - 1)
            r0, r1, r2, rw = b0 * y + c0, b1 * y + c1, b2 * y + c2, bw * y + cw
            begin, end = math.ceil(first) - x0, math.floor(last) + 1 - x0
            planes = (
                single(a0), single(b0), single(r0), single(a1), single(b1), single(r1),
                single(a2), single(b2), single(r2), single(aw), single(bw), single(rw),
            )  # fmt: skip
            _mark(samples, runs, (y - y0) * width, begin, end, xs, ys, planes, t + 1, low)


@_inner
def _light_vertex(
    shade: np.ndarray, normal: np.ndarray, side: float, paint: np.ndarray, placing: np.ndarray,
    light: np.ndarray, grey: bool,
) -> None:  # fmt: skip
    """Its colour, and how far its normal is from the one that glints."""
    a, b, c = side * normal[0], side * normal[1], side * normal[2]
    x = placing[0, 0] * a + placing[0, 1] * b + placing[0, 2] * c
    y = placing[1, 0] * a + placing[1, 1] * b + placing[1, 2] * c
    z = placing[2, 0] * a + placing[2, 1] * b + placing[2, 2] * c
    sun = max(x * light[0] + y * light[1] + z * light[2], 0)
    sky = (1 + x * light[3] + y * light[4] + z * light[5]) / 2
    if light[10]:  # in infrared it glows by its own heat, and less so at a grazing angle
        red = green = blue = paint[4] * (0.75 + 0.25 * abs(z)) + 0.08 * sun
    else:  # the root is the screen's gamma; the sky is bluer than the sun
        red = paint[0] * math.sqrt(0.1 + 0.1 * sky + 0.78 * sun)
        green = paint[1] * math.sqrt(0.1 + 0.14 * sky + 0.73 * sun)
        blue = paint[2] * math.sqrt(0.1 + 0.18 * sky + 0.68 * sun)
    shade[0], shade[1], shade[2] = _first(red, green, blue, grey), green, blue
    shade[_GLINT] = (x - light[6]) * (1 / _GLINT_RADIUS)
    shade[_GLINT + 1] = (y - light[7]) * (1 / _GLINT_RADIUS)
    shade[_GLINT + 2] = (z - light[8]) * (1 / _GLINT_RADIUS)


@_inner
def _first(red: float, green: float, blue: float, grey: bool) -> float:
    """A picture's first channel."""
    return 0.299 * red + 0.587 * green + 0.114 * blue if grey else red


@_inner
def _fit(
    planes: np.ndarray, corners: np.ndarray, screen: np.ndarray, triangle: np.ndarray, count: int
) -> None:
    """For the first attributes: the value at the first corner, its slopes, least and most."""
    i, j, k = triangle[0], triangle[1], triangle[2]
    xj, yj = screen[j, 0] - screen[i, 0], screen[j, 1] - screen[i, 1]
    xk, yk = screen[k, 0] - screen[i, 0], screen[k, 1] - screen[i, 1]
    inverse = 1 / (xj * yk - xk * yj)
    for n in range(count):
        p, q, r = corners[0, n], corners[1, n], corners[2, n]
        planes[n, 0], planes[n, 3], planes[n, 4] = p, min(p, q, r), max(p, q, r)
        planes[n, 1] = ((q - p) * yk - (r - p) * yj) * inverse
        planes[n, 2] = ((r - p) * xj - (q - p) * xk) * inverse


@_inner
def _area(points: np.ndarray, triangle: np.ndarray) -> float:
    """Twice it, and below 0 if it is anticlockwise on screen."""
    i, j, k = triangle[0], triangle[1], triangle[2]
    area = (points[j, 0] - points[i, 0]) * (points[k, 1] - points[i, 1])
    return area - (points[k, 0] - points[i, 0]) * (points[j, 1] - points[i, 1])


@_inner
def _at(planes: np.ndarray, n: int, dx: float, dy: float) -> float:
    """An attribute at a pixel's centre, kept within what it is on the triangle."""
    return min(
        max(planes[n, 0] + planes[n, 1] * dx + planes[n, 2] * dy, planes[n, 3]), planes[n, 4]
    )


@_inner
def _texel(
    texels: np.ndarray, first: int, columns: int, rows: int, u: float, v: float
) -> tuple[float, float, float]:
    """Red, green and blue from 0 to 1. A texture repeats."""
    x, y = u * columns - 0.5, v * rows - 0.5
    left, top = math.floor(x), math.floor(y)
    red = green = blue = 0.0
    for row in range(top, top + 2):
        for column in range(left, left + 2):
            weight = (1 - abs(x - column)) * (1 - abs(y - row)) / 255
            at = first + row % rows * columns + column % columns
            red += weight * texels[at, 0]
            green += weight * texels[at, 1]
            blue += weight * texels[at, 2]
    return red, green, blue


@_inner
def _colour(
    planes: np.ndarray, x: int, y: int, levels: np.ndarray, texels: np.ndarray, grey: bool
) -> tuple[float, float, float]:
    """A triangle's in a pixel. The last row is its first corner, glint, texture and mip level."""
    dx, dy, shine = x - planes[-1, 0], y - planes[-1, 1], planes[-1, 2]
    red, green, blue = _at(planes, 0, dx, dy), 0.0, 0.0
    if not grey:
        green, blue = _at(planes, 1, dx, dy), _at(planes, 2, dx, dy)
    if planes[-1, 3] >= 0:
        level, s = levels[int(planes[-1, 3]), int(planes[-1, 4])], _at(planes, _TEXTURE + 2, dx, dy)
        u, v = _at(planes, _TEXTURE, dx, dy) / s, _at(planes, _TEXTURE + 1, dx, dy) / s
        p, q, r = _texel(texels, level[0], level[1], level[2], u, v)
        red, green, blue = red * _first(p, q, r, grey), green * q, blue * r
    if shine:
        p, q = _at(planes, _GLINT, dx, dy), _at(planes, _GLINT + 1, dx, dy)
        shine *= max(1 - p * p - q * q - _at(planes, _GLINT + 2, dx, dy) ** 2, 0) ** 3
    return red + shine, green + shine, blue + shine


@_inner
def _prepare(
    planes: np.ndarray, corners: np.ndarray, triangle: np.ndarray, screen: np.ndarray,
    placing: np.ndarray, normals: np.ndarray, paints: np.ndarray, joints: np.ndarray,
    uv: np.ndarray, textures: np.ndarray, levels: np.ndarray, light: np.ndarray, grey: bool,
) -> None:  # fmt: skip
    """Light a triangle's corners, and fill in its planes for `_colour`."""
    area, i = _area(screen, triangle), triangle[0]
    texture = textures[i] if len(levels) and not light[10] else -1
    for corner in range(3):
        v, shade = triangle[corner], corners[corner]
        side, joint = -math.copysign(1, area), _unsigned(joints[v])
        _light_vertex(shade, normals[v], side, paints[v], placing[joint], light, grey)
        if texture >= 0:  # over depth, a texture's coordinates are linear
            s = shade[_TEXTURE + 2] = 1 + screen[v, 2] * light[11]
            shade[_TEXTURE], shade[_TEXTURE + 1] = uv[v, 0] * s, uv[v, 1] * s
    glint = light[9] * paints[i, 3]
    for n in range(_GLINT, _TEXTURE):
        p, q, r = corners[0, n], corners[1, n], corners[2, n]
        glint *= (min(p, q, r) < 1) & (max(p, q, r) > -1)
    count = _ATTRIBUTES if texture >= 0 else _TEXTURE if glint else 1 if grey else _GLINT
    _fit(planes, corners, screen, triangle, count)
    planes[-1, 0], planes[-1, 1] = screen[i, 0], screen[i, 1]
    planes[-1, 2], planes[-1, 3] = glint, texture
    if texture >= 0:
        density = abs(_area(uv, triangle) / area) * levels[texture, 0, 1] * levels[texture, 0, 2]
        planes[-1, 4] = min(math.log2(max(density, 1.0)) / 2, levels.shape[1] - 1)


@_inner
def _held(samples: np.ndarray, pixel: int, number: int, low: int) -> tuple[int, int]:
    """How many of a pixel's samples a triangle holds, and a bit for each of them."""
    word: Any = np.int32
    tally, wanted, mask = word(0), word(number), word(low)
    for n in range(samples.shape[1]):  # a constant length would be unrolled, and not vectorised
        same = word(word(samples[pixel, n] & mask) ^ wanted) == 0
        tally = word(tally + word(_TALLIES[n] & word(-word(same))))
    return tally >> SAMPLES, tally & _ALL


@compiled(error_model="numpy", _nrt=False)
def _resolve(
    samples: np.ndarray, runs: np.ndarray, low: int, left: int, top: int, patch: np.ndarray,
    kept: np.ndarray, keys: np.ndarray, corners: np.ndarray,
    screens: np.ndarray, placings: np.ndarray, moving: np.ndarray, triangles: np.ndarray,
    normals: np.ndarray, paints: np.ndarray, joints: np.ndarray,
    uv: np.ndarray, textures: np.ndarray, levels: np.ndarray, texels: np.ndarray, light: np.ndarray,
) -> None:  # fmt: skip
    """Shade each triangle once in each pixel, and weigh it by its samples, which it empties."""
    height, width, channels = patch.shape
    grey, moments = channels == 2, len(screens) - 1
    for y in range(height):
        end = 0
        for x in range(width):
            pixel = _unsigned(y * width + x)
            end, runs[pixel] = max(end, runs[pixel]), 0
            if x >= end:
                continue
            red = green = blue = 0.0
            waiting, sample, covered = _ALL, 0, 0
            while waiting:
                while not waiting >> sample & 1:
                    sample += 1
                number = samples[pixel, _unsigned(sample)] & low
                held, bits = _held(samples, pixel, number, low)
                waiting &= ~bits
                if not number:
                    continue
                covered += held
                triangle, row = triangles[_unsigned(number - 1)], _unsigned(number & (_KEPT - 1))
                moment = 1 + sample % moments if moments and moving[triangle[0]] else 0
                if keys[row] != number << 5 | moment:
                    keys[row] = number << 5 | moment
                    _prepare(
                        kept[row], corners, triangle, screens[moment], placings[moment],
                        normals, paints, joints, uv, textures, levels, light, grey,
                    )  # fmt: skip
                p, q, r = _colour(kept[row], left + x, top + y, levels, texels, grey)
                weight = held * (255 / SAMPLES)
                red, green, blue = red + weight * p, green + weight * q, blue + weight * r
            for n in range(SAMPLES):
                samples[pixel, n] = 0
            patch[y, x, 0] = red
            if not grey:
                patch[y, x, 1], patch[y, x, 2] = green, blue
            patch[y, x, channels - 1] = covered / SAMPLES


class Rasteriser:
    """It keeps its buffers from one patch to the next, so it serves one thread."""

    def __init__(self, mesh: Mesh) -> None:
        self._mesh, self._low = mesh, (1 << len(mesh.triangles).bit_length()) - 1
        # A large mesh takes longer to sift, so it has fewer bands.
        self._samples = np.zeros((max(_BAND_PIXELS, len(mesh.triangles)), SAMPLES), np.int32)
        # Where a run of pixels that may hold a triangle begins, the column at which it ends.
        self._runs = np.zeros(len(self._samples), np.int32)
        self._planes, self._corners = (
            np.empty((_KEPT, _ATTRIBUTES + 1, 5)),
            np.empty((3, _ATTRIBUTES)),
        )

    def fill(
        self, screens: np.ndarray, placings: np.ndarray, moving: np.ndarray,
        nearness: tuple[float, float], light: np.ndarray, left: int, top: int, patch: np.ndarray,
    ) -> None:  # fmt: skip
        """Fill a cleared patch with premultiplied grey or RGB, and then cover.

        `screens` and `placings` are from `project`, at mid-exposure and then at any further
        moments, which share out the samples of the `moving` vertices. `nearness` is the least and
        the most. `light` is the way to the sun, up, the normal that glints, the glint, whether in
        infrared, and the solid's length over its depth.
        """
        (height, width), moments = patch.shape[:2], len(screens) - 1
        if width > len(self._samples):
            self._samples, self._runs = (
                np.zeros((width, SAMPLES), np.int32),
                np.zeros(width, np.int32),
            )
        mesh, samples, low, keys = self._mesh, self._samples, self._low, np.zeros(_KEPT, np.int32)
        rows = len(samples) // width
        for y in range(0, height, rows):
            bounds = left, top + y, left + width - 1, top + min(y + rows, height) - 1
            for n in range(1 + moments):
                allowed = _ALL // ((1 << moments) - 1) << (n - 1) if n else _ALL  # every so many
                _cover(
                    samples.ravel(), self._runs, *bounds, screens[n], mesh.triangles, moving,
                    n > 0, mesh.closed, allowed, low, *nearness,
                )  # fmt: skip
            _resolve(
                samples, self._runs, low, left, top + y, patch[y : y + rows],
                self._planes, keys, self._corners, screens, placings, moving, mesh.triangles,
                mesh.normals, mesh.paints, mesh.joints, *mesh.textures, light,
            )  # fmt: skip
