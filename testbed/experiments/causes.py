"""What can be taken out of a run: settings, users' effects, and events."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from testbed.effects.declarations import Calm
from testbed.model.event_words import event_name, event_noun
from testbed.model.scenario import Scenario
from testbed.model.timeline import Event, Timeline
from testbed.parts.part import Part
from testbed.parts.text import setting_text

_MOST_EVENTS = 8  # that get a replay each


@dataclass(frozen=True, eq=False)
class Cause:
    name: str
    settings: dict[str, object] = field(default_factory=dict)  # that take it away
    effect: str | None = None  # the name of a user's
    events: frozenset[int] = frozenset()  # by their places
    is_default: bool = False  # every scene has it, unless it says otherwise


def causes_of(scenario: Scenario, timeline: Timeline) -> list[Cause]:
    effects = (Cause(each.name, effect=each.name) for each in scenario.effects)
    return [*_settings(scenario, timeline), *effects, *_events(timeline.events)]


def own_causes(tracker: Part) -> Iterator[Cause]:
    """A tracker's settings that are not at their defaults."""
    for name, default in tracker.defaults().items():
        if (value := tracker.arguments.get(name, default)) != default:
            key = f"{tracker.prefix}.{name}"
            text = f"{key}={setting_text(value)} (default {setting_text(default)})"
            yield Cause(text, {key: default})


def without(
    scenario: Scenario, timeline: Timeline, causes: Iterable[Cause]
) -> tuple[Scenario, tuple[Event, ...]]:
    """The scenario and its events with these taken out."""
    settings, effects, events = dict[str, object](), set[str | None](), set[int]()
    for cause in causes:
        settings |= cause.settings
        effects.add(cause.effect)
        events |= cause.events
    settings |= _voided(scenario.declarations(), settings)
    keys = [*settings]
    keys += [
        f"{e.name}.{name}" for e in scenario.effects if e.name in effects for name in e.arguments
    ]
    settings["effects"] = [each for each in scenario.effects if each.name not in effects]
    kept = tuple(each for place, each in enumerate(timeline.events) if place not in events)
    return scenario.with_settings(settings), Timeline(timeline.settings, kept).without(keys)


def _settings(scenario: Scenario, timeline: Timeline) -> Iterator[Cause]:
    declared, values = scenario.declarations(), scenario.world_settings()

    def acts(key: str) -> bool:
        calm = declared[key]
        is_off = values[key] != calm.value or timeline.changes(key)
        return is_off and (not calm.needs or acts(calm.needs))

    by_name: dict[str, dict[str, object]] = {}
    for key in filter(acts, declared):
        by_name.setdefault(declared[key].cause, {})[key] = declared[key].value
    if scenario.controller and scenario.is_steered:
        by_name.setdefault(declared["mount.gain"].cause, {})["controller"] = None
    defaults = Scenario().world_settings()
    for name, settings in by_name.items():
        is_default = all(values[k] == defaults[k] and not timeline.changes(k) for k in settings)
        yield Cause(name, settings, is_default=is_default)


def _voided(declared: Mapping[str, Calm], calmed: Mapping[str, object]) -> dict[str, object]:
    """The defaults of the settings that need one of these, as a scenario may refuse others."""
    keys = [key for key, calm in declared.items() if calm.needs in calmed]
    if not keys:
        return {}
    defaults = Scenario().world_settings()
    voided = {key: defaults[key] for key in keys}
    return voided | _voided(declared, {k: v for k, v in voided.items() if v == declared[k].value})


def _events(events: Sequence[Event]) -> list[Cause]:
    """Each event by its name. Of many, each sort of event, or else all as one."""
    for name in (event_name, event_noun):
        groups: dict[str, set[int]] = {}
        for index, event in enumerate(events):
            groups.setdefault(f"the script's {name(event)}", set()).add(index)
        if len(groups) <= _MOST_EVENTS:
            return [Cause(name, events=frozenset(places)) for name, places in groups.items()]
    return [Cause("the script", events=frozenset(range(len(events))))]
