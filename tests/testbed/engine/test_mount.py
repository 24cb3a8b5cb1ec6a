"""The steered mount, against the difference equation of its loop."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

import testbed
from rbfcore import InputError
from scenarios.testing import assert_tracks
from testbed import Camera, Clock, Mount, Scenario, Target, score, simulate, study

FPS = 10
CENTRE = np.array([47.5, 47.5])
DOT = Scenario(
    target=Target(shape="blob", size=8, speed=0, roam=20),
    camera=Camera(width=96, height=96, noise=0),
    clock=Clock(fps=FPS, frames=30),
)


class Centroid:
    """Nearly exact on the dot, wherever that is."""

    def __init__(self, blind_from=math.inf):
        self.blind_from = blind_from

    def start(self, image, point):
        pass

    def update(self, image, frame):
        weights = 150.0 - image
        if frame >= self.blind_from or not weights.any():
            return None
        return [np.average(index, weights=weights) for index in np.indices(image.shape)[::-1]]


def offsets(settings, base=DOT):
    run = simulate(base.with_trackers(Centroid).with_settings(settings), 1)
    return run, run.tracks["Centroid"].view.tag - CENTRE


@pytest.mark.parametrize(
    ("delay", "service", "d"), [(0, 0, 0), (1, 0, 1), (1.5, 0, 1), (2.5, 0, 2), (1.7, 0.6, 2)]
)
def test_the_loop_is_the_stated_difference_equation(delay, service, d):
    timing = {"mount.delay": delay / FPS, "clock.service": service / FPS}
    _, x = offsets({"mount.gain": 0.3} | timing)
    assert np.abs(x[0]).sum() > 3
    n = np.arange(d + 1, 29)
    assert x[n + 1] == pytest.approx(x[n] - 0.3 * x[n - d], abs=0.02)


@pytest.mark.parametrize("d", [1, 2, 4])
def test_it_is_stable_only_below_the_stated_gain(d):
    limit = 2 * math.sin(math.pi / (4 * d + 2))
    settings = {"mount.delay": (d + 0.5) / FPS, "clock.frames": 100 + 100 * d}
    below, above = (
        score(offsets(settings | {"mount.gain": share * limit})[0], "Centroid")
        for share in (0.95, 1.05)
    )
    assert (below.in_view, below.drift_onset.frame) == (1, None)
    assert above.left_view >= above.drift_onset.frame


def test_limits_on_rate_and_acceleration_hold():
    run, x = offsets({"mount.gain": 0.5, "mount.max_rate": 4, "mount.max_acceleration": 10})
    rate = np.diff(run.pointing, axis=0, prepend=0) * FPS
    assert np.hypot(*rate.T).max() == pytest.approx(4)
    assert np.hypot(*np.diff(rate, axis=0).T).max() * FPS == pytest.approx(10)
    assert np.hypot(*x[-1]) < 0.5


def test_with_no_answer_it_holds_or_coasts():
    settings = {"mount.gain": 0.05, "Centroid.blind_from": 5}
    held, coasted = (
        np.diff(offsets(settings | {"mount.when_lost": way})[0].pointing, axis=0)
        for way in ("hold", "coast")
    )
    assert not held[5:].any()
    assert coasted[5:] == pytest.approx(np.tile(held[4], (24, 1)))
    assert held[4].any()


def test_no_tracker_affects_another_and_each_has_its_own_truth(command):
    steered = DOT.with_settings({"mount.gain": 0.4, "target.speed": 20})
    together = simulate(steered.with_trackers(Centroid, "rbf"), 1)
    alone = simulate(steered.with_trackers("rbf"), 1)
    assert score(together, "rbf") == score(alone, "rbf")
    assert score(together, "oracle").mean < 0.5
    assert not np.array_equal(together.seen_by("rbf").reference, together.reference)
    distance = np.hypot(*(alone.reference - CENTRE).T)
    assert score(alone, "rbf").pointing == pytest.approx(np.sqrt(np.mean(distance**2)))

    testbed.save_run(alone, "a.rbfrun")
    assert score(testbed.load_run("a.rbfrun"), "oracle") == score(alone, "oracle")
    assert "pointing error" in command("report a.rbfrun --html a.html --overlay a.mp4").out


def test_a_run_in_which_the_tag_leaves_the_picture_is_broken(command):
    slow = DOT.with_settings({"target.speed": 60, "target.roam": 90, "mount.gain": 0.001})
    run = simulate(slow.with_trackers("anchored"))
    outside = np.flatnonzero((np.abs(run.tracks["anchored"].view.tag - CENTRE) > 48).any(axis=1))
    found = score(run, "anchored")
    assert found.left_view == found.drift_onset.frame == outside[0]
    assert found.in_view == pytest.approx(1 - len(outside) / 30)
    with pytest.raises(AssertionError, match="lets the tag leave the picture"):
        assert_tracks("anchored", slow, seeds=1, mean_error=16)


CONTROLLERS = """
class Integrating:
    def __init__(self, share=0.25):
        self.share = share
    def update(self, offset):
        return None if offset is None else self.share * offset

def sweeping(offset, time, rate=2.0):
    return rate * time, 0

def broken(offset):
    return "left"
"""


def test_a_users_controller_is_a_part(command):
    Path("mine.py").write_text(CONTROLLERS)
    own = offsets({"controller": "mine.py:Integrating", "controller.share": "0.4"})[1]
    assert own == pytest.approx(offsets({"mount.gain": 0.4})[1])
    swept = offsets({"controller": "mine.py:sweeping"})[0].pointing[:4, 0]
    assert swept == pytest.approx([0, 0, 0.2, 0.6])
    line = "study blob --set controller=mine.py:Integrating --vary controller.share=0.1,0.5"
    done = command(f"{line} --set clock.frames=20 --seeds 1 --jobs 1 --tracker rbf --out a.csv")
    rows = done.table("a.csv")
    assert "pointing error" in done.out
    replayed = json.loads(command(rows["replay"][2].removeprefix("rbftrack") + " --json").out)
    assert replayed["trackers"]["rbf"]["pointing"] == float(rows["pointing"][2])
    with pytest.raises(InputError, match=r"controller broken, at 0\.000 s, returned 'left'"):
        offsets({"controller": "mine.py:broken"})


def test_what_cannot_be_steered_says_so(command, clip):
    recorded = ["run", clip.path, "--reference", clip.reference, "--set"]
    assert command(*recorded, "mount.gain=0.5").refused("no effect on a recording")
    assert command("export --out a.mp4 --set mount.gain=0.5").refused("depend on the tracker")
    both = Scenario(mount=Mount(gain=1), controller=lambda offset: None)
    with pytest.raises(InputError, match=r"takes the place of mount\.gain"):
        simulate(both)


def test_a_delay_with_nothing_to_steer_is_not_passed_over():
    idle = Scenario(mount=Mount(delay=0.1)).with_settings({"clock.frames": 3}).with_trackers("rbf")
    assert simulate(idle).notes == ["mount.delay has no effect without mount.gain or a controller."]
    with pytest.raises(InputError, match=r"mount\.delay has no effect"):
        study(idle, {"mount.delay": [0, 0.1]}, seeds=1, jobs=1)
    assert len(study(idle, {"mount.gain": [0, 0.5]}, seeds=1, jobs=1).cells) == 2
