"""Frozen video: frames that come on time, and repeat an earlier picture."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from testbed.model.reference import Reference
from testbed.model.source import Frame, Source
from testbed.model.timeline import Timeline
from testbed.world.camera import Derived


def repeats(timeline: Timeline, numbers: np.ndarray, times: np.ndarray) -> dict[int, int]:
    """For each of these frames that is frozen, the frame that it shows."""
    frozen = timeline.during("freeze", times)
    shown = np.maximum.accumulate(np.where(frozen, numbers[0], numbers))
    return dict(zip(numbers[frozen].tolist(), shown[frozen].tolist(), strict=True))


def frozen_reference(reference: Reference, shown: Mapping[int, int]) -> Reference:
    """The tag is where the picture shows it. A frame that shows an unmarked one is unmarked."""
    if not shown:
        return reference
    sources = [shown.get(number, number) for number in reference.frames.tolist()]
    known = np.isin(sources, reference.frames)
    rows = reference.frames.searchsorted(sources)[known]
    return replace(reference.rows(rows), frames=reference.frames[known])


class Frozen(Derived):
    """`shown` has, for each frozen frame, the frame that it repeats."""

    def __init__(self, source: Source, shown: Mapping[int, int]) -> None:
        super().__init__(source)
        self.shown = shown
        self._earlier = lru_cache(1)(lambda number: next(source.pick([number])))

    def _frame(self, frame: Frame, field: int = 0) -> Frame:
        if frame.number not in self.shown:
            return frame
        earlier = self._earlier(self.shown[frame.number])
        pictures: dict[str, Any] = {"image": earlier.image, "colour": earlier.colour}
        second = frame.second_field and frame.second_field._replace(**pictures)
        return frame._replace(**pictures, second_field=second)
