"""Following points from several marks: forward and backward from each, in bounded memory."""

import sys
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from heapq import merge
from itertools import islice
from operator import attrgetter
from time import perf_counter

import numpy as np

from rbfcore.errors import InputError
from rbfcore.tracker import Estimate, NetworkTracker, Neuron, Point
from rbfcore.window import is_inside
from testbed.engine.joining import ANGLE, carry_pose, join_passes
from testbed.model.reference import Reference
from testbed.model.source import Frame, Source, TruncatedError
from testbed.model.track import Status, Track

CHUNK_BYTES = 128 << 20  # of decoded frames; a backward pass holds two such chunks at most
EVERY_FRAME = range(sys.maxsize)
NO_ESTIMATE = Estimate(np.nan, np.nan)

Mark = tuple[Frame, Point]


@dataclass(eq=False)
class Followed:
    """Every array, and every track, has a row for each frame that was read."""

    frames: np.ndarray
    times: np.ndarray
    tracks: dict[str, Track]
    cut_short: str | None = None  # why the footage ended early, if it did


def follow_marks(
    source: Source,
    marks: dict[str, Reference],
    make_tracker: Callable[[], NetworkTracker],
    frames: range = EVERY_FRAME,
    progress: Callable[[int], None] | None = None,
) -> Followed:
    """Track each named point through those of `frames` that exist.

    Marks from `frames.start` up to `frames.stop` are used, also those that `frames.step` passes
    over. `progress` is told how many frames are done.
    """
    points = [_Point(name, given, frames, source, make_tracker) for name, given in marks.items()]
    last_mark = max((point.visible[-1] for point in points), default=-1)
    recent: deque[Frame] = deque()
    numbers: list[int] = []
    times: list[float] = []
    cut_short = None
    try:
        for frame in _read(source, frames, {n for point in points for n in point.visible}):
            if not numbers:
                recent = deque(maxlen=_frames_in_chunk(frame))
            turning = [point for point in points if point.advance(frame)]
            first = min((point.settled for point in turning), default=len(numbers))
            for row, earlier in _rewind(source, numbers, recent, first):
                for point in turning:
                    point.retreat(row, earlier)
            for point in turning:
                point.settle()
            numbers.append(frame.number)
            times.append(frame.time)
            if frame.number < last_mark:
                recent.append(_detached(frame))
            if progress:
                progress(len(numbers))
    except TruncatedError as error:
        cut_short = str(error)
    wanted = np.array([number in frames for number in numbers], dtype=bool)
    kept, ready = np.array(numbers, dtype=np.int64)[wanted], np.array(times)[wanted]
    tracks = {point.name: point.track(wanted, kept, ready, cut_short) for point in points}
    return Followed(kept, ready, tracks, cut_short)


def _read(source: Source, frames: range, marked: set[int]) -> Iterator[Frame]:
    """The frames asked for, and among them the marked ones that the step would pass over."""
    stop = None if frames.stop == sys.maxsize else frames.stop
    asked = source.frames(frames.start, stop, frames.step)
    between = sorted(number for number in marked if number not in frames)
    return merge(asked, source.pick(between), key=attrgetter("number")) if between else asked


def _detached(frame: Frame) -> Frame:
    """A view would pin the decoder's buffers, which it keeps even after the view is gone."""
    if not isinstance(frame.image, np.ndarray):
        return frame
    image = frame.image.copy(order="K")
    image.flags.writeable = False
    return frame._replace(image=image)


def _frames_in_chunk(frame: Frame) -> int:
    rows, columns = frame.image.shape
    size = rows * columns * frame.image[:1, :1].itemsize
    return max(1, int(CHUNK_BYTES / size))


def _rewind(
    source: Source, numbers: list[int], recent: deque[Frame], first: int
) -> Iterator[tuple[int, Frame]]:
    """Rows and frames from the newest back to row `first`: those still held, then by chunks."""
    row = len(numbers)
    size = recent.maxlen or 1
    chunk = list(islice(reversed(recent), row - first))
    while row > first:
        for frame in chunk:
            row -= 1
            yield row, frame
        chunk.clear()
        if row > first:
            chunk = list(map(_detached, source.pick(numbers[max(first, row - size) : row])))[::-1]
            if not chunk:
                return


class _Pass:
    """One tracker, on its way from a mark towards the next, which it is taught beforehand."""

    def __init__(
        self, make_tracker: Callable[[], NetworkTracker], origin: Mark, goal: Mark | None
    ) -> None:
        self.origin = origin
        self.seconds = 0.0
        self.tracker = make_tracker()
        if goal:
            self.tracker.teach(goal[0].image, goal[1], goal[0].number)
        self._start()

    def _start(self) -> None:
        frame, point = self.origin
        self.tracker.start(frame.image, point, frame.number, frame.time)

    def step(self, frame: Frame, hidden: bool) -> Estimate:
        began = perf_counter()
        estimate = self.tracker.update(frame.image, frame.number, frame.time)
        self.seconds += perf_counter() - began
        if estimate and hidden:
            # It has learned something that is not the tag.
            self._start()
            return NO_ESTIMATE
        return estimate or NO_ESTIMATE


