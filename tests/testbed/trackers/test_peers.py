import numpy as np
import pytest
import skimage

from scenarios.catalogue import load
from testbed import score, simulate
from testbed.trackers.registry import PEERS, by_spec


@pytest.mark.parametrize("name", PEERS)
@pytest.mark.parametrize("depth", [np.uint8, np.uint16])
def test_each_peer_follows_a_known_shift(name, depth):
    photo = skimage.data.camera().astype(depth) * (1 if depth is np.uint8 else 200)
    tracker = by_spec(name).build()
    tracker.start(photo[50:350, 100:450], (180.3, 100.6))
    for step in range(1, 9):
        found = tracker.update(photo[50 + step : 350 + step, 100 - 2 * step : 450 - 2 * step])
    whole_pixels = name in ("csrt", "kcf", "mosse")
    assert found == pytest.approx((196.3, 92.6), abs=2.1 if whole_pixels else 0.3)


def test_ecc_is_set_up_to_follow_a_turn():
    turning = load("rotation").with_trackers("ecc")
    assert score(simulate(turning), "ecc").capped < 1
