import csv
import json
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest

from rbfcore import InputError
from scenarios.catalogue import load
from scenarios.testing import assert_baseline, assert_tracks
from testbed import load_study, study

SHORT = load("aircraft").with_settings({"clock.frames": 20})
ADAPTIVE = """
import ctypes, os, time
import numpy as np
class Adaptive:
    def __init__(self, rate=0.1, shift=0):
        self.rate, self.bias = rate, float(open("bias" + str(1)).read()) + shift
    def patch(self, image, x, y):
        return np.asarray(image[y - 5 : y + 6, x - 5 : x + 6], float)
    def start(self, image, point):
        self.at = round(point[0]), round(point[1])
        self.template = self.patch(image, *self.at)
        if self.rate == 8: ctypes.string_at(0)
        if self.rate == 9: time.sleep(60)
    def update(self, image):
        near = [(self.at[0] + i, self.at[1] + j) for i in range(-3, 4) for j in range(-3, 4)]
        self.at = min(near, key=lambda p: np.abs(self.patch(image, *p) - self.template).sum())
        self.template += self.rate * (self.patch(image, *self.at) - self.template)
        return self.at[0] + self.bias, self.at[1]
"""
LINE = "study aircraft --tracker adaptive.py:Adaptive --set clock.frames=20 --seeds 1"


def rows(path):
    with Path(path).open() as file:
        return list(csv.DictReader(file))


@pytest.fixture
def adaptive():
    Path("adaptive.py").write_text(ADAPTIVE)
    Path("bias1").write_text("0")


def test_dask_writes_the_rows_that_workers_do_and_its_loss_keeps_them(adaptive, command):
    from distributed import LocalCluster

    line = f"{LINE} --vary Adaptive.rate=0.5,8,9 --vary target.turn_rate=4 --timeout 1"
    assert "Adaptive failed in seed 0" in command(f"{line} --jobs 2 --out local.csv").out
    with LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        command(f"{line} --scheduler {cluster.scheduler_address} --out dask.csv")
        alive = [p for p in psutil.Process().children(True) if p.status() != "zombie"]
        assert not any("trackers.host" in " ".join(p.cmdline()) for p in alive)
        with pytest.raises(InputError, match=r"was lost; r\.csv has the finished runs"):
            study(
                SHORT, {"camera.noise": range(1, 20)}, 1, scheduler=cluster.scheduler_address,
                out="r.csv", progress=lambda runs: runs and cluster.close(),
            )  # fmt: skip
    assert 0 < load_study("r.csv").missing < 19 * 3
    assert Path("local.csv").read_text() == Path("dask.csv").read_text()
    found = rows("local.csv")
    assert [row["Adaptive.rate"] for row in found if row["failure"]] == ["8", "9"]
    replayed = json.loads(command(found[0]["replay"][9:] + " --json").out)
    assert replayed["trackers"]["Adaptive"]["mean"] == float(found[0]["mean"])


def test_a_search_of_whole_numbers_is_reused_until_the_weights_change(adaptive, command):
    line = f"{LINE} --break Adaptive.shift=0,8 --jobs 1 --out r.csv"
    first = command(line)
    found = [row for row in rows("r.csv") if row["tracker"] == "Adaptive"]
    held = max(int(row["Adaptive.shift"]) for row in found if not row["onset"])
    words = " ".join(first.out.split())
    assert f"holds at Adaptive.shift = {held}, and breaks at {held + 1}" in words
    assert "to search between them, pass --break Adaptive.shift=0.0,8.0." in words

    assert f"{len(found)} were there already" in command(line).err
    Path("bias1").write_text("5")
    assert "bias1 has changed" in " ".join(command(line).err.split())
    assert float(rows("r.csv")[0]["mean"]) > float(rows("r.old.csv")[0]["mean"]) + 3
    Path("adaptive.py").unlink()
    assert command("report r.old.csv").out == first.out


def test_a_setting_that_takes_no_fractions_is_offered_none(command):
    line = "study aircraft --tracker rbf --set target.turn_rate=9 --seeds 1 --jobs 1"
    assert "Only whole numbers were tried.\n" in command(f"{line} --break clock.frames=20,80").out


