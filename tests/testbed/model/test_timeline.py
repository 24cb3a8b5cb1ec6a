import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from testbed.model.timeline import Event, Timeline


def timeline(*changes):
    events = [Event(time, "set", {"values": {"a": to}, "over": over}) for time, to, over in changes]
    return Timeline({"a": 0.3, "b": 0.7}, tuple(events))


def test_a_ramp_that_is_interrupted_goes_on_from_where_it_was():
    made = timeline((1, 4.3, 4), (3, 0.3, 1), (6, 9, 0))
    times = np.array([-1, 1, 2, 3, 3.5, 5, 6 - 1e-12, 7])
    assert made.values("a", times) == pytest.approx([0.3, 0.3, 1.3, 2.3, 1.3, 0.3, 9, 9])
    assert (made.changes("a"), made.changes("b"), made.value("a", 8)) == (True, False, 9)


def test_the_integral_is_exact_until_something_changes():
    made, times = timeline((5, 2, 1)), np.arange(-3, 150) / 30
    assert np.array_equal(made.integral("a", times), 0.3 * times)
    assert np.array_equal(made.integral("b", times), 0.7 * times)


@settings(max_examples=20)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(-5, 5), st.integers(0, 4)), max_size=5))
def test_the_integral_is_the_sum_of_the_values(changes):
    made, step = timeline(*sorted(changes)), 0.01
    ends = np.arange(1, 1200) * step
    summed = made.values("a", ends - step / 2).cumsum() * step
    assert made.integral("a", ends) == pytest.approx(summed, abs=1e-9)


def test_what_is_set_at_the_start_holds_before_it_too():
    """Or else the first exposure would be smeared along a step that no frame shows."""
    assert timeline((0, 5, 0), (0, 7, 2)).values("a", np.array([-0.01, 0, 1])).tolist() == [5, 5, 6]
