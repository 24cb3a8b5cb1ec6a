"""The accuracy reached on real footage, whose references are good to about half a pixel."""

from functools import cache

import numpy as np
import pytest

from rbfcore import InputError
from testbed import Scenario, track_video
from testbed.experiments.benchmark import Protocol, benchmark
from testbed.io.marks import read_reference
from testbed.model.reference import Reference
from testbed.model.track import Status

AIRCRAFT = ["turboprop_side", "airliner_banking", "airliner_fade_in", "airliner_scene_cut"]
CUT = 153
JITTER = 0.08  # px; the references have this of their own from frame to frame


@pytest.fixture(scope="module")
def followed(shared):
    """The track of a clip from marks at these frames, and its offsets where they can be scored."""

    @cache
    def follow(clip, count=1, first=0, every=None):
        folder = shared / "recorded" / clip
        reference = read_reference(folder / "reference.csv")
        marks = Reference(reference.frames[first::every], reference.xy[first::every])
        marks = marks if every else marks.spread(count)
        found = track_video(folder / "clip.mp4", marks={clip: marks.marks()})
        track, truth = found.tracks[clip], reference.at(found.frames)[0]
        scored = ~np.isnan(truth[:, 0]) & (track.status != Status.MARKED)
        return track, (track.xy - truth)[scored], track.uncertainty[scored]

    return follow


def capped_error(offsets):
    return np.fmin(np.abs(offsets).sum(axis=1), 16).mean()


@pytest.mark.parametrize(("count", "mean", "worst"), [(1, 0.5, 0.75), (7, 0.26, 0.35)])
def test_aircraft(followed, count, mean, worst):
    errors = [capped_error(followed(clip, count)[1]) for clip in AIRCRAFT]
    assert np.mean(errors) < mean
    assert max(errors) < worst


@pytest.mark.parametrize("count", [1, 7])
def test_the_error_is_within_twice_the_uncertainty_in_about_95_percent(followed, count):
    results = [followed(clip, count) for clip in AIRCRAFT]
    ratios = np.concatenate(
        [np.abs(offsets).sum(axis=1) / np.hypot(stated, JITTER) for _, offsets, stated in results]
    )
    assert 0.92 < np.mean(ratios < 2) < 0.995


@pytest.mark.parametrize("first", [0, 150])
def test_another_aircraft_after_a_cut_is_not_taken_for_the_first(followed, first):
    track = followed("airliner_scene_cut", 1, first)[0]
    assert Status.LOST not in track.status[:CUT]
    assert (track.status[CUT:] == Status.LOST).all()


def test_a_cut_right_after_the_mark_leaves_it_lost_or_unsure(followed):
    track = followed("airliner_scene_cut", 1, CUT - 1)[0]
    assert np.mean(track.uncertainty[CUT:] <= 4) < 0.05


@pytest.mark.parametrize(("clip", "most"), [("quadcopter", 1.25), ("diabolo_centre", 1.8)])
def test_hard_clips_with_a_mark_every_25_frames(followed, clip, most):
    assert capped_error(followed(clip, every=25)[1]) < most


def benchmarked(folder):
    scenario = Scenario(trackers=("anchored",))
    scenario = scenario.on_video(next(folder.glob("clip.*")), folder / "reference.csv")
    return benchmark(scenario, 0, Protocol(loose="faults" not in folder.parts))["anchored"]


@pytest.mark.parametrize(
    "clip",
    [
        "sky/ir_airplane_028", "sky/ir_helicopter_013", "sky/v_airplane_018", "sky/v_drone_048",
        "lab/ball_roll_slow", "lab/ball_toss", "lab/cart_1", "lab/colloid_96",
        "faults/tracking/ball_on_ruler", "faults/tracking/ball_on_stripes", "faults/tracking/crowd",
        "faults/tracking/dot_grid", "faults/tracking/equal_brightness",
        "faults/tracking/rolling_bands",
    ],
)  # fmt: skip
def test_a_sample_of_each_corpus_is_held(shared, clip):
    found = benchmarked(shared / clip).holding
    assert found.held > 0.97
    assert found.confidently_wrong == 0


@pytest.mark.parametrize("clip", ["v_drone_063", "v_drone_068", "v_drone_093"])
def test_a_doubt_between_the_parts_of_a_lone_drone_is_no_wider_than_it(shared, clip):
    folder = shared / "sky" / clip
    click = tuple(read_reference(folder / "reference.csv").xy[0])
    track = track_video(next(folder.glob("clip.*")), click).tracks["tag"]
    assert np.nanmedian(track.uncertainty) < 20


def test_what_it_cannot_hold_is_not_confidently_misplaced(shared):
    assert benchmarked(shared / "recorded/toy_car_loop").holding.confidently_wrong < 0.1


def test_a_click_on_the_rim_of_a_small_ball_does_not_stay_on_the_ruler(shared):
    folder = shared / "faults/tracking/ball_on_ruler"
    truth = read_reference(folder / "reference.csv").xy
    track = track_video(folder / "clip.mp4", tuple(truth[0] - (0, 2))).tracks["tag"]
    assert np.abs(track.xy[-1] - truth[-1] + (0, 2)).sum() < 1.5


@pytest.mark.parametrize(("first", "slip"), [(4, (0, 0)), (5, (-0.83, -0.53)), (9, (0.61, 0.62))])
def test_a_fast_ball_is_held_in_clutter_from_a_rough_click(shared, first, slip):
    folder = shared / "lab/ball_roll_slow"
    truth = read_reference(folder / "reference.csv").xy[first:]
    found = track_video(next(folder.glob("clip.*")), tuple(truth[0] + slip), start=first)
    assert np.abs(found.tracks["tag"].xy[: len(truth)] - truth).sum(axis=1).max() < 16


def test_a_cut_in_4k_is_a_loss(shared):
    folder = shared / "faults/tracking/cut_4k"
    click = tuple(read_reference(folder / "reference.csv").xy[0])
    status = track_video(folder / "clip.mp4", click, end=32).tracks["tag"].status
    assert Status.LOST not in status[:20]
    assert (status[20:] == Status.LOST).all()


def test_a_straight_edge_is_refused(shared):
    folder = shared / "faults/tracking/straight_edge"
    with pytest.raises(InputError, match="a straight edge"):
        track_video(folder / "clip.mp4", tuple(read_reference(folder / "reference.csv").xy[0]))


def test_a_figure_that_needs_colour_gets_it_on_the_way_back_too(shared):
    folder = shared / "faults/tracking/equal_brightness"
    reference = read_reference(folder / "reference.csv")
    found = track_video(folder / "clip.mp4", marks=reference.between(10, 21, 10).marks())
    assert np.abs(found.tracks["tag"].xy - reference.at(found.frames)[0]).max() < 1
