"""Finds a scenario by its ready name, or by the path of its script."""

from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import TypeAdapter, ValidationError

from rbfcore.errors import InputError, unknown_name
from testbed.experiments.clips import find_clips
from testbed.model.scenario import Scenario
from testbed.parts.loading import load_script

_HERE = Path(__file__).parent
_PLAN = TypeAdapter(tuple[dict[str, list[Any]], int])


def _scripts_in(folder: str) -> dict[str, Path]:
    return {path.stem.replace("_", "-"): path for path in sorted((_HERE / folder).glob("*.py"))}


SCENARIOS = _scripts_in("ready")
STUDIES = _scripts_in("studies")


def _ready_script(name: str | Path) -> Path | None:
    return (SCENARIOS | STUDIES).get(str(name).lower().replace("_", "-"))


def has(name: str | Path) -> bool:
    return bool(_ready_script(name)) or Path(name).suffix == ".py"


def unknown(name: str | Path) -> InputError:
    ready = SCENARIOS | STUDIES
    return unknown_name("scenario", str(name), ready, "`rbftrack list` shows the ready ones")


def script(name: str | Path) -> ModuleType:
    if not has(name):
        raise unknown(name)
    return load_script(_ready_script(name) or Path(name))


def load(name: str | Path) -> Scenario:
    """The `scenario` of a ready script or of the user's own, or that of a folder of clips."""
    if not has(name) and Path(name).is_dir():
        find_clips(Path(name))
        return Scenario(name=str(name)).on_video(name)
    module = script(name)
    scenario = getattr(module, "scenario", None)
    if not isinstance(scenario, Scenario):
        raise InputError(f"{name} must set `scenario = Scenario(...)`")
    return scenario.model_copy(update={"name": str(name)})


def study_plan(name: str) -> tuple[dict[str, list[Any]], int]:
    """The `vary` and `seeds` that a script sets, if it does."""
    from testbed.experiments.studies.batch import DEFAULT_SEEDS

    found = vars(script(name)) if has(name) else {}
    try:
        return _PLAN.validate_python((found.get("vary", {}), found.get("seeds", DEFAULT_SEEDS)))
    except ValidationError:
        raise InputError(
            f"{name}: `vary` must map settings to lists of values, and `seeds` be a whole number"
        ) from None


def description(name: str) -> str:
    return (script(name).__doc__ or "").partition("\n")[0]
