"""Runs a tracker that was written for the GOT-10k toolkit."""

from typing import Any

import numpy as np
from PIL import Image

from rbfcore.levels import Levels
from rbfcore.tracker import Point
from testbed.trackers.peers.base import PATCH

_FIRST_PIXEL = 1  # the toolkit's boxes count from it


class Got10kAdapter:
    """RGB Pillow images go in, and boxes of (left, top, width, height) come out."""

    colour = True

    def __init__(self, tracker: Any) -> None:
        self._tracker = tracker

    def start(self, image: np.ndarray, point: Point) -> None:
        self._levels = Levels.of([image], clipped=0)
        left, top = np.subtract(point, (PATCH - 1) / 2 - _FIRST_PIXEL)
        self._tracker.init(self._picture(image), np.array([left, top, PATCH, PATCH]))

    def update(self, image: np.ndarray) -> Point | None:
        box = self._tracker.update(self._picture(image))
        if box is None:
            return None
        left, top, width, height = box
        return left - _FIRST_PIXEL + (width - 1) / 2, top - _FIRST_PIXEL + (height - 1) / 2

    def _picture(self, image: np.ndarray) -> Image.Image:
        return Image.fromarray(self._levels.eight_bit(image))
