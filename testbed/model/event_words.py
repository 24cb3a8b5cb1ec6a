"""Events in words."""

from testbed.model.timeline import Event

_NOUNS = {"object": "passing object", "drop": "gap in the frames"}
_MOST_KEYS = 3


def event_noun(event: Event) -> str:
    """Such as "cloud", or "change of camera.noise"."""
    if event.kind != "set":
        return _NOUNS.get(event.kind, event.kind)
    *others, last = keys = list(event.details["values"])
    if len(keys) > _MOST_KEYS:
        return f"change of {len(keys)} settings"
    return f"change of {', '.join(others)}{' and ' * bool(others)}{last}"


def event_name(event: Event) -> str:
    return f"{event_noun(event)} at {round(event.time, 3):g} s"
