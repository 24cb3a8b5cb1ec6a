import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

import testbed
from testbed import Background, Camera, Scenario, Target
from testbed.effects.base import EIGHT_BIT, Depth
from testbed.effects.registry import EFFECTS, fields_of
from testbed.model.settings.camera import CALM_CAMERA
from testbed.model.source import Frame
from testbed.model.timeline import Timeline
from testbed.world import open_scene
from testbed.world.camera import film
from testbed.world.filming import acting

SHAPE = (75, 101)
BLOTCHES = ndimage.gaussian_filter(np.random.default_rng(0).random((200, 200)), 2)
BLOTCHES = np.interp(BLOTCHES, (BLOTCHES.min(), BLOTCHES.max()), (30, 180))
STRONG = {"compression": 40, "blur": 2, "shake": 4, "noise": 9, "shot_noise": 9, "fixed_pattern": 9}
EACH = [{name: STRONG.get(name, 0.8)} for name in CALM_CAMERA]


class Pan:
    """Interlaced footage in colour, which notes the furthest frame that was read."""

    shape, pixel_aspect, timed, expected_frames, furthest = SHAPE, 1.0, True, 50, 0

    def __init__(self, level=None, depth=EIGHT_BIT):
        self.scenery = BLOTCHES if level is None else np.full(BLOTCHES.shape, level)
        self.scenery = depth.level(self.scenery.round()).astype(depth.dtype)
        self.scenery.flags.writeable = False

    def frames(self, start=0, stop=None, step=1):
        return self.pick(range(50)[start:stop:step])

    def pick(self, numbers):
        for n in numbers:
            self.furthest = max(self.furthest, n)
            first, second = (self.scenery[: SHAPE[0], x : x + SHAPE[1]] for x in (2 * n, 2 * n + 1))
            later = Frame(n, (n + 0.5) / 30, second, np.dstack([second] * 3))
            yield Frame(n, n / 30, first, np.dstack([first] * 3), later)


def filmed(settings, source=None, depth=EIGHT_BIT):
    scenario = Scenario(camera=Camera(**CALM_CAMERA | settings))
    effects = acting(Timeline(scenario.world_settings()), (), SHAPE, 1)
    return film(source or Pan(depth=depth), effects, (depth, depth))


def pictures(source, number=7):
    frame = next(source.pick([number]))
    return frame.image, frame.colour, frame.second_field.image, frame.second_field.colour


def grey(source, number=7):
    return pictures(source, number)[0][:, :].astype(float)


@pytest.mark.parametrize("settings", [*EACH, {k: v for e in EACH for k, v in e.items()}], ids=str)
def test_any_window_of_any_picture_equals_the_same_crop_of_the_whole(settings):
    source, rng = filmed(settings), np.random.default_rng(0)
    wholes = [picture[:, :] for picture in pictures(source)]
    for whole, plain in zip(wholes, pictures(Pan()), strict=True):
        assert (whole.shape, whole.dtype, whole.flags.writeable) == (plain.shape, np.uint8, False)
        assert not np.array_equal(whole, plain)
    for top, left, side in rng.integers(0, (75, 101, 40), (5, 3)):
        window = np.s_[top : top + side, left : left + side]
        for whole, picture in zip(wholes, pictures(source), strict=True):
            assert np.array_equal(picture[window], whole[window])


@pytest.mark.parametrize("settings", EACH, ids=str)
def test_an_effect_is_the_same_in_colour_and_at_any_depth(settings):
    image, colour, *_ = (picture[:, :].astype(float) for picture in pictures(filmed(settings)))
    assert np.abs(colour - image[:, :, None]).mean() < (6 if "compression" in settings else 0.01)
    for depth in (Depth(np.dtype(np.uint16), 0, 16), Depth(np.dtype(np.float32), 0, 1 / 255)):
        deep = pictures(filmed(settings, depth=depth))[0][:, :]
        assert deep.dtype == depth.dtype
        assert np.abs(depth.grey(deep).clip(0, 255) - image).max() < 1.1


def test_every_effect_has_a_calm_value_and_every_setting_bounds_and_a_meaning():
    schema = Camera.model_json_schema()["properties"]
    for effect in EFFECTS:
        assert CALM_CAMERA.keys() & fields_of(effect).keys()
        for name in fields_of(effect):
            assert schema[name].keys() >= {"minimum", "maximum", "description"}


def test_blur_is_gaussian():
    expected = ndimage.gaussian_filter(grey(Pan()), 2, mode="nearest", truncate=3)
    assert np.abs(grey(filmed({"blur": 2})) - expected).max() < 0.51


