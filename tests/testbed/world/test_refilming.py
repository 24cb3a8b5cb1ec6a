import json
from pathlib import Path

import numpy as np
import pytest
import tifffile

from rbfcore.errors import InputError
from scenarios.catalogue import load
from testbed import Camera, Recording, Scenario, load_run, save_run, simulate, track_video
from testbed.engine.reopen import footage_of
from testbed.engine.sequence import open_scenario
from testbed.footage import Footage
from testbed.model.timeline import Event


def opened(clip, settings):
    return open_scenario(Scenario().on_video(clip.path, clip.reference).with_settings(settings), 1)


def pictures(sequence):
    return np.array([frame.image[:, :] for frame in sequence.frames()], float)


def centroid(picture, near):
    y, x = np.indices(picture.shape)
    weights = (picture - 90) ** 2 * (np.hypot(x - near[0], y - near[1]) < 25)
    return np.array([np.average(x, weights=weights), np.average(y, weights=weights)])


def test_a_plain_recording_is_played_untouched(clip):
    recording = Recording(video=clip.path, reference=clip.reference)
    stored = load("noise").model_dump() | {"version": 1, "recording": recording.model_dump()}
    for scenario in (
        load("noise").on_video(clip.path, clip.reference),
        load("occlusion").on_video(clip.path, clip.reference),
        Scenario(recording=recording),
        Scenario.model_validate(stored),
    ):
        assert isinstance(open_scenario(scenario, 0).source, Footage)
    noisy = Scenario(recording=recording, camera=Camera(noise=4))
    assert (noisy.camera.noise, noisy.camera.blur) == (4, 0)
    assert Scenario.model_validate_json(noisy.model_dump_json()) == noisy


def test_shake_moves_the_reference_with_the_picture(clip):
    plain, shaken = opened(clip, {}), opened(clip, {"camera.shake": 5})
    before, after = (
        np.array(list(map(centroid, pictures(each), each.reference.xy, strict=True)))
        for each in (plain, shaken)
    )
    moved = shaken.reference.xy - plain.reference.xy
    assert moved.std() > 3
    assert np.abs(after - before - moved).max() < 0.05


def test_a_tag_that_is_shaken_out_of_the_picture_is_hidden(clip):
    xy = opened(clip, {"camera.shake": 60}).reference.xy
    assert 0 < np.isnan(xy[:, 0]).sum() < len(xy)
    assert np.nanmin(xy) >= -0.5


def test_the_tag_is_hidden_exactly_while_the_occluder_covers_it(clip):
    settings = {"camera.shake": 3}
    plain = opened(clip, settings)
    hidden = opened(clip, settings | {"occlusion.start": 12, "occlusion.frames": 9})
    x, y = plain.reference.xy.round().astype(int).T
    covered = np.flatnonzero(pictures(hidden)[np.arange(clip.frames), y, x] < 150).tolist()
    assert covered == np.flatnonzero(np.isnan(hidden.reference.xy[:, 0])).tolist()
    assert covered == [*range(12, 21)]


def test_noise_on_deep_footage_is_in_255ths_of_the_range_that_it_shows(clip):
    stack = np.array([clip.picture(n) for n in range(clip.frames)], np.uint16) * 10 + 3000
    tifffile.imwrite("deep.tif", stack)
    scenario = Scenario().on_video("deep.tif", clip.reference).with_settings({"camera.noise": 20})
    noise = pictures(open_scenario(scenario, 0)) - stack
    assert noise.std() == pytest.approx(20 / 255 * np.ptp(stack), rel=0.3)


def test_a_script_plays_on_the_footages_own_times(clip):
    def script(env, world):
        yield env.timeout(0.4)
        world.freeze(0.2)
        yield env.timeout(0.8)
        world.set({"camera.noise": 9})

    plain, scripted = opened(clip, {}), opened(clip, {"script": script})
    shown = [*range(10), *[9] * 5, *range(15, 40)]
    assert np.array_equal(scripted.reference.xy, plain.reference.xy[shown])
    noise = (pictures(scripted) - pictures(plain)[shown]).std(axis=(1, 2))
    assert noise == pytest.approx([0] * 30 + [9] * 10, abs=0.2)


def test_a_run_is_shown_with_its_effects(clip):
    def script(env, world):
        yield env.timeout(0.2)
        world.set({"camera.blur": 1}, over=0.2)
        world.freeze(0.1)

    settings = {"camera.noise": 9, "camera.shake": 4, "recording.fps": 60, "script": script}
    run = simulate(Scenario().on_video(clip.path, clip.reference).with_settings(settings), 1)
    save_run(run, "it.rbfrun")
    expected = pictures(opened(clip, settings))
    for source in (footage_of(run), footage_of(load_run("it.rbfrun"), clip.path)):
        assert np.array_equal(pictures(source), expected)


def test_no_event_of_a_saved_run_makes_it_load_code_or_pass_a_bound(clip):
    Path("mine.py").write_text("open('ran', 'w')")
    run = simulate(Scenario(trackers=()).on_video(clip.path, clip.reference))
    run.scenario = run.scenario.model_copy(update={"trackers": ("mine.py:Mine",)})
    run.events = (Event(0, "set", {"values": {"camera.nose": 1, "Mine.rate": 1}, "over": 0}),)
    save_run(run, "it.rbfrun")
    assert isinstance(footage_of(load_run("it.rbfrun"), clip.path), Footage)
    assert not Path("ran").exists()
    run.events = (Event(0, "set", {"values": {"camera.blur": 1e9}, "over": 0}),)
    save_run(run, "it.rbfrun", force=True)
    with pytest.raises(InputError, match="blur cannot be"):
        footage_of(load_run("it.rbfrun"), clip.path)


def test_a_study_finds_how_much_noise_a_clip_stands(command, clip):
    done = command(
        f"study {clip.path} --reference {clip.reference} --break camera.noise=0,100 "
        "--tracker rbf --seeds 1 --jobs 1 --end 16 --drift --json"
    )
    assert 10 < json.loads(done.out)["breaking_points"]["rbf"]["value"]["value"] < 100


@pytest.mark.parametrize("key", ["camera.noise", "occlusion.frames", "camera.shimmer"])
def test_tracking_a_point_refuses_effects(clip, key):
    with pytest.raises(InputError, match=f"{key} .*no effect"):
        track_video(clip.path, (50, 50), settings={key: 2})
