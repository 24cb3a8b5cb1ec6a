import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import uniform_filter1d
from skimage.registration import phase_cross_correlation

from scenarios.catalogue import load
from testbed.footage import open_footage
from testbed.world import open_scene

SMALL = "camera.width=200 camera.height=160 roam=30 clock.frames=40"
ALL = (
    f"{SMALL} size=70 speed=150 turn_rate=40 background.clouds=20 camera.spectrum=colour "
    "background.gradient=40 "
    "camera.motion_blur=0.6 camera.pan_blur=1 camera.shake=2 camera.shimmer=2 camera.noise=3 "
    "camera.rolling_shutter=1 camera.distortion=0.2 camera.interlace=top "
    "decoy.crowd=3 decoy.spacing=1"
)
EVENTS = (0, "cloud", {"duration": 1}), (0, "object", {"duration": 1}), (0, 1, {"camera.blur": 2})
POINTING = np.random.default_rng(0).uniform(-5, 5, (40, 2))


@pytest.fixture(scope="module", params=["model=helicopter background.scenery=trees", "video"])
def busy(request, world, clip):
    extra = request.param.replace("video", f"background.video={clip.path}")
    scene = world.film(f"{ALL} {extra}", *EVENTS, pointing=POINTING)
    return scene, [(f.image[:, :], f.second_field.colour[:, :]) for f in scene.pick([14, 17])]


@settings(max_examples=20)
@given(st.integers(0, 1), st.lists(st.tuples(*[st.integers(0, 159)] * 3), min_size=2, max_size=3))
def test_any_window_equals_the_same_crop_of_the_whole(busy, which, windows):
    scene, wholes = busy
    frame = next(scene.pick([(14, 17)[which]]))
    for picture, whole in zip((frame.image, frame.second_field.colour), wholes[which], strict=True):
        for left, top, side in windows:
            window = np.s_[top : top + side + 1, left : left + side + 1]
            assert np.array_equal(picture[window], whole[window])


@pytest.mark.parametrize(
    "name", ["aircraft", "blob", "clutter", "decoy", "motion-blur", "shimmer", "occlusion"]
)
def test_flat_scenes_have_the_frames_of_the_last_release(name):
    """The file has the sums of each column and row of this frame, as 0.1.0 draws it."""
    frame = next(open_scene(load(name), 3).pick([130])).image[:, :].astype(int)
    with np.load(Path(__file__).with_name("release_sums.npz")) as sums:
        gaps = np.r_[frame.sum(axis=0), frame.sum(axis=1)] - sums[name]
    # Two pixels may be a level off, as NumPy rounds otherwise where it has AVX-512.
    assert np.abs(gaps).sum() <= 4


@pytest.mark.parametrize(
    "extra", ["camera.rolling_shutter=1", "camera.distortion=0.1 x=30", "camera.interlace=bottom"]
)
def test_a_blobs_centroid_is_its_truth(world, extra):
    blob, numbers = f"{SMALL} shape=blob size=8 speed=200 {extra}", range(0, 40, 5)
    covers, truth = (
        world.cover(blob, numbers, pointing=POINTING),
        world.light(blob).truth_with(POINTING),
    )
    centroids = [np.average(np.indices(c.shape)[::-1].reshape(2, -1), 1, c.ravel()) for c in covers]
    assert np.abs(centroids - truth.xy[numbers]).mean() < 0.02


@pytest.mark.parametrize("scenery", ["sky", "trees", "room"])
def test_the_mount_moves_the_whole_picture(world, scenery):
    view = f"{SMALL} model=bird size=60 background.clouds=15 decoy.strength=1"
    view += f" background.scenery={scenery}"
    pointing = np.zeros((40, 2))
    steered, still = world.light(view, pointing=pointing), world.light(view)
    frames = steered.frames()
    next(frames)
    pointing[1] = 7, -4  # only now
    assert np.allclose(
        next(frames).colour[4:, :-7], next(still.pick([1])).colour[:-4, 7:], atol=0.01
    )
    pointing[2] = 500, 0
    assert np.isnan(still.truth_with(pointing).xy[2]).all()
    assert still.tag_positions(pointing) == pytest.approx(still.tag_positions() - pointing)


PAN = f"{SMALL} size=2 x=900 background.photo=gravel background.pan=270"


def test_a_pan_streaks_the_background_by_its_travel(world):
    sharp, streaked = (
        next(world.light(f"{PAN} camera.pan_blur={s}").pick([3])).image[:, :] for s in (0, 1)
    )
    assert np.abs(streaked - uniform_filter1d(sharp, 9))[:, 5:-5].mean() < 0.5 < 10 < sharp.std()


def test_a_rolling_shutter_leans_the_background(world):
    upright, leaning = (
        next(world.light(f"{PAN} camera.rolling_shutter={s}").pick([3])).image[:, :] for s in (0, 1)
    )
    for row in (8, 150):
        shift = phase_cross_correlation(
            upright[row], leaning[row], upsample_factor=20, normalization=None
        )[0]
        assert shift == pytest.approx(9 * (row - 79.5) / 160, abs=0.15)


def test_blur_can_ramp(world):
    ramped = next(world.light(PAN, (0, 1, {"camera.blur": 2})).pick([35])).image[:, :]
    assert (
        np.abs(ramped - next(world.light(f"{PAN} camera.blur=2").pick([35])).image[:, :]).max()
        < 0.5
    )


def test_a_video_plays_behind_over_and_over(world, clip):
    scene = world.light(f"camera.width=240 camera.height=160 x=900 background.video={clip.path}")
    shown = [frame.image for frame in open_footage(clip.path).frames()]
    for n in (0, 1, 39, 40, 95, 3):
        assert np.array_equal(next(scene.pick([n])).image[:, :], shown[n % clip.frames])


def test_memory_does_not_grow_with_the_frames(world):
    def held(frames):
        tracemalloc.start()
        scene = world.light(f"model=glider flight=pass tag=centre clock.frames={frames}")
        assert len(scene.truth.xy) == frames
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return size

    held(2)
    assert held(25_000) - held(2_500) < 22_500 * 100, "a few numbers a frame"


def test_a_flat_scene_loads_nothing_for_solids():
    code = (
        "import sys, testbed; from testbed.world import open_scene;"
        "open_scene(testbed.Scenario(), 0).truth;"
        "print([m for m in sys.modules if 'solids' in m or m in ('trimesh', 'scipy.interpolate')])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
