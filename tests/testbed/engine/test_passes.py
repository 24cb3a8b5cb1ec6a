"""Several marks, with a stand-in tracker whose faults are known exactly."""

import weakref
from functools import partial

import numpy as np
import pytest

from rbfcore.tracker import Estimate, NetworkTracker, Neuron
from testbed import Scenario
from testbed.engine import passes
from testbed.measures.review import frames_to_mark
from testbed.model.reference import Reference
from testbed.model.source import Frame, TruncatedError
from testbed.model.track import Status, Track
from testbed.trackers.registry import TrackerPart

EVERY_FRAME = range(10**9)


def truth(frame):
    return 50 + 30 * np.sin(frame / 20), 40 + 0.01 * frame


def marks_at(*frames, hidden=()):
    return Reference.from_marks({n: truth(n) for n in frames} | dict.fromkeys(hidden))


class Footage:
    """Blank frames that hold their own number. It counts those decoded and those still alive."""

    shape, pixel_aspect, expected_frames, timed = (100, 100), 1.0, None, True

    def __init__(self, length, damaged=False):
        self.length, self.damaged = length, damaged
        self.decoded = self.alive = self.most_alive = 0

    def frames(self, start=0, stop=None, step=1):
        return self.pick(range(start, 10**9 if stop is None else stop, step))

    def pick(self, numbers):
        for number in numbers:
            if number >= self.length:
                if self.damaged:
                    raise TruncatedError("cut short")
                return
            image = np.full(self.shape, number, np.uint16)
            self.decoded += 1
            self._count(1)
            weakref.finalize(image, self._count, -1)
            yield Frame(number, number / 25, image)

    def _count(self, change):
        self.alive += change
        self.most_alive = max(self.most_alive, self.alive)


class Faulty(NetworkTracker):
    """Turns 2° a frame. `fault(origin, frame)` is its error in x, or None where it is lost."""

    def __init__(self, fault=lambda origin, frame: 0):
        self.fault, self.taught = fault, []

    def teach(self, image, point, frame):
        assert image[0, 0] == frame
        self.taught.append(Neuron(frame, *point, np.zeros((1, 1)), marked=True))

    def start(self, image, point, frame=0, time=None):
        self.origin, self.offset = frame, np.subtract(point, truth(frame))
        self.first = Neuron(frame, *point, np.zeros((1, 1)), marked=True)

    def update(self, image, frame=None, time=None):
        assert image[0, 0] == frame
        error = self.fault(self.origin, frame)
        if error is None:
            return None
        x, y = truth(frame) + self.offset
        return Estimate(x + error, y, 0.1, 2.0 * (frame - self.origin), 1.0)

    @property
    def neurons(self):
        learned = Neuron(self.origin, 0, 0, np.zeros((1, 1)), marked=False, parents={0: 1.0})
        return [self.first, *self.taught, learned]


def follow_marks(source, marks, tracker, frames=EVERY_FRAME):
    part = TrackerPart.of(tracker)
    given = {n: m.between(frames.start, frames.stop).marks() for n, m in marks.items()}
    return passes.follow(
        Scenario(), 0, source, frames, {n: passes.Assignment(part, m) for n, m in given.items()}
    )


def follow(marks, fault=lambda origin, frame: 0, length=101, frames=EVERY_FRAME):
    found = follow_marks(Footage(length), {"tag": marks}, partial(Faulty, fault), frames)
    track = found.tracks["tag"]
    return found, track, track.xy[:, 0] - truth(found.frames)[0]


def test_every_frame_is_tracked_before_between_and_after_the_marks():
    found, track, error = follow(marks_at(20, 21, 70))
    assert found.frames.tolist() == list(range(101))
    assert found.times == pytest.approx(found.frames / 25)
    assert np.flatnonzero(track.status == Status.MARKED).tolist() == [20, 21, 70]
    assert error == pytest.approx(0)
    assert track.angle == pytest.approx(2 * (found.frames - 20))


def test_steady_drift_cancels_between_marks():
    _, _, error = follow(marks_at(0, 100), lambda origin, frame: 0.05 * (frame - origin))
    assert error == pytest.approx(0, abs=0.02)


def test_marks_that_disagree_are_joined_without_a_jump():
    x, y = truth(100)
    _, track, error = follow(Reference.from_marks({0: truth(0), 100: (x + 4, y)}))
    assert np.diff(error) == pytest.approx(0.04, abs=0.011)
    assert track.uncertainty[50] > 1


