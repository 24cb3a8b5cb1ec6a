"""A user's footage as a backdrop: a frame for each of the scene's, over and over."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image as Picture

from testbed.footage import open_footage
from testbed.model.source import Frame, TruncatedError

_MARGIN = 12  # px, for shimmer and interpolation
_READ_ON = 30  # frames that it is cheaper to read through than to seek over


class PlayedVideo:
    """It is scaled to fill the picture, and mirrored beyond it."""

    def __init__(self, path: Path, shape: tuple[int, int]) -> None:
        self._footage, self._shape = open_footage(path), shape
        self._frame, self._reader = next(self._footage.frames()), self._frames(1)
        first = self._frame.image[:, :]
        self._white = 255 if first.dtype == np.uint8 else max(float(first.max()), 1e-30)
        self._count: int | None = None  # known once it has run out
        self._pictures: dict[int, np.ndarray] = {}

    def tile(
        self, number: int, channels: int, window: tuple[int, ...], slide: np.ndarray
    ) -> np.ndarray:
        """As much as a window needs, laid out so that it repeats in step with the picture."""
        picture = self._picture(number, channels)
        left, top, width, height = window
        shifts = slide[:2] + np.outer([top, top + height], slide[2:])
        firsts = np.floor(shifts.min(axis=0)).astype(int) + (left, top) - _MARGIN  # noqa: RUF005
        counts = np.ceil(np.ptp(shifts, axis=0)).astype(int) + (width, height) + 2 * _MARGIN
        for axis, first, count in zip((1, 0), firsts, counts, strict=True):
            places = (first + (np.arange(count + 1) - first) % count) % (2 * self._shape[axis])
            picture = picture.take(np.minimum(places, 2 * self._shape[axis] - 1 - places), axis)
        return picture.astype(np.float32)

    def _picture(self, number: int, channels: int) -> np.ndarray:
        self._go_to(number)
        if channels not in self._pictures:
            levels = self._frame.rgb() if channels == 3 else self._frame.image[:, :]
            if levels.dtype != np.uint8:
                levels = np.clip(levels * (255 / self._white), 0, 255).astype(np.uint8)
            picture = Picture.fromarray(levels)
            width, height = self._shape[1] / self._footage.pixel_aspect, self._shape[0]
            scale = min(picture.width / width, picture.height / height)
            spare = np.maximum(picture.size - scale * np.array([width, height]), 0) / 2
            box = (*spare, *(picture.size - spare))
            fitted = picture.resize(self._shape[::-1], Picture.Resampling.BILINEAR, box)
            self._pictures[channels] = np.asarray(fitted).reshape(*self._shape, channels)
        return self._pictures[channels]

    def _go_to(self, number: int) -> None:
        wanted = number % self._count if self._count else number
        if wanted == self._frame.number:
            return
        if not 0 < wanted - self._frame.number <= _READ_ON:
            self._reader = self._frames(wanted)
        self._pictures = {}
        frame = next((each for each in self._reader if each.number >= wanted), None)
        if frame:
            self._frame = frame
        else:  # it has run out
            self._count = max(each.number for each in self._frames(self._frame.number)) + 1
            self._reader = self._frames(number % self._count)
            self._frame = next(self._reader)

    def _frames(self, start: int) -> Iterator[Frame]:
        with suppress(TruncatedError):
            yield from self._footage.frames(start)
