from functools import partial

import numpy as np
import pytest

from rbfcore.errors import InputError
from testbed import Camera, Clock, Scenario, simulate
from testbed.engine.sequence import open_scenario
from testbed.footage import open_footage
from testbed.io.video import encode
from testbed.world import open_scene

SMALL = Scenario(camera=Camera(width=320, height=240, noise=0), clock=Clock(frames=9))


def picture(effects, number=3, seed=0, **more):
    scenario = SMALL.with_settings({"effects": effects} | more)
    return next(open_scene(scenario, seed).pick([number])).image[:, :].astype(int)


class Glare:
    def __init__(self, strength=40.0):
        self.strength = strength

    def apply(self, image, time, rng):
        assert (image.ndim, image.dtype) == (2, np.float32)
        return image + self.strength


def snow(image, rng, flakes=50):
    image[tuple(rng.integers(0, 240, (2, flakes)))] = 255
    return image


def test_a_class_and_a_function_act_in_order_with_their_settings():
    assert np.array_equal(picture(Glare), picture(()) + 40)
    assert (picture([snow, partial(Glare, strength=-5)]) == 250).sum() == 50
    assert (picture([Glare, snow], **{"snow.flakes": "7"}) == 255).sum() == 7


def test_its_rng_is_fixed_by_the_seed_and_the_frame():
    first, again, later, other = (
        picture(snow, n, seed) == 255 for n, seed in [(3, 0), (3, 0), (4, 0), (3, 1)]
    )
    assert np.array_equal(first, again)
    assert (first & later).sum() + (first & other).sum() < 3


def test_time_and_rng_may_have_other_names():
    def timer(picture, t, generator):
        return np.full(picture.shape, t * 300 + generator.integers(1))

    assert (picture(timer) == 30).all()


def test_a_script_ramps_its_arguments_and_a_whole_number_stays_whole():
    def script(env, world):
        world.set({"Glare.strength": 0}, over=0.2)
        yield env.timeout(0.1)
        world.set({"snow.flakes": 5})

    found = picture([Glare, snow], script=script)
    assert (np.median(found - picture(())), (found == 255).sum()) == (20, 5)


def test_it_gets_each_channel_alone_unless_it_asks_for_colour(tmp_path):
    class Red:
        colour = True

        def apply(self, image):
            return image * (1, 0, 0)

    encode(tmp_path / "blue.mp4", [np.full((32, 32, 3), (100, 120, 180), np.uint8)] * 2, 30, 0)
    (tmp_path / "tag.csv").write_text("frame,x,y\n0,9,9\n1,9,9\n")
    plain = next(open_footage(tmp_path / "blue.mp4").frames()).rgb()
    for effect, expected in ((Glare, plain + 40), (Red, plain * (1, 0, 0))):
        scenario = Scenario(effects=effect).on_video("blue.mp4", "tag.csv")
        assert np.array_equal(next(open_scenario(scenario, 0).frames()).rgb(), expected)


@pytest.mark.parametrize("tracker", ["rbf", "phase"])
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (lambda image: 1 / 0, r"failed: ZeroDivisionError.*\(test_users.py, line \d+\)"),
        (lambda image: None, "must return the picture, not None"),
        (lambda image: image[1:], r"returned the shape \(239, 320\), not \(240, 320\)"),
        (lambda image: image * np.nan, "returned NaN"),
    ],
)
def test_a_faulty_effect_gets_one_line_and_no_tracker_is_blamed(fault, words, tracker):
    def late(image, frame):
        return fault(image) if frame == 2 else image

    scenario = SMALL.with_settings({"effects": late, "oracle.neurons": 1}).with_trackers(tracker)
    with pytest.raises(InputError, match=f"^effect late, at frame 2, {words}"):
        simulate(scenario)


def test_what_is_no_effect_or_has_a_taken_name_is_refused():
    with pytest.raises(InputError, match="Clock is no effect"):
        SMALL.with_settings({"effects": Clock})
    with pytest.raises(InputError, match="two things would be called Glare"):
        SMALL.with_settings({"effects": [Glare, partial(Glare, strength=2)]})
