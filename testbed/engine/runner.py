"""One tracker on its way from one mark: hands it the frames, and records its answers."""

import math
from array import array
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from dataclasses import replace
from time import perf_counter

import numpy as np

from rbfcore.errors import InputError
from rbfcore.tracker import Estimate, Image, NetworkTracker, Neuron, Point
from testbed.model.source import Frame
from testbed.trackers.building import Built
from testbed.trackers.outside import TrackerError

Mark = tuple[Frame, Point]

_NOTHING = Estimate(math.nan, math.nan)
COLUMNS = len(_NOTHING)


class Runner:
    """`row` is that of its mark. Until it is started, and after it is stopped, it has no answer."""

    def __init__(
        self, mark: Mark, row: int, hidden: Container[int] = (), takes_time: bool = True
    ) -> None:
        self.mark, self.row, self.takes_time = mark, row, takes_time
        self.neurons: list[Neuron] | None = None
        self.seconds = 0.0  # inside the tracker's updates
        self.failure: InputError | None = None
        self.raises = True  # or else a failure only ends its answers
        self.listener: Callable[[float, float, float], None] | None = None  # gets x, y and when
        self._hidden = hidden
        self._tracker: Built | None = None
        self._is_ours = self._colour = self._counts_fields = False
        self._rows, self._estimates, self._ready = array("q"), array("d"), array("d")

    @property
    def size(self) -> int:
        return self._tracker.size if self._tracker else 1

    def start(self, tracker: Built, lessons: Iterable[Mark] = ()) -> None:
        """`lessons` are further marks, of which a network makes exact neurons."""
        if isinstance(tracker, NetworkTracker):
            self._is_ours = is_network = True
            # Colour costs time, so ours get it only where it helps.
            frame, point = self.mark
            self._colour = frame.colour is not None and tracker.needs_colour(frame.colour, point)
        else:
            is_network, self._colour = tracker.is_network, tracker.colour
        # A network predicts by frame numbers, so it must count fields as frames.
        self._counts_fields = is_network and self.mark[0].second_field is not None
        for frame, point in lessons if is_network else ():
            tracker.teach(self._picture(frame), point, self._number(frame))
        self._start(tracker)
        self._tracker = tracker

    def process(self, row: int, frame: Frame) -> float:
        """Update the tracker, and return the wall time that it took."""
        if self.failure:
            return 0.0
        estimate, seconds = None, 0.0
        if tracker := self._tracker:
            try:
                picture, number, began = self._picture(frame), self._number(frame), perf_counter()
                estimate = tracker.update(picture, number, frame.time)
                seconds = perf_counter() - began if self._is_ours else tracker.seconds  # type: ignore[union-attr]
                if estimate and frame.number in self._hidden:
                    self._start(tracker)  # it may have learned something that is not the tag
                    estimate = None
            except TrackerError as error:
                self.fail(error)
                return 0.0
        self._rows.append(row)
        self._estimates.extend(estimate or _NOTHING)
        self.seconds += seconds
        return seconds

    def publish(self, time: float) -> None:
        """Answers come out in the order in which they were computed."""
        self._ready.append(time)
        if self.listener and not self.failure:
            at = COLUMNS * (len(self._ready) - 1)
            self.listener(self._estimates[at], self._estimates[at + 1], time)

    def fail(self, error: InputError) -> None:
        self.failure = error
        if self.raises:
            raise error

    def stop(self) -> None:
        """Keep the tracker's record, and let go of it."""
        tracker, self._tracker = self._tracker, None
        with suppress(TrackerError):
            self.neurons = tracker.neurons if tracker else self.neurons
        if tracker and self.neurons and self._counts_fields:
            first = self.mark[0].number
            self.neurons = [replace(n, frame=first + (n.frame - first) // 2) for n in self.neurons]

    def forget_picture(self) -> None:
        """Only the mark's place is needed from now on."""
        frame, point = self.mark
        self.mark = Frame(frame.number, frame.time, np.empty((0, 0))), point

    def answers(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """For `count` rows from its mark on: the estimates, and when each was ready, if it was."""
        estimates, ready = np.full((count, COLUMNS), np.nan), np.full(count, np.nan)
        # A mark is exact, and its pose is the origin.
        estimates[0], ready[0] = (*self.mark[1], 0, 0, 1), self.mark[0].time
        rows = np.asarray(self._rows)[: len(self._ready)] - self.row
        rows = rows[rows < count]
        estimates[rows] = np.reshape(self._estimates, (-1, COLUMNS))[: len(rows)]
        ready[rows] = self._ready[: len(rows)]
        return estimates, ready

    def _start(self, tracker: Built) -> None:
        frame, point = self.mark
        tracker.start(self._picture(frame), point, frame.number, frame.time)

    def _picture(self, frame: Frame) -> Image:
        return frame.colour if self._colour and frame.colour is not None else frame.image

    def _number(self, frame: Frame) -> int:
        if self._counts_fields:
            return 2 * frame.number - self.mark[0].number + frame.field
        return frame.number
