"""A finished run: plain data, from which every measure and report is drawn."""

from dataclasses import dataclass

import numpy as np

from testbed.model.scenario import Scenario
from testbed.model.track import Track


@dataclass(eq=False)
class Run:
    """Every array has a row for each frame that the source had."""

    scenario: Scenario
    seed: int
    shape: tuple[int, int]  # rows and columns of the picture
    frames: np.ndarray  # frame numbers
    times: np.ndarray  # seconds from frame 0
    arrivals: np.ndarray  # clock time at which the frame came; NaN if the source dropped it
    reference: np.ndarray  # (n, 2); NaN where hidden or unmarked
    hidden: np.ndarray  # the reference says that the tag can't be seen
    tracks: dict[str, Track]  # by tracker, or by point where there is no reference
    cut_short: str | None = None  # why the run ended early, if it did
    timed: bool = True  # False where `times` are stand-ins, which no report may show
