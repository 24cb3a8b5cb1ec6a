"""What a script may do: the `world` that it is given."""

from collections.abc import Mapping
from typing import Any, Never

import numpy as np
import simpy
from pydantic import ValidationError

from rbfcore.errors import InputError, unknown_name
from testbed.model.changeable import check_changeable
from testbed.model.scenario import Scenario
from testbed.model.settings.base import Settings
from testbed.model.settings.scene import Cloud, Cut, Passer
from testbed.model.timeline import MAX_EVENTS, Event, Ramp, Spell
from testbed.parts.text import invalid_setting


class World:
    """Each method records an event at the script's present time, and returns at once."""

    def __init__(
        self, env: simpy.Environment, scenario: Scenario, rng: np.random.Generator
    ) -> None:
        self.rng = rng
        self.events: list[Event] = []
        self._env, self._scenario = env, scenario
        self._first = scenario.world_settings()

    def get(self, key: str) -> Any:
        """A setting as it stands, or as it will once its ramp is over."""
        check_changeable(self._scenario, key := self._scenario.key(key))
        return self._scenario.world_settings()[key]

    def set(self, changes: Mapping[str, object], over: float = 0) -> None:
        """Change settings, at once or evenly over some seconds."""
        if not (isinstance(changes, Mapping) and changes and all(map(_is_text, changes))):
            raise InputError('world.set takes settings by key, such as {"camera.noise": 8}')
        keys = [key if key in self._first else self._scenario.key(key) for key in changes]
        for key in keys:
            check_changeable(self._scenario, key)
        self._scenario = self._scenario.with_settings(changes)
        now = self._scenario.world_settings()
        for key in keys:
            if not isinstance(now[key], int | float):
                raise InputError(f"{key} can only change to a number in mid-run, not {now[key]!r}")
            if over and isinstance(now[key], bool):
                raise InputError(f"{key} is true or false, so it can't be ramped")
        self._record("set", "set", Ramp, {"values": {key: now[key] for key in keys}, "over": over})

    def cloud(self, *unnamed: Never, **details: object) -> None:
        """Send a cloud across the picture."""
        self._in_scene("cloud", "cloud", Cloud, unnamed, details)

    def send(self, *unnamed: Never, **details: object) -> None:
        """Send another object across the picture."""
        self._in_scene("send", "object", Passer, unnamed, details)

    def cut(self, *unnamed: Never, **details: object) -> None:
        """Cut to another view."""
        self._in_scene("cut", "cut", Cut, unnamed, details)

    def freeze(self, duration: float) -> None:
        """For some seconds, every frame repeats the last picture."""
        self._record("freeze", "freeze", Spell, {"duration": duration})

    def drop(self, duration: float) -> None:
        """For some seconds, no frame arrives."""
        self._record("drop", "drop", Spell, {"duration": duration})

    def stall(self, duration: float) -> None:
        """For some seconds, the trackers' processor does no work."""
        self._record("stall", "stall", Spell, {"duration": duration})

    def _in_scene(
        self,
        method: str,
        kind: str,
        model: type[Settings],
        unnamed: tuple[object, ...],
        details: Any,
    ) -> None:
        if unnamed:
            raise InputError(f"world.{method} takes only keywords: {', '.join(model.model_fields)}")
        if self._scenario.recording:
            raise InputError(f"world.{method} needs a synthetic scene, and this is a recording")
        self._record(method, kind, model, details)

    def _record(self, method: str, kind: str, model: type[Settings], details: Any) -> None:
        if len(self.events) == MAX_EVENTS:
            raise InputError(f"it is over the limit of {MAX_EVENTS:,} events")
        if unknown := details.keys() - model.model_fields.keys():
            raise unknown_name(f"keyword of world.{method}", min(unknown), model.model_fields)
        try:
            checked = model.model_validate(details)
        except ValidationError as error:
            place = error.errors()[0]["loc"][:1]
            key = f"world.{method}" + "".join(f"'s {name}" for name in place)
            raise invalid_setting(error, key) from None
        self.events.append(Event(float(self._env.now), kind, checked.model_dump(mode="json")))


def _is_text(key: object) -> bool:
    return isinstance(key, str)
