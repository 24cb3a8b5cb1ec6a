"""The camera's settings: those of its optics, and those of each effect in the registry."""

from typing import TYPE_CHECKING, Any

from pydantic import create_model

from testbed.effects.base import Effect
from testbed.effects.declarations import calm_of
from testbed.effects.registry import EFFECTS, fields_of
from testbed.model.settings.optics import Optics

if TYPE_CHECKING:

    class Camera(Optics):
        def __init__(self, **settings: Any) -> None: ...
        def __getattr__(self, name: str) -> Any: ...

else:
    _fields = {name: field for each in EFFECTS for name, field in fields_of(each).items()}
    Camera = create_model("Camera", __base__=Optics, __module__=__name__, **_fields)


def calm_values(*effects: type[Effect]) -> dict[str, object]:
    """By name, for those of the effects' settings that declare one, and act by themselves."""
    calm = {name: calm_of(Camera.model_fields[name]) for e in effects for name in fields_of(e)}
    return {name: each.value for name, each in calm.items() if each and not each.needs}


CALM_CAMERA = calm_values(*EFFECTS)
