"""Other people's trackers, and the assertions for their test suites."""

import json
from pathlib import Path

import numpy as np
import pytest

from rbfcore import InputError, RbfTracker
from scenarios.testing import UPDATE_VARIABLE, assert_baseline, assert_tracks
from testbed import Camera, Clock, Scenario, Target, score, simulate
from testbed.trackers import isolation

STILL = Scenario(
    target=Target(speed=0), camera=Camera(width=320, height=240), clock=Clock(frames=130)
)


class Exact:
    """Exact on a target that stands still."""

    drift = 0.0

    def start(self, image, point):
        self.x, self.y = point

    def update(self, image):
        self.x += self.drift
        return self.x, self.y


class Drifting(Exact):
    drift = 0.02


class Quitter(Exact):
    def update(self, image):
        return None


def run_with(tracker, scenario=STILL):
    return simulate(scenario.with_trackers(tracker))


def write_tracker(update):
    Path("mine.py").write_text(
        "import numpy as np\n"
        "class Mine:\n"
        "    def start(self, image, point):\n"
        "        self.point, self.n = point, 0\n"
        "    def update(self, image):\n"
        "        self.n += 1\n"
        "        if self.n == 7:\n"
        f"            {update}\n"
        "        return self.point\n"
    )


def test_a_drift_of_a_fiftieth_of_a_pixel_a_frame_has_its_onset_at_101():
    assert score(run_with(Drifting), "Drifting").drift_onset.frame == pytest.approx(101, abs=1)


@pytest.mark.parametrize("base", [Exact, RbfTracker])
def test_it_gets_real_arrays_and_cannot_harm_the_others(base):
    class Vandal(base):
        def update(self, image):
            assert (type(image), image.base, image.flags.writeable) == (np.ndarray, None, False)
            image.flags.writeable = True
            image[:] = 0

    harmed, alone = run_with(Vandal), run_with(Exact)
    assert np.array_equal(harmed.tracks["oracle"].xy, alone.tracks["oracle"].xy)


FAULTS = [
    "raise ValueError('two\\nlines')", "raise SystemExit", "image[0, 0] = 1", "return 5",
    "return 'xy'", "return (1,)", "return (np.nan, 2)", "return (1e200, 2)", "return {}",
    "return image", "return (1j, 2)", "return (None, None)", "return (False, (1, 2, 3, 4))",
]  # fmt: skip


def test_a_failure_names_the_tracker_and_the_frame(command, monkeypatch):
    cases = (f"if open('fault').read() == '{n}': {fault}" for n, fault in enumerate(FAULTS))
    write_tracker("\n            ".join(cases))
    with monkeypatch.context() as patch:
        patch.setattr(isolation, "close_hosts", lambda: None)  # so one process serves them all
        for n, fault in enumerate(FAULTS):
            Path("fault").write_text(str(n))
            done = command("run --tracker mine.py:Mine --set clock.frames=12")
            assert (done.code, done.err.count("\n")) == (2, 1), fault
            assert "tracker Mine" in done.err, fault
            assert "at frame 7" in done.err, fault
    isolation.close_hosts()


@pytest.mark.parametrize(
    "line",
    [
        "run",
        "explain",
        "study --seeds 2 --jobs 2",
        "bench blob --only accuracy --tracker rbf --jobs 1",
    ],
)
def test_it_runs_in_every_command_and_its_prints_leave_the_json_whole(command, line):
    write_tracker("print('debugging')")
    done = command(f"{line} --tracker mine.py:Mine --set clock.frames=20 --json")
    assert done.code == 0
    assert "Mine" in json.dumps(json.loads(done.out))
    assert '"failed": 2' not in done.out


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("mine.py", "name the tracker's class"),
        ("mine.py:Min", "did you mean 'Mine'?"),
        ("none.py:Mine", "no such file"),
    ],
)
def test_a_tracker_that_cannot_be_found(command, spec, cause):
    write_tracker("pass")
    assert cause in command(f"run --tracker {spec}").err


def test_a_missing_extra_is_named_with_its_command(command, monkeypatch):
    monkeypatch.setattr("testbed.parts.extras.find_spec", lambda module: None)
    assert "pip install opencv-contrib-python-headless" in command("run --tracker csrt").err
    assert "pip install" in command("study --scheduler 127.0.0.1:1").err


def test_a_got10k_tracker_runs_through_the_adapter():
    class Got10k:
        def init(self, image, box):
            assert (image.mode, image.size, tuple(box[2:])) == ("RGB", (320, 240), (32, 32))
            self.box = box

        def update(self, image):
            return self.box + np.array([-2, -3, 4, 6])

    assert_tracks(Got10k, STILL, seeds=1, max_error=1e-9)


def test_a_failed_assertion_shows_the_seed_the_plot_and_a_command_that_replays_it(command):
    assert_tracks(Exact, STILL, seeds=2, max_error=0.01, continuous=True, no_drift_before=130)
    with pytest.raises(AssertionError) as failure:
        assert_tracks(Drifting, STILL, seeds=2, no_drift_before=120)
    first, *plot, last = str(failure.value).splitlines()
    assert first.startswith("Drifting fails in 2 of 2 seeds. In the worst, seed")
    assert any("▲" in line for line in plot)
    replayed = command(last.removeprefix("Replay it with: rbftrack") + " --json")
    onset = json.loads(replayed.out)["trackers"]["Drifting"]["drift_onset"]
    assert f"drifts at frame {onset}" in first


@pytest.mark.parametrize(
    "limit", [{"mean_error": 5}, {"max_error": 5}, {"continuous": True}, {"no_drift_before": 50}]
)
def test_giving_up_passes_no_limit(limit):
    with pytest.raises(AssertionError):
        assert_tracks(Quitter, STILL, seeds=1, **limit)


def test_an_assertion_with_no_limit_is_refused():
    with pytest.raises(InputError, match="give a limit"):
        assert_tracks(Exact, STILL)


def test_a_baseline_catches_a_tracker_that_got_worse(tmp_path, monkeypatch):
    path = tmp_path / "baselines" / "still.json"
    with pytest.raises(AssertionError, match=UPDATE_VARIABLE):
        assert_baseline(Exact, STILL, path, seeds=2)
    assert_baseline(Exact, STILL, path, seeds=2, update=True)
    assert_baseline(Exact, STILL, path, seeds=2)
    with pytest.raises(AssertionError, match="did not drift before"):
        assert_baseline(Drifting, STILL, path, seeds=2)
    with pytest.raises(AssertionError, match=r"camera\.noise=2, not 5"):
        assert_baseline(Exact, STILL, path, seeds=2, settings={"camera.noise": 5})
    with monkeypatch.context() as patch:
        patch.setenv(UPDATE_VARIABLE, "1")
        assert_baseline(Drifting, STILL, path, seeds=2)
    assert_baseline(Drifting, STILL, path, seeds=2)
    assert_baseline(Exact, STILL, path, seeds=2)


def test_track_keeps_the_rows_from_before_a_failure(command):
    write_tracker("raise ValueError")
    command("export blob --out clip.mp4 --set clock.frames=12")
    done = command("track clip.mp4 --at 9,9 --tracker mine.py:Mine")
    assert done.code == 2
    assert "failed at frame 7" in done.err
    assert [line.partition(",")[0] for line in done.out.splitlines()[1:]] == list("0123456")
