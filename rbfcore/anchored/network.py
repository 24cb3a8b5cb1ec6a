"""The neurons of the anchored tracker, and the rule that keeps their number bounded."""

from dataclasses import dataclass, field

import numpy as np

from rbfcore.anchored.pose import UNCHANGED, Shape, area
from rbfcore.tracker import Neuron


@dataclass(eq=False, slots=True)
class Anchor:
    """A neuron: one picture of the tag, and how far it stands from a mark."""

    frame: int
    position: complex
    points: np.ndarray  # its prototype
    centre: complex  # of the box around those points, from the tag
    half: complex  # and that box's half width and height
    patch: np.ndarray  # the picture, for the record
    parent: Anchor | None = None  # the anchor that placed it; None for a mark
    drift: float = 0.0  # variance of the error that it inherited, in its own pixels
    shape: Shape = UNCHANGED  # of the target in this picture, relative to the start
    scale: float = 1.0  # the size in that shape
    posed: bool = True  # False for a taught mark, whose shape is unknown until it first fires
    votes: int = 0
    offset: complex = 0j  # of the tag from `position`, as corrected since
    template: np.ndarray = field(init=False)  # a mark's, by which it is searched for

    def set_shape(self, shape: Shape) -> None:
        self.shape, self.scale, self.posed = shape, area(shape) ** 0.5, True


class Network:
    """The anchors in order of birth. Those from marks stay; learned ones compete for places."""

    def __init__(self, marks: list[Anchor], capacity: int) -> None:
        self.marks = marks
        self.learned: list[Anchor] = []
        self._capacity = capacity

    def __len__(self) -> int:
        return len(self.marks) + len(self.learned)

    def add(self, anchor: Anchor) -> None:
        """When full, drop the anchor that has given the fewest answers for its drift."""
        self.learned.append(anchor)
        if len(self.learned) > self._capacity:
            dropped = max(self.learned[:-1], key=lambda old: old.drift / (old.votes + 1))
            self.learned.remove(dropped)
            for child in self.learned:
                if child.parent is dropped:
                    child.parent = dropped.parent

    def nearer_to_a_mark(self, anchor: Anchor) -> list[Anchor]:
        """The anchors with less drift than this one, the least first."""
        nearer = (a for a in self.marks + self.learned if a.drift < anchor.drift and a.posed)
        return sorted(nearer, key=lambda old: old.drift)

    def record(self, aspect: float) -> list[Neuron]:
        indices = {anchor: index for index, anchor in enumerate(self.marks + self.learned)}
        return [
            Neuron(
                anchor.frame,
                anchor.position.real / aspect,
                anchor.position.imag,
                anchor.patch,
                marked=anchor.parent is None,
                parents={indices[anchor.parent]: 1.0} if anchor.parent in indices else {},
                votes=anchor.votes,
            )
            for anchor in indices
        ]
