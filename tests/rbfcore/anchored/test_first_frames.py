"""Trouble at the mark, and just after it."""

import numpy as np
import pytest
import skimage

from rbfcore import AnchoredTracker, InputError, RbfTracker

CAMERA, TAG = skimage.data.camera(), (280, 160)


def test_a_cut_just_after_the_mark_is_a_loss():
    tracker = AnchoredTracker()
    tracker.start(CAMERA, TAG)
    assert tracker.update(CAMERA)
    assert [tracker.update(skimage.data.gravel()) for _ in range(10)] == [None] * 10
    assert tracker.update(CAMERA)[:2] == pytest.approx(TAG, abs=0.05)


def test_a_missing_pixel_beside_the_mark_is_passed_over_or_named():
    holed = CAMERA.astype(float)
    holed[160, 290] = np.nan
    tracker = AnchoredTracker()
    tracker.start(holed, TAG)
    assert tracker.update(np.roll(holed, 2, axis=1))[:2] == pytest.approx((282, 160), abs=0.1)
    with pytest.raises(InputError, match="NaN"):
        RbfTracker().start(holed, TAG)


@pytest.mark.parametrize("kind", [AnchoredTracker, RbfTracker])
def test_what_is_no_image_or_no_point_is_refused(kind):
    tracker = kind()
    with pytest.raises(InputError, match=r"a point is \(x, y\)"):
        tracker.start(CAMERA, (1, 2, 3))
    tracker.start(CAMERA, TAG)
    with pytest.raises(InputError, match="not NoneType"):
        tracker.update(None)
