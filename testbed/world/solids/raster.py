"""Kernels that project and rasterise a mesh, with 16 samples of colour and depth in each pixel.

A pose is a row of `Solid.poses`. A sample depends only on its place in the frame, never on the
window. Depth is held as nearness, which is linear across the picture.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from rbfcore.jit import compiled

SAMPLES = 16
# Direct3D's pattern, in sixteenths of a pixel: no two samples share a row or a column.
_SAMPLE_X = (np.array([1, -1, -3, 4, -5, 2, 5, 3, -2, 0, -4, -6, -8, 7, 6, -7]) + 0.5) / 16
_SAMPLE_Y = (np.array([1, -3, 2, -1, -2, 5, 3, -5, 6, -7, -6, 4, 0, -4, 7, -8]) + 0.5) / 16
_BAND_PIXELS = 1 << 14  # rasterised at a time, so that their samples stay in the cache
_STEPS = 8  # to a grey level. Red, green, blue and cover each have 16 bits of a sample.
_BRIGHTEST = 4095.0
_GLINT_RADIUS = 0.2  # radians that a normal may be off the mirror's
_FAR = -1e30

_unsigned: Any = np.uint32  # such an index needs no check for wrapping round
_vectorised: Any = intrinsic
_kernel = compiled(error_model="numpy")
_inner = compiled(error_model="numpy", inline="always")


def _lanes(builder: Any, value: Any) -> Any:
    kind = ir.VectorType(value.type, SAMPLES)
    first = builder.insert_element(kind(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), SAMPLES)(None))


def _samples_of(context: Any, builder: Any, kind: Any, array: Any, slot: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    vector = ir.VectorType(context.get_data_type(kind.dtype), SAMPLES)
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [slot])


# Numba doesn't vectorise loops as short as a pixel's samples, so these two are written as vectors.
@_vectorised
def _depth_test(_: Any, depths: Any, slot: Any, planes: Any, allowed: Any) -> Any:
    """Bits for the samples inside three edges and nearer than before, whose depth it then sets.

    `planes` is (x slope, y slope, value at the pixel's centre) for each edge and for nearness.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        floats = ir.VectorType(ir.FloatType(), SAMPLES)
        xs, ys = floats(_SAMPLE_X.tolist()), floats(_SAMPLE_Y.tolist())
        terms = [_lanes(builder, builder.extract_value(arguments[2], k)) for k in range(12)]
        *edges, nearness = (
            builder.fadd(builder.fadd(builder.fmul(a, xs), builder.fmul(b, ys)), value)
            for a, b, value in zip(terms[::3], terms[1::3], terms[2::3], strict=True)
        )
        place = _samples_of(context, builder, depths, *arguments[:2])
        before = builder.load(place, align=4)
        won = builder.fcmp_ordered(">", nearness, before)
        for edge in edges:
            won = builder.and_(won, builder.fcmp_ordered(">=", edge, floats(None)))
        bits = ir.IntType(SAMPLES)
        won = builder.and_(won, builder.bitcast(builder.trunc(arguments[3], bits), won.type))
        builder.store(builder.select(won, nearness, before), place, align=4)
        return builder.zext(builder.bitcast(won, bits), ir.IntType(64))

    return types.int64(depths, types.int64, planes, types.int64), generate


@_vectorised
def _fill(_: Any, samples: Any, slot: Any, chosen: Any, value: Any) -> Any:
    """Set those of a pixel's samples whose bits are chosen."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        place = _samples_of(context, builder, samples, *arguments[:2])
        bits = builder.trunc(arguments[2], ir.IntType(SAMPLES))
        mask = builder.bitcast(bits, ir.VectorType(ir.IntType(1), SAMPLES))
        filled = builder.select(mask, _lanes(builder, arguments[3]), builder.load(place, align=4))
        builder.store(filled, place, align=4)
        return context.get_dummy_value()

    return types.void(samples, types.int64, types.int64, samples.dtype), generate


@_kernel
def project(
    points: np.ndarray, joints: np.ndarray, hinges: np.ndarray, pose: np.ndarray,
    screen: np.ndarray, placings: np.ndarray,
) -> tuple[float, float, float, float]:  # fmt: skip
    """Fill in each vertex's x, y and nearness, and each joint's 3×4 map to the camera's axes.

    Gives the least and greatest x and y.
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
    x0, y0, x1, y1 = math.inf, math.inf, -math.inf, -math.inf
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
    return x0, y0, x1, y1


@_kernel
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


@_kernel
def _shade(
    shades: np.ndarray, row: int, v: int, side: float, normals: np.ndarray, paints: np.ndarray,
    placings: np.ndarray, joint: int, light: np.ndarray,
) -> None:  # fmt: skip
    """A vertex's red, green and blue, and how far its normal is from the one that glints."""
    a, b, c, m, j = (
        side * normals[v, 0],
        side * normals[v, 1],
        side * normals[v, 2],
        placings,
        joint,
    )
    x = m[j, 0, 0] * a + m[j, 0, 1] * b + m[j, 0, 2] * c
    y = m[j, 1, 0] * a + m[j, 1, 1] * b + m[j, 1, 2] * c
    z = m[j, 2, 0] * a + m[j, 2, 1] * b + m[j, 2, 2] * c
    sun = max(x * light[0] + y * light[1] + z * light[2], 0)
    sky = (1 + x * light[3] + y * light[4] + z * light[5]) / 2
    for k in range(3):
        if light[10]:  # infrared: it glows by its own heat, less so at a grazing angle
            level = paints[v, 4] * (0.75 + 0.25 * abs(z)) + 0.08 * sun
        else:  # the root is the screen's gamma; the sky is bluer than the sun
            level = paints[v, k] * math.sqrt(0.1 + (0.1 + 0.04 * k) * sky + (0.78 - 0.05 * k) * sun)
        shades[row, k] = 255 * _STEPS * level
    shades[row, 3] = (x - light[6]) / _GLINT_RADIUS
    shades[row, 4] = (y - light[7]) / _GLINT_RADIUS
    shades[row, 5] = (z - light[8]) / _GLINT_RADIUS


@_kernel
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
def _span(a: float, b: float, c: float, y: float, first: float, last: float) -> tuple[float, float]:
    """Narrow a row's columns to those whose pixels reach inside an edge."""
    limit = -(b * y + c + abs(b) / 2) / a
    if a > 0:
        return max(first, limit - 0.5), last
    return (first, min(last, limit + 0.5)) if a < 0 else (first, last)


@_inner
def _mix(values: np.ndarray, k: int, rows: Any, weights: Any) -> float:
    return (
        weights[0] * values[rows[0], k]
        + weights[1] * values[rows[1], k]
        + weights[2] * values[rows[2], k]
    )


@_kernel
def rasterise(
    screens: np.ndarray, placings: np.ndarray, triangles: np.ndarray, closed: bool,
    normals: np.ndarray, paints: np.ndarray, joints: np.ndarray,
    uv: np.ndarray, textures: np.ndarray, levels: np.ndarray, texels: np.ndarray,
    closeness: float, light: np.ndarray, left: int, top: int, patch: np.ndarray,
) -> None:  # fmt: skip
    """Fill a cleared patch with premultiplied grey or RGB, and then cover.

    `screens` and `placings` are from `project`, at one moment or at several, which share out the
    samples. `light` is the way to the sun, up, the normal that glints, the glint, and infrared.
    """
    height, width, channels = patch.shape
    moments, vertices = screens.shape[:2]
    band = max(1, min(height, _BAND_PIXELS // width))
    slots = np.empty((band, width), np.int32)
    depths = np.empty((band * width, SAMPLES), np.float32)
    colours = np.empty((band * width, SAMPLES), np.int64)
    shades = np.empty((2 * vertices, 6))
    shaded, sides = np.empty(2 * vertices, np.uint8), np.empty(vertices, np.uint8)
    textured, single = len(levels) > 0 and not light[10], np.float32
    for y0 in range(top, top + height, band):
        x0, x1, y1 = left, left + width - 1, min(y0 + band, top + height) - 1
        for y in range(band):
            for x in range(width):
                slots[y, x] = -1
        used = 0
        for moment in range(moments):
            screen, placing, allowed = screens[moment], placings[moment], 0
            for sample in range(moment, SAMPLES, moments):
                allowed |= 1 << sample
            for v in range(vertices):
                px, py = screen[v, 0], screen[v, 1]
                across = (px < x0 - 0.5) | (px > x1 + 0.5) << 1
                sides[v] = across | (py < y0 - 0.5) << 2 | (py > y1 + 0.5) << 3
                shaded[2 * v] = shaded[2 * v + 1] = 0
            for t in range(len(triangles)):
                i, j, k = triangles[t, 0], triangles[t, 1], triangles[t, 2]
                if sides[i] & sides[j] & sides[k]:
                    continue
                xi, yi, xj, yj = screen[i, 0], screen[i, 1], screen[j, 0], screen[j, 1]
                xk, yk = screen[k, 0], screen[k, 1]
                area = (xj - xi) * (yk - yi) - (xk - xi) * (yj - yi)
                back = area > 0
                if area == 0 or (back and closed):
                    continue
                # Two triangles' terms for their shared edge are exact opposites: no sample leaks.
                sign = 1.0 if back else -1.0
                a0, b0, c0 = sign * (yj - yk), sign * (xk - xj), sign * (xj * yk - xk * yj)
                a1, b1, c1 = sign * (yk - yi), sign * (xi - xk), sign * (xk * yi - xi * yk)
                a2, b2, c2 = sign * (yi - yj), sign * (xj - xi), sign * (xi * yj - xj * yi)
                wi, wj, wk, inverse = screen[i, 2], screen[j, 2], screen[k, 2], sign / area
                aw = (a1 * (wj - wi) + a2 * (wk - wi)) * inverse
                bw = (b1 * (wj - wi) + b2 * (wk - wi)) * inverse
                rows = _unsigned(2 * i + back), _unsigned(2 * j + back), _unsigned(2 * k + back)
                for row in rows:
                    if not shaded[row]:
                        shaded[row], v = 1, row >> 1
                        _shade(shades, row, v, -sign, normals, paints, placing, joints[v], light)
                glint = 255 * _STEPS * light[9] * paints[i, 3]
                for n in range(3, 6):
                    p, q, r = shades[rows[0], n], shades[rows[1], n], shades[rows[2], n]
                    if min(p, q, r) > 1 or max(p, q, r) < -1:
                        glint = 0.0
                texture, level = textures[i] if textured else -1, 0
                if texture >= 0:
                    spread = (uv[j, 0] - uv[i, 0]) * (uv[k, 1] - uv[i, 1])
                    spread -= (uv[k, 0] - uv[i, 0]) * (uv[j, 1] - uv[i, 1])
                    spread = abs(spread) * levels[texture, 0, 1] * levels[texture, 0, 2] * inverse
                    level = min(int(math.log2(max(spread, 1.0)) / 2), levels.shape[1] - 1)
                si, sj, sk = 1 + wi * closeness, 1 + wj * closeness, 1 + wk * closeness
                least, most = max(min(xi, xj, xk) - 0.5, x0), min(max(xi, xj, xk) + 0.5, x1)
                upper, lower = max(min(yi, yj, yk) - 0.5, y0), min(max(yi, yj, yk) + 0.5, y1)
                for y in range(math.ceil(upper), math.floor(lower) + 1):
                    first, last = _span(a0, b0, c0, y, least, most)
                    first, last = _span(a1, b1, c1, y, first, last)
                    first, last = _span(a2, b2, c2, y, first, last)
                    if first > last:
                        continue
                    r0, r1, r2, rw = b0 * y + c0, b1 * y + c1, b2 * y + c2, wi + bw * (y - yi)
                    for x in range(math.ceil(first), math.floor(last) + 1):
                        at = np.uint64(y - y0), np.uint64(x - x0)
                        slot = slots[at]
                        if slot < 0:
                            slots[at] = slot = used
                            used += 1
                            _fill(depths, slot, -1, single(_FAR))
                            _fill(colours, slot, -1, 0)
                        e0, e1, e2 = a0 * x + r0, a1 * x + r1, a2 * x + r2
                        planes = (
                            single(a0), single(b0), single(e0), single(a1), single(b1), single(e1),
                            single(a2), single(b2), single(e2),
                            single(aw), single(bw), single(rw + aw * (x - xi)),
                        )  # fmt: skip
                        won = _depth_test(depths, slot, planes, allowed)
                        if not won:
                            continue
                        # One colour serves the pixel: that of a point of the triangle near it.
                        e0, e1, e2 = max(e0, 0) * si, max(e1, 0) * sj, max(e2, 0) * sk
                        share = 1 / (e0 + e1 + e2 + 1e-300)
                        weights = e0 * share, e1 * share, e2 * share
                        red, green = _mix(shades, 0, rows, weights), _mix(shades, 1, rows, weights)
                        blue = _mix(shades, 2, rows, weights)
                        if texture >= 0:
                            start, columns = levels[texture, level, 0], levels[texture, level, 1]
                            p, q = _mix(uv, 0, (i, j, k), weights), _mix(uv, 1, (i, j, k), weights)
                            p, q, r = _texel(
                                texels, start, columns, levels[texture, level, 2], p, q
                            )
                            red, green, blue = red * p, green * q, blue * r
                        if glint:
                            p, q = _mix(shades, 3, rows, weights), _mix(shades, 4, rows, weights)
                            r = _mix(shades, 5, rows, weights)
                            shine = glint * max(1 - p * p - q * q - r * r, 0) ** 3
                            red, green = (
                                min(red + shine, _BRIGHTEST),
                                min(green + shine, _BRIGHTEST),
                            )
                            blue = min(blue + shine, _BRIGHTEST)
                        colour = int(red) | int(green) << 16 | int(blue) << 32 | 1 << 48
                        _fill(colours, slot, won, colour)
        for y in range(y1 - y0 + 1):
            out = patch[y0 - top + y]
            for x in range(width):
                if slots[y, x] >= 0:
                    total = 0
                    for sample in range(SAMPLES):
                        total += colours[_unsigned(slots[y, x]), sample]
                    red = (total & 0xFFFF) / (SAMPLES * _STEPS)
                    green = (total >> 16 & 0xFFFF) / (SAMPLES * _STEPS)
                    blue = (total >> 32 & 0xFFFF) / (SAMPLES * _STEPS)
                    if channels == 2:
                        out[x, 0] = 0.299 * red + 0.587 * green + 0.114 * blue
                    else:
                        out[x, 0], out[x, 1], out[x, 2] = red, green, blue
                    out[x, channels - 1] = (total >> 48) / SAMPLES
