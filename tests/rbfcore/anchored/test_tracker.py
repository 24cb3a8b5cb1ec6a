"""The anchored tracker on pictures whose truth is exact."""

import math
from itertools import pairwise

import numpy as np
import pytest
from scipy import ndimage

from rbfcore import AnchoredSettings, AnchoredTracker
from rbfcore.errors import InputError

TAG = (130.3, 80.6)


def started(image, tag=TAG, **options):
    tracker = AnchoredTracker(**options)
    tracker.start(image, tag)
    return tracker


def locked(draw, *others):
    """A tracker that has had time to learn what is usual."""
    tracker = started(draw(TAG, *others, noise=2))
    for seed in range(1, 20):
        assert tracker.update(draw(TAG, *others, noise=2, seed=seed))
    return tracker


def miss(estimate, tag):
    return math.dist(estimate[:2], tag) if estimate else math.inf


def test_fractional_shifts_are_measured_without_a_pull_to_whole_pixels(draw):
    tracker = started(draw(TAG))
    for step in range(1, 21):
        tag = (TAG[0] + 0.15 * step, TAG[1] - 0.35 * step)
        assert miss(tracker.update(draw(tag)), tag) < 0.02


@pytest.mark.parametrize("aspect", [1, 32 / 27, 0.6])
def test_a_full_turn_needs_no_new_neuron(draw, aspect):
    tracker = started(draw(TAG, aspect=aspect), pixel_aspect=aspect)
    for angle in range(5, 400, 5):
        estimate = tracker.update(draw(TAG, angle=angle, aspect=aspect))
        assert miss(estimate, TAG) < 0.1
        assert (estimate.angle, estimate.scale) == pytest.approx((angle, 1), rel=0.015, abs=0.015)
    assert tracker.size == 1


def test_the_error_of_a_threefold_zoom_is_shed_on_the_way_back(draw):
    tracker = started(draw(TAG, scale=0.7))
    out = np.geomspace(1, 3, 45)
    for scale in [*out, *out[::-1], *[1] * 16]:
        estimate = tracker.update(draw(TAG, scale=0.7 * scale))
        assert miss(estimate, TAG) < 0.3 * scale  # a fraction of a pixel of the first frame
        assert estimate.scale == pytest.approx(scale, rel=0.06)
    assert miss(estimate, TAG) < 0.01
    mark, *learned = tracker.neurons
    assert mark.marked
    assert (mark.x, mark.y) == TAG
    assert 2 <= len(learned) <= 6
    assert [neuron.parents for neuron in learned[:2]] == [{0: 1.0}, {1: 1.0}]
    assert sum(neuron.votes for neuron in tracker.neurons) == 106


def test_a_still_target_does_not_creep(draw):
    clean, rng = draw(TAG), np.random.default_rng(0)
    tracker = started(clean + rng.normal(0, 6, clean.shape))
    found = np.array([tracker.update(clean + rng.normal(0, 6, clean.shape)) for _ in range(600)])
    assert math.dist(found[:200, :2].mean(axis=0), found[-200:, :2].mean(axis=0)) < 0.03
    assert tracker.size == 1


def test_the_network_is_bounded_while_the_view_keeps_changing():
    fields = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=(16, 90, 90)), (0, 3, 3))
    spot = 0.3 * np.exp(-((np.indices((90, 90)) - 45) ** 2).sum(axis=0) / 18)
    tracker = started(
        fields[0] + spot, (45, 45), settings=AnchoredSettings(capacity=3, learn_above=0.02)
    )
    for before, after in pairwise(fields):
        for phase in np.linspace(0, np.pi / 2, 40):
            assert tracker.update(before * np.cos(phase) + after * np.sin(phase) + spot)
    assert tracker.size == len(tracker.neurons) == 4
    assert tracker.neurons[-1].frame > 500
    assert all(parent < n for n, each in enumerate(tracker.neurons) for parent in each.parents)


