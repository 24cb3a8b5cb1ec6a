"""A throw in a vacuum, over a floor at the height from which it was thrown."""

import numpy as np

from testbed.model.settings.scene import Target
from testbed.world.motion.course import GRAVITY


def thrown(target: Target, times: np.ndarray) -> np.ndarray:
    """Metres along and above the floor."""
    angle, kept = np.radians(target.throw_angle), target.bounce
    along, up = target.throw_speed * np.cos(angle), target.throw_speed * np.sin(angle)
    # Each hop lasts `kept` times as long as the one before, so their starts are a geometric series.
    hops = times / max(2 * up / GRAVITY, 1e-12)
    if kept == 1:
        share, since = np.ones(len(times)), np.where(hops < 0, hops, hops % 1)
    else:
        left = np.clip(1 - hops * (1 - kept), 1e-300, 1)
        share = kept ** np.floor(np.log(left) / np.log(max(kept, 1e-300)))
        since = np.minimum(hops - (1 - share) / (1 - kept), share)
    height = 2 * up**2 / GRAVITY * since * (share - since)
    return np.stack([along * times, height], axis=1)
