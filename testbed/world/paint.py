"""Drawing kernels. Each pixel depends only on its place in the frame, never on the window."""

import math

import numpy as np

from rbfcore.jit import compiled

OUTLINE_CELL = 6  # texels
_BAND = 32  # rows


@compiled()
def paint_backdrop(
    left: int, top: int, width: int, height: int,
    tile: np.ndarray, shift_x: float, shift_y: float, level: float, gain: float,
    ripple: np.ndarray,
) -> np.ndarray:  # fmt: skip
    """A new canvas that holds `level + gain * tile`, shifted."""
    canvas = np.empty((height, width), np.float32)
    tile_rows, tile_columns = tile.shape[0] - 1, tile.shape[1] - 1
    base = np.float32(level)
    for y in range(height):
        dx, dy = _ripple_at(ripple[0], top + y)
        whole_x, whole_y = math.floor(shift_x + dx), math.floor(shift_y + dy)
        fx, fy = shift_x + dx - whole_x, shift_y + dy - whole_y
        w00, w01 = np.float32(gain * (1 - fx) * (1 - fy)), np.float32(gain * fx * (1 - fy))
        w10, w11 = np.float32(gain * (1 - fx) * fy), np.float32(gain * fx * fy)
        row = (top + y + whole_y) % tile_rows
        x = 0
        while x < width:
            column = (left + x + whole_x) % tile_columns
            run = min(width - x, tile_columns - column)
            a, b, out = tile[row, column:], tile[row + 1, column:], canvas[y, x:]
            for i in range(run):
                out[i] = base + w00 * a[i] + w01 * a[i + 1] + w10 * b[i] + w11 * b[i + 1]
            x += run
    return canvas


@compiled()
def _ripple_at(waves: np.ndarray, position: float) -> tuple[float, float]:
    """The x and y shift from waves given as (axis, wave, [amplitude, wavenumber, phase])."""
    dx = dy = 0.0
    for k in range(waves.shape[1]):
        dx += waves[0, k, 0] * math.sin(waves[0, k, 1] * position + waves[0, k, 2])
        dy += waves[1, k, 0] * math.sin(waves[1, k, 1] * position + waves[1, k, 2])
    return dx, dy


@compiled()
def seen_through_ripple(ripple: np.ndarray, x: float, y: float) -> tuple[float, float]:
    """Where the picture shows a point: the pixel whose shifted line of sight meets it."""
    seen_x, seen_y = x, y
    for _ in range(60):
        by_row, by_column = _ripple_at(ripple[0], seen_y), _ripple_at(ripple[1], seen_x)
        seen_x, seen_y = x - by_row[0] - by_column[0], y - by_row[1] - by_column[1]
    return seen_x, seen_y


@compiled()
def _sample(
    texels: np.ndarray, pose: np.ndarray, ripple: np.ndarray,
    left: int, top: int, width: int, height: int,
) -> np.ndarray:  # fmt: skip
    """The sprite as the picture sees it, with grey and alpha interleaved along each row."""
    ux, uy, u0, vx, vy, v0 = pose[0], pose[1], pose[2], pose[3], pose[4], pose[5]
    column_u, column_v = np.empty(width, np.float32), np.empty(width, np.float32)
    for x in range(width):
        dx, dy = _ripple_at(ripple[1], left + x)
        column_u[x] = ux * (left + x + dx) + uy * dy
        column_v[x] = vx * (left + x + dx) + vy * dy
    flat = texels.ravel()
    stride = np.uint32(2 * texels.shape[1])
    last_u, last_v = np.float32(texels.shape[1] - 2), np.float32(texels.shape[0] - 2)
    layer = np.zeros((height, 2 * width), np.float32)
    places = np.empty(width, np.uint32)
    fus, fvs = np.empty(width, np.float32), np.empty(width, np.float32)
    zero = np.float32(0)
    for y in range(height):
        dx, dy = _ripple_at(ripple[0], top + y)
        row_u = np.float32(u0 + ux * dx + uy * (top + y + dy))
        row_v = np.float32(v0 + vx * dx + vy * (top + y + dy))
        # Addresses first, in a loop that vectorises. Outside, they fall on the clear border.
        for x in range(width):
            u = min(max(column_u[x] + row_u, zero), last_u)
            v = min(max(column_v[x] + row_v, zero), last_v)
            whole_u, whole_v = np.int32(u), np.int32(v)
            fus[x], fvs[x] = u - np.float32(whole_u), v - np.float32(whole_v)
            places[x] = whole_v * stride + 2 * whole_u
        out = layer[y]
        for x in range(width):
            above = np.uint64(places[x])
            below = above + np.uint64(stride)
            alpha, next_alpha = np.uint64(1), np.uint64(3)
            upper = flat[above + alpha] + flat[above + next_alpha]
            if upper + flat[below + alpha] + flat[below + next_alpha] == 0:
                continue
            for channel in range(2):
                here, right = np.uint64(channel), np.uint64(channel + 2)
                a, b = flat[above + here], flat[below + here]
                a += fus[x] * (flat[above + right] - a)
                b += fus[x] * (flat[below + right] - b)
                out[2 * x + channel] = a + fvs[x] * (b - a)
    return layer


