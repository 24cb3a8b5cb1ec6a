"""The measures on runs made by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reports.words import verdicts
from testbed import OnsetRule, Run, Scenario, divergence, errors, score, scores
from testbed.measures.error import oracle_failure
from testbed.measures.onset import Onset, find_onset
from testbed.model.track import Status, Track

LOST = np.nan


def track(offsets, times):
    """Offsets from a tag at the origin: each an x, an (x, y), or LOST."""
    estimates = np.full((len(offsets), 5), np.nan)
    estimates[:, :2] = [each if isinstance(each, tuple) else (each, 0 * each) for each in offsets]
    status = np.where(np.isnan(estimates[:, 0]), Status.LOST, Status.TRACKED).astype(np.uint8)
    status[0] = Status.MARKED
    return Track.from_estimates(status, estimates, times.copy())


def run_of(offsets, oracle=None, hidden=(), marked_every=1):
    frames = np.arange(len(offsets))
    times = frames / 10
    is_hidden = np.isin(frames, hidden)
    reference = np.zeros((len(frames), 2))
    reference[is_hidden | (frames % marked_every > 0)] = np.nan
    tracks = {"rbf": track(offsets, times), "oracle": track(oracle or [0] * len(frames), times)}
    return Run(Scenario(), 0, (480, 640), frames, times, times.copy(), reference, is_hidden, tracks)


def test_every_figure_of_a_worked_example():
    found = score(run_of([9, (3, 4), (-1, 0), LOST, (20, 0), 5, LOST], hidden=[5, 6]), "rbf")
    assert (found.scored, found.lost, found.continuous) == (4, 1, False)
    assert (found.mean, found.max) == (pytest.approx(28 / 3), 20)
    assert found.std == pytest.approx(np.std([7, 1, 20]))
    assert found.capped == (7 + 1 + 16 + 16) / 4
    assert found.euclidean == pytest.approx(26 / 3)
    assert (found.bias_x, found.bias_y) == pytest.approx((22 / 3, 4 / 3))
    assert (found.jitter_x, found.jitter_y) == (4, 4)
    assert found.delta_average == (2 + 4 + 0 + 0) / 20
    assert (found.hidden, found.lost_while_hidden) == (2, 1)
    assert found.occlusion_accuracy == pytest.approx(4 / 6)


@pytest.mark.parametrize(
    ("offsets", "expected"),
    [
        ([0] * 20 + [3] * 10 + [0] * 20, Onset(frame=20)),
        ([0] * 20 + [3] * 9 + [0] * 21, Onset(censored_at=40)),
        ([0] * 20 + [2] * 30, Onset(censored_at=40)),
        ([0] * 20 + [3, LOST] * 5 + [0] * 20, Onset(frame=20)),
        ([0] * 41 + [9] * 9, Onset(censored_at=40)),
        ([0] * 5 + [9] * 5, Onset()),
    ],
)
def test_the_onset_rule(offsets, expected):
    found = score(run_of(offsets), "rbf")
    assert found.onset == found.drift_onset == expected


def test_hidden_frames_neither_count_nor_interrupt():
    hidden = range(25, 45)
    assert score(run_of([0] * 20 + [3] * 29 + [0] * 20, hidden=hidden), "rbf").onset.frame is None
    assert score(run_of([0] * 20 + [3] * 30 + [0] * 20, hidden=hidden), "rbf").onset.frame == 20


def test_sparse_marks_need_three_bad_ones():
    assert score(run_of([0] * 40 + [5] * 61, marked_every=25), "rbf").onset == Onset(frame=50)
    assert score(run_of([0] * 60 + [5] * 41, marked_every=25), "rbf").onset == Onset(censored_at=50)
    few = run_of([0] + [5] * 100, marked_every=50)
    assert "too few frames to tell" in verdicts(few, scores(few))[0]


def test_the_oracle_counts_for_at_most_4_px_and_for_its_median_where_it_has_no_error():
    run = run_of([7] * 7, oracle=[0, 1, 2, 30, LOST, 3, 0])
    run.tracks["oracle"].status[6] = Status.MARKED
    assert divergence(run, "rbf")[1:].tolist() == [6, 5, 3, 4.5, 4, 4.5]
    assert oracle_failure(run) == 4
    assert "oracle itself fails at frame 4" in verdicts(run, scores(run))[-1]


def test_a_tracker_can_leave_the_tag_and_still_match_the_oracle():
    found = score(run_of([0] * 10 + [3] * 30, oracle=[0] + [1.5] * 39), "rbf")
    assert (found.onset.frame, found.drift_onset.frame) == (None, 10)


def test_a_late_answer_is_scored_against_the_frame_at_which_it_stands():
    run = run_of([0, 1, 2, 3, 4, 5])
    slow = run.tracks["rbf"]
    slow.ready[:] = [0, 0.3, np.nan, 0.45, np.nan, 0.9]
    slow.status[[2, 4]], slow.xy[[2, 4]] = Status.MISSED, np.nan
    assert errors(run, "rbf").error[1:].tolist() == [0, 0, 1, 1, 3]
    found = score(run, "rbf")
    assert (found.missed, found.lost, found.processed_mean) == (2, 0, 3)
    assert found.latency == pytest.approx((0.2 + 0.15 + 0.4) / 3)


def test_the_verdict_gives_the_answer():
    run = run_of([0] * 204 + [2.5] * 46 + [4.1] * 50)
    assert verdicts(run, scores(run)) == [
        "rbf follows the oracle until frame 204 (20.4 s), and is 4.1 px off by frame 250."
    ]


@given(st.text("gbbbh.", max_size=40), st.integers(1, 4), st.integers(1, 12))
def test_the_onset_agrees_with_a_frame_by_frame_reading(states, bad_frames, span):
    """A frame is good, bad, hidden or unmarked."""

    def begins_at(text, first):
        stretch = text[first:].partition("g")[0].rstrip("h.").replace("h", "")
        return text[first] == "b" and stretch.count("b") >= bad_frames and len(stretch) >= span

    starts = [n for n in range(len(states)) if begins_at(states, n)]
    could = [n for n in range(len(states)) if begins_at(states.replace("g", "b"), n)]
    kinds = np.array(list(states), dtype="U1")
    found = find_onset(
        np.arange(len(kinds)), np.isin(kinds, ["g", "b"]), kinds == "b", kinds == "h",
        OnsetRule(bad_frames=bad_frames, span=span),
    )  # fmt: skip
    assert found == (Onset(starts[0]) if starts else Onset(None, max(could, default=None)))


@given(st.lists(st.floats(0, 100), min_size=3, max_size=30), st.data())
def test_giving_up_never_improves_the_capped_error(offsets, data):
    quitter = offsets.copy()
    quitter[data.draw(st.integers(1, len(offsets) - 1))] = LOST
    assert score(run_of(quitter), "rbf").capped >= score(run_of(offsets), "rbf").capped
