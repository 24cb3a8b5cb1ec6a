"""Every tracker that has a name, and a tracker as a value."""

from collections.abc import Iterable
from functools import lru_cache
from importlib.util import find_spec
from typing import Any

from rbfcore.errors import InputError
from testbed.parts.extras import require_extra
from testbed.parts.part import Part

ORACLE = "oracle"
_PEERS = "testbed.trackers.peers"

REGISTRY = {
    "rbf": "rbfcore.paper.tracker:RbfTracker",
    ORACLE: "rbfcore.paper.tracker:Oracle",
    "anchored": "rbfcore.anchored.tracker:AnchoredTracker",
    "template": f"{_PEERS}.template:TemplateMatching",
    "phase": f"{_PEERS}.phase:PhaseCorrelation",
    "csrt": f"{_PEERS}.boxes:Csrt",
    "kcf": f"{_PEERS}.boxes:Kcf",
    "mosse": f"{_PEERS}.boxes:Mosse",
    "lk": f"{_PEERS}.flow:LucasKanade",
    "evolving": f"{_PEERS}.template:EvolvingTemplate",
    "ecc": f"{_PEERS}.ecc:Ecc",
    "ecc-affine": f"{_PEERS}.ecc:AffineEcc",
}
PEERS = tuple(name for name, place in REGISTRY.items() if place.startswith(_PEERS))


class TrackerPart(Part, frozen=True):
    kind = "tracker"
    registry = REGISTRY
    supplied = ("pixel_aspect",)

    @property
    def settings(self) -> Any:
        """Of one of our own trackers: the dataclass that it is built with."""
        return self.resolved().keywords()["settings"]

    @property
    def needs_opencv(self) -> bool:
        return self.is_registered and getattr(self.load(), "needs_opencv", False)

    def check(self) -> None:
        code = self.load()
        if self.needs_opencv:
            require_extra("cv2", "opencv", f"the {self.name} tracker")
        if isinstance(code, type):
            check_methods(code, self.spec)


@lru_cache(maxsize=256)
def by_spec(spec: str) -> TrackerPart:
    """One of ours with its defaults, or a user's that is not loaded yet."""
    part = TrackerPart.of(spec)
    return part.resolved() if part.is_registered else part


def check_methods(tracker: object, name: str) -> None:
    if not (hasattr(tracker, "update") and (hasattr(tracker, "start") or hasattr(tracker, "init"))):
        raise InputError(f"{name} is no tracker: it needs start(image, point) and update(image)")


def installed(names: Iterable[str] = REGISTRY) -> list[str]:
    """Those that can run here."""
    return [name for name in names if find_spec("cv2") or not by_spec(name).needs_opencv]


def without_oracle(names: Iterable[str]) -> list[str]:
    """The trackers that are under test: not the oracle, unless it ran alone."""
    return [name for name in names if name != ORACLE] or [ORACLE]
