import numpy as np
import pytest

from testbed.measures.holding import Holding, confidently_wrong, holding
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.track import Status, Track

LOST = (np.nan, np.nan)


def run_of(offsets, uncertainty=np.nan, hidden=()):
    """A mark in frame 0, and then these answers about a tag at (100, 100)."""
    xy = 100 + np.array([(0, 0), *offsets], float)
    frames = np.arange(len(xy))
    times, unknown, is_hidden = frames / 30, np.full(len(xy), np.nan), np.isin(frames, hidden)
    status = np.where(np.isnan(xy[:, 0]), Status.LOST, Status.TRACKED)
    status[0] = Status.MARKED
    track = Track(status, xy, np.zeros(len(xy)) + uncertainty, unknown, unknown, times)
    truth = np.where(is_hidden[:, None], np.nan, np.full(xy.shape, 100.0))
    return Run(Scenario(), 0, (200, 200), frames, times, times, truth, is_hidden, {"t": track})


def test_with_no_box_held_is_an_error_under_16_px():
    run = run_of([(2, -2), (8, -7.9), (8, -8), LOST])
    assert holding(run, "t") == Holding(held=0.5, lost=0.25, wrong=0.25, confidently_wrong=0.5)
    assert holding(run, "t", loose=True).confidently_wrong == 0.25


def test_with_a_box_only_the_distance_outside_it_counts():
    run = run_of([(33, 0), (0, -8), (0, 8.1), (-34.1, 0), (15, 0)])
    sizes = np.array([(60, 10)] * 5 + [LOST])
    assert holding(run, "t", sizes) == Holding(0.6, 0, 0.4, 0.4)
    assert np.flatnonzero(confidently_wrong(run, "t", sizes)).tolist() == [4, 5]


@pytest.mark.parametrize(
    ("error", "uncertainty", "counts"),
    [(4, 0.1, False), (4.1, 0.1, True), (30, 10, False), (30, 9.9, True), (4.1, np.nan, True)],
)
def test_confidently_wrong_is_over_4_px_and_three_uncertainties(error, uncertainty, counts):
    assert holding(run_of([(error, 0)], uncertainty), "t").confidently_wrong == counts


def test_a_position_for_a_hidden_tag_counts_unless_it_is_doubted():
    run = run_of([(0, 0), (0, 0), (0, 0), LOST], np.array([0, 1, 4, 4.1, 1]), hidden=(2, 3, 4))
    assert holding(run, "t") == Holding(held=1, lost=0, wrong=0, confidently_wrong=0.25)
