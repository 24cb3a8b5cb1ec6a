"""Each kernel against a plain statement of what it computes."""

import cmath

import numpy as np
import pytest
from scipy import ndimage

from rbfcore.anchored import (
    alignment,
    layers,
    likeness,
    overlay,
    parting,
    prototype,
    scale,
    silhouette,
)
from rbfcore.anchored.likeness import MARGIN, REACH, SIDE
from rbfcore.anchored.pose import UNCHANGED, area, compose, invert
from rbfcore.anchored.scale import bell
from rbfcore.anchored.view import look

SQUARE = 1 + 1j  # the pitch of square pixels
WEIGHTS = bell(np.arange(-REACH, REACH + 1), 3).astype(np.float32)


@pytest.fixture(scope="module")
def texture():
    white = np.random.default_rng(1).standard_normal((90, 110))
    return (128 + 300 * ndimage.gaussian_filter(white, 2)).astype(np.float32)


def spline(pixels, xs, ys):
    return ndimage.map_coordinates(pixels.astype(float), [ys, xs], order=2, prefilter=False)


def points_of(pixels, tag, radius):
    steep = prototype.steepness(pixels)
    mean = float(steep.mean())
    return prototype.extract(pixels, -tag, SQUARE, steep / mean + 0.5, radius, radius, 9.0, mean)


def posed(pixels, tag, position, turn):
    ys, xs = np.indices(pixels.shape)
    source = tag + (xs + 1j * ys - position) / turn
    return ndimage.map_coordinates(pixels, [source.imag, source.real], mode="nearest")


def test_shapes_compose_and_invert_as_matrices():
    def matrix(shape):
        along, across = shape[0] + shape[1], 1j * (shape[0] - shape[1])
        return np.array([[along.real, across.real], [along.imag, across.imag]])

    outer, inner = (1.2 + 0.5j, 0.1 - 0.2j), (0.3 - 0.9j, 0.05j)
    assert matrix(compose(outer, inner)) == pytest.approx(matrix(outer) @ matrix(inner))
    assert matrix(invert(outer)) == pytest.approx(np.linalg.inv(matrix(outer)))
    assert area(outer) == pytest.approx(np.linalg.det(matrix(outer)))


@pytest.mark.parametrize("grain", [1, 2, 3])
def test_a_coarse_view_in_colour_knows_where_its_cells_are(grain):
    ys, xs = np.indices((50, 60))
    picture, mix = np.dstack([xs, ys, 0 * xs + 7]).astype(np.uint8), np.float32([[1.5, 100, 0]])
    (pixels,), origin, pitch = look(picture, 1.5, 31 + 24j, 13 + 9j, grain, mix)
    rows, columns = np.indices(pixels.shape)
    places = origin.real + columns * pitch.real + 100 * (origin.imag + rows * pitch.imag)
    assert pixels == pytest.approx(places)


def test_a_prototype_holds_the_normalised_picture_at_its_points(texture):
    found = points_of(texture, 55.3 + 44.6j, 40.0)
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
    points = points_of(texture, 55 + 45j, 40.0)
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
    moved = 0.5 * posed(texture, tag, position, turn) + 9
    points = points_of(texture, tag, 36.0)
    found = alignment.align(moved, 0j, SQUARE, points, tag, *UNCHANGED, False)
    assert found[:5] == pytest.approx((0, position, turn, 0, 0.5), abs=0.02)


def test_the_pivot_is_the_least_squares_centre_of_a_turn(texture):
    found = points_of(texture, 55.3 + 44.6j, 40.0)
    roots = np.sqrt(found[prototype.NEARNESS].astype(float))
    shifts, turn = found[prototype.SHIFT : prototype.SHIFT + 2] * roots, found[prototype.TURN + 1]
    centre, (left,), *_ = np.linalg.lstsq(shifts.T, turn * roots)
    expected = np.hypot(*centre), np.sqrt(left / (shifts**2).sum())
    assert prototype.pivot(found) == pytest.approx(expected, rel=1e-3)


