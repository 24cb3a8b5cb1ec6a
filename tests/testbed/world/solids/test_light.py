import numpy as np
import pytest

BALL = (
    "model=ball size=100 speed=0 elevation=0 tag=centre camera.width=128 camera.height=128 roam=1"
)


def first(scene, number=0):
    return next(scene.pick([number]))


def test_the_glint_stays_where_the_sun_puts_it_while_the_ball_turns(world):
    sun = "background.sun_azimuth=90 background.sun_elevation=0 distance=1000"
    scene = world.light(f"{BALL} {sun} colour=black tumble_rate=200 background.sky=0")
    for n in (0, 10):
        picture = first(scene, n).image[:, :]
        glint = np.average(np.indices(picture.shape)[::-1].reshape(2, -1), 1, picture.ravel())
        assert glint - scene.truth.xy[n] == pytest.approx((50 * np.sin(np.pi / 4), 0), abs=0.3)


def test_grey_is_the_luma_of_colour(world):
    frame = first(world.light("model=helicopter background.clouds=9 background.scenery=trees"))
    assert np.abs(frame.colour[:, :] @ (0.299, 0.587, 0.114) - frame.image[:, :]).max() < 1


def test_a_sticker_lies_about_the_nose(world):
    scene = world.light(f"{BALL} tag=nose yaw=50 pattern=sticker colour=red trim=lime glint=0")
    (x, y), picture = scene.truth.xy[0].astype(int), first(scene).colour[:, :]
    assert picture[y, x].argmax() == 1 and picture[y, x - 50].argmax() == 0


@pytest.mark.parametrize("target", ["model=fighter", "shape=fighter"])
def test_infrared_is_bright_on_dark_and_black_hot_is_its_negative(world, target):
    white, black = (
        first(world.light(f"{target} camera.spectrum={s} clock.frames=2"))
        for s in ("infrared", "black-hot")
    )
    picture = white.image[:, :]
    assert white.colour is None and picture.min() == pytest.approx(45) and picture.max() > 170
    assert np.allclose(black.image[:, :], 255 - picture)


def test_a_shutter_smears_the_rotor_and_leaves_the_body(world):
    settings = "model=helicopter elevation=80 speed=0 camera.blur=0"
    (sharp,), (smeared,) = (
        world.cover(f"{settings} camera.motion_blur={s}", [0]) for s in (0, 0.5)
    )
    assert smeared.sum() == pytest.approx(sharp.sum(), rel=0.05)
    assert (smeared > 0.03).sum() > 2 * (sharp > 0.03).sum()
    assert 0.4 < (smeared > 0.99).sum() / (sharp > 0.99).sum() < 0.8
