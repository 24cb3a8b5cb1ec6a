"""Random streams. Each effect has its own, so turning one off leaves the others as they were."""

from zlib import crc32

import numpy as np


def stream(seed: int, effect: str) -> np.random.Generator:
    return np.random.default_rng([seed, crc32(effect.encode())])