@pytest.mark.parametrize("angle", [0, 100, 200])
def test_it_is_lost_while_hidden_and_found_anywhere_at_any_angle(draw, angle):
    tracker = locked(draw)
    assert not any(tracker.update(draw(noise=2, seed=seed)) for seed in range(30))
    assert tracker.size == 1
    back = (60.5, 120.2)
    found = [tracker.update(draw(back, angle=angle, noise=2, seed=seed)) for seed in range(3)]
    assert miss(found[-1], back) < 0.3


def test_a_small_cover_over_the_tag_is_a_loss(draw):
    tracker = locked(draw)
    covered = draw(TAG, noise=2)
    covered[66:96, 116:146] = 110
    assert not any(tracker.update(covered) for _ in range(10))
    assert miss(tracker.update(draw(TAG, noise=2)), TAG) < 0.2


@pytest.mark.parametrize("twin", [(135, 40), (70, 150)])
def test_a_look_alike_is_not_taken_for_the_hidden_tag(draw, twin):
    tracker = locked(draw, twin)
    for step in range(20):
        twin = (twin[0] + 2, twin[1])
        assert tracker.update(draw(twin, noise=2, seed=step)) is None
    assert miss(tracker.update(draw(TAG, twin, noise=2)), TAG) < 0.2


@pytest.mark.parametrize("jump", [9, 40, 95])
def test_a_jump_is_followed_at_once_even_in_a_reused_array(draw, jump):
    buffer = draw(TAG)
    tracker = started(buffer)
    for _ in range(10):
        tracker.update(buffer)
    tag = (TAG[0] + jump, TAG[1] + jump / 2)
    buffer[:] = draw(tag)
    assert miss(tracker.update(buffer), tag) < 0.1


def test_it_leaves_the_picture_and_returns(draw):
    tracker = started(draw((200, 90)), (200, 90))
    for x in [*range(204, 300, 4), *range(300, 200, -4)]:
        estimate = tracker.update(draw((x, 90), noise=1, seed=x))
        assert estimate is None if x > 240 else x > 236 or miss(estimate, (x, 90)) < 0.3


def test_it_starts_in_a_corner(draw):
    tracker = started(draw((1.5, 2), angle=220), (1.5, 2))
    for step in range(1, 12):
        tag = (1.5 + 0.7 * step, 2 + 0.4 * step)
        assert miss(tracker.update(draw(tag, angle=220)), tag) < 0.3


@pytest.mark.parametrize("width", [0.9, 5])
def test_a_round_spot(width):
    ys, xs = np.indices((80, 80))

    def spot(x, y):
        return 20 + 200 * np.exp(-((xs - x) ** 2 + (ys - y) ** 2) / (2 * width**2))

    tracker = started(spot(30, 30), (30, 30))
    for step in range(1, 30):
        tag = (30 + 0.7 * step, 30 + 0.02 * step**2)
        assert miss(tracker.update(spot(*tag)), tag) < 0.05


def test_a_small_ball_is_not_held_back_by_its_background():
    wall = 110 + 250 * ndimage.gaussian_filter(np.random.default_rng(0).normal(size=(140, 200)), 3)
    ys, xs = np.indices(wall.shape)

    def picture(x):
        return wall + (0.5 + 0.5 * np.tanh(5 - np.hypot(xs - x, ys - 70))) * (250 - wall)

    tracker = started(picture(60), (60, 70))
    places = [60] * 15 + list(np.arange(60, 130, 0.8))
    assert np.mean([miss(tracker.update(picture(x)), (x, 70)) for x in places]) < 0.5


def read_only_and_strided(picture):
    view = np.asfortranarray(np.repeat(picture.astype(np.uint8), 2, axis=1))[:, ::2]
    view.flags.writeable = False
    return view


def with_dead_pixels(picture):
    picture[70::9, 100::7] = np.nan
    return picture


@pytest.mark.parametrize(
    "convert",
    [
        read_only_and_strided,
        lambda picture: (picture * 250).astype(np.uint16),
        lambda picture: (477 + picture / 2).astype(">u2"),
        lambda picture: (picture / 255).astype(np.float32),
        lambda picture: -1e-9 * picture,
    ],
)
def test_any_kind_of_array(draw, convert):
    tracker = started(convert(draw(TAG)))
    assert tracker.update(convert(draw())) is None
    tag = (TAG[0] - 30.4, TAG[1] + 11.2)
    assert miss(tracker.update(convert(draw(tag))), tag) < 0.1


