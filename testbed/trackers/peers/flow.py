"""OpenCV's Lucas–Kanade flow."""

import numpy as np

from rbfcore.levels import Levels
from rbfcore.tracker import Point
from testbed.trackers.peers.base import OpenCvPeer, Patch


class LucasKanade(OpenCvPeer):
    """Pyramidal optical flow from frame to frame."""

    def __init__(self, patch: Patch = 21) -> None:
        super().__init__(patch)

    def start(self, image: np.ndarray, point: Point) -> None:
        self._levels = Levels.of([image], clipped=0)
        self._previous = self._levels.eight_bit(image)
        self._point = np.array([[point]], np.float32)

    def update(self, image: np.ndarray) -> Point | None:
        image = self._levels.eight_bit(image)
        point, found, _ = self.cv2.calcOpticalFlowPyrLK(
            self._previous, image, self._point, None, winSize=(self.patch, self.patch), maxLevel=3
        )
        if not found.item():
            return None
        self._previous, self._point = image, point
        return point.item(0), point.item(1)
