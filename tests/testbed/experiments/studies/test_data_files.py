from pathlib import Path

import pytest

from rbfcore import InputError
from scenarios.catalogue import load
from testbed import Clock, Scenario, load_study, study

LATEST = """
import glob, os, pathlib
class Latest:
    def __init__(self):
        import colorsys  # an import lists folders too
        os.listdir(), os.listdir("ex" + "tra")
        newest = os.environ.get("WEIGHTS") or sorted(glob.glob("ck*/*.txt"))[-1]
        self.bias = float(pathlib.Path(newest).read_text())
        pathlib.Path(f"extra/{'log'}").write_text("built")
    def start(self, image, point): self.point = point
    def update(self, image): return self.point[0] + self.bias, self.point[1]
"""


def test_runs_of_two_checkpoints_are_never_pooled(monkeypatch):
    Path("latest.py").write_text(LATEST)
    Path("ckpt").mkdir()
    Path("extra").mkdir()
    Path("ckpt/1.txt").write_text("0")
    Path("other").write_text("9")
    scenario = load("aircraft").with_settings({"clock.frames": 5}).with_trackers("latest.py:Latest")

    def run(seeds):
        return study(scenario, seeds=seeds, jobs=1, out="r.csv")

    first = run(1)
    for unrelated in ("page.html", "ckpt/notes.md"):
        Path(unrelated).touch()
    assert run(1).reused == 1

    Path("ckpt/2.txt").write_text("50")
    second = run(2)
    assert second.reused == 0
    assert "*.txt has changed" in second.notes[0]
    before, after = (each.cells[0].scores("Latest")[0].mean for each in (first, second))
    assert after > before + 30
    assert "2.txt" not in Path("r.old.csv").read_text()

    monkeypatch.setenv("WEIGHTS", "other")
    with pytest.raises(InputError, match=r"a new run reads .*other, .*--fresh"):
        run(3)
    assert load_study("r.csv").cells[0].rows == second.cells[0].rows
    assert "/other" not in Path("r.csv").read_text()

    Path("extra/new").touch()
    assert "extra/* has changed" in run(1).notes[0]


def test_a_mesh_that_only_a_script_names_is_watched():
    def script(env, world):
        world.send(model=".".join(["kite", "obj"]))
        yield env.timeout(0)

    def reused(height=None):
        if height:
            corners = f"v 4 0 0\nv 0 1 0\nv 0 -1 0\nv 0 0 {height}\n"
            Path("kite.obj").write_text(corners + "f 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n")
        scenario = Scenario(script=script, clock=Clock(frames=3)).with_trackers("rbf")
        return study(scenario, seeds=1, jobs=1, out="r.csv").reused

    assert [reused(1), reused(), reused(0.5)] == [0, 1, 0]
