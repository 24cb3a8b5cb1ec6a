"""OpenCV's alignment by the enhanced correlation coefficient."""

import numpy as np

from rbfcore.tracker import Point
from testbed.trackers.peers.base import square
from testbed.trackers.peers.template import OpenCvTemplate


class Ecc(OpenCvTemplate):
    """Correlation with the first patch as last posed, then ECC alignment with that patch."""

    affine = False

    def start(self, image: np.ndarray, point: Point) -> None:
        super().start(image, point)
        self._first = self._template
        self._turn = np.eye(2)
        self._surround, origin = square(image, self._point, 2 * self.patch)
        self._tag_in_surround = self._point - origin

    def update(self, image: np.ndarray) -> Point | None:
        cv2 = self.cv2
        super().update(image)
        window, origin = square(image, self._point, 2 * self.patch)
        # Its rigid model holds only within a quarter turn, so take whole quarters out first.
        quarters = round(np.arctan2(self._turn[1, 0], self._turn[0, 0]) / (np.pi / 2))
        undo = np.linalg.matrix_power([[0, -1], [1, 0]], quarters % 4)
        middle = self.patch - 0.5
        turn = undo.T @ self._turn
        shift = undo.T @ (self._point - origin - middle) + middle - turn @ self._tag
        warp = np.c_[turn, shift].astype(np.float32)
        model = cv2.MOTION_AFFINE if self.affine else cv2.MOTION_EUCLIDEAN
        stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 1e-4)
        try:
            _, warp = cv2.findTransformECC(
                self._first, np.rot90(window, quarters), warp, model, stop, None, 1
            )
        except cv2.error:  # it did not converge, so the correlation's answer stands
            return self._point[0], self._point[1]
        self._turn = undo @ warp[:, :2]
        self._point = origin + middle + undo @ (warp @ (*self._tag, 1) - middle)
        posed = np.c_[self._turn, self._tag - self._turn @ self._tag_in_surround]
        self._template = cv2.warpAffine(self._surround, posed, (self.patch, self.patch))
        return self._point[0], self._point[1]


class AffineEcc(Ecc):
    affine = True
