"""Gaussian noise that depends only on the picture's number and the pixel's place in it."""

import math
from functools import cache, lru_cache

import numpy as np

from rbfcore.jit import compiled
from testbed.effects.base import Setup

_TABLE = 1 << 17
_KEYS = 1024  # drawn at a time, since footage does not say how long it is


class WhiteNoise:
    """It is the same in all channels, so that a colour tracker can't average it away."""

    def __init__(self, setup: Setup, name: str) -> None:
        self._table = _table(setup.shape[1])

        @lru_cache(8)
        def keys(block: int, field: int) -> list[int]:
            rng = setup.stream(f"{name} of second fields" if field else name)
            rng.bit_generator.advance(block * _KEYS)  # type: ignore[attr-defined]
            return rng.integers(0, 2**62, _KEYS).tolist()

        self._keys = keys

    def add(
        self, pixels: np.ndarray, left: int, top: int, sigma: float, number: int = 0, field: int = 0
    ) -> None:
        key = self._keys(number // _KEYS, field)[number % _KEYS]
        _add(pixels, left, top, self._table, float(sigma), key)


@cache
def _table(width: int) -> np.ndarray:
    return np.random.default_rng(0).standard_normal(_TABLE + width, np.float32)


@compiled()
def _add(
    pixels: np.ndarray, left: int, top: int, table: np.ndarray, sigma: float, key: int
) -> None:
    """A row's noise is the sum of two runs of the table, picked by key and row."""
    rows, columns, channels = pixels.shape
    flat, spread = pixels.reshape(rows, columns * channels), np.float32(sigma / math.sqrt(2))
    for y in range(rows):
        # The SplitMix64 mixer of Steele, Lea and Flood.
        bits = (np.uint64(key) + np.uint64(top + y)) * np.uint64(0x9E3779B97F4A7C15)
        bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        first = table[int(bits >> np.uint64(47)) + left :]
        second = table[int(bits >> np.uint64(20)) % _TABLE + left :]
        out = flat[y]
        # With the number of channels a constant, each loop vectorises.
        if channels == 1:
            for x in range(columns):
                out[x] += (first[x] + second[x]) * spread
        else:
            for x in range(columns):
                noise = (first[x] + second[x]) * spread
                for channel in range(3):
                    out[3 * x + channel] += noise
