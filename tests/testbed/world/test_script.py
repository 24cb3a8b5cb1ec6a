import sys

import numpy as np
import pytest

from rbfcore.errors import InputError
from testbed import Clock, Scenario
from testbed.world import open_scene, playing
from testbed.world.playing import play


def events(script, seed=0, **more):
    return play(Scenario(script=script, **more).resolved(), seed, 10).events


def test_processes_record_their_events_in_order_of_time_up_to_the_end():
    def birds(env, world):
        while True:
            yield env.timeout(4)
            world.send(size=30)

    def script(env, world, noise=12.0):
        env.process(birds(env, world))
        yield env.timeout(5)
        world.set({"Camera.Noise": noise}, over=1)
        world.cloud()
        world.cut(duration=1)

    found = events(script)
    assert [(e.time, e.kind) for e in found] == [
        (4, "object"), (5, "set"), (5, "cloud"), (5, "cut"), (8, "object"),
    ]  # fmt: skip
    assert found[1].details == {"values": {"camera.noise": 12}, "over": 1}
    assert (found[0].details["size"], found[0].details["model"]) == (30, "bird")


def test_random_times_follow_the_seed_and_a_class_is_a_script_too():
    class Script:
        def run(self, env, world):
            yield env.timeout(world.rng.uniform(1, 9))
            world.freeze(1)

    assert events(Script, 1) == events(Script, 1) != events(Script, 2)


def test_frames_follow_a_ramp_and_a_freeze():
    def script(env, world):
        world.set({"camera.noise": 10}, over=1 / 3)
        for _ in range(5):
            yield env.timeout(0.1)
        world.freeze(0.1)

    plain = Scenario(clock=Clock(frames=20)).with_settings({"camera.noise": 0})
    calm, scene = open_scene(plain, 0), open_scene(plain.with_settings({"script": script}), 0)
    pictures = np.array([frame.image[:60, :60] for frame in scene.frames()])
    assert pictures.std(axis=(1, 2)) == pytest.approx(np.minimum(range(20), 10), abs=0.4)
    shown = [*range(15), 14, 14, 14, 18, 19]
    assert [[np.array_equal(a, b) for a in pictures].index(True) for b in pictures] == shown
    assert np.array_equal(scene.truth.xy, calm.truth.xy[shown])


class Awkward(Exception):
    def __init__(self, what, why):
        super().__init__(f"{what} {why}")


def throw(error):
    raise error


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda w: 1 / 0, "ZeroDivisionError"),
        (lambda w: sys.exit(3), "SystemExit: 3"),
        (lambda w: throw(Awkward("no", "copy")), "Awkward: no copy"),
        (lambda w: w.set({"camera.width": 100}), "camera.width can't change in mid-run"),
        (lambda w: w.set({"target.shape": "blob"}), "target.shape can't change"),
        (lambda w: w.set({"target.airspeed": 9}), "target.airspeed needs a first value"),
        (lambda w: w.set({"clock.fps": 10}), "clock.fps can't change"),
        (lambda w: w.set({"rbf.radius": 1}), "rbf.radius can't change"),
        (lambda w: w.set({"script": None}), "script can't change"),
        (lambda w: w.set({"camera.nose": 1}), "did you mean 'camera.noise"),
        (lambda w: w.set({"camera.noise": -1}), "camera.noise cannot be -1"),
        (lambda w: w.set({"camera.noise": 1}, over=-1), "world.set's over cannot be -1"),
        (lambda w: w.set("camera.noise"), "world.set takes settings by key"),
        (lambda w: w.cloud(thicknes=1), "did you mean 'thickness"),
        (lambda w: w.send("bird"), "world.send takes only keywords: .*model"),
        (lambda w: w.cloud(thickness=2), "world.cloud's thickness cannot be 2"),
        (lambda w: w._env.timeout(float("nan")), "a timeout cannot be NaN"),
        (lambda w: w.freeze(float("nan")), "world.freeze's duration cannot be nan"),
        (lambda w: [w.freeze(1) for _ in range(10_001)], "over the limit of 10,000 events"),
    ],
)
def test_a_fault_gets_one_line_with_its_cause_and_its_place(act, words):
    def child(env, world):
        yield env.timeout(1)
        act(world)

    def script(env, world):
        yield env.timeout(1)
        yield env.process(child(env, world))

    with pytest.raises(InputError, match=f"^script script, at 2 s: .*{words}") as raised:
        events(script)
    line = (throw if "Awkward" in words else act).__code__.co_firstlineno + ("Awkward" in words)
    assert str(raised.value).endswith(f"(test_script.py, line {line})")


@pytest.mark.parametrize("value", [1, None, iter(())])
def test_a_yield_of_no_event_gets_advice_and_its_line(value):
    def script(env, world):
        yield env.timeout(1)
        yield value

    line = script.__code__.co_firstlineno + 2
    with pytest.raises(InputError, match=rf"at 1 s: it yields .*env.timeout.*line {line}\)$"):
        events(script)


@pytest.mark.parametrize("script", [lambda env: None, lambda env, world, rate: None])
def test_a_script_with_other_arguments_is_told_which_it_needs(script):
    with pytest.raises(InputError, match=r"must take \(env, world\)"):
        events(script)


def forgets(env, world):
    env.timeout(1)


def spins(env, world):
    yield env.timeout(1)
    while True:
        pass


def waits_for_nothing(env, world):
    while True:
        yield env.timeout(0)


@pytest.mark.parametrize("script", [forgets, spins, waits_for_nothing])
def test_a_script_that_never_yields_time_is_stopped(script, monkeypatch):
    monkeypatch.setattr(playing, "MAX_SECONDS", 0.05 if script is spins else 10)
    with pytest.raises(InputError, match=r"never yields time.*\(test_script.py, line \d+\)$"):
        events(script)


def test_a_recording_has_no_scene_to_direct():
    def script(env, world, cloud=True):
        yield env.timeout(1)
        world.cloud() if cloud else world.set({"target.speed": 1})

    scenario = Scenario(script=script).on_video("clip.mp4")
    for cloud in (True, False):
        with pytest.raises(InputError, match=r"synthetic scene, and .* a recording"):
            play(scenario.with_settings({"script.cloud": cloud}), 0, 2)
