"""The camera's settings: those of its optics, and those of each effect in the registry."""

from typing import TYPE_CHECKING, Any

from pydantic import create_model

from testbed.effects.registry import EFFECTS, fields_of
from testbed.model.settings.optics import Optics

if TYPE_CHECKING:

    class Camera(Optics):
        def __init__(self, **settings: Any) -> None: ...
        def __getattr__(self, name: str) -> Any: ...

else:
    _fields = {name: field for each in EFFECTS for name, field in fields_of(each).items()}
    Camera = create_model("Camera", __base__=Optics, __module__=__name__, **_fields)
