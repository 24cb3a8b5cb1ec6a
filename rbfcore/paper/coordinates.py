"""The paper's four ways to turn a frame's results into one coordinate."""

import numpy as np

from rbfcore.jit import compiled
from rbfcore.paper.settings import METHODS

_BY_RADIUS, _BY_YOUTH = METHODS.index("radius"), METHODS.index("youth")


@compiled()
def weighted_mean(
    firings: np.ndarray,
    offsets: np.ndarray,
    radii: np.ndarray,
    births: np.ndarray,
    frame: int,
    method: int,
    shares: np.ndarray,
    votes: np.ndarray,
) -> tuple[float, float]:
    """The mean of the results, in the window.

    Each neuron's part in it is left in `shares`, and added to its `votes`.
    """
    shares[:] = 0.0
    x = y = total = 0.0
    for i in range(len(firings)):
        neuron = int(firings[i, 2])
        weight = 1.0
        if method == _BY_RADIUS:
            weight = 1.0 - firings[i, 3] / radii[neuron]
        elif method == _BY_YOUTH:
            weight = 1.0 / (1 + abs(frame - births[neuron]))
        x += weight * (firings[i, 0] + offsets[neuron, 0])
        y += weight * (firings[i, 1] + offsets[neuron, 1])
        shares[neuron] += weight
        total += weight
    for neuron in range(len(shares)):
        shares[neuron] /= total
        votes[neuron] += shares[neuron]
    return x / total, y / total


def median(firings: np.ndarray, offsets: np.ndarray) -> tuple[float, float]:
    """The middle of the results on each axis, in the window."""
    results = np.sort(firings[:, :2] + offsets[firings[:, 2].astype(np.intp)], axis=0)
    x, y = ((results[(len(results) - 1) // 2] + results[len(results) // 2]) / 2).tolist()
    return x, y
