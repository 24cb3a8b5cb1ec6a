"""Worked examples with published answers."""

import numpy as np
import pytest

from testbed.experiments.findings import Claim, Evidence
from testbed.experiments.studies.breaking import locate_break
from testbed.measures.onset import Onset
from testbed.measures.statistics import Interval, first_to_diverge, mean, share, survival


def onsets(text):
    return [
        Onset(censored_at=int(word[:-1])) if word.endswith("+") else Onset(int(word))
        for word in text.split()
    ]


def test_kaplan_meier_on_the_6_mp_trial():
    """Weeks of remission in Freireich and others (1963), the textbook case."""
    treated = survival(
        onsets("6 6 6 6+ 7 9+ 10 10+ 11+ 13 16 17+ 19+ 20+ 22 23 25+ 32+ 32+ 34+ 35+")
    )
    expected = [1, 0.857, 0.807, 0.753, 0.690, 0.627, 0.538, 0.448, 0.448]
    assert treated.at(np.array([5, 6, 7, 10, 13, 16, 22, 23, 35])) == pytest.approx(
        expected, abs=5e-4
    )
    assert (treated.median, treated.median_low, treated.median_high) == (23, 13, None)
    placebo = survival(onsets("1 1 2 2 3 4 4 5 5 8 8 8 8 11 11 12 12 15 17 22 23"))
    assert (placebo.median, placebo.median_low, placebo.median_high) == (8, 4, 11)


def test_censored_runs_are_neither_averaged_in_nor_dropped():
    assert survival(onsets("10 20 290+ 290+ 290+")).median is None
    assert survival(onsets("10 20 30 290+ 290+")).median == 30
    assert survival(onsets("290+ 290+")).median is None


def test_the_t_interval_on_students_sleep_data():
    gains = [1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]
    assert mean(gains) == pytest.approx((1.58, 0.7001, 2.4599), abs=1e-4)
    assert mean([3.0]) == (3, None, None)


def test_wilsons_interval_on_newcombes_examples():
    assert share(81, 263)[1:] == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert share(0, 20) == pytest.approx((0, 0, 0.1611), abs=1e-4)


def test_the_sign_test_counts_only_pairs_whose_order_is_sure():
    first = onsets("10 10 10 10 10 10 10 10 90 50+ 70 20")
    second = onsets("20 20 20 20 20 20 20 50+ 20 50+ 50+ 20")
    assert first_to_diverge(list(zip(first, second, strict=True))) == (
        8,
        1,
        pytest.approx(20 / 512),
    )


@pytest.mark.parametrize("rising", [True, False])
def test_the_breaking_point_is_the_median_of_the_seeds_own_limits(rising):
    limits = np.arange(10, 31)  # of 21 seeds; Wilson's interval holds a half from 7 to 14 of them

    def broken(value):
        return share(int((limits <= value if rising else limits >= value).sum()), len(limits))

    found = locate_break(broken, 0.0, 700.0)
    assert (found.outcome, found.above) == ("breaks", rising)
    assert found.value == pytest.approx((20, 16, 24), rel=0.02)


def test_a_range_that_holds_no_breaking_point_says_so():
    assert locate_break(lambda _: share(1, 20), 0.0, 9.0).outcome == "always holds"
    assert locate_break(lambda _: share(19, 20), 0.0, 9.0).outcome == "always breaks"
    assert locate_break(lambda value: share(20 * (value > 6), 20), 1, 50).value == (7, 7, 7)


def test_a_verdict_follows_from_the_intervals():
    inside, astride, outside = (
        Evidence("", Interval(low + 1, low, low + 2), low=0) for low in (1, -1, -3)
    )
    assert Claim("", [inside, inside]).verdict == "reproduced"
    assert Claim("", [inside, astride]).verdict == "inconclusive"
    assert Claim("", [inside, astride, outside]).verdict == "not reproduced"
    assert Claim("", [Evidence("", Interval(5, None, None), low=0)]).verdict == "inconclusive"
