"""Profile features, and the exhaustive scan of a search region by every neuron.

A profile is a region's column means, then its row means, over at most 32 bins each.
"""

from typing import Any

import numpy as np

from rbfcore.jit import compiled

BINS = 32
GROUPS = 4  # runs of bins a side, in the coarse profile that rules positions out
ROUNDING_MARGIN = np.float32(1.001)

# The loops use no views, whose references are counted, and indices that cannot wrap round.
_unsigned: Any = np.uint64


def bin_edges(region: int) -> np.ndarray:
    """The pixel offsets at which a region's bins begin, and at which the last ends."""
    return np.linspace(0, region, min(BINS, region) + 1).round().astype(np.int64)


@compiled()
def _integral(window: np.ndarray) -> np.ndarray:
    """Four rows go together, as each sum along a row must wait for the one before."""
    side = len(window)
    integral = np.empty((side + 1, side + 1))
    integral[0], integral[:, 0] = 0.0, 0.0
    for first in range(0, side, 4):
        y = min(first, side - 4)
        pixels, rows = window[y : y + 4], integral[y : y + 5, 1:]
        a = b = c = d = 0.0
        for x in range(side):
            a, b, c, d = a + pixels[0, x], b + pixels[1, x], c + pixels[2, x], d + pixels[3, x]
            rows[1, x] = total = rows[0, x] + a
            rows[2, x] = total = total + b
            rows[3, x] = total = total + c
            rows[4, x] = total + d
    return integral


@compiled()
def _strip_sums(window: np.ndarray, region: int) -> tuple[np.ndarray, np.ndarray]:
    """Running sums along every horizontal and every vertical strip one region thick."""
    side = len(window)
    positions = side - region + 1
    integral = _integral(window)
    across, down = np.empty((positions, side + 1)), np.empty((side + 1, positions))
    for y in range(positions):
        for x in range(side + 1):
            across[y, x] = integral[_unsigned(y + region), x] - integral[y, x]
    for y in range(side + 1):
        for x in range(positions):
            down[y, x] = integral[y, _unsigned(x + region)] - integral[y, x]
    return across, down


@compiled(forceinline=True, error_model="numpy")
def _fill_profile(
    across: np.ndarray,
    down: np.ndarray,
    x: int,
    y: int,
    edges: np.ndarray,
    per_pixel: np.ndarray,
    raw: bool,
    found: np.ndarray,
    index: int,
) -> None:
    bins, region = len(per_pixel), edges[-1]
    column, row = across[y, x], down[y, x]
    mean = 0.0 if raw else (across[y, x + region] - column) / region**2
    for k in range(bins):
        next_column = across[_unsigned(y), _unsigned(x + edges[k + 1])]
        next_row = down[_unsigned(y + edges[k + 1]), _unsigned(x)]
        found[_unsigned(index), k] = (next_column - column) * per_pixel[k] - mean
        found[_unsigned(index), _unsigned(bins + k)] = (next_row - row) * per_pixel[k] - mean
        column, row = next_column, next_row


@compiled()
def _per_pixel(edges: np.ndarray) -> np.ndarray:
    """One over the number of pixels in each bin."""
    shares = np.empty(len(edges) - 1)
    for k in range(len(shares)):
        shares[k] = 1.0 / ((edges[k + 1] - edges[k]) * edges[-1])
    return shares


@compiled()
def profiles(window: np.ndarray, corners: np.ndarray, edges: np.ndarray, raw: bool) -> np.ndarray:
    """The profiles of the regions of a square window whose top-left pixels are `corners`."""
    across, down = _strip_sums(window, edges[-1])
    per_pixel = _per_pixel(edges)
    found = np.empty((len(corners), 2 * len(per_pixel)), np.float32)
    for i in range(len(corners)):
        _fill_profile(across, down, corners[i, 0], corners[i, 1], edges, per_pixel, raw, found, i)
    return found


