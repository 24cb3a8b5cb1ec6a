"""The settings that a hunt may change, and the values that each may take."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rbfcore.errors import InputError
from testbed.effects.declarations import Calm
from testbed.experiments.studies.breaking import takes_fractions
from testbed.model.scenario import Scenario
from testbed.model.scenario_parts import NAMING_PARTS
from testbed.parts.text import setting_text

Changes = dict[str, Any]  # by key, the settings that differ from the scenario's
Ranges = Mapping[str, Sequence[Any] | None]  # two ends, or choices, or None for the declared

_BY_RATIO = 10  # a declared span whose ends differ by this factor is searched in its logarithm
_STEPS = 400  # at least, between the ends; values are rounded to no finer


@dataclass(frozen=True)
class Axis:
    """One setting: a range of numbers or, with `choices`, a list. A place in it is from 0 to 1."""

    key: str
    base: Any  # the scenario's own value
    low: float = 0
    high: float = 1
    choices: tuple[Any, ...] = ()
    by_ratio: bool = False
    fractions: bool = False  # only whole numbers are tried, though the setting takes others too

    def value(self, place: float) -> Any:
        place = min(max(float(place), 0.0), 1.0)
        if self.choices:
            others = [choice for choice in self.choices if choice != self.base]
            return others[min(int(place * len(others)), len(others) - 1)]
        if self.by_ratio:
            exact = self.low * (self.high / self.low) ** place
            extent = exact * math.log(self.high / self.low)
        else:
            extent = self.high - self.low
            exact = self.low + place * extent
        if isinstance(self.low, int):
            return round(exact)
        rounded = round(exact, -math.floor(math.log10(extent / _STEPS)))
        return self.high if place == 1 else min(max(rounded, self.low), self.high) + 0.0

    def place(self, value: float) -> float:
        value = min(max(value, self.low), self.high)
        if self.by_ratio:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    @cached_property
    def mildest(self) -> list[float]:
        """The value nearest to the scenario's. If that is no number, either end may be."""
        if not _is_number(self.base):
            return [self.low, self.high]
        return [type(self.low)(min(max(self.base, self.low), self.high))]


@dataclass(frozen=True)
class Space:
    scenario: Scenario
    axes: dict[str, Axis]
    named: bool  # the user chose them, or else they are all that declare a range
    needs: dict[str, tuple[str, object]]  # by key: the setting whose calm value voids it, and that

    @classmethod
    def of(cls, scenario: Scenario, ranges: Ranges | None, fixed: Collection[str] = ()) -> Space:
        """`fixed` are keys that are left out where no ranges are given."""
        declared, settings = scenario.declarations(), scenario.settings()
        if ranges:
            named = [_named_axis(scenario, key, given, declared) for key, given in ranges.items()]
            if len(axes := {axis.key: axis for axis in named}) < len(named):
                raise InputError("a setting is given two ranges")
            return cls(scenario, axes, True, {})
        axes = {
            key: _declared_axis(key, settings[key], calm)
            for key, calm in declared.items()
            if (calm.span or calm.choices) and key not in set(map(scenario.key, fixed))
        }
        needs = {key: (c.needs, declared[c.needs].value) for key, c in declared.items() if c.needs}
        return cls(scenario, axes, False, needs)

    def lacks(self, key: str, changes: Changes) -> str | None:
        """The setting that would have to change for this one to have an effect."""
        if key not in self.needs:
            return None
        other, calm = self.needs[key]
        return other if changes.get(other, self._settings[other]) == calm else None

    def tidy(self, changes: Changes) -> Changes:
        """In the axes' order, and without what changes nothing."""
        kept = {
            key: changes[key]
            for key, axis in self.axes.items()
            if key in changes and changes[key] != axis.base and not self.lacks(key, changes)
        }
        return kept if len(kept) == len(changes) else self.tidy(kept)

    def allows(self, changes: Changes) -> bool:
        try:
            self.scenario.with_settings(changes)
        except InputError:
            return False
        return True

    def values(self, changes: Changes) -> dict[str, Any]:
        """Of every axis."""
        return {key: changes.get(key, axis.base) for key, axis in self.axes.items()}

    @cached_property
    def _settings(self) -> dict[str, Any]:
        return self.scenario.settings()


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _declared_axis(key: str, base: Any, calm: Calm) -> Axis:
    if not calm.span:
        return Axis(key, base, choices=calm.choices)
    low, high = map(type(base), calm.span)
    return Axis(key, base, low, high, by_ratio=low > 0 and high >= _BY_RATIO * low)


def _named_axis(
    scenario: Scenario, typed: str, given: Sequence[Any] | None, declared: Mapping[str, Calm]
) -> Axis:
    key, settings = scenario.key(typed), scenario.settings()
    owner = key.partition(".")[0]
    if key in NAMING_PARTS or owner in ("recording", "onset"):
        raise InputError(f"{key} is no setting to search: fix it with --set")
    if given is None and (calm := declared.get(key)) and (calm.span or calm.choices):
        return _declared_axis(key, settings[key], calm)
    if given is None or isinstance(given, str):
        if key not in settings:
            scenario.with_settings({key: None})  # for its advice on an unknown name
        raise InputError(f"{key} needs the two ends of its range, as in {key}=LOW,HIGH")
    values = list(dict.fromkeys(_typed(scenario, key, given)))
    if key not in settings:
        raise InputError(f"{key} has no default to shrink towards: give it a value with --set")
    if not all(map(_is_number, values)):
        if not set(values) - {settings[key]}:
            raise InputError(f"give {key} another choice than {setting_text(settings[key])}")
        return Axis(key, settings[key], choices=tuple(values))
    if len(given) != 2 or len(values) != 2 or not math.isfinite(values[0] - values[1]):
        raise InputError(f"a range is two different numbers, as in {key}=LOW,HIGH")
    whole = all(isinstance(value, int) for value in values)
    low, high = sorted(values if whole else map(float, values))
    return Axis(
        key, settings[key], low, high, fractions=whole and takes_fractions(scenario, key, low)
    )


def _typed(scenario: Scenario, key: str, values: Sequence[Any]) -> Iterator[Any]:
    return (scenario.with_settings({key: value}).settings()[key] for value in values)
