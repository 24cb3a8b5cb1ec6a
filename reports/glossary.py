"""What the reports' terms mean, for a reader who has only the page."""

from testbed.measures.error import ERROR_CAP

ERROR = "The error is |Δx| + |Δy| from the reference, in pixels."
CAPPED = (
    f"The capped error, in pixels, counts a frame that is lost or further off as {ERROR_CAP:g}."
)
THE_ORACLE = (
    "The oracle is the paper's network when it learns from marks alone: "
    "the best that the method can do."
)
DRIFT_ONSET = "The drift onset is the frame from which a tracker stays off the tag."
BRACKETS = "Brackets hold 95% intervals, and “?” is a bound that the runs do not set."
UNCERTAINTY = "The uncertainty is the tracker's estimate of its own error, in pixels."


def onset_meaning(threshold: float | None = None) -> str:
    by = "" if threshold is None else f"over {threshold:g} px "
    return (
        f"The onset is the frame from which a tracker stays {by}worse than the oracle: "
        f"it has diverged. The drift onset is the frame from which it stays {by}off the tag."
    )
