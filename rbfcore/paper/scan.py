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


@compiled(forceinline=True)
def _fill_across(integral: np.ndarray, y: int, region: int, across: np.ndarray) -> None:
    """The running sums along the horizontal strip, one region thick, whose top row is `y`."""
    for x in range(len(across)):
        across[x] = integral[_unsigned(y + region), x] - integral[_unsigned(y), x]


@compiled()
def _sums_down(integral: np.ndarray, region: int) -> np.ndarray:
    """The running sums down every vertical strip that is one region thick.

    NaN pads each row to whole vectors, so that later loops over it have no slow tail.
    """
    positions = len(integral) - region
    down = np.empty((len(integral), -(-positions // 16) * 16))
    down[:, positions:] = np.nan
    for y in range(len(down)):
        for x in range(positions):
            down[y, x] = integral[y, _unsigned(x + region)] - integral[y, x]
    return down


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
    column, row = across[x], down[y, x]
    mean = 0.0 if raw else (across[x + region] - column) / region**2
    for k in range(bins):
        next_column = across[_unsigned(x + edges[k + 1])]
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
    integral = _integral(window)
    across, down = np.empty(len(integral)), _sums_down(integral, edges[-1])
    per_pixel = _per_pixel(edges)
    found = np.empty((len(corners), 2 * len(per_pixel)), np.float32)
    for i in range(len(corners)):
        _fill_across(integral, corners[i, 1], edges[-1], across)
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
    """From the runs of rows alone."""
    total = abs(coarse[0, x] - prototypes[n, 0])
    for g in range(1, GROUPS):
        total += abs(coarse[g, x] - prototypes[n, g])
    return total


@compiled(forceinline=True)
def _any_within(coarse: np.ndarray, prototypes: np.ndarray, n: int, reach: np.float32) -> bool:
    near = False
    for x in range(coarse.shape[1]):
        near |= _bound(coarse, x, prototypes, n) < reach
    return near


@compiled()
def _enclosing(prototypes: np.ndarray, radii: np.ndarray) -> tuple[np.ndarray, np.float32]:
    """A prototype, and a reach about it that takes in those of all these."""
    centre, reach = np.zeros((1, GROUPS), np.float32), np.float32(0)
    for n in range(len(radii)):
        for g in range(GROUPS):
            if np.isfinite(
                prototypes[n, g]
            ):  # one that was taught on a gap must not blind the rest
                centre[0, g] += prototypes[n, g] / len(radii)
    for n in range(len(radii)):
        reach = np.fmax(reach, _l1(prototypes, n, centre, 0) + radii[n])
    return centre, reach * ROUNDING_MARGIN


@compiled()
def _coarse_prototypes(bins: np.ndarray, edges: np.ndarray, widest: int) -> np.ndarray:
    """From the prototypes' column means, or from their row means."""
    count = len(edges) - 1
    coarse = np.zeros((len(bins), GROUPS), np.float32)
    for g in range(GROUPS):
        for k in range(g * count // GROUPS, (g + 1) * count // GROUPS):
            width = (edges[k + 1] - edges[k]) / widest
            for n in range(len(bins)):
                coarse[n, g] += bins[n, k] * width
    return coarse


@compiled(fastmath={"reassoc"}, error_model="numpy")
def scan(
    window: np.ndarray, prototypes: np.ndarray, radii: np.ndarray, edges: np.ndarray, raw: bool
) -> np.ndarray:
    """Every firing in a square window, as rows of (left, top, neuron, distance).

    Adding runs of bins together can only shorten an L1 distance. So a position whose 8 coarse
    values are already out of a neuron's reach is skipped, and no firing is missed. The 4 that
    come from its rows are tried first, as they alone rule out most rows of positions.
    """
    bins, region = len(edges) - 1, edges[-1]
    positions = len(window) - region + 1
    integral = _integral(window)
    across, down = np.empty(len(integral)), _sums_down(integral, region)
    per_pixel = _per_pixel(edges)
    widest = -(-region // bins)
    column_prototypes = _coarse_prototypes(prototypes[:, :bins], edges, widest)
    row_prototypes = _coarse_prototypes(prototypes[:, bins:], edges, widest)
    coarse_prototypes = np.concatenate((row_prototypes, column_prototypes), axis=1)
    centre, common_reach = _enclosing(row_prototypes, radii)

    lanes, mean_share = down.shape[1], 0.0 if raw else 1.0 / region
    ends = edges[0], edges[bins // 4], edges[bins // 2], edges[3 * bins // 4], region  # of GROUPS
    coarse = np.full((2 * GROUPS, lanes), np.inf, np.float32)
    rows, columns = coarse[:GROUPS], coarse[GROUPS:]
    bounds = np.empty(lanes, np.float32)
    row_profiles = np.empty((positions, 2 * bins), np.float32)
    filled_on_row = np.full(positions, -1)
    firings = np.empty((2 * positions * len(radii), 4))
    count = 0
    scale = 1.0 / (region * widest)
    for y in range(positions):
        if count + positions * len(radii) > len(firings):
            firings = np.concatenate((firings, np.empty_like(firings)))
        for x in range(lanes):
            mean = (down[_unsigned(y + region), x] - down[y, x]) * mean_share
            for g in range(GROUPS):
                total = down[_unsigned(y + ends[g + 1]), x] - down[_unsigned(y + ends[g]), x]
                rows[g, x] = (total - mean * (ends[g + 1] - ends[g])) * scale
        if not _any_within(rows, centre, 0, common_reach):
            continue
        has_columns = False
        for n in range(len(radii)):
            reach = radii[n] * ROUNDING_MARGIN
            if not has_columns:
                if not _any_within(rows, row_prototypes, n, reach):
                    continue
                has_columns = True
                _fill_across(integral, y, region, across)
                for x in range(positions):
                    mean = (across[_unsigned(x + region)] - across[x]) * mean_share
                    for g in range(GROUPS):
                        total = across[_unsigned(x + ends[g + 1])] - across[_unsigned(x + ends[g])]
                        columns[g, x] = (total - mean * (ends[g + 1] - ends[g])) * scale
            near = False
            for x in range(lanes):
                bound = np.float32(0)
                for g in range(2 * GROUPS):
                    bound += abs(coarse[g, x] - coarse_prototypes[n, g])
                bounds[x] = bound
                near |= bound < reach
            if not near:
                continue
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
