"""Other libraries' trackers behind our two methods. Each gets a 32×32 patch, as ours do."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np
import skimage
from PIL import Image as Picture

from rbfcore.paper.network import corner
from rbfcore.tracker import Point, Tracker
from rbfcore.window import read_window
from testbed.parts.extras import require_extra

PATCH, SEARCH = 32, 100


def _square(image: np.ndarray, point: np.ndarray, side: int) -> tuple[np.ndarray, np.ndarray]:
    """The square about a point, and its top-left pixel."""
    left, top = corner((point[0], point[1]), side)
    return read_window(image, left, top, side, side), np.array([left, top])


def _peak(scores: np.ndarray) -> np.ndarray:
    """The best (x, y), refined on each axis by a parabola through its neighbours."""
    y, x = divmod(int(scores.argmax()), scores.shape[1])
    peak = np.array([x, y], dtype=float)
    for axis, (line, i) in enumerate(((scores[y], x), (scores[:, x], y))):
        if 0 < i < len(line) - 1 and (bend := line[i - 1] - 2 * line[i] + line[i + 1]) < 0:
            peak[axis] += (line[i - 1] - line[i + 1]) / (2 * bend)
    return peak


def _eight_bit(image: np.ndarray, first: np.ndarray) -> np.ndarray:
    """OpenCV's trackers take only 8 bits, so stretch deeper data by the first frame's range."""
    if image.dtype == np.uint8:
        return image
    levels = (first.min(), first.max())
    return skimage.exposure.rescale_intensity(image, in_range=levels, out_range=np.uint8)


class TemplateMatching:
    """scikit-image's normalised correlation with the first patch."""

    def start(self, image: np.ndarray, point: Point) -> None:
        self._point = np.array(point)
        self._template, origin = _square(image, self._point, PATCH)
        self._tag = self._point - origin

    def update(self, image: np.ndarray) -> Point | None:
        window, origin = _square(image, self._point, SEARCH)
        self._point = origin + _peak(self._scores(window)) + self._tag
        return self._point[0], self._point[1]

    def _scores(self, window: np.ndarray) -> np.ndarray:
        # In single precision its running sums cancel on a flat sky, and give false peaks.
        return skimage.feature.match_template(window - window.mean(dtype=float), self._template)


class PhaseCorrelation:
    """scikit-image's sub-pixel registration of a windowed patch with the first."""

    def start(self, image: np.ndarray, point: Point) -> None:
        self._point = np.array(point)
        self._taper = np.outer(np.hanning(2 * PATCH), np.hanning(2 * PATCH))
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
        patch, origin = _square(image, self._point, 2 * PATCH)
        return (patch - np.average(patch, weights=self._taper)) * self._taper, origin


class _OpenCv:
    def __init__(self) -> None:
        import cv2

        cv2.setNumThreads(1)
        self._cv2: Any = cv2


class _OpenCvTemplate(_OpenCv, TemplateMatching):
    def _scores(self, window: np.ndarray) -> np.ndarray:
        return self._cv2.matchTemplate(window, self._template, self._cv2.TM_CCOEFF_NORMED)


class EvolvingTemplate(_OpenCvTemplate):
    """Correlation with a template that takes in 20% of each match and 5% of the first."""

    def start(self, image: np.ndarray, point: Point) -> None:
        super().start(image, point)
        self._first = self._template

    def update(self, image: np.ndarray) -> Point | None:
        found = super().update(image)
        window, origin = _square(image, self._point, PATCH + 4)
        centre = self._point - self._tag - origin + (PATCH - 1) / 2
        match = self._cv2.getRectSubPix(window, (PATCH, PATCH), centre.tolist())
        self._template = 0.75 * self._template + 0.2 * match + 0.05 * self._first
        return found


class Ecc(_OpenCvTemplate):
    """Correlation with the first patch as last posed, then ECC alignment with that patch."""

    affine = False

    def start(self, image: np.ndarray, point: Point) -> None:
        super().start(image, point)
        self._first = self._template
        self._turn = np.eye(2)
        self._surround, origin = _square(image, self._point, 2 * PATCH)
        self._tag_in_surround = self._point - origin

    def update(self, image: np.ndarray) -> Point | None:
        cv2 = self._cv2
        super().update(image)
        window, origin = _square(image, self._point, 2 * PATCH)
        # Its rigid model holds only within a quarter turn, so take whole quarters out first.
        quarters = round(np.arctan2(self._turn[1, 0], self._turn[0, 0]) / (np.pi / 2))
        undo = np.linalg.matrix_power([[0, -1], [1, 0]], quarters % 4)
        middle = PATCH - 0.5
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
        self._template = cv2.warpAffine(self._surround, posed, (PATCH, PATCH))
        return self._point[0], self._point[1]


