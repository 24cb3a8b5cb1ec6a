import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from scenarios.catalogue import SCENARIOS, load
from testbed import Scenario
from testbed.world import open_scene

CLEAN = {"camera.noise": 0, "target.heading_spread": 0}
EVERYTHING = Scenario().with_settings(
    {
        "target.turn_rate": 31, "target.tilt_rate": 9, "target.zoom": 2, "target.speed": 200,
        "background.clouds": 20, "camera.motion_blur": 1, "camera.shake": 3, "camera.shimmer": 2,
        "camera.exposure": 1, "camera.reticle": 0.7, "decoy.strength": 0.8, "occlusion.frames": 20,
    }
)  # fmt: skip


def scene(settings, seed=1):
    return open_scene(Scenario().with_settings(settings), seed)


def picture(scene, number):
    return next(scene.pick([number])).image[:, :].astype(float)


def moments(image, sky=150):
    """The centroid and covariance of the darkness in a picture."""
    weights = (sky - image).clip(0).ravel()
    places = np.indices(image.shape)[::-1].reshape(2, -1)[:, weights > 0]
    weights = weights[weights > 0]
    return np.average(places, 1, weights), np.cov(places, aweights=weights, ddof=0)


@given(st.integers(100, 150), st.integers(0, 639), st.integers(0, 479), st.integers(1, 300))
def test_any_window_equals_the_same_crop_of_the_whole(number, left, top, side):
    source = open_scene(EVERYTHING, 3)
    window = np.s_[top : top + side, left : left + side]
    assert np.array_equal(
        next(source.pick([number])).image[window], picture(source, number)[window]
    )


@pytest.mark.parametrize(
    "extra",
    [
        {},
        {"camera.blur": 0},
        {"target.size": 4},
        {"target.turn_rate": 50, "target.tilt_rate": 30, "target.zoom": 3},
        {"camera.motion_blur": 1, "target.speed": 300, "camera.shake": 2},
    ],
)
def test_the_truth_is_the_centroid_to_a_fiftieth_of_a_pixel(extra):
    source = scene(CLEAN | {"target.shape": "blob", "target.size": 16} | extra)
    slips = [moments(picture(source, n))[0] - source.truth.xy[n] for n in range(0, 300, 15)]
    assert np.abs(slips).mean() < 0.02
    assert np.abs(np.mean(slips, axis=0)).max() < 0.01


def test_under_shimmer_the_truth_is_where_the_tag_is_seen():
    settings = CLEAN | {"target.shape": "blob", "target.size": 4}
    calm, hot = scene(settings), scene(settings | {"camera.shimmer": 1.5})
    slips = [moments(picture(hot, n))[0] - hot.truth.xy[n] for n in range(0, 300, 15)]
    assert np.abs(slips).mean() < 0.05
    assert (hot.truth.xy - calm.truth.xy).std() == pytest.approx(1.5, rel=0.15)


@pytest.mark.parametrize("shape", ["airliner", "fighter", "turboprop", "glider"])
def test_the_tag_is_the_tip_of_the_nose(shape):
    source = scene(CLEAN | {"target.shape": shape, "target.heading": 90, "camera.blur": 0})
    rows, columns = np.nonzero(np.abs(picture(source, 0) - 150) > 10)
    tip = (columns[rows == rows.max()].mean(), rows.max())
    assert tip == pytest.approx(source.truth.xy[0], abs=1.2)


def test_your_own_sprite_turns_shrinks_and_grows_about_its_tag(tmp_path):
    pixels = np.zeros((40, 200, 4), np.uint8)
    pixels[10:30, 100:180, 3] = 255
    Image.fromarray(pixels).save(tmp_path / "bar.png")
    own = {"target.picture": tmp_path / "bar.png", "target.tag": "139.5,19.5", "target.size": 200}
    motion = {"target.turn_rate": 3, "target.tilt_rate": 6, "target.zoom": 2, "clock.frames": 301}
    source = scene(CLEAN | own | motion)
    centre, covariance = moments(picture(source, 300))
    variances, axes = np.linalg.eigh(covariance)
    assert centre == pytest.approx(source.truth.xy[300], abs=0.02)
    assert np.degrees(np.arctan(axes[1, 1] / axes[0, 1])) == pytest.approx(30, abs=0.1)
    assert np.sqrt(12 * variances) == pytest.approx([20 * 2, 80 * 2 * np.cos(np.pi / 3)], rel=0.01)


