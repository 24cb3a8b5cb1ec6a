"""Where a crowd's members are, from the target, in its lengths."""

import numpy as np

from testbed.model.settings.scene import Decoy
from testbed.model.streams import stream
from testbed.model.timeline import Timeline
from testbed.world.motion.course import direction

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_SWAY = 0.8  # spacings, which lets neighbours in a swarm cross


class Crowd:
    def __init__(self, decoy: Decoy, seed: int, timeline: Timeline) -> None:
        self._timeline, count, rng = timeline, decoy.crowd, stream(seed, "crowd")
        self._sways: np.ndarray
        if decoy.layout == "grid":
            reach = int(np.sqrt(count)) // 2 + 1
            places = np.indices((2 * reach + 1,) * 2).reshape(2, -1).T - reach
            rings = np.lexsort((np.hypot(*places.T), np.abs(places).max(axis=1)))
            self._homes, self._sways = places[rings[1 : count + 1]], np.zeros((count, 2))
        else:  # as a sunflower's seeds, each with a square spacing to itself
            turns = np.arange(count) * _GOLDEN_ANGLE + rng.uniform(0, 2 * np.pi)
            self._homes = np.sqrt((np.arange(count) + 2) / np.pi)[:, None] * direction(turns)
            self._sways = _SWAY * rng.choice([-1, 1], (count, 2))
        self._paces = 2 * np.pi * rng.uniform(0.6, 1.4, (count, 2))
        self.in_front = np.arange(count) % 2 == 1
        self.beats = rng.uniform(0, 10, count)  # so that they don't flap in step

    def places(self, members: np.ndarray, times: np.ndarray) -> np.ndarray:
        """(time, member, [x, y])."""
        cycles = self._timeline.integral("decoy.stir", times)[:, None, None]
        spacing = self._timeline.values("decoy.spacing", times)[:, None, None]
        sways = self._sways[members] * np.sin(self._paces[members] * cycles)
        return spacing * (self._homes[members] + sways)