class _Point:
    """The passes of one point, and the rows that they have given."""

    def __init__(
        self,
        name: str,
        given: Reference,
        frames: range,
        source: Source,
        make_tracker: Callable[[], NetworkTracker],
    ) -> None:
        self.name = name
        self._marks = {n: xy for n, xy in given.marks().items() if frames.start <= n < frames.stop}
        self.visible = [number for number, point in self._marks.items() if point]
        if not self.visible:
            raise InputError(f"'{name}' has no mark with a position in the frames to be tracked")
        for number, point in self._marks.items():
            if point and not is_inside(source.shape, *point):
                rows, columns = source.shape
                raise InputError(
                    f"the point ({point[0]:g}, {point[1]:g}) in frame {number} "
                    f"is outside the {columns}×{rows} picture"
                )
        self._make_tracker = make_tracker
        self._coming = source.pick(self.visible[1:])
        self._rows: list[Estimate] = []  # joined up to `settled`, and forward only from there
        self._backward_rows: list[Estimate] = []
        self._marked: list[int] = []
        self._mark: Mark | None = None  # the last one reached
        self._forward: _Pass | None = None
        self._backward: _Pass | None = None
        self._neurons: list[Neuron] = []
        self._marked_neurons: dict[int, int] = {}  # frame: index in `_neurons`
        self._seconds = 0.0
        self.settled = 0  # the row of the last mark

    def _step(self, way: _Pass | None, frame: Frame) -> Estimate:
        return way.step(frame, not self._marks.get(frame.number, True)) if way else NO_ESTIMATE

    def _set_out(self, origin: Mark, goal: Mark | None) -> _Pass | None:
        """One featureless mark among several still stands, but no pass can start from it."""
        try:
            return _Pass(self._make_tracker, origin, goal)
        except InputError:
            if len(self.visible) == 1:
                raise
            return None

    def advance(self, frame: Frame) -> bool:
        """Take the next frame. At a mark, begin a backward pass and say so."""
        self._rows.append(self._step(self._forward, frame))
        point = self._marks.get(frame.number)
        if point:
            behind, self._mark = self._mark, (frame, point)
            self._backward = self._set_out(self._mark, behind) if len(self._rows) > 1 else None
            self._backward_rows = [Estimate(*point, 0.0, 0.0, 1.0)]
        return point is not None

    def retreat(self, row: int, frame: Frame) -> None:
        if row >= self.settled:
            self._backward_rows.append(self._step(self._backward, frame))

    def settle(self) -> None:
        """Join the two passes that end here, and set out towards the next mark."""
        assert self._mark
        forward = np.array(self._rows[self.settled :])
        backward = np.full_like(forward, np.nan)
        backward[-len(self._backward_rows) :] = self._backward_rows[::-1]
        joined = join_passes(forward, backward) if self._marked else backward
        self._rows[self.settled :] = map(Estimate._make, joined.tolist())
        self.settled = len(self._rows) - 1
        self._marked.append(self.settled)
        self._retire(self._forward)
        self._retire(self._backward)
        self._forward = self._set_out(self._mark, self._next_mark())

    def _next_mark(self) -> Mark | None:
        try:
            frame = next(self._coming, None)
        except TruncatedError:
            return None  # the forward pass reports it on getting there
        point = frame and self._marks[frame.number]
        return (frame, point) if frame and point else None

    def _retire(self, way: _Pass | None) -> None:
        """Add a finished pass's neurons to the record, each mark once."""
        if way is None:
            return
        self._seconds += way.seconds
        places: list[int] = []
        for neuron in way.tracker.neurons:
            place = len(self._neurons)
            if neuron.marked:
                place = self._marked_neurons.setdefault(neuron.frame, place)
            if place == len(self._neurons):
                parents = {places[parent]: share for parent, share in neuron.parents.items()}
                self._neurons.append(replace(neuron, parents=parents))
            else:
                self._neurons[place].votes += neuron.votes
            places.append(place)

    def track(
        self, wanted: np.ndarray, numbers: np.ndarray, ready: np.ndarray, cut_short: str | None
    ) -> Track:
        if not self._marked:
            raise InputError(
                cut_short
                or f"'{self.name}' is first marked in frame {self.visible[0]}, "
                "but the footage ends before that"
            )
        self._retire(self._forward)
        rows = np.array(self._rows[: len(wanted)])
        rows[self.settled :] = carry_pose(rows[self.settled :])
        if np.isnan(np.delete(rows[:, ANGLE], self._marked)).all():
            rows[:, ANGLE:] = np.nan  # this tracker measures no pose
        status = np.where(np.isnan(rows[:, 0]), Status.LOST, Status.TRACKED).astype(np.uint8)
        status[self._marked] = Status.MARKED
        track = Track.from_estimates(
            status[wanted], rows[wanted], ready, self._neurons, self._seconds
        )
        hidden = [number for number, point in self._marks.items() if point is None]
        track.uncertainty[np.isin(numbers, hidden)] = 0  # it is known that there is no position
        return track