def test_blur_and_motion_blur_spread_a_point_by_their_stated_amounts():
    settings = CLEAN | {"target.shape": "blob", "target.size": 10, "target.speed": 300}
    sharp = scene(settings | {"camera.blur": 0})
    _, before = moments(picture(sharp, 1))
    _, blurred = moments(picture(scene(settings | {"camera.blur": 2}), 1))
    _, streaked = moments(picture(scene(settings | {"camera.blur": 0, "camera.motion_blur": 1}), 1))
    step = (sharp.truth.xy[2] - sharp.truth.xy[0]) / 2
    assert blurred - before == pytest.approx(4 * np.eye(2), abs=0.3)
    assert streaked - before == pytest.approx(np.outer(step, step) / 12, abs=0.4)


def test_noise_is_white_and_new_in_every_frame():
    noisy, clean = scene({"camera.noise": 5}), scene({"camera.noise": 0})
    first, second = (picture(noisy, n) - picture(clean, n) for n in (0, 1))
    assert (first.mean(), first.std()) == pytest.approx((0, 5), abs=0.1)
    for other in (second, np.roll(first, 1, 0), np.roll(first, 1, 1)):
        assert abs(np.corrcoef(first.ravel(), other.ravel())[0, 1]) < 0.01


def test_turning_one_effect_off_leaves_the_others_as_they_were():
    with_it, without = (
        open_scene(EVERYTHING, 2),
        open_scene(EVERYTHING.with_settings({"decoy.strength": 0}), 2),
    )
    assert np.array_equal(with_it.truth.xy, without.truth.xy, equal_nan=True)
    assert 0 < (picture(with_it, 50) != picture(without, 50)).mean() < 0.1


def test_a_seed_varies_the_flight():
    assert np.abs(scene({}, 1).truth.xy - scene({}, 2).truth.xy).mean() > 5


def test_exposure_swings_by_its_stops():
    source = scene(CLEAN | {"camera.exposure": 1, "background.sky": 100})
    stops = np.log2([frame.image[:1, :1].item() / 100 for frame in source.frames()])
    assert (stops.min(), stops.max()) == pytest.approx((-0.92, 0.92), abs=0.1)


def test_the_tag_is_hidden_exactly_while_it_is_covered():
    settings = CLEAN | {"target.shape": "blob", "target.size": 3, "target.speed": 0}
    open_sky, source = scene(settings), scene(settings | {"occlusion.frames": 30})
    empty = scene(settings | {"occlusion.frames": 30, "target.contrast": 0})
    covered = [
        n for n in range(110, 160) if np.abs(picture(source, n) - picture(empty, n)).max() < 20
    ]
    assert covered == np.flatnonzero(np.isnan(source.truth.xy[:, 0])).tolist() == [*range(120, 150)]
    jumped = scene(settings | {"occlusion.frames": 30, "occlusion.jump": 100})
    assert np.hypot(*(jumped.truth.xy - open_sky.truth.xy)[150]) == pytest.approx(100)


def test_a_long_flight_stays_in_the_picture():
    truth = scene({"clock.frames": 20_000, "target.turn_rate": 20}).truth
    assert not np.isnan(truth.xy).any()


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_ready_scenario_draws_read_only_frames(name):
    scenario = load(name)
    image = next(open_scene(scenario, 0).frames()).image[:, :]
    shape = scenario.camera.height, scenario.camera.width
    assert (image.shape, image.dtype, image.flags.writeable) == (shape, np.uint8, False)
    assert np.ptp(image) > 20


def test_the_sky_gains_its_gradient_by_the_square_of_the_way_down():
    column = picture(scene(CLEAN | {"background.gradient": -80}), 0)[:, 0]
    assert column[[0, 240, -1]].tolist() == [150, 130, 70]
