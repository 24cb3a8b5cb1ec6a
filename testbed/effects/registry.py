"""Our own effects. Drawing, the camera's settings and `explain` all learn of them here."""

from pkgutil import resolve_name
from typing import Any

from testbed.effects.base import Effect

# Within a stage, they act in this order.
_PLACES = (
    "shake:Shake",
    "blur:Blur",
    "exposure:Exposure",
    "flicker:Flicker",
    "shot_noise:ShotNoise",
    "fixed_pattern:FixedPattern",
    "noise:Noise",
    "auto_gain:AutoGain",
    "reticle:Reticle",
    "text:Text",
    "compression:Compression",
)

EFFECTS: list[type[Effect]] = [resolve_name(f"testbed.effects.{place}") for place in _PLACES]


def fields_of(effect: type[Effect]) -> dict[str, Any]:
    """Its settings by name, each as an annotation and a field."""
    annotations = effect.Settings.__annotations__
    return {name: (kind, getattr(effect.Settings, name)) for name, kind in annotations.items()}
