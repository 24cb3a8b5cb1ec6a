"""Anyone's tracker behind the interface of ours: it guards the frames, and checks the answers."""

import math
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from rbfcore.errors import InputError
from rbfcore.tracker import Estimate, Image, NetworkTracker, Neuron, Point
from rbfcore.window import corner, read_only_copy, read_window
from testbed.parts.loading import describe
from testbed.parts.parameters import parameters
from testbed.trackers.got10k import Got10kAdapter
from testbed.trackers.peers.base import PATCH
from testbed.trackers.registry import check_methods

_FARTHEST = 1e9  # pixels; beyond this an answer is nonsense, and its statistics overflow
REFUSED = "; it refuses the mark"  # ends the message of a ValueError from `start`


class TrackerError(InputError):
    """A tracker raised, crashed, hung, or gave an answer that is no position."""


class OutsideTracker:
    """The tracker gets its own read-only copy of each whole frame."""

    def __init__(self, name: str, tracker: Any) -> None:
        check_methods(tracker, name)
        self._name = name
        tracker = tracker if hasattr(tracker, "start") else Got10kAdapter(tracker)
        self._tracker: Any = tracker
        self.is_network = isinstance(tracker, NetworkTracker)
        self._births: list[Neuron] = []
        self._named = {
            method: {"frame", "time"} & set(parameters(_unbound(getattr(tracker, method))))
            for method in ("start", "update")
        }
        self.colour = getattr(tracker, "colour", False) is True
        self.seconds = 0.0  # inside its last call

    def teach(self, image: Image, point: Point, frame: int) -> None:
        if self.is_network:
            self._call(frame, self._tracker.teach, self._copy(image), point, frame)

    def start(self, image: Image, point: Point, frame: int, time: float) -> None:
        pixels = self._copy(image)
        asked = self._asked("start", frame, time)
        try:
            self._call(frame, self._tracker.start, pixels, point, **asked)
        except TrackerError as error:
            if isinstance(cause := error.__cause__, ValueError):
                raise TrackerError(f"{error}{REFUSED}") from cause
            raise
        self._births = [Neuron(frame, *point, _patch(pixels, point), marked=True)]

    def update(self, image: Image, frame: int, time: float) -> Estimate | None:
        pixels = self._copy(image)
        answer = self._call(
            frame, self._tracker.update, pixels, **self._asked("update", frame, time)
        )
        if answer is None:
            return None
        estimate = self._estimate(answer, frame)
        self._births[-1].votes += 1
        if self._guarded(frame, self._learned):
            point, parent = (estimate.x, estimate.y), len(self._births) - 1
            self._births.append(Neuron(frame, *point, _patch(pixels, point), False, {parent: 1.0}))
        return estimate

    @property
    def neurons(self) -> list[Neuron] | None:
        """For a tracker that reports its learning, each time is a neuron placed by the last."""
        if self.is_network:
            return self._guarded(None, lambda: self._tracker.neurons)
        return None if self._guarded(None, self._learned) is None else self._births

    @property
    def size(self) -> int:
        return self._guarded(None, lambda: self._tracker.size) if self.is_network else 1

    def _learned(self) -> bool | None:
        learned = getattr(self._tracker, "learned", None)
        return bool(learned) if isinstance(learned, bool | np.bool_) else None

    def _copy(self, image: Image) -> np.ndarray:
        grey = self.colour and len(image.shape) == 2
        return read_only_copy(np.dstack([image[:, :]] * 3) if grey else image)

    def _asked(self, method: str, frame: int, time: float) -> dict[str, float]:
        return {name: frame if name == "frame" else time for name in self._named[method]}

    def _call(self, at: int, method: Callable[..., Any], *values: Any, **named: Any) -> Any:
        began = perf_counter()
        answer = self._guarded(at, partial(method, *values, **named))
        self.seconds = perf_counter() - began
        return answer

    def _guarded(self, frame: int | None, users_code: Callable[[], Any]) -> Any:
        try:
            return users_code()
        except (Exception, SystemExit) as error:
            problem = f"tracker {self._name} failed{at_frame(frame)}: {describe(error)}"
            raise TrackerError(problem) from error

    def _estimate(self, answer: Any, frame: int) -> Estimate:
        """Only a field's name makes it an uncertainty, as a third number may be anything."""
        try:
            x, y = answer[0], answer[1]
            if not isinstance(answer, bytes) and abs(x) < _FARTHEST and abs(y) < _FARTHEST:
                others = (getattr(answer, field, None) for field in Estimate._fields[2:])
                found = Estimate(*(math.nan if v is None else float(v) for v in (x, y, *others)))
                if not (found.uncertainty < 0 or any(abs(v) >= _FARTHEST for v in found)):
                    return found
        except TypeError, ValueError, LookupError, RuntimeError:
            pass
        shown = " ".join(repr(answer).split())[:60]
        raise TrackerError(
            f"tracker {self._name} returned {shown} at frame {frame}: update must give finite "
            "(x, y), with no uncertainty below 0, or None when lost"
        )


def at_frame(frame: int | None) -> str:
    return "" if frame is None else f" at frame {frame}"


def _unbound(method: Any) -> Any:
    """Signatures are cached, and a bound method would keep its tracker alive there."""
    return getattr(method, "__func__", method)


def _patch(pixels: np.ndarray, point: Point) -> np.ndarray:
    green = pixels[..., 1] if pixels.ndim == 3 else pixels
    return read_window(green, *corner(point, PATCH), PATCH, PATCH)
