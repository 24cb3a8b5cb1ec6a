"""What a user's tracker may ask for, and may report."""

from typing import NamedTuple

import numpy as np
import pytest

import testbed
from rbfcore import Estimate, InputError
from reports.terminal.run import run_report
from reports.terminal.screen import as_text
from testbed import Clock, Scenario, Target, simulate
from testbed.measures.lineage import lineage
from testbed.trackers.building import build_tracker

STILL = Scenario(target=Target(speed=0), clock=Clock(frames=31, fps=10))


class Still:
    def start(self, image, point):
        self.x, self.y = point


def track_of(tracker):
    return simulate(STILL.with_trackers(tracker)).tracks[tracker.__name__]


def test_it_gets_the_time_and_the_number_only_if_it_names_them():
    class Both(Still):
        def update(self, image, frame, time):
            return frame, time

    class Neither(Still):
        def update(self, image, **others):
            return len(others), 0

    assert track_of(Both).xy[7].tolist() == [7, 0.7]
    assert track_of(Neither).xy[7].tolist() == [0, 0]


def test_it_gets_colour_if_it_asks(colour_clip):
    class Redness(Still):
        colour = True

        def update(self, image):
            return int(image[0, 0, 0]), int(image[0, 0, 2])

    red, blue = testbed.track_video(colour_clip, (9, 9), tracker=Redness).tracks["tag"].xy[1]
    assert (red, blue) == pytest.approx((200, 40), abs=3)
    red, blue = track_of(Redness).xy[1]
    assert red == blue, "a grey scene has three equal channels"


class Answer(NamedTuple):
    x: float
    y: float
    uncertainty: float


@pytest.mark.parametrize(
    ("answer", "uncertainty"),
    [(Estimate(1, 2, 0.3), 0.3), (Answer(1, 2, 0.3), 0.3), ((1, 2, 0.9), np.nan)],
)
def test_an_uncertainty_is_taken_by_its_name(answer, uncertainty):
    class Sure(Still):
        def update(self, image):
            return answer

    assert track_of(Sure).uncertainty[5] == pytest.approx(uncertainty, nan_ok=True)


def test_a_negative_uncertainty_is_no_answer():
    class Wrong(Still):
        def update(self, image):
            return Estimate(1, 2, -1)

    with pytest.raises(InputError, match="no uncertainty below 0"):
        track_of(Wrong)


def test_one_that_reports_its_learning_has_births_and_a_lineage():
    class Learner(Still):
        def update(self, image, frame):
            self.learned = frame % 10 == 0
            return self.x + 0.08 * frame, self.y

    run = simulate(STILL.with_trackers(Learner))
    found = lineage(run, "Learner")
    assert [(birth.frame, round(birth.error, 6)) for birth in found.births] == [
        (0, 0), (10, 0.8), (20, 1.6), (30, 2.4),
    ]  # fmt: skip
    assert (found.first_erroneous, found.main_line) == (2, [2, 3])
    assert "+ neuron born" in as_text(run_report(run))


def test_a_got10k_tracker_gets_its_box_counted_from_1():
    class Got10k:
        def init(self, image, box):
            # Pixels 34 to 65, counted from 0, are centred on 49.5.
            assert box.tolist() == [35, 85, 32, 32]

        def update(self, image):
            return 11, 21, 5, 3

    scenario = STILL.with_trackers(Got10k)
    tracker = build_tracker(scenario.roster()["Got10k"], 1.0)
    image = np.zeros((200, 200), np.uint8)
    tracker.start(image, (49.5, 99.5), 0, 0.0)
    assert tracker.update(image, 1, 0.1)[:2] == (12, 21)
