"""The views between which a script's cuts go."""

import numpy as np

from testbed.model.settings.scene import Cut
from testbed.model.timeline import DRIFT, Timeline


class Cuts:
    def __init__(self, timeline: Timeline) -> None:
        events = [event for event in timeline.events if event.kind == "cut"]
        cuts = [Cut.model_validate(event.details) for event in events]
        self.views = [Cut(hidden=False), *cuts]  # the first is the scene's own
        self._starts = np.array([-np.inf, *(event.time - DRIFT for event in events)])
        self._lengths = np.array([np.inf, *(cut.duration or np.inf for cut in cuts)])
        self._table = np.array(
            [(v.x, v.y, np.radians(v.turn), v.zoom, v.hidden) for v in self.views]
        )

    def view_at(self, times: np.ndarray) -> np.ndarray:
        last = self._starts.searchsorted(times, "right") - 1
        return np.where(times - self._starts[last] < self._lengths[last], last, 0)

    def changes(self, times: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The target's jump, turn and zoom."""
        rows = self._table[self.view_at(times)]
        return rows[:, :2], rows[:, 2], rows[:, 3]

    def target_shown(self, times: np.ndarray) -> np.ndarray:
        return 1 - self._table[self.view_at(times), 4]
