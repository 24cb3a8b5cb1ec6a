"""Drawing kernels. Each pixel depends only on its place in the frame, never on the window."""

import math

import numpy as np

from rbfcore.jit import compiled

OUTLINE_CELL = 6  # texels
_BAND = 32  # rows
_TAPS = 5  # weights added in one pass over a layer
_LONGEST = 200.0  # pixels of streak


@compiled()
def paint_backdrop(
    left: int, top: int, width: int, height: int,
    tile: np.ndarray, repeat_from: int, slide: np.ndarray, level: float, gain: float,
    ripple: np.ndarray,
) -> np.ndarray:  # fmt: skip
    """A new canvas that holds `level + gain * tile`. `slide` is its shift, and that for each row.

    With `repeat_from`, only the tile's rows from there on repeat, and its first row lies above it.
    """
    tile_rows, tile_columns, channels = tile.shape[0] - 1, tile.shape[1] - 1, tile.shape[2]
    canvas = np.empty(height * width * channels, np.float32)
    texels, stride, by_row = tile.ravel(), tile.shape[1] * channels, ripple[0]
    base = np.float32(level)
    for y in range(height):
        dx, dy = _ripple_at(by_row, top + y)
        shift_x, shift_y = slide[0] + slide[2] * (top + y), slide[1] + slide[3] * (top + y)
        shift_x, shift_y = shift_x + dx + slide[2] * dy, shift_y + dy + slide[3] * dy
        whole_x, whole_y = math.floor(shift_x), math.floor(shift_y)
        fx, fy = shift_x - whole_x, shift_y - whole_y
        w00, w01 = np.float32(gain * (1 - fx) * (1 - fy)), np.float32(gain * fx * (1 - fy))
        w10, w11 = np.float32(gain * (1 - fx) * fy), np.float32(gain * fx * fy)
        row = top + y + whole_y
        if row < repeat_from and repeat_from:
            row = max(row, 0)
        else:
            row = repeat_from + (row - repeat_from) % (tile_rows - repeat_from)
        x = 0
        while x < width:
            column = (left + x + whole_x) % tile_columns
            run = min(width - x, tile_columns - column)
            a, step = np.uint64(row * stride + column * channels), np.uint64(channels)
            b, to = a + np.uint64(stride), np.uint64((y * width + x) * channels)
            for i in range(np.uint64(run * channels)):
                upper = base + w00 * texels[a + i] + w01 * texels[a + step + i]
                canvas[to + i] = upper + w10 * texels[b + i] + w11 * texels[b + step + i]
            x += run
    return canvas.reshape(height, width, channels)


@compiled()
def tinted(relief: np.ndarray, base: np.ndarray, tint: np.ndarray) -> np.ndarray:
    """The RGB canvas `base + tint * relief`."""
    canvas = np.empty((relief.shape[0], relief.shape[1], 3), np.float32)
    levels, out = relief.ravel(), canvas.ravel()
    red, green, blue = np.float32(base[0]), np.float32(base[1]), np.float32(base[2])
    redder, greener, bluer = np.float32(tint[0]), np.float32(tint[1]), np.float32(tint[2])
    for i in range(len(levels)):
        level = levels[i]
        out[3 * i], out[3 * i + 1] = red + redder * level, green + greener * level
        out[3 * i + 2] = blue + bluer * level
    return canvas


@compiled(forceinline=True)
def _ripple_at(waves: np.ndarray, position: float) -> tuple[float, float]:
    """The x and y shift from waves given as (axis, wave, [amplitude, wavenumber, phase])."""
    dx = dy = 0.0
    for k in range(waves.shape[1]):
        dx += waves[0, k, 0] * math.sin(waves[0, k, 1] * position + waves[0, k, 2])
        dy += waves[1, k, 0] * math.sin(waves[1, k, 1] * position + waves[1, k, 2])
    return dx, dy


