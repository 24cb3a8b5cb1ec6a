"""OpenCV's box trackers."""

from typing import Any

import numpy as np

from rbfcore.levels import Levels
from rbfcore.paper.network import corner
from rbfcore.tracker import Point
from testbed.trackers.peers.base import OpenCvPeer


class _BoxTracker(OpenCvPeer):
    """The tag keeps its offset from the centre of the box."""

    def start(self, image: np.ndarray, point: Point) -> None:
        left, top = corner(point, self.patch)
        self._levels = Levels.of([image], clipped=0)
        self._offset = (point[0] - left - self.patch / 2, point[1] - top - self.patch / 2)
        self._tracker = self._create()
        self._tracker.init(self._levels.eight_bit(image), (left, top, self.patch, self.patch))

    def update(self, image: np.ndarray) -> Point | None:
        try:
            found, (left, top, width, height) = self._tracker.update(self._levels.eight_bit(image))
        except self.cv2.error:  # they raise once their box has left the picture
            return None
        x, y = left + width / 2 + self._offset[0], top + height / 2 + self._offset[1]
        return (x, y) if found else None

    def _create(self) -> Any:
        raise NotImplementedError


class Csrt(_BoxTracker):
    def _create(self) -> Any:
        return self.cv2.TrackerCSRT.create()


class Kcf(_BoxTracker):
    def _create(self) -> Any:
        # Its default features are colour names, which a grey picture does not have.
        settings = self.cv2.TrackerKCF.Params()
        settings.desc_pca = settings.desc_npca = self.cv2.TrackerKCF_GRAY
        settings.compress_feature, settings.compressed_size = False, 1
        return self.cv2.TrackerKCF.create(settings)


class Mosse(_BoxTracker):
    def _create(self) -> Any:
        return self.cv2.legacy.TrackerMOSSE.create()
