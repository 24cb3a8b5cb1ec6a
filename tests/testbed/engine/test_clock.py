import numpy as np
import pytest

from scenarios.catalogue import load
from testbed import Clock, Scenario, errors, score, simulate
from testbed.engine.clock import Playback, service_time
from testbed.engine.runner import Runner
from testbed.model.source import Frame
from testbed.trackers.outside import OutsideTracker

SHORT = load("aircraft").with_settings({"clock.frames": 90})


class Reader:
    """Answers with the number written in the picture."""

    def start(self, image, point):
        pass

    def update(self, image):
        return float(image[0, 0]), 0.0


def timings(count, **clock):
    frames = (Frame(n, n / 10, np.full((4, 4), n)) for n in range(count))
    playback, first = Playback(Clock(**clock), seed=1), next(frames)
    playback.play([first], [])
    reader = Runner((first, (0, 0)), 0)
    reader.start(OutsideTracker("reader", Reader()))
    playback.play(frames, [reader])
    estimates, ready = reader.answers(count)
    done = ~np.isnan(ready)
    return playback.deliveries, list(zip(estimates[done, 0], ready[done].round(6), strict=True))


def test_with_no_service_time_every_answer_is_ready_at_once():
    assert timings(4)[1] == [(0, 0), (1, 0.1), (2, 0.2), (3, 0.3)]


def test_a_slow_tracker_takes_the_newest_frame():
    _, answers = timings(9, service=0.23)
    assert answers == [(0, 0), (1, 0.33), (3, 0.56), (5, 0.79), (7, 1.02), (8, 1.25)]


def test_a_slow_tracker_that_queues_falls_ever_further_behind():
    _, answers = timings(5, service=0.23, queue="all")
    assert answers == [(0, 0), (1, 0.33), (2, 0.56), (3, 0.79), (4, 1.02)]


def test_a_slow_tracker_does_not_slow_the_camera():
    timeline, _ = timings(2000, service=0.77)
    assert timeline.arrivals == pytest.approx(np.arange(2000) / 10, abs=1e-9)


def test_jitter_delays_frames_and_drops_remove_them():
    timeline, answers = timings(3000, jitter=0.01, drops=0.2)
    delays = np.subtract(timeline.arrivals, timeline.times)
    assert np.isnan(delays).mean() == pytest.approx(0.2, abs=0.02)
    assert np.nanmin(delays) >= 0
    assert np.sqrt(np.nanmean(delays**2)) == pytest.approx(0.01, rel=0.05)
    assert [number for number, _ in answers] == np.flatnonzero(~np.isnan(delays)).tolist()


def test_the_presets_are_the_papers_machines():
    assert [1 / service_time("sequential", n, 0) for n in (1, 20)] == pytest.approx([10, 1])
    assert 30 <= 1 / service_time("parallel", 1, 0) == 1 / service_time("parallel", 500, 0) <= 60
    assert service_time("measured", 5, 0.123) == 0.123


def test_a_slow_tracker_misses_frames_and_its_accuracy_shows_it():
    run = simulate(SHORT.with_settings({"clock.service": 0.2}))
    slow, oracle = score(run, "anchored"), score(run, "oracle")
    assert (slow.missed, slow.lost, slow.continuous) == (pytest.approx(73, abs=1), 0, True)
    assert slow.mean > 5 > 0.5 > slow.processed_mean
    assert (oracle.missed, oracle.latency) == (0, pytest.approx(0))


def test_a_dropped_frame_is_neither_scored_nor_missed():
    run = simulate(SHORT.with_settings({"clock.drops": 0.3}))
    dropped = np.isnan(run.arrivals)
    assert dropped.sum() > 15
    assert not errors(run, "rbf").scored[dropped].any()
    assert (score(run, "rbf").missed, score(run, "rbf").scored) == (0, 89 - dropped.sum())


def test_a_seed_fixes_the_run_and_trackers_do_not_affect_each_other():
    rough = SHORT.with_settings(
        {
            "clock.drops": 0.1,
            "clock.jitter": 0.01,
            "clock.service": "sequential",
            "marks.scatter": 1,
        }
    )
    together = simulate(rough.with_trackers("phase", "anchored", "rbf"), 5)
    for name in ("rbf", "anchored", "oracle"):
        alone = simulate(rough.with_trackers(name), 5).tracks[name]
        assert np.array_equal(alone.xy, together.tracks[name].xy, equal_nan=True)
        assert np.array_equal(alone.ready, together.tracks[name].ready, equal_nan=True)


def scripted(act, **clock):
    def script(env, world):
        yield env.timeout(0.2)
        act(world)

    scenario = Scenario(script=script, clock=Clock(fps=10, frames=9, **clock)).with_trackers("rbf")
    run = simulate(scenario)
    assert np.array_equal(run.tracks["oracle"].ready, run.arrivals, equal_nan=True)
    return run.tracks["rbf"].ready


@pytest.mark.parametrize(
    ("act", "clock", "ready"),
    [
        (lambda w: w.drop(0.3), {}, [0, 1, np.nan, np.nan, np.nan, 5, 6, 7, 8]),
        (lambda w: w.stall(0.25), {}, [0, 1, np.nan, np.nan, 4.5, 5, 6, 7, 8]),
        (lambda w: w.stall(0.25), {"queue": "all"}, [0, 1, 4.5, 4.5, 4.5, 5, 6, 7, 8]),
        (lambda w: w.stall(0.1), {"service": 0.12, "queue": "all"}, [0, *3.2 + 1.2 * np.r_[:8]]),
        (lambda w: w.set({"clock.service": 0.05}), {}, [0, 1, *np.r_[2.5:9]]),
        (lambda w: w.set({"clock.drops": 0.999999}), {}, [0, 1, *[np.nan] * 7]),
    ],
)
def test_a_script_drops_frames_stalls_the_processor_and_slows_it(act, clock, ready):
    assert scripted(act, **clock) * 10 == pytest.approx(ready, nan_ok=True)
