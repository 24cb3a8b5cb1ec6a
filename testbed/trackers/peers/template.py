"""Normalised correlation with a template."""

import numpy as np
import skimage

from rbfcore.tracker import Point
from testbed.trackers.peers.base import SEARCH_MARGIN, OpenCvPeer, Patch, Peer, square


class TemplateMatching(Peer):
    """scikit-image's normalised correlation with the first patch."""

    def __init__(self, patch: Patch = 48) -> None:
        super().__init__(patch)

    def start(self, image: np.ndarray, point: Point) -> None:
        self._point = np.array(point)
        self._template, origin = square(image, self._point, self.patch)
        self._tag = self._point - origin

    def update(self, image: np.ndarray) -> Point | None:
        window, origin = square(image, self._point, self.patch + SEARCH_MARGIN)
        self._point = origin + _peak(self._scores(window)) + self._tag
        return self._point[0], self._point[1]

    def _scores(self, window: np.ndarray) -> np.ndarray:
        # In single precision its running sums cancel on a flat sky, and give false peaks.
        return skimage.feature.match_template(window - window.mean(dtype=float), self._template)


class OpenCvTemplate(OpenCvPeer, TemplateMatching):
    def _scores(self, window: np.ndarray) -> np.ndarray:
        return self.cv2.matchTemplate(window, self._template, self.cv2.TM_CCOEFF_NORMED)


class EvolvingTemplate(OpenCvTemplate):
    """Correlation with a template that takes in 20% of each match and 5% of the first."""

    def start(self, image: np.ndarray, point: Point) -> None:
        super().start(image, point)
        self._first = self._template

    def update(self, image: np.ndarray) -> Point | None:
        found = super().update(image)
        window, origin = square(image, self._point, self.patch + 4)
        centre = self._point - self._tag - origin + (self.patch - 1) / 2
        match = self.cv2.getRectSubPix(window, (self.patch, self.patch), centre.tolist())
        self._template = 0.75 * self._template + 0.2 * match + 0.05 * self._first
        return found


def _peak(scores: np.ndarray) -> np.ndarray:
    """The best (x, y), refined on each axis by a parabola through its neighbours."""
    y, x = divmod(int(scores.argmax()), scores.shape[1])
    peak = np.array([x, y], dtype=float)
    for axis, (line, i) in enumerate(((scores[y], x), (scores[:, x], y))):
        if 0 < i < len(line) - 1 and (bend := line[i - 1] - 2 * line[i] + line[i + 1]) < 0:
            peak[axis] += (line[i - 1] - line[i + 1]) / (2 * bend)
    return peak
