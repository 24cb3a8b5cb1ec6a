"""Telling the figure from its ground, on pictures whose truth is exact."""

import math

import numpy as np
import pytest
from scipy import ndimage

from rbfcore import AnchoredTracker
from rbfcore.anchored.steadying import Changed, Surroundings

YS, XS = np.indices((120, 160))


def disc(x, y, radius):
    return np.clip(radius + 0.5 - np.hypot(XS - x, YS - y), 0, 1)


def follow(picture, tags):
    """The miss and the uncertainty in each frame after the first, which are NaN where lost."""
    tracker = AnchoredTracker()
    tracker.start(picture(tags[0], 0), tags[0])
    found = [tracker.update(picture(tag, n)) for n, tag in enumerate(tags[1:], 1)]
    rows = zip(found, tags[1:], strict=True)
    return np.transpose([(math.dist(e[:2], tag), e[2]) if e else (np.nan,) * 2 for e, tag in rows])


def noise(frame, shape=XS.shape):
    return np.random.default_rng(frame).normal(0, 1, shape)


@pytest.mark.parametrize(("rest", "step"), [(0, 1.5), (0, 7), (25, 3)])
def test_a_ball_is_followed_off_a_ruler_that_stays(rest, step):
    ruler = np.where(abs(XS - 30) < 8, np.where(YS // 9 % 2, 30.0, 240), 195)

    def picture(tag, frame):
        return ruler + disc(*tag, 4.5) * (100 - ruler) + noise(frame)

    steps = [0] * rest + list(np.arange(0, 90, step))
    misses, stated = follow(picture, [(34 + 0.8 * s, 25 + 0.6 * s) for s in steps])
    assert np.median(misses[rest:]) < 1
    assert np.mean(misses > np.maximum(4, 3 * stated)) < 0.05


@pytest.mark.parametrize("seed", range(3))
def test_so_it_is_when_the_camera_shakes(seed):
    shakes = np.cumsum(np.random.default_rng(seed).normal(0, 1.5, (30, 2)), axis=0)
    shakes -= shakes[0]
    wall = 60 * ndimage.gaussian_filter(noise(99), 2)
    room = np.where(abs(XS - 60) < 8, np.where(YS // 9 % 2, 30.0, 240), 195 + wall)

    def picture(tag, frame):
        ground = ndimage.shift(room, shakes[frame][::-1], order=1, mode="nearest")
        return ground + disc(*tag, 3.5) * (100 - ground) + noise(frame)

    misses, stated = follow(
        picture, list(np.add((64, 52), np.outer(range(30), (1.2, 0.9))) + shakes)
    )
    assert np.median(misses[10:]) < 1.5
    assert np.mean(misses > np.maximum(4, 3 * stated)) < 0.1


@pytest.mark.parametrize(("size", "shift"), [(3, 2.3 - 1.6j), (3, -11.5 + 7.2j), (5, 4.4 + 0.3j)])
def test_the_change_of_a_ground_is_found_whatever_the_figure_does(size, shift):
    ground = 128 + 200 * ndimage.gaussian_filter(noise(1, (300, 300)), 2)
    now = 0.7 * ndimage.shift(ground, (shift.imag, shift.real), mode="nearest") + 20
    ground[145:156, 145:156] = 100
    around = Surroundings(ground, 150 + 150j, size, np.ones((1, 1), "f4"))
    found = around.change(now, 0j)
    assert (found.shift, found.gain) == pytest.approx((shift, 0.7), abs=0.2)
    assert Changed(ground, found)[60:90, 70:95] == pytest.approx(now[60:90, 70:95], abs=5)
    assert around.change(now.T, 0j) is None


@pytest.mark.parametrize(
    "convert",
    [
        lambda levels: levels.astype(np.uint8),
        lambda levels: (levels * 200).astype(np.uint16),
        lambda levels: (255 - levels).astype(np.uint8),
        lambda levels: 0.8 * levels,
    ],
)
def test_a_reticle_of_any_shade_and_depth_does_not_hold_the_track(draw, convert):
    def picture(tag, frame):
        levels = draw(tag, noise=1, seed=frame)
        levels[84:86, 60:200] = levels[20:160, 122:124] = 250
        return convert(levels)

    misses, _ = follow(picture, [(130.3 + 0.5 * n, 80.6 + 0.3 * n) for n in range(40)])
    assert misses.max() < 3
    assert misses[-15:].mean() < 1  # the lines hide part of the outline in the marked frame


def test_a_ball_as_bright_as_its_cloth_is_followed_by_its_colour():
    cloth, ball = np.array([60, 160, 70.0]), np.array([220, 84, 40.0])
    weave = 25 * ndimage.gaussian_filter(noise(99), 1)[..., None]

    def picture(tag, frame):
        levels = cloth + weave + disc(*tag, 7)[..., None] * (ball - cloth - weave)
        return (levels + noise(frame, levels.shape)).astype(np.uint8)

    assert follow(picture, [(30 + 3.3 * n, 40 + 1.2 * n) for n in range(30)])[0].max() < 0.3


def test_it_stays_on_its_dot_of_a_shaken_grid():
    def picture(tag, frame):
        across, down = (XS - tag[0] + 8) % 16 - 8, (YS - tag[1] + 8) % 16 - 8
        return 200 - 150 * np.clip(4 - np.hypot(across, down), 0, 1) + noise(frame)

    tags = [(80 + 12 * math.sin(0.5 * n), 60 + 5 * math.sin(0.3 * n)) for n in range(50)]
    assert follow(picture, tags)[0].max() < 0.3


def test_a_tumbling_figure_is_held_and_says_how_roughly():
    def picture(tag, frame):
        x, y = tag
        arm = 4 * math.cos(0.9 * frame) * np.exp(0.7j * frame)
        lobes = [disc(x + way * arm.real, y + way * arm.imag, 6) for way in (-1, 1)]
        return 60 + 130 * np.maximum(*lobes) + noise(frame)

    misses, stated = follow(picture, [(25 + 2 * n, 50 + 0.4 * n) for n in range(2, 55)])
    assert misses.max() < 10  # the reach of its lobes
    assert np.mean(misses > np.maximum(4, 3 * stated)) < 0.05


@pytest.mark.parametrize("zoom", [2, 4])
def test_the_same_footage_at_another_size_and_polarity_gives_the_same_track(draw, zoom):
    tags = [(130.3 + 2.1 * n, 80.6 - 0.9 * n) for n in range(12)]

    def picture(tag, frame):
        small = draw(tags[frame], angle=2 * frame, noise=2, seed=frame)
        return -ndimage.zoom(small, zoom, order=1, mode="nearest", grid_mode=True)

    misses, _ = follow(picture, [tuple((np.array(tag) + 0.5) * zoom - 0.5) for tag in tags])
    assert misses.max() < 0.2 * zoom
