import numpy as np
import pytest
import skimage
from PIL import Image

from rbfcore import AnchoredTracker, InputError, RbfTracker


class Tensor:
    """Like a deep-learning library's: it has a shape and slices, but is no array."""

    def __init__(self, pixels):
        self.pixels, self.shape = pixels, pixels.shape

    def __getitem__(self, window):
        return Tensor(self.pixels[window])

    def __array__(self, dtype=None, copy=None):
        return self.pixels


@pytest.mark.parametrize("kind", [AnchoredTracker, RbfTracker])
@pytest.mark.parametrize("convert", [Image.fromarray, np.ndarray.tolist, Tensor, memoryview])
def test_whatever_numpy_can_convert_is_an_image(kind, convert):
    image, answers = skimage.data.camera()[60:260, 180:380].copy(), []
    for form in (np.asarray, convert):
        tracker = kind()
        tracker.start(form(image), (100, 100))
        answers.append(tracker.update(form(np.roll(image, 3, axis=1)))[:2])
    assert answers[1] == pytest.approx(answers[0], abs=0.01)


@pytest.mark.parametrize("image", [None, "frame.png", [[1, 2], [3]], [1, 2, 3]])
def test_what_it_cannot_is_refused(image):
    with pytest.raises(InputError, match="image"):
        AnchoredTracker().start(image, (0, 0))
