"""Each kernel against a plain statement of what it computes."""

import cmath

import numpy as np
import pytest
from scipy import ndimage

from rbfcore.anchored import alignment, prototype, search
from rbfcore.anchored.pose import UNCHANGED, area, compose, invert
from rbfcore.anchored.view import coarsen, look

SQUARE = 1 + 1j  # the pitch of square pixels


@pytest.fixture(scope="module")
def texture():
    white = np.random.default_rng(1).standard_normal((90, 110))
    return (128 + 300 * ndimage.gaussian_filter(white, 2)).astype(np.float32)


def spline(pixels, xs, ys):
    return ndimage.map_coordinates(pixels.astype(float), [ys, xs], order=2, prefilter=False)


def test_shapes_compose_and_invert_as_matrices():
    def matrix(shape):
        along, across = shape[0] + shape[1], 1j * (shape[0] - shape[1])
        return np.array([[along.real, across.real], [along.imag, across.imag]])

    outer, inner = (1.2 + 0.5j, 0.1 - 0.2j), (0.3 - 0.9j, 0.05j)
    assert matrix(compose(outer, inner)) == pytest.approx(matrix(outer) @ matrix(inner))
    assert matrix(invert(outer)) == pytest.approx(np.linalg.inv(matrix(outer)))
    assert area(outer) == pytest.approx(np.linalg.det(matrix(outer)))


@pytest.mark.parametrize("grain", [1, 2, 3])
def test_a_coarse_view_knows_where_its_pixels_are(grain):
    ys, xs = np.indices((50, 60))
    pixels, origin, pitch = coarsen(look(1.5 * xs + 100.0 * ys, 31 + 24j, 13 + 9j, 1.5), grain)
    rows, columns = np.indices(pixels.shape)
    places = origin.real + columns * pitch.real + 100 * (origin.imag + rows * pitch.imag)
    assert pixels == pytest.approx(places)


def test_a_prototype_holds_the_normalised_picture_at_its_points(texture):
    found = prototype.extract(texture, 0j, SQUARE, 55.3 + 44.6j, 40.0, 9.0)
    found = found[:, found[prototype.NEARNESS] > 0]
    us, vs, weights = found[[prototype.X, prototype.Y, prototype.NEARNESS]]
    values = spline(texture, 55.3 + us, 44.6 + vs)
    values -= weights @ values
    assert found[prototype.GAIN] == pytest.approx(values / np.sqrt(weights @ values**2), abs=1e-3)
    assert len(us) > 0.95 * prototype.POINTS
    assert 30 < np.hypot(us, vs).max() < 40
    assert np.median(np.hypot(us, vs)) < 20  # an even spread would give 28


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_samples_are_a_quadratic_spline_at_the_posed_points(texture, dtype):
    pixels = texture.clip(0, 255).astype(dtype)
    points = prototype.extract(texture, 0j, SQUARE, 55 + 45j, 40.0, 9.0)
    position, turn, strain = 20.4 + 50.7j, cmath.rect(0.9, 2), 0.1j
    work = np.empty((alignment.WORK_ROWS, prototype.POINTS), np.float32)
    taps = np.empty((3, 4 * prototype.POINTS), dtype)
    alignment._sample(pixels, SQUARE, points, position, turn, strain, work, taps)
    offsets = points[prototype.X] + 1j * points[prototype.Y]
    places = position + turn * offsets + strain * offsets.conj()
    seen = work[alignment.SEEN] > 0
    assert not seen[places.real < 0.5].any()
    assert seen[(places.real > 0.51) & (points[prototype.NEARNESS] > 0)].all()
    expected = spline(pixels, places.real, places.imag)
    assert work[alignment.VALUES, seen] == pytest.approx(expected[seen], abs=0.01)


def test_the_regression_is_weighted_least_squares():
    rng, terms = np.random.default_rng(2), prototype.TERMS
    rows = rng.standard_normal((prototype.ROWS, prototype.POINTS)).astype(np.float32)
    work = rng.random((alignment.WORK_ROWS, prototype.POINTS), np.float32)
    weighted = rows[:terms] * work[alignment.WEIGHTS].astype(float)
    inverse = np.linalg.inv(weighted @ rows[:terms].T)
    expected = inverse @ weighted @ work[alignment.VALUES]
    normal = np.empty((terms + 2, terms))
    alignment._normal_equations(rows, work, normal)
    alignment._solve(normal)
    assert normal[terms] == pytest.approx(expected, abs=1e-5)
    assert alignment._shift_variance(normal) == pytest.approx(inverse[0, 0] + inverse[1, 1], 1e-4)


def test_alignment_recovers_a_known_pose_and_contrast(texture):
    tag, position, turn = 55 + 45j, 56.3 + 44.2j, cmath.rect(1.04, 0.06)
    ys, xs = np.indices(texture.shape)
    source = tag + (xs + 1j * ys - position) / turn
    moved = 0.5 * ndimage.map_coordinates(texture, [source.imag, source.real], mode="nearest") + 9
    points = prototype.extract(texture, 0j, SQUARE, tag, 36.0, 9.0)
    found = alignment.align(moved, 0j, SQUARE, points, tag, *UNCHANGED, alignment.TRY)
    assert found[:5] == pytest.approx((0, position, turn, 0, 0.5), abs=0.02)


def test_the_scan_is_tapered_normalised_correlation(texture):
    noisy = texture + 8 * np.random.default_rng(3).standard_normal(texture.shape, np.float32)
    cells, contrast = search.survey(noisy)
    peaks = search.scan(cells, contrast, texture, 70 + 30j, SQUARE, *UNCHANGED, 1.0, 3)
    assert peaks[0, 1:].tolist() == [70, 30]
    assert (np.diff(peaks[:, 0]) <= 0).all()

    def square(pixels, x, y):
        return np.pad(pixels, search.CELLS, "edge")[
            y : y + search.SIDE, x : x + search.SIDE
        ].ravel()

    taper = np.outer(search.TAPER, search.TAPER).ravel()
    for score, x, y in peaks:
        pair = square(texture, 70, 30), square(noisy, int(x), int(y))
        (expected, shared), (_, found) = np.cov(pair, aweights=taper, bias=True)
        expected, found = np.sqrt(expected), np.sqrt(found) + search.FLAT * np.sqrt(expected)
        unlike = (found - expected) ** 2 / (found * expected)
        assert score == pytest.approx(
            shared / expected / found - search.CONTRAST_DOUBT * unlike, 1e-3
        )
