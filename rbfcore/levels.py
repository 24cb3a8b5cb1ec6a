"""Grey levels: from colour, and from any depth to eight bits."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

LUMA_WEIGHTS = np.array([0.299, 0.587, 0.114], np.float32)  # of red, green and blue, by BT.601


@dataclass(frozen=True)
class Levels:
    """The levels that become black and white."""

    black: float = 0
    white: float = 255

    @classmethod
    def of(cls, images: Iterable[np.ndarray], clipped: float = 0.05) -> Levels:
        """Eight bits stay as they are. Deeper data may fill little of its range.

        `clipped` is the percentage of pixels that may be cut off at each end.
        """
        ends = []
        for image in images:
            if image.dtype == np.uint8:
                return cls()
            ends.append(np.percentile(np.nan_to_num(image[::2, ::2]), (clipped, 100 - clipped)))
        return cls(np.min(ends), np.max(ends)) if ends else cls()

    def eight_bit(self, pixels: np.ndarray) -> np.ndarray:
        if pixels.dtype == np.uint8 and (self.black, self.white) == (0, 255):
            return pixels
        gain = np.float32(255 / ((self.white - self.black) or 1))
        scaled = (np.nan_to_num(pixels).astype(np.float32) - np.float32(self.black)) * gain
        return scaled.round().clip(0, 255).astype(np.uint8)
