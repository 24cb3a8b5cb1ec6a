import numpy as np
import pytest

from rbfcore import InputError, Oracle, OracleSettings, RbfSettings, RbfTracker
from rbfcore.paper import METHODS, coordinates
from rbfcore.paper.network import Network


def spot(x, y, width=4.0, shape=(120, 170)):
    rows, columns = np.indices(shape)
    return 40 + 160 * np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / (2 * width**2))


# Left, top, neuron and distance. Both radii are 10; the neurons were born at frames 0 and 9.
FIRINGS = np.array([[0, 0, 0, 8], [1, 0, 0, 6], [8, 3, 1, 0]], dtype=float)


@pytest.mark.parametrize(
    ("method", "weights"),
    [("average", [1, 1, 1]), ("radius", [0.2, 0.4, 1]), ("youth", [1 / 11, 1 / 11, 1 / 2])],
)
def test_weighted_coordinates_by_hand(method, weights):
    offsets, shares = np.array([[0.5, 0.5], [0, 0]]), np.empty(2)
    radii, births = np.array([10, 10], np.float32), np.array([0, 9])
    found = coordinates.weighted_mean(
        FIRINGS, offsets, radii, births, 10, METHODS.index(method), shares, votes := np.ones(2)
    )
    assert found == pytest.approx(np.average([(0.5, 0.5), (1.5, 0.5), (8, 3)], 0, weights))
    assert shares[1] == pytest.approx(weights[2] / sum(weights))
    assert votes == pytest.approx(1 + shares)


def test_the_median_ignores_a_stray_result():
    assert coordinates.median(FIRINGS, np.zeros((2, 2))) == (1, 0)
    assert coordinates.median(FIRINGS[:2], np.zeros((2, 2))) == (0.5, 0)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("start", [(60, 50), (60.3, 49.6), (6.5, 112.2)])
def test_a_shift_is_recovered_from_fractional_points_and_at_the_edge(method, start):
    tracker = RbfTracker(RbfSettings(method=method))
    tracker.start(spot(*start, width=2), start)
    moved = (start[0] + 21, start[1] - 13)
    assert tracker.update(spot(*moved, width=2))[:2] == pytest.approx(moved, abs=0.5)


@pytest.mark.parametrize(
    "convert",
    [
        lambda image: image.astype(np.uint8),
        lambda image: (image * 250).astype(np.uint16),
        lambda image: image / 255,
        lambda image: np.asfortranarray(image, np.float32),
        lambda image: np.broadcast_to(image.repeat(2, axis=1)[:, ::2], image.shape),
    ],
)
def test_any_grey_array_will_do(convert):
    tracker = RbfTracker()
    tracker.start(convert(spot(60, 50)), (60, 50))
    assert tracker.update(convert(spot(65, 47)))[:2] == pytest.approx((65, 47), abs=0.1)


def test_only_raw_profiles_mind_a_brighter_picture():
    for raw in (False, True):
        tracker = RbfTracker(RbfSettings(raw=raw))
        tracker.start(spot(60, 50), (60, 50))
        assert (tracker.update(spot(60, 50) + 30) is None) == raw


def test_it_learns_at_its_own_answer_once_results_are_fewer_than_five():
    tracker, twin = RbfTracker(), Network(RbfSettings())
    tracker.start(spot(60, 50), (60, 50))
    twin.commit(spot(60, 50), (60, 50), 0, twin.initial_radius(spot(60, 50), (60, 50)), True)
    for frame, width in enumerate(np.arange(4.01, 8, 0.01), 1):
        answer = tracker.update(spot(60, 50, width))
        _, results = twin.locate(spot(60, 50, width), (60, 50), frame)
        if results < 5:
            break
        assert tracker.size == 1
    first, learned = tracker.neurons
    assert (learned.frame, learned.x, learned.y) == (frame, answer.x, answer.y)
    assert (first.marked, learned.marked, learned.parents) == (True, False, {0: 1.0})
    assert first.votes == pytest.approx(frame)
    assert learned.patch.shape == (32, 32)


def test_a_lost_frame_teaches_nothing_and_the_search_stays_put():
    tracker = RbfTracker()
    tracker.start(spot(60, 50), (60, 50))
    assert tracker.update(spot(130, 50)) is None
    assert tracker.size == 1
    assert tracker.update(spot(62, 50))[:2] == pytest.approx((62, 50), abs=0.1)


def test_the_oracle_never_learns_and_keeps_every_mark():
    oracle = Oracle(OracleSettings(radius=0.8))
    oracle.teach(spot(60, 50, 4), (60, 50), 0)
    oracle.teach(spot(80, 50, 8), (80, 50), 9)
    oracle.start(spot(60, 50, 4), (60, 50))
    assert oracle.update(spot(70, 55, 8))[:2] == pytest.approx((70, 55))
    assert [neuron.frame for neuron in oracle.neurons] == [0, 9]


def profile(image, left, top):
    patch = image[top : top + 32, left : left + 32]
    return np.r_[patch.mean(axis=0), patch.mean(axis=1)] - patch.mean()


@pytest.mark.parametrize("d", [1, 2, 3])
def test_counterexamples_cut_the_radius_to_the_nearest_of_four(d):
    image = spot(63, 51) + spot(55, 45, 2)
    around = [profile(image, 45 + dx, 35 + dy) for dx in (-d, d) for dy in (-d, d)]
    nearest = np.abs(around - profile(image, 45, 35)).sum(axis=1).min()
    for radius, expected in (
        (2 * nearest, nearest),
        (nearest / 2,) * 2,
        (8 * nearest, 2 * nearest),
    ):
        network = Network(RbfSettings(counterexamples=d, min_radius=0.25))
        network.commit(image, (60.5, 50.5), 0, radius, marked=True)
        assert network.radii[0] == pytest.approx(expected, rel=1e-4)


def test_a_new_start_forgets_what_was_learned():
    tracker = RbfTracker(RbfSettings(learn_below=1000, capacity=3))
    tracker.start(spot(60, 50), (60, 50))
    for _ in range(5):
        tracker.update(spot(60, 50))
    assert tracker.size == 3
    tracker.start(spot(80, 50), (80, 50))
    assert [(neuron.x, neuron.votes) for neuron in tracker.neurons] == [(80, 0)]


@pytest.mark.parametrize(
    ("image", "point", "cause"),
    [
        (spot(60, 50), (170, 50), "outside the 170×120 picture"),
        (spot(60, 50), (np.nan, 50), "outside"),
        (np.full((99, 99), 7, np.uint8), (50, 50), "featureless"),
        (np.random.default_rng(0).normal(100, 5, (99, 99)), (50, 50), "featureless"),
        (np.indices((99, 99))[0] * 2.0, (50, 50), "featureless"),
        (np.zeros((99, 99, 3)), (50, 50), "2-D grey"),
    ],
)
def test_a_start_that_cannot_work_is_refused(image, point, cause):
    with pytest.raises(InputError, match=cause):
        RbfTracker().start(image, point)