class AffineEcc(Ecc):
    affine = True


class LucasKanade(_OpenCv):
    """Pyramidal optical flow from frame to frame."""

    def start(self, image: np.ndarray, point: Point) -> None:
        self._first, self._previous = image, _eight_bit(image, image)
        self._point = np.array([[point]], np.float32)

    def update(self, image: np.ndarray) -> Point | None:
        image = _eight_bit(image, self._first)
        point, found, _ = self._cv2.calcOpticalFlowPyrLK(
            self._previous, image, self._point, None, winSize=(PATCH, PATCH), maxLevel=3
        )
        if not found.item():
            return None
        self._previous, self._point = image, point
        return point.item(0), point.item(1)


class _BoxTracker(_OpenCv):
    """One of OpenCV's box trackers. The tag keeps its offset from the centre of the box."""

    def start(self, image: np.ndarray, point: Point) -> None:
        left, top = corner(point, PATCH)
        self._first = image
        self._offset = (point[0] - left - PATCH / 2, point[1] - top - PATCH / 2)
        self._tracker = self._create()
        self._tracker.init(_eight_bit(image, image), (left, top, PATCH, PATCH))

    def update(self, image: np.ndarray) -> Point | None:
        try:
            found, (left, top, width, height) = self._tracker.update(_eight_bit(image, self._first))
        except self._cv2.error:  # they raise once their box has left the picture
            return None
        x, y = left + width / 2 + self._offset[0], top + height / 2 + self._offset[1]
        return (x, y) if found else None

    def _create(self) -> Any:
        raise NotImplementedError


class Csrt(_BoxTracker):
    def _create(self) -> Any:
        return self._cv2.TrackerCSRT.create()


class Kcf(_BoxTracker):
    def _create(self) -> Any:
        # Its default features are colour names, which a grey picture does not have.
        settings = self._cv2.TrackerKCF.Params()
        settings.desc_pca = settings.desc_npca = self._cv2.TrackerKCF_GRAY
        settings.compress_feature, settings.compressed_size = False, 1
        return self._cv2.TrackerKCF.create(settings)


class Mosse(_BoxTracker):
    def _create(self) -> Any:
        return self._cv2.legacy.TrackerMOSSE.create()


class Got10kAdapter:
    """Runs a GOT-10k tracker: RGB Pillow images in, and (left, top, width, height) out."""

    def __init__(self, tracker: Any) -> None:
        self._tracker = tracker

    def start(self, image: np.ndarray, point: Point) -> None:
        self._first = image
        left, top = np.subtract(point, (PATCH - 1) / 2)
        self._tracker.init(self._picture(image), np.array([left, top, PATCH, PATCH]))

    def update(self, image: np.ndarray) -> Point | None:
        box = self._tracker.update(self._picture(image))
        if box is None:
            return None
        left, top, width, height = box
        return left + (width - 1) / 2, top + (height - 1) / 2

    def _picture(self, image: np.ndarray) -> Picture.Image:
        return Picture.fromarray(_eight_bit(image, self._first)).convert("RGB")


PEERS: dict[str, Callable[[], Tracker]] = {
    "template": TemplateMatching,
    "phase": PhaseCorrelation,
    "csrt": Csrt,
    "kcf": Kcf,
    "mosse": Mosse,
    "lk": LucasKanade,
    "evolving": EvolvingTemplate,
    "ecc": Ecc,
    "ecc-affine": AffineEcc,
}
_WITHOUT_OPENCV = ("template", "phase")


def installed() -> tuple[str, ...]:
    return tuple(PEERS) if find_spec("cv2") else _WITHOUT_OPENCV


def check_installed(name: str) -> None:
    if name not in _WITHOUT_OPENCV:
        require_extra("cv2", "opencv", f"the {name} tracker")
