"""From a tracker as a value to one that runs."""

from rbfcore.errors import InputError
from rbfcore.tracker import NetworkTracker
from testbed.trackers.isolation import IsolatedTracker
from testbed.trackers.outside import OutsideTracker
from testbed.trackers.registry import TrackerPart

DEFAULT_TIMEOUT = 60.0  # seconds for one answer, in commands and studies

Built = NetworkTracker | OutsideTracker | IsolatedTracker


def build_tracker(part: TrackerPart, pixel_aspect: float, timeout: float | None = None) -> Built:
    """With a `timeout`, a user's tracker runs in a process of its own."""
    if timeout is not None and not timeout > 0:
        raise InputError(f"a timeout is a number of seconds above 0, not {timeout:g}")
    if timeout is not None and not part.is_registered:
        return IsolatedTracker(part, pixel_aspect, timeout)
    tracker = part.build(pixel_aspect=pixel_aspect)
    # A user's subclass of our tracker is still the user's code, so go by where it was written.
    written_here = type(tracker).__module__.startswith(("rbfcore.", "testbed."))
    if written_here and isinstance(tracker, NetworkTracker):
        return tracker
    return OutsideTracker(part.name, tracker)
