"""Laying the marked frame over a later one, though the camera or the light has changed."""

import math
from typing import NamedTuple

import numpy as np

from rbfcore.anchored.figure import Figure
from rbfcore.anchored.view import SQUARE, look
from rbfcore.tracker import Image, Point
from rbfcore.window import read_window

SIDE, REACH, LEAST_REACH = 64, 12.0, 32.0  # cells across the ground that is compared; sizes; pixels
HOLE = 0.35  # of that reach, within which everything may be the figure
EXPLAINED = 0.75  # share of the ground's texture that one change must account for
TEXTURED, LOPSIDED = 0.13, 0.6  # at least this share of it has texture, and not all to one side
LEAST_SHIFT, LEAST_GAIN = 0.7, 0.03  # pixels, and a share; a lesser change is none
TRIES = 8  # frames with no change, after which there is none; one with no ground counts as four

_PLACES = np.add.outer(1j * np.arange(SIDE), np.arange(SIDE)) / (SIDE - 1) * 2 - SQUARE
_TAPER = np.outer(*[np.hanning(SIDE) ** 0.5] * 2)
_RING = (np.abs(_PLACES) > HOLE) & (np.abs(_PLACES) < 0.9)
_WAVES = np.add.outer(1j * np.fft.fftfreq(SIDE), np.fft.rfftfreq(SIDE)) * math.tau
_SOFT = np.exp(-0.5 * np.abs(_WAVES) ** 2)


class Change(NamedTuple):
    """Of the whole ground."""

    shift: complex = 0j  # pixels
    gain: float = 1.0
    level: float = 0.0

    @property
    def matters(self) -> bool:
        return abs(self.shift) > LEAST_SHIFT or abs(self.gain - 1) > LEAST_GAIN


class Changed:
    """A picture after such a change."""

    def __init__(self, image: Image, change: Change) -> None:
        self._image, self._change, self.shape = image, change, image.shape

    def __getitem__(self, window: tuple[slice, slice], /) -> np.ndarray:
        rows, columns = (range(n)[part] for n, part in zip(self.shape, window, strict=False))
        shift, gain, level = self._change
        left, x = divmod(columns.start - shift.real, 1)
        top, y = divmod(rows.start - shift.imag, 1)
        pixels = read_window(self._image, int(left), int(top), len(columns) + 1, len(rows) + 1)
        pixels = pixels[:-1] + y * np.diff(pixels, axis=0)
        return gain * (pixels[:, :-1] + x * np.diff(pixels, axis=1)) + level


class Steadying:
    """Keeps the last change that could be told of the ground around the mark."""

    def __init__(self, mark: Point, figure: Figure) -> None:
        self._mark, self._figure, self._tries = complex(*mark), figure, TRIES
        self._change: Change | None = None

    @property
    def shift(self) -> complex:
        return self._change.shift if self._change else 0j

    @property
    def has_moved(self) -> bool:
        return abs(self.shift) > LEAST_SHIFT

    @property
    def point(self) -> Point:
        """Where the ground that was behind the mark is now."""
        return (self._mark + self.shift).real, (self._mark + self.shift).imag

    @property
    def place(self) -> complex:
        return complex(self.point[0] * self._figure.aspect, self.point[1])

    def steadied(self, marked: Image, now: Image, guess: Change) -> Image | None:
        """The marked frame as its ground now is, or None if that has moved and cannot be told.

        `guess` is how the follower has changed.
        """
        if self._tries <= 0 or not (self._change or guess.matters):
            return None if self.has_moved else marked
        figure = self._figure
        found = change_of_ground(marked, now, self._mark, guess.shift, figure.size, figure.tone)
        if found and (self._change or found.matters):
            self._change, self._tries = found, TRIES
            return Changed(marked, found)
        self._tries -= 1 if found else TRIES // 2
        return None if self.has_moved else marked


def change_of_ground(
    earlier: Image, now: Image, mark: complex, guess: complex, size: float, tone: np.ndarray
) -> Change | None:
    """None unless there is a ground all around the mark, and it has changed as one."""
    grain = max(1, round(2 * max(REACH * size, LEAST_REACH) / SIDE))
    whole = complex(round(guess.real), round(guess.imag))
    (one, mean), (other, _) = (
        _spectrum(earlier, mark, grain, tone),
        _spectrum(now, mark + whole, grain, tone),
    )
    cross = np.fft.irfft2(other * one.conj() * np.abs(_WAVES) ** 2)
    down, across = (np.array(divmod(cross.argmax(), SIDE)) + SIDE // 2) % SIDE - SIDE // 2
    whole += complex(across, down) * grain
    other, new_mean = _spectrum(now, mark + whole, grain, tone)
    # One Gauss–Newton step gives the fraction of a cell.
    layers = np.fft.irfft2([1j * _WAVES.real * one, 1j * _WAVES.imag * one, one, other])[:, _RING]
    slopes, (before, after) = layers[:2], layers[2:]
    if not (before.std() > 0 and after.std() > 0):
        return None
    gain, normal = after.std() / before.std(), slopes @ slopes.T
    normal += 1e-3 * normal.trace() * np.eye(2)  # a bare edge does not slide
    step = np.linalg.solve(normal, slopes @ (change := after / gain - before))
    if not _is_ground((slopes**2).sum(axis=0), change - step @ slopes):
        return None
    return Change(
        complex(whole - complex(*step) * grain), float(gain), new_mean - float(gain) * mean
    )


def _is_ground(texture: np.ndarray, residuals: np.ndarray) -> bool:
    usual = texture.mean() + 1e-30
    real = texture / (texture + usual / 2)
    same = real / (1 + (residuals**2 / (texture + usual / 10)) ** 2)
    side = abs(same @ (_PLACES / np.abs(_PLACES))[_RING])
    return bool(same.sum() > max(EXPLAINED * real.sum(), TEXTURED * len(real), side / LOPSIDED))


def _spectrum(
    image: Image, centre: complex, grain: int, tone: np.ndarray
) -> tuple[np.ndarray, float]:
    """Of the smoothed cells around a pixel, with the mean of their levels."""
    side = SIDE * grain
    left, top = round(centre.real) - side // 2, round(centre.imag) - side // 2
    pixels = np.nan_to_num(read_window(image, left, top, side, side), posinf=0, neginf=0)
    plane = look(pixels, 1.0, side / 2 * SQUARE, side / 2 * SQUARE, grain, tone).cells[0]
    return np.fft.rfft2((plane - plane.mean()) * _TAPER) * _SOFT, float(pixels.mean())
