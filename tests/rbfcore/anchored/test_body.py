"""A nose before a ground that spoils its outline, on pictures whose truth is exact."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from rbfcore import AnchoredTracker
from rbfcore.anchored.constants import FITTED

ROWS, COLUMNS = 180, 240
SKY = 170


def before(draw, ground, tag, frame):
    """The dart is drawn on its sky, which is then changed for the ground."""
    figure = draw(tag)
    cover = ndimage.grey_closing(np.clip(abs(figure - SKY) / 45, 0, 1), 5)
    noise = np.random.default_rng(frame).normal(0, 1.5, figure.shape)
    return figure + (1 - cover) * (ground - SKY) + noise


def gravel(seed):
    white = np.random.default_rng(seed).standard_normal((ROWS, 3 * COLUMNS))
    return 130 + 260 * ndimage.gaussian_filter(white, 1.5)


def misses(frames, tags):
    tracker = AnchoredTracker()
    tracker.start(next(frames), tags[0])
    found = [tracker.update(frame) for frame in frames]
    return [
        math.dist(e[:2], tag) if e else math.inf for e, tag in zip(found, tags[1:], strict=True)
    ]


def on_gravel(draw, seed):
    ground, tags = gravel(seed), [(120.3 + 0.4 * n, 80.6 + 0.3 * n) for n in range(40)]
    frames = (before(draw, ground[:, n : n + COLUMNS], tag, n) for n, tag in enumerate(tags))
    return misses(frames, tags)


@pytest.mark.parametrize("seed", range(3))
def test_a_nose_that_is_marked_on_a_busy_ground_does_not_stay_with_it(draw, seed):
    assert max(on_gravel(draw, seed)[5:]) < 1


def test_without_the_body_it_does_worse_there(draw, monkeypatch):
    monkeypatch.setattr(AnchoredTracker, "constants", replace(FITTED, least_grip=math.inf))
    assert max(max(on_gravel(draw, seed)[5:]) for seed in range(3)) > 4


def test_a_nose_is_carried_across_a_band_of_its_own_shade(draw):
    tags, columns = [(120.3 + 0.3 * n, 80.6) for n in range(70)], np.arange(COLUMNS)
    bands = (np.where(abs(columns - 200 + 1.5 * n) < 14, 60.0, SKY) for n in range(70))
    frames = (before(draw, band, tags[n], n) for n, band in enumerate(bands))
    found = np.array(misses(frames, tags))
    assert np.isinf(found).sum() <= 2
    assert found[np.isfinite(found)].max() < 1


def test_a_drone_is_not_carried_off_by_the_trees_below_it():
    ys, xs = np.indices((ROWS, COLUMNS))
    trees = np.where(ys > 95, gravel(0)[:, :COLUMNS] / 2, SKY)
    tags = [(100 + 1.2 * n, 84 - 1.1 * n) for n in range(30)]
    frames = (trees - 70 * np.exp(-((xs - x) ** 2 + (ys - y) ** 2) / 6) for x, y in tags)
    assert max(misses(frames, tags)) < 0.5