def test_two_patches_are_compared_between_pixels(texture):
    one, other = texture[:5, :5, None].copy(), texture[20:27, 30:37, None].copy()
    moved = ndimage.shift(other[..., 0], (-0.75, -0.25), order=1)[1:-1, 1:-1]
    expected = np.mean((moved - one[..., 0]) ** 2)
    assert parting._mean_square(one, other, 0.25, 0.75) == pytest.approx(expected, rel=1e-4)
    assert parting._variance(one) == pytest.approx(one.var(), rel=1e-4)


def test_steepness_is_the_size_of_a_sobel_gradient(texture):
    expected = np.hypot(ndimage.sobel(texture, 0), ndimage.sobel(texture, 1)) / 8
    assert prototype.steepness(texture)[1:-1, 1:-1] == pytest.approx(expected[1:-1, 1:-1], abs=1e-3)


def test_a_body_is_posed_by_the_part_of_it_that_still_shows(texture):
    tag, position = 55 + 45j, 63.4 + 39.7j
    points, moved = points_of(texture, tag, 36.0), posed(texture, tag, position, 1)
    moved[:, 56:] = texture[::-1, 56:]  # something else, over the tag and two thirds of the rest
    light = tuple(points[prototype.FACTS, [prototype.MEAN, prototype.CONTRAST]].tolist())
    points[prototype.FACTS, prototype.NOISE] = 0.03**2
    guess = tag + layers.best_shift(moved, SQUARE, points, tag, *UNCHANGED, light, 12)
    assert guess == 63 + 40j
    *pose, _ = alignment.carry(moved, 0j, SQUARE, points, guess, *UNCHANGED, light)
    assert pose[0] == pytest.approx(position, abs=0.3)
    support, grip, _, side, _ = alignment.agreement(moved, 0j, SQUARE, points, *pose)
    shown = np.mean(points[prototype.X] + position.real < 55)
    assert shown < support < shown + 0.2
    assert grip > shown / 2
    assert side > 0.4


def test_the_change_between_two_pictures_is_taken_in_a_pose_and_a_light(texture):
    position, turn, other = 50.5 + 47.25j, cmath.rect(1.1, 0.3), texture[::-1].copy()
    ys, xs = np.indices(texture.shape)
    places = position + turn * (xs + 1j * ys - (55 + 45j))
    seen = ndimage.map_coordinates(other, [places.imag, places.real], order=1, cval=np.nan)
    found = layers.squared_change(texture, -55 - 45j, SQUARE, other, position, turn, 0j, 2.0, 7.0)
    expected = np.nan_to_num((seen - 7) / 2 - texture) ** 2
    assert found == pytest.approx(expected, rel=1e-3, abs=0.01)


def test_smoothing_and_the_noise_that_it_takes_away(texture):
    taps = np.array([0.2, 0.6, 0.2])
    expected = ndimage.correlate(texture, np.outer(taps, taps))[1:-1, 1:-1]
    assert layers.smoothed(texture, 0.2)[1:-1, 1:-1] == pytest.approx(expected, abs=1e-3)
    noise = np.random.default_rng(0).normal(0, 3, (90, 90)).astype(np.float32)
    assert 1.5 < layers.noise_of(noise - layers.smoothed(noise, 1 / 8)) < 3


def test_the_structure_tensor_is_that_of_the_blurred_picture(texture):
    cells, size, corner = texture[None, :21, :25].copy(), 2.0, -12.3 - 9.6j
    ys, xs = np.arange(21) + corner.imag, np.arange(25) + corner.real
    deviation = scale.SMOOTHING * size
    smooth = scale.blurring(ys, deviation) @ cells[0] @ scale.blurring(xs, deviation).T
    slopes = size * np.array(np.gradient(smooth))[:, 1:-1, 1:-1].reshape(2, -1)
    near = np.outer(bell(ys[1:-1], scale.WINDOW * size), bell(xs[1:-1], scale.WINDOW * size))
    expected = slopes * near.ravel() @ slopes.T
    assert scale._structure_tensor(cells, corner, SQUARE, size) == pytest.approx(expected, 1e-4)


