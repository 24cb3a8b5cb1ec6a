from pathlib import Path

import numpy as np
import pytest

from testbed import Scenario
from testbed.engine.export import export_scene
from testbed.footage import open_footage
from testbed.world import open_scene

SMALL = {
    "camera.width": 160, "camera.height": 120, "clock.frames": 12, "camera.noise": 0,
    "target.size": 60, "target.roam": 30, "target.speed": 150,
}  # fmt: skip


@pytest.mark.parametrize("model", [None, "helicopter"])
@pytest.mark.parametrize("order", ["no", "top", "bottom"])
def test_colour_and_fields_read_back(model, order):
    scenario = Scenario().with_settings(SMALL | {"target.model": model, "camera.interlace": order})
    export_scene(scenario, 0, "a.mp4", "a.csv", crf=0)
    footage = open_footage(Path("a.mp4"))
    for read, drawn in zip(footage.frames(), open_scene(scenario, 0).frames(), strict=True):
        assert (read.second_field is None) == (order == "no")
        for a, b in ((read, drawn), (read.second_field or read, drawn.second_field or drawn)):
            assert a.time == pytest.approx(b.time)
            assert np.abs(a.rgb() - b.rgb().astype(float)).mean() < (1.5 if model else 0.05)
    assert footage.notes() == []


def test_the_truth_goes_beside_a_plain_reference(command):
    changes = "--set clock.frames=4 --set occlusion.frames=1 --set occlusion.start=2"
    answer = command(f"export blob --out a.mp4 {changes}")
    reference, truth = answer.table("a.reference.csv"), answer.table("a.truth.csv")
    assert list(reference) == ["frame", "x", "y"] and truth["visible"] == ["1", "1", "0", "1"]
    assert truth["tag_x"][:2] == reference["x"][:2] and truth["tag_x"][2] and not reference["x"][2]
    assert float(truth["right"][0]) - float(truth["left"][0]) == pytest.approx(18, abs=0.2)
    assert command("export blob --out b.mp4 --reference b.truth.csv").code == 2
