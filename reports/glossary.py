"""What the reports' terms mean, for a reader who has only the page."""

from testbed.measures.error import ERROR_CAP
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.trackers.registry import ORACLE

ERROR = "The error is |Δx| + |Δy| from the reference, in pixels."
CAPPED = (
    f"The capped error, in pixels, counts a frame that is lost or further off as {ERROR_CAP:g}."
)
THE_ORACLE = (
    "The oracle is the paper's network when it learns from marks alone: "
    "the best that the method can do."
)
DRIFT_ONSET = "The drift onset is the frame from which a tracker stays off the tag."
KNEE = "The knee is the frame at which the error starts to grow clearly faster."
BRACKETS = "Brackets hold 95% intervals, and “?” is a bound that the runs do not set."
UNCERTAINTY = "The uncertainty is the tracker's estimate of its own error, in pixels."


def onset_meaning(threshold: float | None = None) -> str:
    by = "" if threshold is None else f"over {threshold:g} px "
    return (
        f"The onset is the frame from which a tracker stays {by}worse than the oracle: "
        f"it has diverged. The drift onset is the frame from which it stays {by}off the tag."
    )


def plot_terms(run: Run) -> list[str]:
    if ORACLE not in run.tracks:
        return [DRIFT_ONSET, KNEE]
    return [THE_ORACLE, onset_meaning(run.scenario.onset.threshold), KNEE]


def setting_meanings(keys: list[str]) -> list[str]:
    """With their units. Those of users' parts are left out, since no code may be run for them."""
    ours = Scenario()
    return [f"{key}: {ours.meaning(key)}." for key in keys if key in ours.settings()]
