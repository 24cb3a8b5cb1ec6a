"""What a script did, as plain data: its events, and so each setting's value at any time."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import ConfigDict, Field

from testbed.model.settings.base import Settings

MAX_EVENTS = 10_000
# Summed timeouts drift, so an event that is meant for a frame's time may fall just after it.
DRIFT = 1e-9  # seconds


class Ramp(Settings):
    """The details of a "set" event."""

    model_config = ConfigDict(defer_build=True)

    values: dict[str, bool | int | float] = Field(min_length=1, description="by key")
    over: float = Field(default=0, ge=0, le=1e9, description="how long it takes, s")


class Spell(Settings):
    """The details of a "freeze", a "drop" or a "stall" event."""

    model_config = ConfigDict(defer_build=True)

    duration: float = Field(gt=0, le=1e9, description="s")


@dataclass(frozen=True)
class Event:
    time: float  # seconds from frame 0
    kind: str  # set, cloud, object, cut, freeze, drop or stall
    details: dict[str, Any]


@dataclass(frozen=True)
class Timeline:
    settings: Mapping[str, Any]  # by key, before any event
    events: tuple[Event, ...] = ()  # in order of time

    def changes(self, key: str) -> bool:
        return key in self._curves

    def value(self, key: str, time: float) -> Any:
        """At one time. A setting that never changes need not be a number."""
        curve = self._curves.get(key)
        return self.settings[key] if curve is None else curve.at(time).item()

    def values(self, key: str, times: np.ndarray) -> np.ndarray:
        if key not in self._curves:
            return np.full(np.shape(times), self.settings[key], float)
        return self._curves[key].at(times)

    def integral(self, key: str, times: np.ndarray) -> np.ndarray:
        """From time 0. Up to the first change, it is exactly value × times."""
        steady = self.settings[key] * np.asarray(times, float)
        return steady + self._curves[key].excess(times) if key in self._curves else steady

    def during(self, kind: str, times: np.ndarray) -> np.ndarray:
        """Which of these rising times fall in a spell of this kind."""
        inside = np.zeros(len(times), bool)
        for start, end in self.spells(kind):
            inside[slice(*times.searchsorted([start, end]))] = True
        return inside

    def spells(self, kind: str) -> list[tuple[float, float]]:
        """The start and the end of each, in order. Those that overlap are joined."""
        spells: list[tuple[float, float]] = []
        for event in (each for each in self.events if each.kind == kind):
            start, end = event.time - DRIFT, event.time + event.details["duration"] - DRIFT
            if spells and start <= spells[-1][1] + DRIFT:
                start, end = spells[-1][0], max(end, spells.pop()[1])
            spells.append((start, end))
        return spells

    def without(self, keys: Container[str]) -> tuple[Event, ...]:
        """The events, less every change of these settings."""
        events = []
        for event in self.events:
            if event.kind != "set":
                events.append(event)
            elif kept := {k: v for k, v in event.details["values"].items() if k not in keys}:
                events.append(Event(event.time, "set", event.details | {"values": kept}))
        return tuple(events)

    @cached_property
    def _curves(self) -> dict[str, _Curve]:
        knots: dict[str, list[tuple[float, float]]] = {}
        for event in self.events:
            for key, value in event.details["values"].items() if event.kind == "set" else ():
                known = knots.setdefault(key, [(0.0, self.settings[key])])
                end, now = known[-1]
                if end > event.time:  # it takes over from a ramp that is under way
                    (start, before), _ = known[-2], known.pop()
                    now = before + (now - before) * (event.time - start) / (end - start)
                known += [(event.time, now), (event.time + event.details["over"], value)]
        return {key: _Curve(*np.array(known, float).T) for key, known in knots.items()}


UNSCRIPTED = Timeline({})


class _Curve:
    """Straight between its knots, and level outside them. At a step it has the later value."""

    def __init__(self, times: np.ndarray, values: np.ndarray) -> None:
        self._times, self._values = times, values
        spans, excess = np.diff(times), values - values[0]
        slopes = np.divide(np.diff(values), spans, np.zeros(len(spans)), where=spans > 0)
        self._slopes = np.append(slopes, 0)
        self._areas = np.append(0, np.cumsum(spans * (excess[:-1] + excess[1:]) / 2))

    def at(self, times: np.ndarray | float) -> np.ndarray:
        knot, since = self._place(times)
        return self._values[knot] + self._slopes[knot] * since

    def excess(self, times: np.ndarray) -> np.ndarray:
        """The integral of what it has above its first value."""
        knot, since = self._place(times)
        mean = self._values[knot] - self._values[0] + self._slopes[knot] * since / 2
        return self._areas[knot] + mean * since

    def _place(self, times: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
        # The first exposure opens before time 0, and must not see the world before its set-up.
        knot = self._times.searchsorted(np.maximum(times, 0) + DRIFT, "right") - 1
        return knot, np.maximum(times - self._times[knot], 0)
