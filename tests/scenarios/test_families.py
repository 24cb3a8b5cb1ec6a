"""Each family has its trouble, by the scene's own pixels and truth and not by any tracker."""

import numpy as np
import pytest
from scipy import ndimage

from scenarios.bench.suites import SUITES
from scenarios.catalogue import load
from scenarios.families import waver
from testbed import Clock, Scenario
from testbed.engine.sequence import open_scenario
from testbed.world.filming import script_timeline


def opened(name, seed=0, **changes):
    settings = {key.replace("_", ".", 1): value for key, value in changes.items()}
    sequence = open_scenario(load(name).with_settings(settings), seed)
    return sequence.source, sequence.reference.xy


def around(picture, xy, reach):
    x, y = np.round(xy).astype(int)
    return picture[y - reach : y + reach + 1, x - reach : x + reach + 1].astype(float)


def spots(frame, sign):
    """The centres of the bright or the dark spots."""
    levels = sign * frame.image[:, :].astype(float)
    parts, count = ndimage.label(levels > (np.median(levels) + levels.max()) / 2)
    return np.array(ndimage.center_of_mass(parts > 0, parts, range(1, count + 1)))[:, ::-1]


@pytest.mark.parametrize(("name", "step"), [("ball-on-ruler", 1.6), ("ball-on-stripes", 6.2)])
def test_the_ball_starts_on_still_stripes_and_leaves_them(name, step):
    source, xy = opened(name)
    (last,) = source.pick([len(xy) - 1])
    behind = around(last.image, xy[0], 18)[:, 14]
    assert np.abs(behind[12:] - behind[:-12]).mean() > 100
    assert np.abs(behind[24:] - behind[:-24]).mean() < 20
    assert np.hypot(*(xy[1] - xy[0])) == pytest.approx(step, rel=0.25)
    assert xy[-1, 0] - xy[0, 0] > 20


def test_the_grid_steps_far_but_the_nearest_dot_is_always_right():
    source, xy = opened("dot-grid")
    dots = spots(next(source.frames()), -1) - xy[0]
    assert len(dots) == 81
    assert np.sort(np.hypot(*dots.T))[:5] == pytest.approx([0, 16, 16, 16, 16], abs=0.3)
    assert 5 < np.abs(np.diff(xy, axis=0)).max() < 8


def test_the_crowd_is_of_like_spots_that_change_their_pattern():
    source, xy = opened("crowd")
    first, later = (spots(f, 1) - xy[f.number] for f in source.pick([0, 5]))
    assert (np.hypot(*first.T) < 50).sum() > 15
    assert np.median(np.linalg.norm(first[:, None] - later, axis=2).min(axis=1)) > 3


def test_the_ball_shows_in_colour_and_not_in_grey():
    source, xy = opened("equal-brightness")
    frame = next(source.frames())
    ball, cloth = xy[0], xy[0] + (30, 0)
    assert abs(around(frame.image, ball, 5).mean() - around(frame.image, cloth, 5).mean()) < 3
    assert (around(frame.colour, ball, 5) - around(frame.colour, cloth, 5))[..., 0].mean() > 60


def test_the_edge_looks_the_same_20_px_along():
    source, xy = opened("straight-edge", camera_noise=0)
    image = next(source.frames()).image
    here, along, across = (around(image, xy[0] + by, 16) for by in ((0, 0), (20, 0), (0, 1)))
    assert np.abs(here - along).mean() < np.abs(here - across).mean() / 3
    assert xy[-1, 0] - xy[0, 0] > 30


def test_the_fields_show_the_ball_pixels_apart():
    source, xy = opened("interlaced")
    frame = next(source.frames())
    (first,), (second,) = spots(frame, 1), spots(frame.second_field, 1)
    assert np.hypot(*(second - first)) > 4
    assert second - first == pytest.approx((xy[1] - xy[0]) / 2, abs=1)


def test_bands_roll_over_a_texture_that_moves_with_the_tag():
    (banded, _), (steady, xy) = opened("rolling-bands"), opened("rolling-bands", camera_flicker=0)
    gains = [
        one.image[:, :].mean(axis=1) / other.image[:, :].mean(axis=1)
        for one, other in zip(banded.pick([0, 1]), steady.pick([0, 1]), strict=True)
    ]
    assert np.ptp(gains[0]) > 0.4
    assert np.abs(gains[0] - gains[1]).max() > 0.3
    looks = [around(frame.image, xy[frame.number], 16).ravel() for frame in steady.pick([0, 9])]
    assert np.corrcoef(looks)[0, 1] > 0.9


def test_the_cut_leaves_trees_and_no_tag():
    source, xy = opened("cut-4k")
    assert source.shape == (2160, 3840)
    assert not np.isnan(xy[:25]).any()
    assert np.isnan(xy[35:]).all()
    before, after = (frame.image[1700:1800, :300].std() for frame in source.pick([0, 35]))
    assert after > 5 > before


def test_seeds_vary_a_family_about_what_is_set():
    def size(seed, settings):
        scenario = load("ir-drone").with_settings({"clock.frames": 2} | settings)
        return open_scenario(scenario, seed).timeline.value("target.size", 0)

    assert size(0, {}) != size(1, {})
    tripled = {"target.size": 3 * load("ir-drone").target.size}
    assert size(0, tripled) == pytest.approx(3 * size(0, {}), rel=0.01)
    assert size(0, {"target.size": 2, "target.yaw": 360}) >= 2


def test_no_two_runs_of_the_field_suite_share_a_seed():
    seeds = [seed for _, seed in SUITES["field"].runs(range(3, 6))]
    assert len(set(seeds)) == len(seeds) == 3 * len(SUITES["field"].scenarios)
    assert {seed for _, seed in SUITES["nose"].runs(range(3, 6))} == {3, 4, 5}


def test_a_setting_wavers_within_its_range_of_where_it_stood_however_long_the_run():
    def script(env, world):
        waver(env, world, 0.5, times={"target.size": (0.5, 2)}, plus={"target.heading": (-5, 5)})

    timeline = script_timeline(Scenario(script=script, clock=Clock(frames=1500)), 0)
    size, heading = (
        timeline.values(f"target.{n}", np.arange(500) / 10) for n in ("size", "heading")
    )
    assert 90 <= size.min() < 110 < 300 < size.max() <= 360
    assert -5 <= heading.min() < -4 < 4 < heading.max() <= 5
