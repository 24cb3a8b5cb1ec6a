"""How many decimals keep small steps apart."""

import math

import numpy as np


def decimals(step: float, digits: int, least: int = 0) -> int:
    """So many that `step` has these digits that count."""
    return max(digits - 1 - math.floor(math.log10(step)), least)


def time_step(times: np.ndarray) -> float:
    """The usual seconds between frames, or 1 where there are none."""
    steps = np.diff(times)
    return float(np.median(steps[steps > 0])) if (steps > 0).any() else 1.0
