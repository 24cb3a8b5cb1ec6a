"""A scenario: with a seed, everything that fixes a run."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import ValidationError, model_validator

from rbfcore.errors import InputError, unknown_name
from testbed.effects.declarations import Calm, calm_of
from testbed.model.scenario_parts import NAMING_PARTS, SINGLE, ScenarioParts
from testbed.model.settings.base import Settings
from testbed.model.settings.camera import CALM_CAMERA, Camera
from testbed.model.settings.mount import Mount
from testbed.model.settings.optics import Optics
from testbed.model.settings.protocol import Clock, Marks, OnsetRule
from testbed.model.settings.recording import Recording
from testbed.model.settings.scene import PHOTOGRAPHS, Background, Decoy, Occlusion, Target
from testbed.parts.part import Part
from testbed.parts.text import folded, invalid_setting

_SCENE = {"target", "background", "camera", "occlusion", "decoy", "mount"}
_SCENE |= {"clock.frames", "clock.fps"}
_ON_FOOTAGE_TOO = {"occlusion.frames", "occlusion.start"} | {
    f"camera.{name}" for name in Camera.model_fields.keys() - Optics.model_fields.keys()
}


class Scenario(ScenarioParts):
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
    mount: Mount = Mount()
    recording: Recording | None = None
    marks: Marks = Marks()
    clock: Clock = Clock()
    onset: OnsetRule = OnsetRule()

    if TYPE_CHECKING:

        def __init__(self, **settings: Any) -> None: ...

    @model_validator(mode="before")
    @classmethod
    def _for_this_version(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        data = _for_footage(data) if data.get("recording") else data
        return data | {"version": 2} if data.get("version") == 1 else data

    @property
    def is_steered(self) -> bool:
        """Whether the trackers' answers point the camera."""
        return not self.recording and bool(self.mount.gain or self.controller)

    @property
    def idle_mount(self) -> str | None:
        """A line on the mount's settings that were changed, if nothing steers it."""
        changed = [f"mount.{name}" for name, value in self.mount if value != getattr(Mount(), name)]
        if self.is_steered or not changed:
            return None
        return f"{changed[0]} has no effect without mount.gain or a controller"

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

    def key(self, text: str) -> str:
        """A setting's key as `settings` spells it, from one as it was typed."""
        if folded(text) in NAMING_PARTS:
            return folded(text)
        owner, _, name = text.strip().partition(".")
        found = self._part(owner)
        known = _arguments({found[0]: found[1].resolved()}) if found else self.world_settings()
        matches = (key for key in known if folded(key) == folded(text))
        # An argument with no default has no value yet.
        return next(matches, f"{found[0]}.{name}" if found else folded(text))

    def meaning(self, key: str) -> str:
        if key in NAMING_PARTS:
            return NAMING_PARTS[key]
        owner, _, name = key.partition(".")
        if found := self._part(owner):
            return found[1].meaning(name)
        return type(getattr(self, owner)).model_fields[name].description or ""

    def declarations(self) -> dict[str, Calm]:
        """By key, of the settings that have an effect here and declare a calm value."""
        known = self.world_settings()
        return {
            key: calm
            for section, values in self._sections().items()
            for name, field in type(values).model_fields.items()
            if (key := f"{section}.{name}") in known and (calm := calm_of(field))
        }

    def with_settings(self, changes: Mapping[str, object]) -> Self:
        """A copy with changes such as {"target.turn_rate": 4}. A value may be given as text."""
        if naming := {key: v for key, v in changes.items() if folded(key) in NAMING_PARTS}:
            others = {key: value for key, value in changes.items() if key not in naming}
            if self.recording and any(v for k, v in naming.items() if folded(k) == "controller"):
                raise self._unknown_setting("controller")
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
        given = set(map(folded, changes))
        if "target.model" in given and "target.shape" not in given and sections["target"]["model"]:
            del sections["target"]["shape"]  # the solid takes the sprite's place
        try:
            checked = self.model_validate(sections)
        except ValidationError as error:
            raise invalid_setting(error) from None
        changed = self.model_copy(update={owner: getattr(checked, owner) for owner in sections})
        parts = {owner: part.with_arguments(values) for (owner, part), values in arguments.items()}
        return changed._with_parts(parts)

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

    def differences(self, other: Scenario) -> dict[str, Any]:
        """The settings in which this scenario departs from another."""
        registered = [part.spec for part in self._tracker_parts() if part.is_registered]
        theirs = other.settings() | _arguments({name: other.tracker(name) for name in registered})
        # Naming another script or effect gives it its defaults, whatever the one before had.
        for name, part in other._other_parts().items():
            if part.spec != self._other_parts().get(name, part).spec:
                theirs = {k: v for k, v in theirs.items() if not k.startswith(f"{name}.")}
        ours = self.settings().items()
        return {key: value for key, value in ours if key not in theirs or theirs[key] != value}

    def _sections(self) -> dict[str, Settings]:
        return {name: value for name, value in vars(self).items() if isinstance(value, Settings)}

    def _unknown_setting(self, key: str) -> InputError:
        if self.recording and key in Scenario().settings():
            return InputError(f"{key} sets a synthetic scene, and has no effect on a recording")
        if (owner := key.partition(".")[0]) in SINGLE and not getattr(self, owner):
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


def _arguments(parts: Mapping[str, Part]) -> dict[str, Any]:
    return {f"{owner}.{n}": v for owner, part in parts.items() for n, v in part.arguments.items()}
