"""The half of a scenario that names code: its trackers, script, effects and controller."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self

from pydantic import ValidationError, field_serializer, field_validator, model_validator

from rbfcore.errors import InputError
from testbed.effects.users import EffectPart
from testbed.model.directing import ControllerPart, ScriptPart
from testbed.model.settings.base import Settings
from testbed.parts.part import Code, Part
from testbed.parts.text import folded, invalid_setting
from testbed.trackers.registry import ORACLE, REGISTRY, TrackerPart, by_spec

TrackerLike = str | Code | TrackerPart  # a spec as for --tracker, a class, a function or a partial

# The settings whose values are parts, with their meanings.
NAMING_PARTS = {
    "script": "a SimPy process of your own, FILE.py:name",
    "effects": "effects of your own, FILE.py:Name,...",
    "controller": "your own control of the mount, FILE.py:Name",
}
SINGLE = {"script": ScriptPart, "controller": ControllerPart}


class ScenarioParts(Settings):
    script: ScriptPart | None = None
    effects: tuple[EffectPart, ...] = ()
    controller: ControllerPart | None = None
    trackers: tuple[str, ...] = ("rbf", "anchored")  # the specs of those that run
    configured: tuple[TrackerPart, ...] = ()  # trackers that are more than a spec's defaults

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            return self.tracker(name).settings if name in REGISTRY else super().__getattr__(name)

    @model_validator(mode="before")
    @classmethod
    def _gather_trackers(cls, data: Any) -> Any:
        """A registered tracker's name is a keyword for its settings, as it was in version 1."""
        if not isinstance(data, dict):
            return data
        data = dict(data)
        parts = list(data.get("configured", ()))
        for name in REGISTRY.keys() & data.keys():
            given = data.pop(name)
            parts.append({"spec": name, "arguments": getattr(given, "__dict__", given)})
        if isinstance(data.get("trackers"), list | tuple):
            data["trackers"], given = _specs_and_parts(data["trackers"])
            parts += given
        return data | {"configured": parts}

    @field_validator("configured")
    @classmethod
    def _check_registered(cls, parts: Iterable[TrackerPart]) -> tuple[TrackerPart, ...]:
        return _canonical(p.with_arguments(p.arguments) if p.is_registered else p for p in parts)

    @field_validator("effects", mode="before")
    @classmethod
    def _one_or_several(cls, effects: Any) -> Any:
        return effects if isinstance(effects, list | tuple) else (effects,)

    @field_validator("effects")
    @classmethod
    def _check_names(cls, effects: tuple[EffectPart, ...]) -> tuple[EffectPart, ...]:
        names = [*REGISTRY, *cls.model_fields]
        for effect in effects:
            if effect.name in names:
                raise ValueError(f"two things would be called {effect.name}: rename the effect")
            names.append(effect.name)
        return effects

    @field_serializer("configured")
    def _with_defaults(self, _: object) -> list[TrackerPart]:
        """A stored scenario must not change when a default does."""
        return self._tracker_parts()

    def tracker(self, spec: str) -> TrackerPart:
        """The tracker of this spec, as it is set up here. No user's code is run."""
        return next((part for part in self.configured if part.spec == spec), None) or by_spec(spec)

    def roster(self) -> dict[str, TrackerPart]:
        """The trackers that run, by name. The oracle always runs, and is last unless listed."""
        by_name: dict[str, TrackerPart] = {}
        taken = {*REGISTRY, *type(self).model_fields, *self._other_parts()}
        for part in map(self.tracker, (*self.trackers, ORACLE)):
            is_taken = not part.is_registered and part.name in taken
            if is_taken or by_name.setdefault(part.name, part) != part:
                raise InputError(f"two things would be called {part.name}: rename one class")
        return by_name

    def parts(self) -> list[Part]:
        """Its trackers, script, effects and controller."""
        return [*self._tracker_parts(), *self._other_parts().values()]

    def resolved(self) -> Self:
        """Loads users' parts, refuses those that can't run, and holds all their settings."""
        for part in self.roster().values():
            part.check()
        parts = {part.name: part.resolved() for part in self.roster().values()}
        return self._with_parts(parts).with_world_resolved()

    def with_world_resolved(self) -> Self:
        """`resolved`, but for the trackers."""
        for part in self._other_parts().values():
            part.check()
        parts = {name: part.resolved() for name, part in self._other_parts().items()}
        return self._with_parts(parts) if parts else self

    def with_trackers(self, *trackers: TrackerLike) -> Self:
        """A copy that runs these trackers, beside the oracle."""
        specs, given = _specs_and_parts(trackers)
        kept = [part for part in self.configured if part.is_registered or part.spec in specs]
        return self.model_copy(update={"trackers": specs, "configured": _canonical(kept + given)})

    def _naming(self, changes: Mapping[str, Any]) -> Self:
        """With another script, controller or effects. One that it has keeps its arguments."""
        held = {part.with_absolute_path().spec: part for part in self._other_parts().values()}

        def part(kind: type[Part], given: Any) -> Part:
            made = kind.of(given.strip() if isinstance(given, str) else given)
            same = held.get(made.with_absolute_path().spec) if isinstance(given, str) else None
            return same if isinstance(same, kind) else made

        update: dict[str, Any] = {}
        for key, value in changes.items():
            value = None if isinstance(value, str) and folded(value) in ("", "none") else value
            if kind := SINGLE.get(folded(key)):
                update[kind.kind] = value and part(kind, value)
                continue
            if isinstance(value, str):  # a file's name may hold a comma, and a class's can't
                value = re.findall(r"(.+?:\w+|.+)(?:,|$)", value)
            update["effects"] = [part(EffectPart, v) for v in self._one_or_several(value or ())]
        try:
            checked = self.model_validate(update)
        except ValidationError as error:
            raise invalid_setting(error) from None
        changed = self.model_copy(update={name: getattr(checked, name) for name in update})
        return changed.with_world_resolved()

    def _tracker_parts(self) -> list[TrackerPart]:
        specs = (*self.trackers, ORACLE, *(part.spec for part in self.configured))
        return list({part.spec: part for part in map(self.tracker, specs)}.values())

    def _other_parts(self) -> dict[str, Part]:
        """The parts that are no trackers, by what their keys begin with."""
        parts = (self.script, *self.effects, self.controller)
        return {part.prefix: part for part in parts if part}

    def _part(self, owner: str) -> tuple[str, Part] | None:
        """The part whose keys begin so. Letter case counts only where it tells two apart."""
        if owner in type(self).model_fields and not isinstance(getattr(self, owner), Part):
            return None
        others = self._other_parts()
        specs = {name: name for name in REGISTRY} | {s.rpartition(":")[2]: s for s in self.trackers}
        names = [name for name in reversed([*specs, *others]) if folded(name) == folded(owner)]
        if not names:
            return None
        name = owner if owner in names else names[0]
        return name, others.get(name) or self.tracker(specs[name])

    def _with_parts(self, parts: Mapping[str, Part]) -> Self:
        trackers = [part for part in parts.values() if isinstance(part, TrackerPart)]
        update = {
            "configured": _canonical([*self.configured, *trackers]),
            "script": self.script and parts.get("script", self.script),
            "effects": tuple(parts.get(each.name, each) for each in self.effects),
            "controller": self.controller and parts.get("controller", self.controller),
        }
        return self.model_copy(update=update)


def _specs_and_parts(trackers: Iterable[TrackerLike]) -> tuple[tuple[str, ...], list[TrackerPart]]:
    """Every tracker's spec, and those that were given as more than a spec."""
    pairs = [(each, TrackerPart.of(each)) for each in trackers]
    given = [part for each, part in pairs if not isinstance(each, str)]
    for part in given:
        if any(other.spec == part.spec and other != part for other in given):
            raise InputError(f"two trackers would be called {part.name}: vary one in a study")
    return tuple(dict.fromkeys(part.spec for _, part in pairs)), given


def _canonical(parts: Iterable[TrackerPart]) -> tuple[TrackerPart, ...]:
    """The last for each spec, less those that say no more than it: equal scenarios compare so."""
    last = {part.spec: part for part in parts}
    return tuple(part for spec, part in sorted(last.items()) if part != by_spec(spec))
