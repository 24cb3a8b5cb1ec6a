from types import SimpleNamespace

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


def test_csrt_gets_colour_in_opencvs_order():
    tracker, seen = by_spec("csrt").build(), []
    tracker._create = lambda: SimpleNamespace(init=lambda image, box: seen.append(image))
    tracker.start(np.full((60, 60, 3), (200, 100, 0), np.uint8), (30, 30))
    assert tracker.colour
    assert seen[0][0, 0].tolist() == [0, 100, 200]


def test_mosse_follows_a_step_of_half_the_papers_patch():
    photo, tracker = skimage.data.camera(), by_spec("mosse").build()
    tracker.start(photo, (280, 160))
    assert tracker.update(np.roll(photo, 16, axis=1)) == pytest.approx((296, 160), abs=1)
