"""A scenario: with a seed, everything that fixes a run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import ValidationError

from rbfcore.anchored import AnchoredSettings
from rbfcore.errors import InputError, unknown_name
from rbfcore.paper import OracleSettings, RbfSettings
from testbed.model.settings import (
    PHOTOGRAPHS,
    Background,
    Camera,
    Clock,
    Decoy,
    Marks,
    Occlusion,
    OnsetRule,
    Recording,
    Settings,
    Target,
)

_SCENE_PARTS = ("target", "background", "camera", "occlusion", "decoy")
_SCENE_CLOCK = ("clock.frames", "clock.fps")
_FREE_TEXT = {
    "target.picture", "background.photo", "recording.video", "recording.reference",
    "recording.point",
}  # fmt: skip
_NOT_SETTINGS = {"version", "name", "trackers"}


class Scenario(Settings):
    """A synthetic scene, or with `recording` a video, and the trackers that run on it."""

    version: Literal[1] = 1
    name: str = "scenario"
    target: Target = Target()
    background: Background = Background()
    camera: Camera = Camera()
    occlusion: Occlusion = Occlusion()
    decoy: Decoy = Decoy()
    recording: Recording | None = None
    marks: Marks = Marks()
    clock: Clock = Clock()
    trackers: tuple[str, ...] = ("rbf", "anchored")
    rbf: RbfSettings = RbfSettings()
    oracle: OracleSettings = OracleSettings()
    anchored: AnchoredSettings = AnchoredSettings()
    onset: OnsetRule = OnsetRule()

    def settings(self) -> dict[str, Any]:
        """Every setting that has an effect here, by the dotted key that `with_settings` takes."""
        unused = {*_SCENE_PARTS, *_SCENE_CLOCK} if self.recording else {"recording"}
        return {
            f"{part}.{name}": value
            for part, values in self.model_dump(exclude=_NOT_SETTINGS | unused).items()
            for name, value in values.items()
            if f"{part}.{name}" not in unused
        }

    def meaning(self, key: str) -> str:
        part, name = key.split(".")
        settings = getattr(self, part)
        if isinstance(settings, Settings):
            return type(settings).model_fields[name].description or ""
        return settings.__dataclass_fields__[name].metadata.get("meaning", "")

    def with_settings(self, changes: Mapping[str, object]) -> Self:
        """A copy with changes such as {"target.turn_rate": 4}. A value may be given as text."""
        known, data = self.settings(), self.model_dump()
        for key, value in changes.items():
            key = setting_key(key)
            if key not in known:
                raise self._unknown_setting(key)
            part, name = key.split(".")
            data[part][name] = _from_text(key, value) if isinstance(value, str) else value
        try:
            return self.model_validate(data)
        except ValidationError as error:
            raise invalid_setting(error) from None

    def on_video(self, video: str | Path, reference: str | Path | None = None) -> Self:
        """A copy that runs on a recording, in place of the synthetic scene."""
        recording = Recording.model_validate({"video": video, "reference": reference})
        return self.model_copy(update={"recording": recording})

    def files(self) -> dict[str, Path]:
        """The settings that name input files."""
        named = {key: value for key, value in self.settings().items() if isinstance(value, Path)}
        photo = self.background.photo
        if photo and photo not in PHOTOGRAPHS and not self.recording:
            named["background.photo"] = Path(photo)
        return named

    def differences(self, other: "Scenario") -> dict[str, Any]:
        """The settings in which this scenario departs from another."""
        theirs = other.settings()
        return {key: value for key, value in self.settings().items() if theirs.get(key) != value}

    def with_trackers(self, *trackers: str) -> Self:
        """A copy that runs these trackers, beside the oracle."""
        return self.model_copy(update={"trackers": trackers})

    def _unknown_setting(self, key: str) -> InputError:
        if self.recording and key in Scenario().settings():
            return InputError(f"{key} sets a synthetic scene, and has no effect on a recording")
        known = self.settings()
        if same_name := [name for name in known if name.endswith(f".{key}")]:
            return InputError(f"unknown setting '{key}': did you mean {' or '.join(same_name)}?")
        return unknown_name("setting", key, known, "`rbftrack list aircraft` shows them all")


def setting_key(text: str) -> str:
    return text.strip().lower().replace("-", "_")


def setting_text(value: object) -> str:
    """A setting's value as `--set` takes it."""
    if isinstance(value, tuple):
        return ",".join(map(setting_text, value))
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def _from_text(key: str, text: str) -> object:
    text = text.strip()
    if key in _FREE_TEXT:
        return text or None
    if key == "target.tag" and "," in text:
        return text.strip("()[]").split(",")
    return None if text.lower() == "none" else text.lower()


def invalid_setting(error: ValidationError) -> InputError:
    """Pydantic's findings as one line. A union reports each of its choices, so join those."""
    first = error.errors()[0]
    depth = 2 if error.title == "Scenario" else 1
    where = first["loc"][:depth]
    key = ".".join(map(str, where if depth == 2 else (error.title.lower(), *where)))
    if first["type"] == "value_error":
        return InputError(f"{key or 'scenario'}: {first['ctx']['error']}")
    if first["type"] == "extra_forbidden":
        return unknown_name("setting", key, Scenario().settings(), "`rbftrack list` shows them")
    reasons = [e["msg"].removeprefix("Input ") for e in error.errors() if e["loc"][:depth] == where]
    reason = ", or ".join(dict.fromkeys(each.partition(", unable")[0] for each in reasons))
    return InputError(f"{key} cannot be {first['input']!r}: it {reason[0].lower()}{reason[1:]}")
