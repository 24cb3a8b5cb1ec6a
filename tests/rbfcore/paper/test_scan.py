"""The scan kernel against a plain NumPy statement of it."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

from rbfcore.paper.scan import bin_edges, profiles, scan


def all_profiles(window, region, raw):
    patches = sliding_window_view(window.astype(float), (region, region))
    bins = list(pairwise(bin_edges(region)))
    columns = [patches[..., :, a:b].mean(axis=(-2, -1)) for a, b in bins]
    rows = [patches[..., a:b, :].mean(axis=(-2, -1)) for a, b in bins]
    found = np.stack(columns + rows, axis=-1)
    return found if raw else found - patches.mean(axis=(-2, -1))[..., None]


def check_scan(seed, region, search, raw, quantile):
    rng = np.random.default_rng(seed)
    window = rng.normal(0, 3, (search, search)).cumsum(axis=0).cumsum(axis=1).astype(np.float32)
    everywhere = all_profiles(window, region, raw)
    flat = everywhere.reshape(-1, everywhere.shape[-1])
    prototypes = (rng.choice(flat, 3) + rng.normal(0, 0.5, flat.shape[1])).astype(np.float32)
    distances = np.abs(everywhere[:, :, None] - prototypes).sum(axis=-1)
    radii = np.quantile(distances, quantile, axis=(0, 1)).astype(np.float32)

    firings = scan(window, prototypes, radii, bin_edges(region), raw)

    x, y, neuron = firings[:, :3].astype(int).T
    fired = np.zeros(distances.shape, int)
    np.add.at(fired, (y, x, neuron), 1)
    clear_cut = np.abs(distances - radii) > 1e-4 * radii + 1e-3
    assert np.array_equal(fired[clear_cut], (distances < radii)[clear_cut])
    assert firings[:, 3] == pytest.approx(distances[y, x, neuron], rel=1e-4, abs=1e-2)
    return fired


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize("quantile", [0.01, 0.9])
def test_the_papers_scan_covers_69_by_69_positions(raw, quantile):
    fired = check_scan(1, 32, 100, raw, quantile)
    assert fired.shape == (69, 69, 3)
    assert fired.mean() == pytest.approx(quantile, abs=0.002)


@given(st.integers(0, 999), st.integers(8, 80), st.integers(2, 20), st.booleans())
def test_no_firing_is_missed_at_any_size(seed, region, room, raw):
    check_scan(seed, region, region + room, raw, 0.2)


def test_a_profile_is_column_means_then_row_means():
    window = np.zeros((32, 32), np.float32)
    window[3, 10] = 64
    expected = np.zeros(64)
    expected[[10, 32 + 3]] = 2
    corner = np.zeros((1, 2), np.int64)
    assert profiles(window, corner, bin_edges(32), True)[0] == pytest.approx(expected)
    assert profiles(window, corner, bin_edges(32), False)[0] == pytest.approx(expected - 1 / 16)


def test_a_prototype_of_nan_leaves_the_others_firing():
    window, edges = np.random.default_rng(0).random((40, 40), np.float32), bin_edges(32)
    prototypes = profiles(window, np.array([(1, 1), (3, 5)]), edges, False)
    prototypes[0] = np.nan
    firings = scan(window, prototypes, np.full(2, 0.01, np.float32), edges, False)
    assert firings[:, :3].tolist() == [[3, 5, 1]]
