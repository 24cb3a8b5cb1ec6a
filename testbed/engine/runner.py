"""Stands between the clock and one tracker: guards the frames, and records the answers."""

import math
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any

import numpy as np

from rbfcore.errors import InputError
from rbfcore.tracker import Estimate, NetworkTracker, Point, Tracker
from rbfcore.window import check_mark
from testbed.model.source import Frame
from testbed.model.track import Status, Track
from testbed.parts.loading import describe

_NOTHING = Estimate(math.nan, math.nan)
_FARTHEST = 1e9  # pixels; beyond this an answer is nonsense, and its statistics overflow


class TrackerError(InputError):
    """A tracker raised, or gave an answer that is no position."""


class Follower:
    """Follows `point` with one of our own trackers, which read only the windows they need."""

    def __init__(self, name: str, tracker: Any, point: Point, takes_time: bool = True) -> None:
        self.name, self.takes_time = name, takes_time
        self._tracker, self._point = tracker, point
        self._rows, self._estimates, self._ready = array("q"), array("d"), array("d")
        self._seconds = 0.0

    @property
    def started(self) -> bool:
        return bool(self._rows)

    @property
    def size(self) -> int:
        return self._tracker.size

    def start(self, frame: Frame) -> None:
        self._tracker.start(frame.image, self._point, frame.number, frame.time)
        self._record_start(frame)

    def process(self, row: int, frame: Frame) -> float:
        """Update the tracker, and return the wall time that it took."""
        estimate, seconds = self._update(frame)
        self._rows.append(row)
        self._estimates.extend(estimate or _NOTHING)
        self._seconds += seconds
        return seconds

    def publish(self, time: float) -> None:
        """Answers come out in the order in which they were computed."""
        self._ready.append(time)

    def track(self, length: int) -> Track:
        rows = np.asarray(self._rows)
        estimates, ready = np.full((length, len(_NOTHING)), np.nan), np.full(length, np.nan)
        estimates[rows] = np.reshape(self._estimates, (-1, len(_NOTHING)))
        # A mark is exact, and its pose is the origin, in whatever the tracker measures.
        measured = ~np.isnan(estimates[:, 2:]).all(axis=0)
        estimates[0, 2:] = np.where(measured, (0, 0, 1), np.nan)
        ready[rows] = self._ready
        status = np.full(length, Status.MISSED, np.uint8)
        status[rows] = np.where(np.isnan(estimates[rows, 0]), Status.LOST, Status.TRACKED)
        status[0] = Status.MARKED
        neurons = self._tracker.neurons if isinstance(self._tracker, NetworkTracker) else None
        return Track.from_estimates(status, estimates, ready, neurons, self._seconds)

    def _update(self, frame: Frame) -> tuple[Estimate | None, float]:
        began = perf_counter()
        return self._tracker.update(frame.image, frame.number, frame.time), perf_counter() - began

    def _record_start(self, frame: Frame) -> None:
        self._rows.append(0)
        self._estimates.extend(Estimate(*self._point))
        self._ready.append(frame.time)


class OutsideFollower(Follower):
    """Follows with anyone's tracker, which gets its own read-only copy of each whole frame."""

    @property
    def size(self) -> int:
        return 1

    def start(self, frame: Frame) -> None:
        check_mark(frame.image, self._point)
        image = _private_copy(frame)
        with self._blamed(frame):
            self._tracker.start(image, self._point)
        self._record_start(frame)

    def _update(self, frame: Frame) -> tuple[Estimate | None, float]:
        image = _private_copy(frame)
        with self._blamed(frame):
            began = perf_counter()
            answer = self._tracker.update(image)
            seconds = perf_counter() - began
        return None if answer is None else self._position(answer, frame), seconds

    def _position(self, answer: Any, frame: Frame) -> Estimate:
        try:
            x, y = answer[0], answer[1]
            if not isinstance(answer, bytes) and abs(x) < _FARTHEST and abs(y) < _FARTHEST:
                known = answer if isinstance(answer, Estimate) else (x, y)
                return Estimate(*map(float, known))
        except (TypeError, ValueError, LookupError):
            pass
        shown = " ".join(repr(answer).split())[:60]
        raise TrackerError(
            f"tracker {self.name} returned {shown} at frame {frame.number}: "
            "update must give finite (x, y), or None when lost"
        )

    @contextmanager
    def _blamed(self, frame: Frame) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            problem = f"tracker {self.name} failed at frame {frame.number}: {describe(error)}"
            raise TrackerError(problem) from error


def follower(name: str, tracker: Tracker | NetworkTracker, point: Point) -> Follower:
    # A user's subclass of our tracker is still the user's code, so go by where it was written.
    written_here = type(tracker).__module__.startswith(("rbfcore.", "testbed."))
    ours = written_here and isinstance(tracker, NetworkTracker)
    return (Follower if ours else OutsideFollower)(name, tracker, point)


def _private_copy(frame: Frame) -> np.ndarray:
    image = frame.image[:, :].copy()
    image.flags.writeable = False
    return image