@compiled(fastmath={"reassoc"}, forceinline=True)
def _l1(a: np.ndarray, i: int, b: np.ndarray, j: int) -> np.float32:
    """Between a row of each."""
    total = np.float32(0)
    for k in range(a.shape[1]):
        total += abs(a[i, k] - b[j, k])
    return total


@compiled(forceinline=True)
def _bound(coarse: np.ndarray, x: int, prototypes: np.ndarray, n: int) -> np.float32:
    total = abs(coarse[0, x] - prototypes[n, 0])
    for g in range(1, 2 * GROUPS):
        total += abs(coarse[g, x] - prototypes[n, g])
    return total


@compiled(fastmath={"reassoc"}, error_model="numpy")
def scan(
    window: np.ndarray, prototypes: np.ndarray, radii: np.ndarray, edges: np.ndarray, raw: bool
) -> np.ndarray:
    """Every firing in a square window, as rows of (left, top, neuron, distance).

    Adding runs of bins together can only shorten an L1 distance. So a position whose 8 coarse
    values are already out of a neuron's reach is skipped, and no firing is missed.
    """
    bins, region = len(edges) - 1, edges[-1]
    positions = len(window) - region + 1
    across, down = _strip_sums(window, region)
    per_pixel = _per_pixel(edges)
    widest = -(-region // bins)
    coarse_prototypes = np.zeros((len(radii), 2 * GROUPS), np.float32)
    for g in range(GROUPS):
        for k in range(g * bins // GROUPS, (g + 1) * bins // GROUPS):
            width = (edges[k + 1] - edges[k]) / widest
            for n in range(len(radii)):
                coarse_prototypes[n, g] += prototypes[n, k] * width
                coarse_prototypes[n, GROUPS + g] += prototypes[n, bins + k] * width

    means = np.zeros(positions)
    lanes = -(-positions // 8) * 8  # whole vectors, so that the inner loop has no slow tail
    coarse = np.full((2 * GROUPS, lanes), np.inf, np.float32)
    bounds = np.empty(lanes, np.float32)
    row_profiles = np.empty((positions, 2 * bins), np.float32)
    filled_on_row = np.full(positions, -1)
    firings = np.empty((2 * positions * len(radii), 4))
    count = 0
    scale = 1.0 / (region * widest)
    for y in range(positions):
        if count + positions * len(radii) > len(firings):
            firings = np.concatenate((firings, np.empty_like(firings)))
        if not raw:
            for x in range(positions):
                means[x] = (across[y, _unsigned(x + region)] - across[y, x]) * (1.0 / region)
        for g in range(GROUPS):
            low, high = edges[g * bins // GROUPS], edges[(g + 1) * bins // GROUPS]
            for x in range(positions):
                level = means[x] * (high - low)
                columns = across[y, _unsigned(x + high)] - across[y, _unsigned(x + low)]
                rows = down[_unsigned(y + high), x] - down[_unsigned(y + low), x]
                coarse[g, x] = (columns - level) * scale
                coarse[GROUPS + g, x] = (rows - level) * scale
        for n in range(len(radii)):
            reach = radii[n] * ROUNDING_MARGIN
            near = False
            for x in range(lanes):
                near |= _bound(coarse, x, coarse_prototypes, n) < reach
            if not near:
                continue
            for x in range(lanes):
                bounds[x] = _bound(coarse, x, coarse_prototypes, n)
            for x in range(positions):
                if bounds[x] < reach:
                    if filled_on_row[x] != y:
                        _fill_profile(across, down, x, y, edges, per_pixel, raw, row_profiles, x)
                        filled_on_row[x] = y
                    distance = _l1(row_profiles, x, prototypes, n)
                    if distance < radii[n]:
                        firings[count, 0], firings[count, 1] = x, y
                        firings[count, 2], firings[count, 3] = n, distance
                        count += 1
    return firings[:count]
