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
_DIRECTIONS = (_PLACES / np.abs(_PLACES))[_RING]
_SLOPES_AND_LEVELS = np.array([1j * _WAVES.real, 1j * _WAVES.imag, np.ones(_WAVES.shape)])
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
        self._around: Surroundings | None = None

    @property
    def shift(self) -> complex:
        return self._change.shift if self._change else 0j

    @property
    def is_open(self) -> bool:
        return self._tries > 0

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
        if not self.is_open or not (self._change or guess.matters):
            return None if self.has_moved else marked
        figure = self._figure
        self._around = self._around or Surroundings(marked, self._mark, figure.size, figure.tone)
        self._tries *= self._around.is_ground
        found = self._around.change(now, guess.shift) if self._tries else None
        if found and (self._change or found.matters):
            self._change, self._tries = found, TRIES
            return Changed(marked, found)
        self._tries -= 1 if found else TRIES // 2
        return None if self.has_moved else marked


class Surroundings:
    """A ring of one picture about the mark. It `is_ground` if it has texture on all sides."""

    def __init__(self, image: Image, mark: complex, size: float, tone: np.ndarray) -> None:
        self._grain = max(1, round(2 * max(REACH * size, LEAST_REACH) / SIDE))
        self._mark, self._tone = mark, tone
        self._waves, self._mean = self._spectrum(image, mark)
        layers = np.fft.irfft2(_SLOPES_AND_LEVELS * self._waves)[:, _RING]
        self._slopes, self._levels = layers[:2], layers[2]
        texture = (self._slopes**2).sum(axis=0)
        usual = texture.mean() + 1e-30
        self._textured, self._allowed = texture / (texture + usual / 2), texture + usual / 10
        self.is_ground = self._surrounds(self._textured)

    def change(self, now: Image, guess: complex) -> Change | None:
        """None unless it has changed as one."""
        grain, whole = self._grain, complex(round(guess.real), round(guess.imag))
        waves, mean = self._spectrum(now, self._mark + whole)
        peak = np.fft.irfft2(waves * self._waves.conj() * np.abs(_WAVES) ** 2).argmax()
        down, across = ((int(each) + SIDE // 2) % SIDE - SIDE // 2 for each in divmod(peak, SIDE))
        if down or across:
            whole += complex(across, down) * grain
            waves, mean = self._spectrum(now, self._mark + whole)
        levels, slopes = np.fft.irfft2(waves)[_RING], self._slopes
        if not (gain := float(levels.std() / self._levels.std())) > 0:
            return None
        # One Gauss–Newton step gives the fraction of a cell.
        change, normal = levels / gain - self._levels, slopes @ slopes.T
        normal += 1e-3 * normal.trace() * np.eye(2)  # a bare edge does not slide
        step = np.linalg.solve(normal, slopes @ change)
        same = self._textured / (1 + ((change - step @ slopes) ** 2 / self._allowed) ** 2)
        if not self._surrounds(same):
            return None
        return Change(whole - complex(*step) * grain, gain, mean - gain * self._mean)

    def _surrounds(self, shares: np.ndarray) -> bool:
        least = max(EXPLAINED * self._textured.sum(), TEXTURED * len(shares))
        return bool(shares.sum() > max(least, abs(shares @ _DIRECTIONS) / LOPSIDED))

    def _spectrum(self, image: Image, centre: complex) -> tuple[np.ndarray, float]:
        """Of the smoothed cells around a pixel, with the mean of their levels."""
        half = SIDE * self._grain // 2
        left, top = round(centre.real) - half, round(centre.imag) - half
        pixels = read_window(image, left, top, 2 * half, 2 * half)
        pixels[~np.isfinite(pixels)] = 0
        plane = look(pixels, 1.0, half * SQUARE, half * SQUARE, self._grain, self._tone).cells[0]
        return np.fft.rfft2((plane - plane.mean()) * _TAPER) * _SOFT, float(pixels.mean())
