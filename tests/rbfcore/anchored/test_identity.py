"""What the tracker says of a find that its motion does not vouch for."""

import math

import numpy as np

from rbfcore import AnchoredTracker

TAG, FAR, SHAPE = (90.3, 60.6), (300.0, 220.0), (300, 400)


def after(draw, stages):
    """The last estimate. A stage is a number of frames, and the noses that they show."""
    tracker, frames = AnchoredTracker(), [tags for count, tags in stages for _ in range(count)]
    pictures = (draw(*tags, noise=2, seed=n, shape=SHAPE) for n, tags in enumerate(frames))
    tracker.start(next(pictures), TAG)
    return [tracker.update(picture) for picture in pictures][-1]


def test_the_only_thing_like_it_is_the_target_wherever_it_comes_back(draw):
    found = after(draw, [(8, [TAG]), (8, []), (6, [FAR])])
    assert math.dist(found[:2], FAR) < 0.2
    assert found.uncertainty < 0.5


def test_of_two_that_come_back_it_cannot_tell_which_and_says_so(draw):
    other = (150.0, 200.0)
    found = after(draw, [(8, [TAG]), (8, []), (12, [FAR, other])])
    assert found.uncertainty > math.dist(FAR, other) / 2


def test_a_second_that_shows_only_later_brings_the_doubt_back(draw):
    found = after(draw, [(8, [TAG]), (8, []), (6, [FAR]), (16, [FAR, (150.0, 200.0)])])
    assert found.uncertainty > 50


def test_a_twin_that_keeps_its_distance_casts_no_doubt(draw):
    assert after(draw, [(20, [TAG, FAR])]).uncertainty < 0.2


def test_a_twin_that_never_stirred_is_no_rival_to_what_comes_back(draw):
    still = (150.0, 200.0)
    found = after(draw, [(8, [TAG, still]), (8, [still]), (8, [FAR, still])])
    assert math.dist(found[:2], FAR) < 0.2
    assert found.uncertainty < 0.5


def changed_into(shade):
    """The last estimate of a mark on a small bar that flaps, and becomes this in frame 20."""
    ys, xs = np.indices(SHAPE)

    def picture(frame):
        x, y = xs - TAG[0] - 0.6 * frame, ys - TAG[1] - 0.3 * frame
        bar = np.exp(-((x + 4) ** 4) / 500 - (y - 0.7 * math.sin(frame) * abs(x + 4)) ** 2 / 2)
        figure = -90 * bar if frame < 20 else shade(x, y)
        return 150 + figure + np.random.default_rng(frame).normal(0, 1, SHAPE)

    tracker = AnchoredTracker()
    tracker.start(picture(0), TAG)
    return [tracker.update(picture(frame)) for frame in range(1, 40)][-1]


def test_the_only_thing_around_is_not_lost_for_looking_different():
    found = changed_into(lambda x, y: 70 * np.exp(-((x + 4) ** 2) / 3 - y**2 / 20))
    assert math.dist(found[:2], (TAG[0] + 0.6 * 39, TAG[1] + 0.3 * 39)) < 2 * found.uncertainty < 40


def test_but_it_is_lost_for_being_gone_or_far_fainter():
    assert changed_into(lambda x, y: 0) is None
    assert changed_into(lambda x, y: 15 * np.exp(-((x + 4) ** 2) / 3 - y**2 / 20)) is None