def test_the_variance_of_shot_noise_is_in_proportion_to_the_light():
    spreads = [grey(filmed({"shot_noise": 8}, Pan(level))).std() for level in (32, 128)]
    assert spreads == pytest.approx([4, 8], rel=0.04)


def test_noise_is_new_in_each_field_and_a_fixed_pattern_is_not():
    first, _, second, _ = (p[:, :].ravel() for p in pictures(filmed({"noise": 8}, Pan(100))))
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.04
    source = filmed({"fixed_pattern": 8}, Pan(100))
    assert np.array_equal(grey(source, 3), grey(source, 9))
    assert (grey(source).var(), grey(source).mean(axis=0).var()) == pytest.approx((64, 32), abs=8)


def test_automatic_gain_brings_the_mean_to_mid_grey():
    means = [grey(filmed({"auto_gain": gain}, Pan(32))).mean() for gain in (0.5, 1)]
    assert means == [64, 128]


def test_bands_of_flicker_roll_at_the_lamps_rate():
    source = filmed({"flicker": 0.25, "flicker_bands": 3, "flicker_rate": 100}, Pan(100))
    first, second = (np.fft.rfft(grey(source, n)[:, 0])[3] / 37.5 for n in (0, 1))
    assert (abs(first), np.angle(second / first)) == pytest.approx((25, 2 * np.pi / 3), rel=0.01)


def empty_sky(**camera):
    target, background = Target(contrast=0), Background(sky=100)
    scenario = Scenario(target=target, background=background, camera=Camera(**camera))
    return next(open_scene(scenario, 0).frames()).image[:, :].astype(float)


@pytest.mark.parametrize("overlay", ["reticle", "text"])
@pytest.mark.parametrize("shade", [0, 200])
def test_an_overlay_has_its_shade_whatever_the_noise(overlay, shade):
    picture = empty_sky(**{overlay: 1, f"{overlay}_shade": shade, "noise": 5})
    assert (picture == shade).sum() > 40
    assert (np.abs(picture - 100) <= abs(shade - 100)).all()


@pytest.mark.parametrize("width", [160, 240, 320, 400])
def test_text_too_wide_for_the_picture_shrinks_to_fit(width):
    inked = (empty_sky(text=1, width=width, noise=0) > 100).any(axis=0)
    assert not inked[[0, -1]].any()
    assert np.ptp(np.flatnonzero(inked)) > 0.8 * len(inked)


def test_compression_loses_more_as_it_rises():
    losses = [(grey(filmed({"compression": crf})) - grey(Pan())).std() for crf in (1, 20, 35, 51)]
    assert losses == sorted(losses)
    assert losses[0] < 1 < 5 < losses[-1]


def test_compressed_frames_repeat_in_any_order_and_none_is_read_ahead():
    footage = Pan()
    source = filmed({"compression": 35, "keyframes": 8, "noise": 3}, footage)
    in_order = []
    for frame in source.frames(0, 20):
        in_order.append(frame.image[:, :])
        assert footage.furthest == frame.number
    for number in (19, 3, 4, 4, 15, 8, 7):
        assert np.array_equal(grey(source, number), in_order[number])


FOG = """
from typing import Annotated
from pydantic import Field
from testbed.effects.base import Effect, Stage
from testbed.effects.declarations import Calm

class Fog(Effect):
    stage = Stage.LIGHT

    class Settings:
        fog: Annotated[float, Calm(0, "fog")] = Field(default=0, description="veils it")

    def apply(self, pixels, left, top, shot):
        pixels += self.values(shot, "fog")[0] * min(shot.time, 1) * (250 - pixels)
"""


def test_a_new_effect_is_one_file_and_one_line():
    shutil.copytree(Path(testbed.__file__).parent, "copy/testbed")
    Path("copy/testbed/effects/fog.py").write_text(FOG)
    registry = Path("copy/testbed/effects/registry.py")
    registry.write_text(registry.read_text().replace('"blur:Blur",', '"blur:Blur", "fog:Fog",'))
    commands = ["list plain", "explain plain --json --set camera.fog=1 --set clock.frames=50"]
    program = f"from scenarios.cli import main\nfor each in {commands}: main(each.split())"
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True,
        env=os.environ | {"PYTHONPATH": "copy"},
    )  # fmt: skip
    listed, brace, explained = done.stdout.partition("{")
    assert "veils it" in listed
    assert json.loads(brace + explained)["trackers"]["anchored"]["causes"][0]["cause"] == "fog"
