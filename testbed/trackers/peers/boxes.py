"""OpenCV's box trackers."""

from typing import Any

import numpy as np

from rbfcore.levels import Levels
from rbfcore.tracker import Point
from rbfcore.window import corner
from testbed.trackers.peers.base import OpenCvPeer, Patch


class _BoxTracker(OpenCvPeer):
    """The tag keeps its offset from the centre of the box."""

    def start(self, image: np.ndarray, point: Point) -> None:
        left, top = corner(point, self.patch)
        self._levels = Levels.of([image], clipped=0)
        self._offset = (point[0] - left - self.patch / 2, point[1] - top - self.patch / 2)
        self._tracker = self._create()
        self._tracker.init(self._picture(image), (left, top, self.patch, self.patch))

    def update(self, image: np.ndarray) -> Point | None:
        try:
            found, (left, top, width, height) = self._tracker.update(self._picture(image))
        except self.cv2.error:  # they raise once their box has left the picture
            return None
        x, y = left + width / 2 + self._offset[0], top + height / 2 + self._offset[1]
        return (x, y) if found else None

    def _picture(self, image: np.ndarray) -> np.ndarray:
        pixels = self._levels.eight_bit(image)
        return self.cv2.cvtColor(pixels, self.cv2.COLOR_RGB2BGR) if pixels.ndim == 3 else pixels

    def _create(self) -> Any:
        raise NotImplementedError


class Csrt(_BoxTracker):
    colour = True

    def _create(self) -> Any:
        return self.cv2.TrackerCSRT.create()


class Kcf(_BoxTracker):
    def _create(self) -> Any:
        settings = self.cv2.TrackerKCF.Params()
        settings.detect_thresh = 0.1  # at its default, 0.5, it gives up on targets that it holds
        # Its default features are colour names, which hold no more and take three times as long.
        settings.desc_pca = settings.desc_npca = self.cv2.TrackerKCF_GRAY
        settings.compress_feature, settings.compressed_size = False, 1
        return self.cv2.TrackerKCF.create(settings)


class Mosse(_BoxTracker):
    def __init__(self, patch: Patch = 64) -> None:
        """It searches only its own box, where the others add a margin."""
        super().__init__(patch)

    def _create(self) -> Any:
        return self.cv2.legacy.TrackerMOSSE.create()
