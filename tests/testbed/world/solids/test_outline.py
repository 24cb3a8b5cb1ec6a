"""A drawn sphere against its analytic projection, with each effect stated afresh."""

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

SIZE, DISTANCE, SIDES = 60, 4, np.array([200, 160])  # px, diameters, px
CENTRE = (SIDES - 1) / 2
BALL = (
    f"model=ball tag=centre size={SIZE} length=1 distance={DISTANCE} tumble_rate=40 roam=40 "
    "camera.width=200 camera.height=160 clock.frames=40"
)
NUMBERS = [7, 22]
FINE = 6


def analytic(centre, sight=(0, 0), unbend=lambda x, y: (x, y)):
    """Each pixel's share of the cone of rays that touch the sphere, through the default blur."""
    y, x = (np.indices(SIDES[::-1] * FINE) + 0.5) / FINE - 0.5
    x, y = unbend(x, y)
    focal, axis = SIZE * DISTANCE, np.array([*sight, 1])
    u, v = (x - centre[0]) / focal + sight[0], (y - centre[1]) / focal + sight[1]
    cosine = (u * axis[0] + v * axis[1] + 1) / np.sqrt((u * u + v * v + 1) * (axis @ axis))
    inside = np.arcsin(0.5 / DISTANCE / np.linalg.norm(axis)) - np.arccos(cosine.clip(max=1))
    steepness = np.maximum(np.hypot(*np.gradient(inside)), 1e-12)
    fine = np.clip(0.5 + inside / steepness, 0, 1)
    return gaussian_filter(fine.reshape(SIDES[1], FINE, -1, FINE).mean(axis=(1, 3)), 0.7, radius=2)


def outline_error(drawn, expected):
    """The mean distance between the outlines, in 60 sectors of about three pixels each."""
    y, x = np.indices(drawn.shape)
    middle = [np.average(each, weights=expected) for each in (x, y)]
    sector = (np.arctan2(y - middle[1], x - middle[0]) / np.pi * 30 % 60).astype(int).ravel()
    lengths = np.bincount(sector, np.hypot(*np.gradient(expected)).ravel())
    return np.abs(np.bincount(sector, (drawn - expected).ravel()) / lengths).mean()


def check(covers, expected):
    errors = [outline_error(*pair) for pair in zip(covers, expected, strict=True)]
    assert np.mean(errors) < 0.02


def test_the_measure_sees_a_twentieth_of_a_pixel():
    assert outline_error(analytic(CENTRE), analytic(CENTRE + (0.05, 0))) > 0.03  # noqa: RUF005


@pytest.mark.parametrize("extra", ["", "camera.shake=3"])
def test_about_the_truth(world, extra):
    truth = world.light(f"{BALL} {extra}").truth.xy
    check(world.cover(f"{BALL} {extra}", NUMBERS), [analytic(truth[n]) for n in NUMBERS])


def test_off_the_axis_of_a_still_camera(world):
    throw = f"{BALL} flight=throw throw_speed=4 x=45 y=-20"
    truth = world.light(throw).truth.xy[[7, 12]]
    sights = (truth - CENTRE - (45, -20)) / (SIZE * DISTANCE)
    check(world.cover(throw, [7, 12]), map(analytic, truth, sights, strict=True))


def test_through_a_turned_mount(world):
    pointing = np.random.default_rng(0).uniform(-15, 15, (40, 2))
    centres = world.light(BALL).truth.xy - pointing
    assert world.light(BALL).truth_with(pointing).xy == pytest.approx(centres)
    check(world.cover(BALL, NUMBERS, pointing=pointing), [analytic(centres[n]) for n in NUMBERS])


@pytest.mark.parametrize("k", [0.3, -0.2])
def test_through_distortion(world, k):
    def unbend(x, y):
        x, y = x - CENTRE[0], y - CENTRE[1]
        swell = 1 + k * (x * x + y * y) / (SIDES @ SIDES / 4)
        return CENTRE[0] + swell * x, CENTRE[1] + swell * y

    bent, centres = f"{BALL} x=20 camera.distortion={k}", world.light(f"{BALL} x=20").truth.xy
    assert np.transpose(unbend(*world.light(bent).truth.xy.T)) == pytest.approx(centres)
    check(world.cover(bent, NUMBERS), [analytic(centres[n], unbend=unbend) for n in NUMBERS])


def test_through_shimmer(world):
    hot, centres = f"{BALL} camera.shimmer=1.5", world.light(BALL).truth.xy
    scene = world.light(hot)
    ripples = next(scene.stages())[1].views.ripples

    def unbend(n, x, y):
        places = np.array([x, y])
        for along, axis, wave in np.ndindex(2, 2, 3):
            amplitude, wavenumber, phase = ripples[n, along, axis, wave]
            places[axis] += amplitude * np.sin(wavenumber * (y, x)[along] + phase)
        return places

    assert unbend(7, *scene.truth.xy[7]) == pytest.approx(centres[7])
    expected = [analytic(centres[n], unbend=lambda x, y, n=n: unbend(n, x, y)) for n in NUMBERS]
    check(world.cover(hot, NUMBERS), expected)


@pytest.fixture
def gliding():
    """It goes 6 px right and 4 px down in each frame, and is at (100, 80) in frame 7."""
    np.savetxt("path.csv", [[0, 58, 52], [14, 142, 108]], delimiter=",", header="frame,x,y")
    return f"{BALL} path=path.csv", lambda frame: np.array([58 + 6 * frame, 52 + 4 * frame])


def sphere_at(place, unbend=lambda x, y: (x, y)):
    return analytic(place, (place - CENTRE) / (SIZE * DISTANCE), unbend)


def test_through_a_rolling_shutter(world, gliding):
    settings, place = gliding

    def unbend(x, y):
        late = (y - CENTRE[1]) / SIDES[1]
        return x - 6 * late, y - 4 * late

    rolling = f"{settings} camera.rolling_shutter=1"
    assert unbend(*world.light(rolling).truth.xy[2]) == pytest.approx(place(2))
    check(world.cover(rolling, [2, 11]), [sphere_at(place(n), unbend) for n in (2, 11)])


def test_through_motion_blur(world, gliding):
    settings, place = gliding
    moments = [sphere_at(place(7 + t)) for t in (np.arange(8) - 3.5) / 16]
    check(world.cover(f"{settings} camera.motion_blur=0.5", [7]), [np.mean(moments, axis=0)])


@pytest.mark.parametrize(("order", "field"), [("top", 0), ("top", 1), ("bottom", 0)])
def test_each_field_at_its_own_time(world, gliding, order, field):
    settings, place = gliding
    expected = sphere_at(place(7 + field / 2))
    other = 1 + (field ^ (order == "bottom"))
    expected[other:-1:2] = (expected[other - 1 : -2 : 2] + expected[other + 1 :: 2]) / 2
    check(world.cover(f"{settings} camera.interlace={order}", [7], field=field), [expected])
