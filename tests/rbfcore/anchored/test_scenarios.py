"""The accuracy reached on the ready scenarios, held with the helpers that users get."""

import numpy as np
import pytest

from scenarios.catalogue import load
from scenarios.testing import assert_tracks
from testbed import errors, score, simulate
from testbed.experiments.benchmark import Protocol, benchmark
from testbed.model.track import Status
from testbed.world import open_scene


@pytest.mark.parametrize(
    ("scenario", "limit"),
    [
        ("aircraft", 0.2), ("blob", 0.1), ("blur", 0.35), ("clouds", 0.35), ("clutter", 0.8),
        ("foreshortening", 0.35), ("noise", 0.5), ("reticle", 0.4),
        ("rotation", 0.15), ("shake", 0.3), ("shimmer", 0.6), ("tiny", 0.5),
        ("whole-aircraft", 0.25), ("zoom", 0.3),
    ],
)  # fmt: skip
def test_it_holds_the_tag(scenario, limit):
    assert_tracks("anchored", scenario, seeds=3, mean_error=limit, no_drift_before=300)


@pytest.mark.parametrize("shape", ["fighter", "turboprop", "glider"])
def test_it_holds_every_sprite_through_a_turn_and_a_zoom(shape):
    settings = {"target.shape": shape, "target.turn_rate": -20, "target.zoom": 1.6}
    assert_tracks("anchored", "aircraft", seeds=2, settings=settings, mean_error=0.3)


@pytest.mark.parametrize("seed", range(3))
def test_it_holds_through_any_exposure_that_leaves_a_picture(seed):
    scenario = load("exposure").with_trackers("anchored")
    run = simulate(scenario, seed)
    lost = run.frames[run.tracks["anchored"].status == Status.LOST]
    assert score(run, "anchored").mean < 0.25
    assert all(
        np.median(frame.image[:, :]) == 255 for frame in open_scene(scenario, seed).pick(lost)
    )


@pytest.mark.parametrize(
    ("scenario", "held", "capped"),
    [
        ("decoy", 0.95, 1), ("motion-blur", 0.95, 3.5), ("out-of-view", 0.9, 1.5),
        ("solid-pass", 1, 3), ("solid-trees", 0.9, 3), ("ball-on-ruler", 0.9, 4),
        ("ball-on-stripes", 0.9, 4), ("dot-grid", 1, 0.3), ("equal-brightness", 1, 1),
        ("rolling-bands", 1, 1), ("ir-bird", 0.95, 2),
    ],
)  # fmt: skip
def test_the_worst_scenes(scenario, held, capped):
    found = benchmark(load(scenario).with_trackers("anchored"), 1, Protocol())["anchored"]
    assert found.holding.held >= held
    assert found.score.capped < capped
    assert found.holding.confidently_wrong < 0.1


@pytest.mark.parametrize(
    ("scenario", "seed"),
    [("lab-animal", 44021), ("lab-animal", 44043), ("far-drone", 66058), ("lab-tumble", 1)],
    ids=["a twin", "a twin that was there", "a tree", "a tumble"],
)
def test_where_it_may_leave_the_target_it_says_so(scenario, seed):
    found = benchmark(load(scenario).with_trackers("anchored"), seed, Protocol())["anchored"]
    assert found.holding.confidently_wrong < 0.005


@pytest.mark.parametrize(
    ("settings", "seed", "frames"),
    [
        ({"target.speed": 3.72, "decoy.crowd": 14}, 27969, 60),
        ({"target.contrast": 0.5, "decoy.strength": 0.692}, 42569, 300),
        ({"background.scenery": "trees", "camera.exposure": 0.899}, 21480, 300),
    ],
    ids=["a body that leaves with its cover", "an engine from behind the nose", "a body of trees"],
)
def test_what_a_hunt_found_is_not_confidently_wrong(settings, seed, frames):
    scenario = load("plain").with_settings(settings | {"clock.frames": frames})
    found = benchmark(scenario.with_trackers("anchored"), seed, Protocol())["anchored"]
    assert found.holding.confidently_wrong * frames < 10


def test_it_does_not_drift_on_the_default_scene():
    assert_tracks("anchored", "flyby", seeds=1, mean_error=0.9, no_drift_before=300)


def test_compression_costs_little():
    scenario = load("aircraft").with_trackers("anchored")
    assert benchmark(scenario, 0, Protocol(h264=True))["anchored"].score.capped < 0.3


def test_error_does_not_build_up_over_ten_thousand_frames():
    settings = {"clock.frames": 10_000, "target.turn_rate": 15, "target.turn_limit": 100}
    run = simulate(load("aircraft").with_settings(settings).with_trackers("anchored"), 5)
    error, found = errors(run, "anchored").error, score(run, "anchored")
    assert (found.onset.frame, found.drift_onset.frame) == (None, None)
    assert abs(error[-1000:].mean() - error[1:1001].mean()) < 0.1


@pytest.mark.parametrize("seed", range(3))
def test_it_is_lost_while_hidden_and_back_by_the_third_frame(seed):
    run = simulate(load("occlusion").with_trackers("anchored"), seed)
    found, back = score(run, "anchored"), np.flatnonzero(run.hidden)[-1] + 3
    assert found.lost_while_hidden == found.hidden
    assert errors(run, "anchored").error[back:].max() < 1