@compiled()
def _convolve(layer: np.ndarray, stride: int, weights: np.ndarray) -> np.ndarray:
    """Blur a flat, interleaved layer. The end of each row holds nonsense, and is never read."""
    size = len(layer) - (weights.shape[0] - 1) * stride - 2 * (weights.shape[1] - 1)
    result = np.zeros(size, np.float32)
    for j in range(weights.shape[0]):
        for i in range(weights.shape[1]):
            weight = weights[j, i]
            if weight:
                source = layer[j * stride + 2 * i :]
                for k in range(size):
                    result[k] += weight * source[k]
    return result


@compiled()
def _streak(dx: float, dy: float) -> np.ndarray:
    """The weights that smear a point evenly along (dx, dy), centred on it."""
    reach_x, reach_y = int(abs(dx) / 2) + 1, int(abs(dy) / 2) + 1
    weights = np.zeros((2 * reach_y + 1, 2 * reach_x + 1), np.float32)
    steps = 2 * (reach_x + reach_y)
    for step in range(steps):
        along = (step + 0.5) / steps - 0.5
        x, y = reach_x + dx * along, reach_y + dy * along
        for j in range(int(y), int(y) + 2):
            for i in range(int(x), int(x) + 2):
                weights[j, i] += (1 - abs(x - i)) * (1 - abs(y - j)) / steps
    return weights


@compiled()
def _band_extents(
    outline: np.ndarray,
    pose: np.ndarray,
    reach: float,
    left: int,
    top: int,
    width: int,
    height: int,
) -> np.ndarray:
    """For each band of a window's rows, the columns within `reach` of the sprite's outline."""
    ux, uy, u0, vx, vy, v0 = pose[0], pose[1], pose[2], pose[3], pose[4], pose[5]
    inverse = 1 / (ux * vy - uy * vx)
    reach += OUTLINE_CELL * inverse * max(abs(vy) + abs(uy), abs(vx) + abs(ux)) / 2
    extents = np.empty((-(-height // _BAND), 2))
    extents[:, 0], extents[:, 1] = width, 0
    for k in range(len(outline)):
        u, v = outline[k, 0] - u0, outline[k, 1] - v0
        x, y = (vy * u - uy * v) * inverse - left, (ux * v - vx * u) * inverse - top
        first, last = math.floor((y - reach) / _BAND), math.floor((y + reach) / _BAND)
        for band in range(max(first, 0), min(last + 1, len(extents))):
            extents[band, 0] = min(extents[band, 0], max(x - reach, 0))
            extents[band, 1] = max(extents[band, 1], min(x + reach + 1, width))
    return extents


@compiled()
def paint_sprite(
    canvas: np.ndarray, left: int, top: int,
    texels: np.ndarray, outline: np.ndarray, pose: np.ndarray, lens: np.ndarray, ripple: np.ndarray,
    opacity: float, haze: float, haze_level: float,
) -> None:  # fmt: skip
    """Lay a blurred sprite over the canvas. `lens` is a one-row blur, used on both axes.

    `pose` holds the map from picture to texel (6), and the motion during the exposure (2).
    It goes band by band, to skip the empty sky between wings and tail.
    """
    moving = pose[6] != 0 or pose[7] != 0
    streak = _streak(pose[6], pose[7]) if moving else np.ones((1, 1), np.float32)
    pad_x, pad_y = lens.size // 2 + streak.shape[1] // 2, lens.size // 2 + streak.shape[0] // 2
    reach = max(pad_x, pad_y) + np.sum(ripple[:, 0, :, 0]) + 1
    extents = _band_extents(outline, pose, reach, left, top, canvas.shape[1], canvas.shape[0])
    own, cover = np.float32(opacity * (1 - haze)), np.float32(opacity)
    veil = np.float32(opacity * haze * haze_level)
    for band in range(len(extents)):
        x0, y0 = int(extents[band, 0]), band * _BAND
        width, height = int(extents[band, 1]) - x0, min(_BAND, canvas.shape[0] - y0)
        if width <= 0:
            continue
        stride = 2 * (width + 2 * pad_x)
        layer = _sample(
            texels,
            pose,
            ripple,
            left + x0 - pad_x,
            top + y0 - pad_y,
            stride // 2,
            height + 2 * pad_y,
        ).ravel()
        layer = _convolve(_convolve(layer, stride, lens.reshape(-1, 1)), stride, lens)
        if moving:
            layer = _convolve(layer, stride, streak)
        for y in range(height):
            out, source = canvas[y0 + y, x0:], layer[y * stride :]
            for x in range(width):
                out[x] += own * source[2 * x] + (veil - cover * out[x]) * source[2 * x + 1]
