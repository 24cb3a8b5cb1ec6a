import json
from pathlib import Path

import numpy as np
import pytest
import tifffile
from scipy.ndimage import gaussian_filter

from testbed import Camera
from testbed.footage import open_footage
from testbed.measures.difficulty import difficulty
from testbed.model.reference import Reference


def measured(path, contrast=60, twin=0, noise=0, pan=0):
    """A disc 11 px across that moves by (3, 4) a frame, with a twin 30 px to its right."""
    rng, (y, x) = np.random.default_rng(0), np.indices((120, 160))
    ground = 120 + 60 * bool(pan) * gaussian_filter(rng.normal(size=x.shape), 1)
    marks = {n: (50.0 + 3 * n, 40.0 + 4 * n) for n in range(4)}
    pages = [
        np.roll(ground, pan * n, axis=1)
        + contrast * (np.hypot(x - cx, y - cy) < 5.5)
        + twin * (np.hypot(x - cx - 30, y - cy) < 5.5)
        + rng.normal(0, noise, x.shape)
        for n, (cx, cy) in marks.items()
    ]
    tifffile.imwrite(path / "a.tif", np.round(pages).astype(np.uint8), photometric="minisblack")
    return difficulty(open_footage(path / "a.tif"), Reference.from_marks(marks))


@pytest.mark.parametrize("contrast", [60, -40])
def test_a_drawn_disc_has_the_figures_that_it_was_drawn_with(tmp_path, contrast):
    found = measured(tmp_path, contrast, twin=contrast / 2, noise=2)
    assert (found.size, found.step, found.colour) == (11, 5, 0)
    assert found.contrast == pytest.approx(contrast, rel=0.05)
    assert found.clutter == pytest.approx(0.5, abs=0.03)
    assert (found.noise, found.grain) == pytest.approx((2, 2), rel=0.1)
    assert found.change < 0.05


def test_the_grounds_motion_is_told_from_the_targets(tmp_path):
    assert measured(tmp_path, pan=2).pan == pytest.approx(2, abs=0.15)


def test_bench_measures_a_scene_and_its_video_alike(command):
    Path("s.py").write_text("from testbed import *\nscenario = Scenario(clock=Clock(frames=3))")
    command("export s.py --out a.mp4")
    done = command("bench s.py . --only footage --jobs 1 --json")
    scene, video = json.loads(done.out)["results"]
    assert scene["contrast"] == pytest.approx(video["contrast"], rel=0.1)
    assert video["noise"] < scene["noise"] == pytest.approx(Camera().noise, rel=0.15)
