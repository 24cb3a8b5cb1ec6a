"""Building trackers from their names."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rbfcore.anchored import AnchoredTracker
from rbfcore.errors import InputError, unknown_name
from rbfcore.paper import Oracle, RbfTracker
from rbfcore.tracker import NetworkTracker, Tracker
from testbed.model.scenario import Scenario
from testbed.parts.loading import describe, load_script
from testbed.trackers import peers

ORACLE = "oracle"
OWN = ("rbf", ORACLE, "anchored")


def script_of(spec: str) -> Path | None:
    """The file of a `FILE.py:Class` tracker."""
    return Path(spec.rpartition(":")[0]) if ":" in spec else None


def tracker_name(spec: str) -> str:
    """The name under which a tracker is reported. It refuses one that cannot be found."""
    if script_of(spec):
        return _user_class(spec).__name__
    if spec.endswith(".py"):
        raise InputError(f"name the tracker's class too, as in {spec}:MyTracker")
    if spec.lower() not in (*OWN, *peers.PEERS):
        raise unknown_name("tracker", spec, (*OWN, *peers.PEERS))
    if spec.lower() in peers.PEERS:
        peers.check_installed(spec.lower())
    return spec.lower()


def named(specs: Iterable[str]) -> dict[str, str]:
    """Each tracker's spec by its name, with repeats dropped."""
    by_name: dict[str, str] = {}
    for spec in specs:
        name = tracker_name(spec)
        if script_of(spec) and (name in OWN or by_name.get(name, spec) != spec):
            raise InputError(f"two trackers would be reported as {name}: rename one class")
        by_name[name] = spec
    return by_name


def contestants(names: Iterable[str]) -> list[str]:
    """The trackers without the oracle, unless it ran alone."""
    return [name for name in names if name != ORACLE] or [ORACLE]


def build_tracker(
    spec: str, scenario: Scenario, pixel_aspect: float = 1.0
) -> Tracker | NetworkTracker:
    if script_of(spec):
        return _build_user_tracker(spec)
    match tracker_name(spec):
        case "rbf":
            return RbfTracker(scenario.rbf)
        case "oracle":
            return Oracle(scenario.oracle)
        case "anchored":
            return AnchoredTracker(scenario.anchored, pixel_aspect)
        case peer:
            return peers.PEERS[peer]()


def _user_class(spec: str) -> type:
    path, _, name = spec.rpartition(":")
    classes = {k: v for k, v in vars(load_script(Path(path))).items() if isinstance(v, type)}
    if name not in classes:
        raise unknown_name("class", name, classes, f"{path} has no such class")
    found = classes[name]
    if not (hasattr(found, "update") and (hasattr(found, "start") or hasattr(found, "init"))):
        raise InputError(f"{spec} is no tracker: it needs start(image, point) and update(image)")
    return found


def _build_user_tracker(spec: str) -> Tracker:
    tracker_class = _user_class(spec)
    try:
        tracker = tracker_class()
    except Exception as error:
        raise InputError(f"tracker {spec} could not be built: {describe(error)}") from error
    return adapt(tracker)


def adapt(tracker: Any) -> Tracker:
    """A tracker that has `init` in place of `start` was written for the GOT-10k toolkit."""
    return tracker if hasattr(tracker, "start") else peers.Got10kAdapter(tracker)
