"""Doubts that no single frame's fit would show."""

import math

import numpy as np
import pytest

from rbfcore import AnchoredTracker
from rbfcore.anchored.constants import FITTED
from rbfcore.anchored.doubt import Doubt
from rbfcore.anchored.hypotheses import Hypothesis, Sighting

YS, XS = np.indices((240, 320))


def on_a_disc(radius, offset):
    """The estimates of a mark at this distance from the centre of a plain disc that moves."""

    def picture(frame):
        cover = np.clip(radius + 0.5 - np.hypot(XS - 140 - 0.7 * frame, YS - 120), 0, 1)
        return 190 - 120 * cover + np.random.default_rng(frame).normal(0, 1.5, XS.shape)

    tracker = AnchoredTracker()
    tracker.start(picture(0), (140 + offset, 120))
    return [tracker.update(picture(frame)) for frame in range(1, 15)]


@pytest.mark.parametrize("radius", [12, 40])
def test_a_mark_on_a_plain_rim_could_have_rolled_anywhere(radius):
    assert all(each.uncertainty > radius / 2 for each in on_a_disc(radius, radius))


@pytest.mark.parametrize("offset", [0, 2])
def test_a_mark_near_the_centre_of_that_disc_is_sure(offset):
    last = on_a_disc(12, offset)[-1]
    assert math.dist(last[:2], (140 + offset + 0.7 * 14, 120)) < 2 * last.uncertainty < 0.6


@pytest.mark.parametrize("way", [1, -1])
def test_only_a_picture_from_before_a_slide_can_end_it(way):
    doubt, usual = Doubt(4, FITTED), Hypothesis(0, 0j, 0j, 0, 0.05, 0.01, count=20)
    for frame in range(50, 60):
        doubt.note_fit(Sighting(0j, 0.5, 0j), usual, way * frame, 1)
    doubt.confirm(way * 55, way * 60)
    assert doubt.slide == pytest.approx(10, rel=0.5)
    doubt.confirm(way * 45, way * 60)
    assert doubt.slide == 0
