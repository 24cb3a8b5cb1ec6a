"""The counterexamples: what was there while the target was elsewhere."""

from dataclasses import dataclass

import numpy as np

from rbfcore.anchored.figure import Figure
from rbfcore.anchored.hypotheses import Sighting
from rbfcore.anchored.overlay import Painted
from rbfcore.anchored.survey import Survey
from rbfcore.tracker import Image

HOLE = 1.8  # sizes around the tag within which the figure hides the ground
STEP = 3.0  # sizes that the tag moves between backdrops
BACKDROP_LIFE, RIVAL_LIFE = 90, 12  # frames
RECENT = 5  # frames within which a rival has moved as the tag has, or not at all
APART = 4.0  # sizes from a spot; anything nearer may be another part of it
SLACK = 0.1  # of likeness, between two sightings of one thing


class Memory:
    """An earlier frame and the tag's place in it. It is held without a copy."""

    __slots__ = ("_image", "_sample", "frame", "hides", "place")

    def __init__(self, image: Image, place: complex, frame: int, hides: bool = True) -> None:
        self._image, self.place, self.frame = image, place, frame
        self.hides = hides  # False if the ground at that place has since been seen
        self._sample = _sample(image)

    def image_like(self, now: Image) -> Image | None:
        """None if the caller has since decoded another frame into the same array."""
        image = self._image
        return image if image.shape == now.shape and _sample(image) == self._sample else None


def _sample(image: Image) -> bytes | None:
    image = image.unpainted if isinstance(image, Painted) else image
    if not isinstance(image, np.ndarray):
        return None
    return image[len(image) // 16 :: len(image) // 8 + 1].tobytes()


class Backdrop:
    """Earlier frames in which the target was elsewhere, which show what is behind it."""

    def __init__(self, mark: Memory, size: float, slack: float) -> None:
        self._memories, self._size, self._step, self._slack = [mark], size, STEP * size, slack

    def note(self, seen: Memory) -> None:
        memories = self._memories
        if not memories or abs(seen.place - memories[0].place) > self._step:
            memories[:] = seen, *memories[:2]
        while memories and abs(seen.frame - memories[-1].frame) > BACKDROP_LIFE:
            memories.pop()

    def take_off(self, survey: Survey, image: Image, expected: complex) -> None:
        memories = self._memories
        clear = [each for each in memories if abs(expected - each.place) > self._step]
        for memory in (clear or memories)[:1] if self._slack else ():
            if (ground := memory.image_like(image)) is not None:
                radius = HOLE * self._size + 0.5 if memory.hides else 1e-3
                survey.take_off(ground, self._slack, memory.place, radius)


@dataclass(slots=True)
class _Rival:
    place: complex
    likeness: float
    clutter: float
    frame: int


class Rivals:
    """Look-alikes that were there while the target was elsewhere, followed to be passed over."""

    def __init__(self, figure: Figure, is_spot: bool) -> None:
        self._figure, self._apart = figure, APART if is_spot else 1.0
        self._rivals: list[_Rival] = []

    def is_one(
        self,
        seen: Sighting,
        template: np.ndarray,
        image: Image,
        frame: int,
        then: Memory,
        expected: complex,
    ) -> bool:
        """`then` is the last frame in which the tag was followed."""
        size = self._figure.size + 1
        self._rivals = [each for each in self._rivals if abs(frame - each.frame) < RIVAL_LIFE]
        for each in self._rivals:
            # The target may pass a rival, and is not to take on its name.
            is_same = seen.likeness < each.likeness + SLACK and seen.clutter > 0.6 * each.clutter
            if is_same and abs(each.place - seen.peak) < 3 * size:
                each.place, each.frame = seen.peak, frame
                return True
        if (earlier := then.image_like(image)) is None:
            return False
        is_recent = abs(frame - then.frame) < RECENT
        moved, reach = (expected - then.place, 3 * size) if is_recent else (0j, size)
        half = complex(abs(moved.real) / 2 + reach, abs(moved.imag) / 2 + reach)
        survey = Survey(self._figure, earlier, seen.peak - moved / 2, half)
        least = seen.likeness - SLACK
        for peak in survey.search(survey.whole, template[None], least, seen.peak, reach):
            step = min(abs(seen.peak - peak.place), abs(seen.peak - moved - peak.place))
            is_apart = abs(peak.place - then.place) > self._apart * size
            if is_apart and step < min(reach, abs(seen.peak - expected)):
                likeness = max(peak.likeness, seen.likeness)
                self._rivals.append(_Rival(seen.peak, likeness, seen.clutter, frame))
                return True
        return False
