import numpy as np
import pytest

from testbed import Run, Scenario, Study, score
from testbed.experiments.studies.results import Cell
from testbed.experiments.studies.rows import Row
from testbed.model.track import Status, Track


@pytest.fixture(scope="session")
def made_run():
    """A run whose tracks are off by these errors, by name. NaN is a lost frame."""

    def make(errors, fps=30, scored=True):
        frames = np.arange(len(next(iter(errors.values()))))
        times, truth = frames / fps, np.c_[100.0 + frames, np.full(len(frames), 50.0)]
        tracks = {}
        for name, error in errors.items():
            error = np.asarray(error, float)
            status = np.where(np.isnan(error), Status.LOST, Status.TRACKED).astype(np.uint8)
            tracks[name] = Track(
                status, truth + np.c_[error * 0, error], error, 0 * error, error * 0 + 1, times
            )
        reference, hidden = truth if scored else truth * np.nan, np.zeros(len(frames), bool)
        return Run(Scenario(), 0, (480, 640), frames, times, times, reference, hidden, tracks)

    return make


@pytest.fixture(scope="session")
def made_study(made_run):
    """Runs of 100 frames. `onset(tracker, seed, *values)` is where one leaves the tag."""
    scores = {}

    def scored(onset):
        if onset not in scores:
            error = np.where(np.arange(100) >= (100 if onset is None else onset), 40, 0.2)
            scores[onset] = score(made_run({"a": error, "oracle": np.full(100, 0.2)}), "a")
        return scores[onset]

    def make(plan, onset, trackers=("rbf",), seeds=5):
        def rows(values):
            for seed in range(seeds):
                yield from (Row(seed, t, scored(onset(t, seed, *values))) for t in trackers)
                yield Row(seed, "oracle", scored(None))

        scenario = Scenario()
        return Study(scenario, seeds, [Cell(v, scenario, [*rows(v.values())]) for v in plan])

    return make
