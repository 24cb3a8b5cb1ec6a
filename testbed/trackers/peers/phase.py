"""Phase correlation."""

import numpy as np
import skimage

from rbfcore.tracker import Point
from testbed.trackers.peers.base import Peer, square


class PhaseCorrelation(Peer):
    """scikit-image's sub-pixel registration of a windowed patch with the first."""

    def start(self, image: np.ndarray, point: Point) -> None:
        self._point = np.array(point)
        self._taper = np.outer(np.hanning(2 * self.patch), np.hanning(2 * self.patch))
        self._first, origin = self._tapered(image)
        self._tag = self._point - origin

    def update(self, image: np.ndarray) -> Point | None:
        patch, origin = self._tapered(image)
        if not patch.any():
            return None
        # Its docs advise no phase normalisation on noisy pictures.
        shift, _, _ = skimage.registration.phase_cross_correlation(
            patch, self._first, upsample_factor=20, normalization=None
        )
        self._point = origin + self._tag + shift[::-1]
        return self._point[0], self._point[1]

    def _tapered(self, image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Twice the patch, since the taper leaves half of that at more than half weight."""
        patch, origin = square(image, self._point, 2 * self.patch)
        return (patch - np.average(patch, weights=self._taper)) * self._taper, origin
