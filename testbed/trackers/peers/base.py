"""What the peers share."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from rbfcore.window import corner, read_window

PATCH = 32  # the paper's region of interest
SEARCH_MARGIN = 68  # which its search region is wider by
Patch = Annotated[int, Field(ge=8, le=1024, description="side of the patch about the tag, px")]


class Peer:
    def __init__(self, patch: Patch = PATCH) -> None:
        self.patch = patch


class OpenCvPeer(Peer):
    needs_opencv = True

    def __init__(self, patch: Patch = PATCH) -> None:
        import cv2

        super().__init__(patch)
        cv2.setNumThreads(1)
        self.cv2: Any = cv2


def square(image: np.ndarray, point: np.ndarray, side: int) -> tuple[np.ndarray, np.ndarray]:
    """The square about a point, and its top-left pixel."""
    left, top = corner((point[0], point[1]), side)
    return read_window(image, left, top, side, side), np.array([left, top])