def test_no_jump_where_one_pass_is_lost():
    def fault(origin, frame):
        return None if origin == 0 and frame > 40 else 0.03 * abs(frame - origin)

    _, track, error = follow(marks_at(0, 100), fault)
    assert Status.LOST not in track.status
    assert np.abs(np.diff(error)).max() < 0.1


def test_no_jump_where_a_pass_snaps_to_the_mark_that_it_was_taught():
    def fault(origin, frame):
        return 0.15 * frame if origin == 0 and frame < 30 else 0

    assert np.abs(np.diff(follow(marks_at(0, 100), fault)[2])).max() < 0.2


@pytest.mark.parametrize("strays_from", [0, 100])
def test_a_pass_that_leaves_the_tag_is_dropped(strays_from):
    def fault(origin, frame):
        return 40 if origin == strays_from and abs(frame - origin) > 20 else 0

    assert follow(marks_at(0, 100), fault)[2] == pytest.approx(0)


def test_passes_that_never_agree_are_flagged():
    _, track, error = follow(marks_at(0, 100), lambda origin, frame: 40 if origin else -40)
    assert track.uncertainty[50] >= abs(error[50]) / 2


def test_a_hidden_mark_has_no_position():
    _, track, _ = follow(marks_at(0, 100, hidden=[30, 31]))
    assert np.flatnonzero(track.status == Status.HIDDEN).tolist() == [30, 31]
    assert np.isnan(track.xy[30]).all()


def test_a_mark_that_the_step_passes_over_is_used():
    found, track, error = follow(marks_at(13, 99), frames=range(10, 60, 5))
    assert found.frames.tolist() == list(range(10, 60, 5))
    assert (track.status == Status.TRACKED).all()
    assert error == pytest.approx(0)


def test_points_have_their_own_marks():
    marks = {"nose": marks_at(0, 60), "tail": marks_at(30, 60, 90)}
    found = follow_marks(Footage(101), marks, Faulty)
    for name, track in found.tracks.items():
        assert found.frames[track.status == Status.MARKED].tolist() == marks[name].frames.tolist()
        assert track.xy == pytest.approx(np.transpose(truth(found.frames)))


def test_the_record_has_each_mark_once_and_parents_that_point_to_it():
    neurons = follow(marks_at(10, 50, 90))[1].neurons
    assert [neuron.frame for neuron in neurons if neuron.marked] == [10, 50, 90]
    for neuron in neurons:
        assert all(neurons[parent].frame == neuron.frame for parent in neuron.parents)


@pytest.mark.parametrize("every", [3, 1999])
def test_memory_is_bounded_and_work_is_linear(monkeypatch, every):
    monkeypatch.setattr("testbed.engine.frames.CHUNK_BYTES", 20 * 100 * 100 * 3)
    footage = Footage(2000)
    found = follow_marks(footage, {"tag": marks_at(*range(0, 2000, every))}, Faulty)
    assert found.tracks["tag"].xy == pytest.approx(np.transpose(truth(found.frames)))
    assert footage.most_alive < 50
    assert footage.decoded <= 2 * 2000


def test_damaged_footage_keeps_the_rows_read():
    with pytest.raises(passes.BrokenOff) as broken:
        follow_marks(Footage(60, damaged=True), {"tag": marks_at(10, 90)}, Faulty)
    found = broken.value.run
    assert found.cut_short == "cut short"
    assert found.tracks["tag"].xy == pytest.approx(np.transpose(truth(np.arange(60))))


def doubtful_track(uncertainty, marked, lost=()):
    status = np.full(len(uncertainty), Status.TRACKED, np.uint8)
    status[marked], status[list(lost)] = Status.MARKED, Status.LOST
    estimates = np.zeros((len(status), 5))
    estimates[:, 2] = uncertainty
    return Track.from_estimates(status, estimates, np.zeros(len(status)))


def test_the_next_marks_go_where_it_is_lost_and_then_where_it_is_unsure():
    uncertainty = np.full(300, 0.05)
    uncertainty[40:70] = 2
    track = doubtful_track(uncertainty, [0, 150], lost=range(200, 220))
    first, second = frames_to_mark(track, 1000 + np.arange(300), 2)
    assert 1200 <= first < 1220
    assert 1040 <= second < 1070


def test_with_no_uncertainty_the_next_mark_halves_the_longest_stretch():
    track = doubtful_track(np.full(201, np.nan), [0, 40, 200])
    assert frames_to_mark(track, np.arange(201), 1) == [pytest.approx(120, abs=2)]


def test_nothing_is_left_to_mark():
    assert frames_to_mark(doubtful_track(np.zeros(3), [0, 1, 2]), np.arange(3)) == []
