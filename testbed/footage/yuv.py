"""A window of planar YUV as RGB. Each pixel takes the chroma sample that covers it."""

from functools import cache

import numpy as np

from rbfcore.jit import compiled

_POINT = 13  # binary places; with 16-bit levels, the sums just fit in 32 bits


@cache
def coefficients(red: float, blue: float, bits: int, full_range: bool) -> np.ndarray:
    """For a matrix whose luma has these shares of red and blue."""
    white, unit = 2**bits - 1, 2 ** (bits - 8)
    luma, chroma = (1, 1) if full_range else (white / (219 * unit), white / (224 * unit))
    red_v, blue_u, green = 2 * (1 - red) * chroma, 2 * (1 - blue) * chroma, 1 - red - blue
    gains = np.array([luma, red_v, -blue_u * blue / green, -red_v * red / green, blue_u])
    levels = [0 if full_range else 16 * unit, 128 * unit, white]
    return np.array([*np.round(gains * 2**_POINT), *levels], np.int32)


def to_rgb(
    planes: list[np.ndarray],
    rows: range,
    columns: range,
    shifts: list[int],
    interlaced: bool,
    numbers: np.ndarray,
) -> np.ndarray:
    """`shifts` are the halvings of chroma, down and across."""
    down, across = shifts
    lines = np.arange(rows.start, rows.stop, rows.step)
    # In interlaced video the chroma's rows alternate between the fields too.
    chroma_lines = lines >> (down + 1) << 1 | lines & 1 if interlaced else lines >> down
    # Whole chroma samples are converted, and the window is cut from them.
    first, last = columns[0] >> across, (columns[-1] >> across) + 1
    luma, u, v = (_contiguous(plane) for plane in planes)
    rgb = np.empty((len(rows), (last - first) << across, 3), luma.dtype)
    _convert(luma, u, v, lines, chroma_lines, first, across, numbers, rgb.reshape(len(rows), -1))
    return rgb[:, columns[0] - (first << across) :: columns.step][:, : len(columns)]


def _contiguous(plane: np.ndarray) -> np.ndarray:
    """Only a bottom-up plane is copied. One layout means that the kernel is compiled once."""
    plane = np.ascontiguousarray(plane)
    plane.flags.writeable = False
    return plane


@compiled(nogil=True)
def _convert(
    luma: np.ndarray,
    u: np.ndarray,
    v: np.ndarray,
    lines: np.ndarray,
    chroma_lines: np.ndarray,
    first: int,
    across: int,
    numbers: np.ndarray,
    rgb: np.ndarray,
) -> None:
    # Numba widens every sum to 64 bits, which would halve the speed, so each is narrowed again.
    i32 = np.int32
    gain, red_v, green_u, green_v, blue_u, black, middle, white = numbers
    base, zero = i32((1 << _POINT - 1) - gain * black), i32(0)
    width = rgb.shape[1] // 3
    wide_u, wide_v = np.empty(width, u.dtype), np.empty(width, v.dtype)
    held = -1
    for row in range(len(lines)):
        line = min(chroma_lines[row], len(u) - 1)
        if line != held:
            held = line
            for narrow, wide in ((u[line, first:], wide_u), (v[line, first:], wide_v)):
                if across == 1:  # the usual case, in a form that is vectorised
                    for x in range(width >> 1):
                        wide[2 * x] = wide[2 * x + 1] = narrow[x]
                else:
                    for x in range(width):
                        wide[x] = narrow[x >> across]
        levels, out = luma[lines[row], first << across :], rgb[row]
        for x in range(min(width, len(levels))):
            grey = i32(gain * i32(levels[x]) + base)
            cb, cr = i32(i32(wide_u[x]) - middle), i32(i32(wide_v[x]) - middle)
            red = i32(i32(grey + red_v * cr) >> _POINT)
            green = i32(i32(grey + green_u * cb + green_v * cr) >> _POINT)
            blue = i32(i32(grey + blue_u * cb) >> _POINT)
            out[3 * x] = min(max(red, zero), white)
            out[3 * x + 1] = min(max(green, zero), white)
            out[3 * x + 2] = min(max(blue, zero), white)