def test_a_class_with_no_file_is_in_the_digest_and_has_no_replay():
    class Still:
        def __init__(self, shift):
            self.shift = shift

        def start(self, image, point):
            self.point = point + self.shift

        def update(self, image):
            return self.point

    def run(shift):
        tracker = partial(Still, shift=np.full(2, shift))
        return study(SHORT.with_trackers(tracker), seeds=1, jobs=1, out="r.csv")

    assert not run(0).failures
    assert run(0).reused == 1
    assert rows("r.csv")[0]["replay"].startswith("No command")
    with pytest.raises(InputError, match="other settings"):
        run(1)


@pytest.mark.parametrize(
    "edit", [("capped", "999"), ("mean", "nan"), ("std", "0.1"), ("tracker", "x")]
)
def test_an_edited_row_is_named(command, edit):
    line = "study aircraft --set clock.frames=20 --seeds 1 --jobs 1 --out r.csv"
    command(line)
    whole, found = Path("r.csv").read_text(), rows("r.csv")
    found[1].update([edit])
    with Path("r.csv").open("w") as file:
        csv.writer(file).writerows([found[0], *(row.values() for row in found)])
    assert command(line).refused("line 3")
    assert command("report r.csv").refused("line 3")
    command(f"{line} --force")
    assert Path("r.csv").read_text() == whole


def test_a_file_in_use_is_refused():
    def second(_):
        with pytest.raises(InputError, match="in use"):
            study(SHORT, seeds=1, jobs=1, out="r.csv", force=True)

    study(SHORT, seeds=1, jobs=1, out="r.csv", progress=second)
    assert [path.name for path in Path().iterdir()] == ["r.csv"]


def test_a_folder_of_clips_is_an_axis(clip, command):
    Path("clips").mkdir()
    for name in "ab":
        shutil.copy(clip.path, f"clips/{name}.mkv")
        shutil.copy(clip.reference, f"clips/{name}.csv")
    assert_baseline("anchored", "clips", "base.json", seeds=1, update=True)
    assert_baseline("anchored", "clips", "base.json", seeds=1)
    assert command("run clips").refused("--set clip=a")
    assert_baseline("anchored", "clips", "base.json", seeds=1, settings={"clip": "a"}, update=True)
    assert_baseline("anchored", "clips", "base.json", seeds=1, settings={"clip": "b"})
    with pytest.raises(AssertionError, match=r"1 of 1 clips fail.\nOn b"):
        assert_tracks("anchored", "clips", seeds=1, settings={"clip": "b"}, max_error=1e-6)
    assert "b.mkv stands in" in " ".join(
        command("paper clips --set clip=b --seeds 1 --jobs 1").out.split()
    )
    Path("clips/c.mov").touch()
    Path("clips/convert.py").touch()
    note = "Left out of clips, for lack of a reference: c.mov\n"
    listed = command("list clips").out
    assert note in listed
    assert "clips: a, b" in " ".join(listed.split())
    Path("clips/a.mkv").write_text("no video")
    done = command("study clips --seeds 1 --jobs 1 --vary rbf.radius=1,2 --out r.csv")
    assert done.code == 0
    assert note in done.err
    found = rows("r.csv")
    assert {(row["clip"], bool(row["failure"])) for row in found} == {("a", True), ("b", False)}
    replayed = json.loads(command(found[-2]["replay"][9:] + " --json").out)
    assert replayed["trackers"]["anchored"]["mean"] == float(found[-2]["mean"])
    assert "anchored on b" in command("study clips --seeds 1 --jobs 1 --break marks.click=0,1").out


@pytest.mark.parametrize(("name", "basis"), [("rotation", "drift_onset"), ("aircraft", "onset")])
def test_where_the_oracle_drifts_the_verdict_rests_on_drift(command, name, basis):
    for line in (f"study {name} --seeds 1 --jobs 1", f"run {name}"):
        assert json.loads(command(f"{line} --json").out)["judged_by"] == basis
        assert ("oracle itself drifts" in command(line).out) == (basis != "onset")