def test_values_that_are_no_numbers_do_no_harm(draw):
    tracker = started(draw(TAG))
    assert miss(tracker.update(with_dead_pixels(draw(TAG))), TAG) < 0.1
    for nothing in (np.full((180, 240), np.nan), np.full((180, 240), np.inf), np.zeros((2, 1))):
        assert tracker.update(nothing) is None
    assert miss(tracker.update(draw(TAG)), TAG) < 0.1


def test_while_locked_it_reads_only_a_small_window(draw):
    class Huge:
        shape, widest = (2160, 3840), 0

        def __getitem__(self, window):
            rows, columns = window
            shape = (rows.stop - rows.start, columns.stop - columns.start)
            self.widest = max(self.widest, *shape)
            return draw((2000 - columns.start, 1000 - rows.start), shape=shape)

    tracker, frame = started(Huge(), (2000, 1000)), Huge()
    assert all(miss(tracker.update(frame), (2000, 1000)) < 0.01 for _ in range(20))
    assert frame.widest < 160


@pytest.mark.parametrize("frames", [[1, 2, 3, 9, 10, 18], [-1, -2, -3, -9, -10, -18]])
def test_frames_may_skip_or_count_down(draw, frames):
    tracker = started(draw(TAG))
    for frame in frames:
        tag = (TAG[0] + 4 * frame, TAG[1] + frame)
        assert miss(tracker.update(draw(tag, angle=frame), frame), tag) < 0.1


def test_a_taught_mark_finds_a_view_that_the_start_does_not_know(draw):
    tracker = AnchoredTracker()
    tracker.teach(255 - draw((90, 100)), (90, 100), frame=50)
    tracker.start(draw(TAG), TAG)
    found = [tracker.update(255 - draw((170, 60)), frame) for frame in (30, 31, 32)]
    assert miss(found[-1], (170, 60)) < 0.05
    assert [(neuron.frame, neuron.marked) for neuron in tracker.neurons] == [(0, True), (50, True)]


def test_starting_again_forgets(draw):
    frames = [draw(TAG, scale=1.03**n, noise=3, seed=n) for n in range(20)]
    tracker = started(frames[0])
    first = [tracker.update(frame) for frame in frames]
    tracker.start(frames[0], TAG)
    assert [tracker.update(frame) for frame in frames] == first


@pytest.mark.parametrize("radius", [12, 25, 120])
def test_other_radii(draw, radius):
    tracker = started(draw(TAG), settings=AnchoredSettings(radius=radius))
    assert miss(tracker.update(draw((137, 85), angle=3)), (137, 85)) < 0.2


def test_bad_input_is_refused(draw):
    for attempt, message in [
        (lambda: started(draw(TAG), (240, 5)), "outside"),
        (lambda: started(draw(noise=3)), "featureless"),
        (lambda: started(100 * np.tanh(np.indices((180, 240))[0] - 80.0)), "a straight edge"),
        (lambda: started(np.zeros((180, 240, 4))), "grey or an RGB"),
        (lambda: AnchoredTracker().update(draw(TAG)), "call start"),
        (lambda: started(draw(TAG)).update(np.zeros((180, 240, 3))), "2-D grey"),
        (lambda: AnchoredTracker(pixel_aspect=0), "pixel_aspect"),
        (lambda: AnchoredSettings(radius=2), "radius"),
        (lambda: AnchoredSettings(tolerance=math.nan), "tolerance"),
    ]:
        with pytest.raises(InputError, match=message):
            attempt()


def test_a_reused_array_is_not_learned_from_a_frame_late(draw):
    buffer = draw(TAG)
    tracker = started(buffer)
    for step in range(1, 40):
        tag = (TAG[0] + 2 * step, TAG[1])
        buffer[:] = draw(tag, scale=1.02**step)
        assert miss(tracker.update(buffer), tag) < 0.6
    assert tracker.size > 1
