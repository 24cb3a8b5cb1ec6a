"""Which settings a script may change in mid-run."""

from rbfcore.errors import InputError
from testbed.effects.declarations import FIXED
from testbed.model.scenario import Scenario

_SECTIONS = ("target", "background", "camera", "occlusion", "decoy", "clock")
_LINE_OF_A_PASS = ("target.distance", "target.elevation")


def check_changeable(scenario: Scenario, key: str) -> None:
    """Those that may are the quantities of these sections, and the numbers of users' effects."""
    owner, _, name = key.partition(".")
    settings = scenario.world_settings()
    if key not in settings and key not in scenario.settings():
        scenario.with_settings({key: None})  # for its advice on an unknown name
    if key in _LINE_OF_A_PASS and scenario.target.flight == "pass":
        raise InputError(f"{key} can't change in a pass, which only target.turn_rate steers")
    if owner in _SECTIONS:
        field = type(getattr(scenario, owner)).model_fields[name]
        if settings[key] is None and key in ("target.distance", "target.airspeed"):
            raise InputError(f"{key} needs a first value, to change in mid-run")
        can = isinstance(settings[key], float) and FIXED not in field.metadata
    else:
        is_of_effect = any(effect.name == owner for effect in scenario.effects)
        can = is_of_effect and isinstance(settings.get(key), int | float)
    if not can:
        raise InputError(f"{key} can't change in mid-run")
