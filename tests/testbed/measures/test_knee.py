"""The knee, on planted curves."""

import numpy as np
import pytest
from scipy.signal import lfilter

from testbed.measures.knee import find_trend

FRAMES = np.arange(300)


def trends(curve, count=200, frames=FRAMES):
    """Under noise of 0.3 px that is correlated at 0.8."""
    white = np.random.default_rng(7).standard_normal((count, 400))
    noise = lfilter([0.3 * 0.6], [1, -0.8], white)[:, 100:]
    return [find_trend(frames, (curve + each)[frames], 16) for each in noise]


@pytest.mark.parametrize("knee", [60, 200, 240])
def test_a_planted_knee_is_found_with_its_interval_and_rates(knee):
    found = [t for t in trends(1 + 0.01 * FRAMES + 0.05 * (FRAMES - knee).clip(0)) if t.knee]
    assert sum(abs(t.knee - knee) <= 15 for t in found) >= 180
    assert sum(t.low <= knee <= t.high for t in found) >= 180
    rates = np.median([(t.before, t.after) for t in found], axis=0)
    assert rates == pytest.approx([0.01, 0.06], abs=0.003)


@pytest.mark.parametrize(("rate", "growth"), [(0, "flat"), (0.01, "ramp"), (0.2, "ramp")])
def test_a_straight_line_has_none_even_past_the_cap(rate, growth):
    assert sum(t.growth == growth and t.knee is None for t in trends(1 + rate * FRAMES)) > 190


@pytest.mark.parametrize("away", [np.nan, 50])
def test_a_loss_is_a_knee_only_if_it_lasts(away):
    lasting, brief = (np.where((FRAMES >= 120) & (end > FRAMES), away, 1) for end in (300, 140))
    assert {(t.growth, t.knee) for t in trends(lasting, 20)} == {("loss", 120)}
    assert {t.knee for t in trends(brief, 20)} == {None}


def test_a_rise_that_levels_off_bends_where_it_begins():
    found = trends(1 + (0.1 * (FRAMES - 100)).clip(0, 5), 20)
    assert all(abs(t.knee - 100) <= 15 for t in found)


def test_sparse_marks_give_a_knee_in_frames_and_two_give_nothing():
    curve = 1 + 0.1 * (FRAMES - 200).clip(0)
    assert all(abs(t.knee - 200) <= 15 for t in trends(curve, 20, FRAMES[::10]))
    assert trends(curve, 1, FRAMES[::200])[0].growth is None
