"""A scenario: with a seed, everything that fixes a run."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import ValidationError, field_serializer, field_validator, model_validator

from rbfcore.errors import InputError, unknown_name
from testbed.effects.users import EffectPart
from testbed.model.directing import ControllerPart, ScriptPart
from testbed.model.settings.base import Settings
from testbed.model.settings.camera import CALM_CAMERA, Camera
from testbed.model.settings.mount import Mount
from testbed.model.settings.optics import Optics
from testbed.model.settings.protocol import Clock, Marks, OnsetRule
from testbed.model.settings.recording import Recording
from testbed.model.settings.scene import PHOTOGRAPHS, Background, Decoy, Occlusion, Target
from testbed.parts.part import Code, Part
from testbed.parts.text import folded, invalid_setting
from testbed.trackers.registry import ORACLE, REGISTRY, TrackerPart, by_spec

TrackerLike = str | Code | TrackerPart  # a spec as for --tracker, a class, a function or a partial

_SCENE = {"target", "background", "camera", "occlusion", "decoy", "mount"}
_SCENE |= {"clock.frames", "clock.fps"}
_ON_FOOTAGE_TOO = {"occlusion.frames", "occlusion.start"} | {
    f"camera.{name}" for name in Camera.model_fields.keys() - Optics.model_fields.keys()
}
_NAMING_PARTS = {
    "script": "a SimPy process of your own, FILE.py:name",
    "effects": "effects of your own, FILE.py:Name,...",
    "controller": "your own control of the mount, FILE.py:Name",
}
_SINGLE = {"script": ScriptPart, "controller": ControllerPart}


class Scenario(Settings):
    """A synthetic scene, or with `recording` a video, and the trackers that run on it.

    A registered tracker's name is a keyword too, for its settings: `rbf=RbfSettings(radius=2)`.
    """

    version: Literal[2] = 2
    name: str = "scenario"
    target: Target = Target()
    background: Background = Background()
    camera: Camera = Camera()
    occlusion: Occlusion = Occlusion()
    decoy: Decoy = Decoy()
    script: ScriptPart | None = None
    effects: tuple[EffectPart, ...] = ()
    mount: Mount = Mount()
    controller: ControllerPart | None = None
    recording: Recording | None = None
    marks: Marks = Marks()
    clock: Clock = Clock()
    trackers: tuple[str, ...] = ("rbf", "anchored")  # the specs of those that run
    configured: tuple[TrackerPart, ...] = ()  # trackers that are more than a spec's defaults
    onset: OnsetRule = OnsetRule()

    if TYPE_CHECKING:

        def __init__(self, **settings: Any) -> None: ...

    else:

        def __getattr__(self, name: str) -> Any:
            return self.tracker(name).settings if name in REGISTRY else super().__getattr__(name)

    @model_validator(mode="before")
    @classmethod
    def _gather_trackers(cls, data: Any) -> Any:
        """Version 1 held the networks' settings under their names, as the keywords do."""
        if not isinstance(data, dict):
            return data
        data = _for_footage(data) if data.get("recording") else data
        data = data | {"version": 2} if data.get("version") == 1 else dict(data)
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

    @property
    def is_steered(self) -> bool:
        """Whether the trackers' answers point the camera."""
        return not self.recording and bool(self.mount.gain or self.controller)

    def tracker(self, spec: str) -> TrackerPart:
        """The tracker of this spec, as it is set up here. No user's code is run."""
        return next((part for part in self.configured if part.spec == spec), None) or by_spec(spec)

    def roster(self) -> dict[str, TrackerPart]:
        """The trackers that run, by name. The oracle always runs, and is last unless listed."""
        by_name: dict[str, TrackerPart] = {}
        taken = {*REGISTRY, *self._sections(), *self._other_parts()}
        for part in map(self.tracker, (*self.trackers, ORACLE)):
            is_taken = not part.is_registered and part.name in taken
            if is_taken or by_name.setdefault(part.name, part) != part:
                raise InputError(f"two things would be called {part.name}: rename one class")
        return by_name

    def settings(self) -> dict[str, Any]:
        """Every setting, by the dotted key that `with_settings` takes. No user's code is run.

        So of a user's part that was never loaded, only the arguments that were given are here.
        """
        return self.world_settings() | _arguments({p.name: p for p in self._tracker_parts()})

    def world_settings(self) -> dict[str, Any]:
        """What the trackers are tested on: all settings that have an effect here, but theirs."""
        unused = _SCENE if self.recording else set()
        settings = {
            key: value
            for section, values in self._sections().items()
            for name, value in vars(values).items()
            if unused.isdisjoint((section, key := f"{section}.{name}")) or key in _ON_FOOTAGE_TOO
        }
        settings["script"] = self.script and self.script.spec
        settings["effects"] = ",".join(effect.spec for effect in self.effects) or None
        if not self.recording:
            settings["controller"] = self.controller and self.controller.spec
        return settings | _arguments(self._other_parts())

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

    def key(self, text: str) -> str:
        """A setting's key as `settings` spells it, from one as it was typed."""
        if folded(text) in _NAMING_PARTS:
            return folded(text)
        owner, _, name = text.strip().partition(".")
        found = self._part(owner)
        known = _arguments({found[0]: found[1].resolved()}) if found else self.world_settings()
        matches = (key for key in known if folded(key) == folded(text))
        # An argument with no default has no value yet.
        return next(matches, f"{found[0]}.{name}" if found else folded(text))

    def meaning(self, key: str) -> str:
        if key in _NAMING_PARTS:
            return _NAMING_PARTS[key]
        owner, _, name = key.partition(".")
        if found := self._part(owner):
            return found[1].meaning(name)
        return type(getattr(self, owner)).model_fields[name].description or ""

    def with_settings(self, changes: Mapping[str, object]) -> Self:
        """A copy with changes such as {"target.turn_rate": 4}. A value may be given as text."""
        if naming := {key: v for key, v in changes.items() if folded(key) in _NAMING_PARTS}:
            others = {key: value for key, value in changes.items() if key not in naming}
            return self._naming(naming).with_settings(others)
        known = self.world_settings()
        arguments: dict[tuple[str, Part], dict[str, object]] = {}
        sections: dict[str, dict[str, object]] = {}
        for key, value in changes.items():
            owner, _, name = key.strip().partition(".")
            if found := self._part(owner):
                arguments.setdefault(found, {})[name] = value
            elif (key := folded(key)) in known:
                owner, _, name = key.partition(".")
                section = getattr(self, owner)
                value = section.from_text(name, value) if isinstance(value, str) else value
                sections.setdefault(owner, dict(vars(section)))[name] = value
            else:
                raise self._unknown_setting(key)
        try:
            checked = self.model_validate(sections)
        except ValidationError as error:
            raise invalid_setting(error) from None
        changed = self.model_copy(update={owner: getattr(checked, owner) for owner in sections})
        parts = {owner: part.with_arguments(values) for (owner, part), values in arguments.items()}
        return changed._with_parts(parts)

    def with_trackers(self, *trackers: TrackerLike) -> Self:
        """A copy that runs these trackers, beside the oracle."""
        specs, given = _specs_and_parts(trackers)
        kept = [part for part in self.configured if part.is_registered or part.spec in specs]
        return self.model_copy(update={"trackers": specs, "configured": _canonical(kept + given)})

    def on_video(self, video: str | Path, reference: str | Path | None = None) -> Self:
        """A copy that runs on a recording, in place of the synthetic scene and its camera."""
        recording = Recording.model_validate({"video": video, "reference": reference})
        update = {} if self.recording else _untouched()
        return self.model_copy(update=update | {"recording": recording})

    def with_absolute_paths(self) -> Self:
        """The same scenario, as a process in another folder must name it."""
        files = {key: str(path.absolute()) for key, path in self.files().items()}
        moved = self.with_settings(files)
        moved = moved._with_parts(
            {n: p.with_absolute_path() for n, p in self._other_parts().items()}
        )
        return moved.with_trackers(*(self.tracker(s).with_absolute_path() for s in self.trackers))

    def files(self) -> dict[str, Path]:
        """The settings that name input files."""
        named = {key: v for key, v in self.world_settings().items() if isinstance(v, Path)}
        photo = self.background.photo
        if photo and photo not in PHOTOGRAPHS and not self.recording:
            named["background.photo"] = Path(photo)
        return named

    def inputs(self) -> list[Path]:
        """Every file that it names: its data, its parts' code, and its own script."""
        script = [Path(self.name)] * self.name.endswith(".py")
        return [*self.files().values(), *(part.file for part in self.parts() if part.file), *script]

    def differences(self, other: "Scenario") -> dict[str, Any]:
        """The settings in which this scenario departs from another."""
        registered = [part.spec for part in self._tracker_parts() if part.is_registered]
        theirs = other.settings() | _arguments({name: other.tracker(name) for name in registered})
        # Naming another script or effect gives it its defaults, whatever the one before had.
        for name, part in other._other_parts().items():
            if part.spec != self._other_parts().get(name, part).spec:
                theirs = {k: v for k, v in theirs.items() if not k.startswith(f"{name}.")}
        ours = self.settings().items()
        return {key: value for key, value in ours if key not in theirs or theirs[key] != value}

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
            if folded(key) == "controller" and self.recording and value:
                raise self._unknown_setting("controller")
            if kind := _SINGLE.get(folded(key)):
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

    def _sections(self) -> dict[str, Settings]:
        return {name: value for name, value in vars(self).items() if isinstance(value, Settings)}

    def _tracker_parts(self) -> list[TrackerPart]:
        specs = (*self.trackers, ORACLE, *(part.spec for part in self.configured))
        return list({part.spec: part for part in map(self.tracker, specs)}.values())

    def _other_parts(self) -> dict[str, Part]:
        """The parts that are no trackers, by what their keys begin with."""
        parts: dict[str, Part] = {}
        for field, value in vars(self).items():
            if isinstance(value, Part):
                parts[field] = value
            elif isinstance(value, tuple) and field != "configured":
                parts |= {each.name: each for each in value if isinstance(each, Part)}
        return parts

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
        update: dict[str, object] = {"configured": _canonical([*self.configured, *trackers])}
        for field, value in vars(self).items():
            if isinstance(value, Part):
                update[field] = parts.get(field, value)
            elif isinstance(value, tuple) and field not in ("trackers", "configured"):
                update[field] = tuple(parts.get(each.name, each) for each in value)
        return self.model_copy(update=update)

    def _unknown_setting(self, key: str) -> InputError:
        if self.recording and key in Scenario().settings():
            return InputError(f"{key} sets a synthetic scene, and has no effect on a recording")
        if (owner := key.partition(".")[0]) in _SINGLE and not getattr(self, owner):
            return InputError(f"{key} needs a {owner}, and this scenario has none")
        known = self.resolved().settings()
        if same_name := [name for name in known if name.endswith(f".{key}")]:
            return InputError(f"unknown setting '{key}': did you mean {' or '.join(same_name)}?")
        return unknown_name("setting", key, known, "`rbftrack list aircraft` shows them all")


def _untouched() -> dict[str, Settings]:
    """The sections under which footage is played as it is."""
    return {"camera": Camera(**CALM_CAMERA), "occlusion": Occlusion()}


def _for_footage(data: dict[str, Any]) -> dict[str, Any]:
    """The camera's defaults are a scene's, and in version 1 no effect applied to footage."""
    if data.get("version") == 1:
        return data | _untouched()
    camera = data.get("camera", {})
    camera = camera.model_dump(exclude_unset=True) if isinstance(camera, Camera) else camera
    return data | {"camera": CALM_CAMERA | camera} if isinstance(camera, dict) else data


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


def _arguments(parts: Mapping[str, Part]) -> dict[str, Any]:
    return {f"{owner}.{n}": v for owner, part in parts.items() for n, v in part.arguments.items()}
