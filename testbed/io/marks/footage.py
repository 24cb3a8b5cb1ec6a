"""What marks need to know of the footage that they were made on."""

from typing import Protocol

from testbed.model.source import Calibration


class Footage(Protocol):
    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns of the upright picture."""

    @property
    def pixel_aspect(self) -> float:
        """A pixel's width over its height."""

    @property
    def calibration(self) -> Calibration | None:
        """The size of a pixel, where the footage states it."""
