"""A part of one frame, searched for the figure."""

from typing import NamedTuple

import numpy as np

from rbfcore.anchored import likeness as kernels
from rbfcore.anchored.figure import Figure
from rbfcore.anchored.likeness import MARGIN, REACH
from rbfcore.anchored.view import SQUARE, look
from rbfcore.tracker import Image

PEAKS = 8


class Peak(NamedTuple):
    likeness: float
    place: complex
    template: int
    clutter: float  # the typical likeness of its surroundings


class Survey:
    """The places within `reach` of `centre`, as far as they are in the picture.

    `whole` is their contrast, and `parted` is the same less any ground that has been taken off.
    """

    def __init__(self, figure: Figure, image: Image, centre: complex, reach: complex) -> None:
        self._figure, aspect, grain = figure, figure.aspect, figure.grain
        self._pitch = pitch = complex(grain * aspect, grain)
        rows, columns = image.shape[0] // grain, image.shape[1] // grain
        low, high = centre - reach, centre + reach
        # One cell past the edge, so that a peak can stand on it.
        left = min(max(int(low.real / pitch.real) - 1, -1), columns - 2)
        top = min(max(int(low.imag / grain) - 1, -1), rows - 2)
        self._columns = max(min(int(high.real / pitch.real) + 2, columns + 1) - left, 3)
        self._rows = max(min(int(high.imag / grain) + 2, rows + 1) - top, 3)
        middle = (grain - 1) / 2
        self._origin = complex((left * grain + middle) * aspect, top * grain + middle)
        self.area = self._rows * self._columns
        self.is_whole = self.area == (rows + 2) * (columns + 2)
        self._now = self._contrast(image)
        self.whole = self.parted = self._now[0]

    def _contrast(self, image: Image) -> np.ndarray:
        figure, pitch, columns, rows = self._figure, self._pitch, self._columns, self._rows
        half = complex((columns - 1) * pitch.real, (rows - 1) * pitch.imag) / 2
        reach = half + (MARGIN - 1) * pitch
        cells, origin, _ = look(
            image, figure.aspect, self._origin + half, reach, figure.grain, figure.mix
        )
        if not cells.size:
            cells = np.zeros((len(cells), 1, 1), np.float32)
        first = self._origin - origin
        left, top = round(first.real / pitch.real), round(first.imag / pitch.imag)
        return kernels.contrast(cells, left, top, columns, rows, figure.surround)

    def take_off(self, ground: Image, slack: float, hole: complex, radius: float) -> None:
        """`ground` is another frame, in which the figure hid it within `radius` of `hole`."""
        self.parted = kernels.without_ground(
            self._now, self._contrast(ground), slack,
            self._cell(hole) + REACH * SQUARE, radius / self._pitch.imag,
        )  # fmt: skip

    def search(
        self, planes: np.ndarray, templates: np.ndarray, least: float, near: complex, spread: float
    ) -> list[Peak]:
        """The best peaks of likeness, those within `spread` of `near` being preferred."""
        figure, origin, pitch = self._figure, self._origin, self._pitch
        like, which = kernels.likeness(planes, templates, figure.weights, figure.contrast_share)
        found = kernels.peaks(like, which, least, self._cell(near), spread / pitch.imag, PEAKS)
        return [
            Peak(likeness, origin + complex(x * pitch.real, y * pitch.imag), int(template), clutter)
            for likeness, x, y, template, clutter in found.tolist()
        ]

    def _cell(self, place: complex) -> complex:
        offset, pitch = place - self._origin, self._pitch
        return complex(offset.real / pitch.real, offset.imag / pitch.imag)

    def template(self, planes: np.ndarray, place: complex) -> np.ndarray:
        return kernels.cut_out(planes, self._cell(place) + REACH * SQUARE, 1 + 0j, 1j)

    def covers(self, place: complex) -> bool:
        cell = self._cell(place)
        return 0 <= cell.real < self._columns - 1 and 0 <= cell.imag < self._rows - 1