@compiled()
def seen_through_ripples(ripples: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Where the picture shows each point: the pixel whose shifted line of sight meets it."""
    seen = np.empty((len(points), 2))
    for n in range(len(points)):
        seen_x, seen_y = x, y = points[n, 0], points[n, 1]
        for _ in range(60):
            by_row, by_column = _ripple_at(ripples[n, 0], seen_y), _ripple_at(ripples[n, 1], seen_x)
            seen_x, seen_y = x - by_row[0] - by_column[0], y - by_row[1] - by_column[1]
        seen[n, 0], seen[n, 1] = seen_x, seen_y
    return seen


@compiled(inline="always")
def _keys(t: float) -> tuple[float, float, float, float]:
    """Keys's cubic weights for the four pixels about a point. They blur less than linear ones."""
    s = 1 - t
    return -t * s * s / 2, 1 + t * t * (1.5 * t - 2.5), 1 + s * s * (1.5 * s - 2.5), -s * t * t / 2


@compiled()
def resampled(
    source: np.ndarray, source_left: int, source_top: int,
    left: int, top: int, width: int, height: int, ripple: np.ndarray, radial: np.ndarray,
) -> np.ndarray:  # fmt: skip
    """A window, as seen through ripples or a lens. `radial` is its centre, 1/r² and distortion."""
    channels = source.shape[2]
    window, flat = np.empty((height, width, channels), np.float32), source.ravel()
    stride, step = np.uint64(source.shape[1] * channels), np.uint64(channels)
    by_column = np.empty((width, 2))
    for x in range(width):
        by_column[x, 0], by_column[x, 1] = _ripple_at(ripple[1], left + x)
    for y in range(height):
        dx, dy = _ripple_at(ripple[0], top + y)
        for x in range(width):
            across, down = left + x - radial[0], top + y - radial[1]
            swell = radial[3] * min((across * across + down * down) * radial[2], 1)
            u = left + x + dx + by_column[x, 0] + swell * across
            v = top + y + dy + by_column[x, 1] + swell * down
            column, row = math.floor(u), math.floor(v)
            (a, b, c, d), by_row = _keys(u - column), _keys(v - row)
            first = ((row - 1 - source_top) * source.shape[1] + column - 1 - source_left) * channels
            for channel in range(channels):
                at, total = np.uint64(first + channel), 0.0
                for weight in by_row:
                    near = a * flat[at] + b * flat[at + step]
                    far = c * flat[at + step + step] + d * flat[at + step + step + step]
                    total += weight * (near + far)
                    at += stride
                window[y, x, channel] = total
    return window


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
                layer[y, np.uint64(2 * x + channel)] = a + fvs[x] * (b - a)
    return layer


@compiled()
def _convolve(layer: np.ndarray, stride: int, channels: int, weights: np.ndarray) -> np.ndarray:
    """Blur a flat, interleaved layer. The end of each row holds nonsense, and is never read."""
    size = len(layer) - (weights.shape[0] - 1) * stride - channels * (weights.shape[1] - 1)
    room, count = weights.size + _TAPS, 0
    taps, offsets = np.zeros(room, np.float32), np.zeros(room, np.uint64)
    for j in range(weights.shape[0]):
        for i in range(weights.shape[1]):
            if weights[j, i]:
                taps[count], offsets[count] = weights[j, i], j * stride + channels * i
                count += 1
    result = np.zeros(size, np.float32)
    for first in range(0, count, _TAPS):
        a, b, c, d, e = taps[first : first + _TAPS]
        p, q, r, s, t = offsets[first : first + _TAPS]
        for k in range(np.uint64(len(result))):
            total = result[k] + a * layer[p + k] + b * layer[q + k] + c * layer[r + k]
            result[k] = total + d * layer[s + k] + e * layer[t + k]
    return result


@compiled()
def streak_weights(dx: float, dy: float) -> np.ndarray:
    """The weights that smear a point evenly along (dx, dy), centred on it."""
    if dx == 0 and dy == 0:
        return np.ones((1, 1), np.float32)
    dx, dy = min(max(dx, -_LONGEST), _LONGEST), min(max(dy, -_LONGEST), _LONGEST)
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
    """For each band of a window's rows, the left, top, right and bottom of what may be covered.

    That is whatever is within `reach` of the sprite's outline, or between two parts of it.
    """
    ux, uy, u0, vx, vy, v0 = pose[0], pose[1], pose[2], pose[3], pose[4], pose[5]
    inverse = 1 / (ux * vy - uy * vx)
    reach += OUTLINE_CELL * inverse * max(abs(vy) + abs(uy), abs(vx) + abs(ux)) / 2
    extents = np.empty((-(-height // _BAND), 4))
    extents[:, :2], extents[:, 2:] = np.inf, -np.inf
    for k in range(len(outline)):
        u, v = outline[k, 0] - u0, outline[k, 1] - v0
        x, y = (vy * u - uy * v) * inverse - left, (ux * v - vx * u) * inverse - top
        first, last = math.floor((y - reach) / _BAND), math.floor((y + reach) / _BAND)
        for band in range(max(first, 0), min(last + 1, len(extents))):
            extents[band, 0] = min(extents[band, 0], x - reach)
            extents[band, 2] = max(extents[band, 2], x + reach + 1)
            if -reach - 1 < x < width + reach:
                extents[band, 1] = min(extents[band, 1], y - reach)
                extents[band, 3] = max(extents[band, 3], y + reach + 1)
    boxes = np.empty(extents.shape, np.int64)
    for band in range(len(extents)):
        x0, y0, x1, y1 = extents[band, 0], extents[band, 1], extents[band, 2], extents[band, 3]
        if x0 < 0 and x1 > width:  # a row may be covered from side to side
            y0, y1 = 0, height
        first, last = band * _BAND, min((band + 1) * _BAND, height)
        boxes[band, 0], boxes[band, 2] = min(max(x0, 0), width), min(max(x1, 0), width)
        boxes[band, 1], boxes[band, 3] = min(max(y0, first), last), min(max(y1, first), last)
    return boxes


@compiled()
def blurred(
    layer: np.ndarray, stride: int, channels: int, lens: np.ndarray, streak: np.ndarray
) -> np.ndarray:
    """A flat layer, less the margin that the blurs need. `lens` is one row, used on both axes."""
    if lens.size > 1:
        layer = _convolve(layer, stride, channels, lens.reshape(-1, 1))
        layer = _convolve(layer, stride, channels, lens)
    return _convolve(layer, stride, channels, streak) if streak.size > 1 else layer


@compiled()
def lay_over(
    canvas: np.ndarray, x0: int, y0: int, width: int, height: int,
    layer: np.ndarray, stride: int, channels: int, look: np.ndarray,
) -> None:  # fmt: skip
    """Blend in a flat layer of premultiplied grey or RGB, and alpha.

    `look` is the gain on its own light, its opacity, and the haze added in each channel.
    """
    own, cover = np.float32(look[0]), np.float32(look[1])
    red, green, blue = np.float32(look[2]), np.float32(look[3]), np.float32(look[4])
    colours, lines = canvas.shape[2], canvas.reshape(len(canvas), -1)
    for y in range(height):
        out, source = lines[y0 + y, x0 * colours :], layer[y * stride :]
        if colours == 1:
            for x in range(width):
                out[x] += own * source[2 * x] + (red - cover * out[x]) * source[2 * x + 1]
            continue
        step = np.uint64(channels > 2)  # a grey layer serves all three
        for x in range(width):
            at, to, one = np.uint64(channels * x), np.uint64(3 * x), np.uint64(1)
            alpha = source[at + step + step + one]
            if alpha != 0:
                clear = np.float32(1) - cover * alpha
                out[to] = clear * out[to] + own * source[at] + red * alpha
                at, to = at + step, to + one
                out[to] = clear * out[to] + own * source[at] + green * alpha
                at, to = at + step, to + one
                out[to] = clear * out[to] + own * source[at] + blue * alpha


@compiled()
def paint_sprite(
    canvas: np.ndarray, left: int, top: int,
    texels: np.ndarray, outline: np.ndarray, pose: np.ndarray, lens: np.ndarray, ripple: np.ndarray,
    look: np.ndarray,
) -> None:  # fmt: skip
    """Lay a blurred sprite over the canvas.

    `pose` holds the map from picture to texel (6), and the motion during the exposure (2).
    It goes band by band, to skip the empty sky between wings and tail.
    """
    streak = streak_weights(pose[6], pose[7])
    pad_x, pad_y = lens.size // 2 + streak.shape[1] // 2, lens.size // 2 + streak.shape[0] // 2
    reach = max(pad_x, pad_y) + 1.0
    for amplitude in ripple[:, 0, :, 0].flat:  # a kernel with np.sum imports SciPy as it loads
        reach += amplitude
    extents = _band_extents(outline, pose, reach, left, top, canvas.shape[1], canvas.shape[0])
    channels = texels.shape[2]
    for band in range(len(extents)):
        x0, y0 = extents[band, 0], extents[band, 1]
        width, height = extents[band, 2] - x0, extents[band, 3] - y0
        if width <= 0 or height <= 0:
            continue
        columns, rows = width + 2 * pad_x, height + 2 * pad_y
        layer = _sample(texels, pose, ripple, left + x0 - pad_x, top + y0 - pad_y, columns, rows)
        soft = blurred(layer.ravel(), channels * columns, channels, lens, streak)
        lay_over(canvas, x0, y0, width, height, soft, channels * columns, channels, look)
