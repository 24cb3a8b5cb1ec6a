"""A run's events, placed among its frames."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Any

import numpy as np

from testbed.model.event_words import event_name
from testbed.model.run import Run
from testbed.model.timeline import DRIFT

MOST_NAMED = 6  # on a plot; the JSON has them all


@dataclass(frozen=True)
class Placed:
    name: str
    first: int  # the first frame at or after its time
    last: int  # the last frame of its ramp or its duration


def placed_events(run: Run) -> list[Placed]:
    placed = []
    for event in run.events:
        seconds = event.details.get("over") or event.details.get("duration") or 0
        first, after = np.searchsorted(run.times, np.add(event.time - DRIFT, (0, seconds)))
        frames = run.frames.take([first, max(after - 1, first)], mode="clip").tolist()
        placed.append(Placed(event_name(event), *frames))
    return placed


def event_before(run: Run, frame: int | None) -> int | None:
    """The index of the last event that began by this frame."""
    if frame is None:
        return None
    time = run.times[np.searchsorted(run.frames, frame)]
    count = bisect_right(run.events, time + DRIFT, key=lambda event: event.time)
    return count - 1 if count else None


def events_summary(run: Run) -> list[dict[str, Any]]:
    pairs = zip(run.events, placed_events(run), strict=True)
    return [vars(event) | {"frame": placed.first} for event, placed in pairs]