def test_a_silhouette_has_its_centroid_whatever_its_shades_and_tells_a_busy_ground():
    cells = np.full((1, 40, 40), 100, np.float32)
    cells[0, 16:20, 14:26], cells[0, 20:25, 14:18] = 180, 20
    place, rough = silhouette.centroid(cells, 21 + 21j, 12.0, 0.3)
    row, column = ndimage.center_of_mass(cells[0] != 100)
    assert (place, rough) == pytest.approx((complex(column, row), 0), abs=0.01)
    cells[0, :, 28:] = 180
    assert silhouette.centroid(cells, 21 + 21j, 12.0, 0.3)[1] > 0.25


def planes_of(pixels):
    rows, columns = pixels.shape
    return likeness.contrast(pixels[None], 0, 0, columns, rows, WEIGHTS)


def inner(planes):
    return planes[..., REACH:-REACH, REACH : REACH - 2 * MARGIN]


def test_contrast_is_a_fine_blur_less_a_wide_one(texture):
    def blurred(pixels, weights):
        return ndimage.correlate(pixels, np.outer(weights, weights))

    fine = blurred(np.pad(texture, MARGIN, "edge"), [0.25, 0.5, 0.25])
    expected = np.array([fine - blurred(fine, WEIGHTS), fine])[:, MARGIN:-MARGIN, MARGIN:-MARGIN]
    assert inner(planes_of(texture))[:, 0] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("share", [0, 0.4, 1])
def test_likeness_is_a_correlation_that_minds_contrast_by_a_share(texture, share):
    planes, taper = planes_of(texture)[0], np.outer(WEIGHTS, WEIGHTS)
    templates = np.array(
        [2 * planes[:, y : y + SIDE, x : x + SIDE] for x, y in ((70, 30), (9, 50))]
    )
    like, which = likeness.likeness(planes, templates, WEIGHTS, share)
    for x, y in (70, 30), (9, 50), (40, 40), (3, 77):
        here = planes[:, y : y + SIDE, x : x + SIDE]
        one, others = (taper * here**2).sum(), (taper * templates**2).sum(axis=(1, 2, 3))
        divisor = share * (one + others) / 2 + (1 - share) * np.sqrt(one * others)
        expected = (taper * here * templates).sum(axis=(1, 2, 3)) / divisor
        assert like[y, x] == pytest.approx(max(*expected, 0), abs=1e-4)
        assert which[y, x] == expected.argmax() or expected.max() < 0


def test_peaks_are_found_between_cells_and_one_on_a_plain_ground_comes_first():
    ys, xs = np.indices((60, 120 + 2 * MARGIN))
    like = np.where(xs > 60, 0.4, 0)
    for x, y, top in (25.3, 29.8, 0.7), (90, 30, 0.9):
        like = np.maximum(like, top - 0.1 * ((xs - x) ** 2 + (ys - y) ** 2))
    found = likeness.peaks(
        like.astype(np.float32), (xs > 60).astype(np.int32), 0.5, 57 + 30j, 9.0, 8
    )
    clutter = 0.4 * np.sqrt(1 - SIDE**2 / (6 * REACH + 1) ** 2)
    assert found == pytest.approx(
        np.array([[0.7, 25.3, 29.8, 0, 0], [0.9, 90, 30, 1, clutter]]), abs=1e-4
    )


def test_unchanged_ground_is_taken_off_except_where_the_figure_hid_it(texture):
    moved = texture.copy()
    moved[20:26, 30:36] += 200
    now = planes_of(moved)
    left = inner(likeness.without_ground(now, planes_of(texture), 0.1, 86 + 66j, 4.0))[0]
    whole = inner(now)[0, 0]
    assert left[21:25, 31:35] == pytest.approx(whole[21:25, 31:35], rel=0.02)
    assert left[59:62, 79:82] == pytest.approx(whole[59:62, 79:82], rel=0.02)
    assert np.abs(left[40:, :60]).max() < 1e-3 < np.abs(whole[40:, :60]).mean()


def test_painting_out_lines_restores_a_slope():
    ys, xs = np.indices((30, 40))
    slope, lines = 2.0 * xs + 3.0 * ys, (abs(ys - 12) < 2) | (xs == 20)
    painted = overlay.Painted(np.where(lines, 255, slope), lines)[2:28, 4:36]
    assert painted == pytest.approx(slope[2:28, 4:36], abs=1e-3)
