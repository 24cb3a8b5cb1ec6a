"""How well a steered mount kept the tag in the picture."""

from typing import NamedTuple

import numpy as np

from testbed.model.run import Run


class Pointing(NamedTuple):
    """By frame."""

    error: np.ndarray  # the tag's distance from the picture's centre, hidden or not
    in_view: np.ndarray


def pointing(run: Run, name: str) -> Pointing | None:
    """None for a camera that was not steered."""
    view = run.tracks[name].view
    if view is None or run.shape is None:
        return None
    size = np.array(run.shape[::-1])
    offset = view.tag - (size - 1) / 2
    return Pointing(np.hypot(*offset.T), (np.abs(offset) <= size / 2).all(axis=1))
