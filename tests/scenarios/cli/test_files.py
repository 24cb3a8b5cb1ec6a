import json
from pathlib import Path

import av
import numpy as np
import pytest

from testbed import Camera, Clock, Scenario, Target
from testbed.engine.export import export_scene
from testbed.footage import open_footage
from testbed.io.marks import read_reference
from testbed.world import open_scene


def test_convert_gives_our_frames_and_pixels(command, shared):
    labels = shared / "formats" / "deeplabcut_labels.csv"
    answer = command("convert", labels, "--point", "Hand")
    assert list(answer.table()) == ["frame", "x", "y"]
    assert answer.table()["frame"][0] == "5"
    assert answer.xy()[0] == pytest.approx([185.25, 610.36], abs=0.01)
    assert command("convert", labels).refused("--point")


def test_convert_keeps_hidden_frames_and_never_replaces_its_input(command):
    Path("in.csv").write_text("Frame;X;Y\n3;1,5;2,25\n4;;\n")
    assert command("convert", "in.csv").out == "frame,x,y\n3,1.5000,2.2500\n4,,\n"
    assert command("convert", "in.csv", "--out", "in.csv", "--force").refused("is an input")


def test_score_measures_a_track_that_is_wrong_in_known_ways(command, clip):
    rows = ["frame,x,y,status", "0,0,0,marked", "1,,,lost", "2,,,"]
    for n in range(3, 38):
        x, y = clip.first(n) + ((0.5, -0.25) if n < 20 else (3, -0.25))
        rows.append(f"{n},{x},{y},tracked")
    Path("theirs.csv").write_text("\n".join(rows))
    answer = command("score", "theirs.csv", "--reference", clip.reference, "--json")
    found = json.loads(answer.out)["trackers"]["theirs"]
    assert found["mean"] == pytest.approx((17 * 0.75 + 18 * 3.25) / 35)
    assert (found["max"], found["lost"], found["missed"], found["drift_onset"]) == (3.25, 4, 0, 20)
    assert "no row for 2 of the reference's frames" in answer.err

    options = ["--reference", clip.reference, "--details", "--html", "score.html"]
    answer = command("score", "theirs.csv", clip.reference, *options)
    assert "theirs follows the tag until frame 20," in answer.out
    assert "truth follows the tag to the end" in answer.out
    assert answer.code == 0


def test_score_refuses_a_track_that_shares_no_frame_with_the_reference(command, clip):
    Path("late.csv").write_text("frame,x,y\n100,1,1\n")
    assert command("score", "late.csv", "--reference", clip.reference).refused("none of the")


@pytest.mark.parametrize(("width", "height", "fps"), [(160, 120, 29.97), (161, 119, 20_000)])
def test_a_lossless_export_reads_back_exactly(width, height, fps):
    scenario = Scenario(
        target=Target(size=40, roam=10),
        camera=Camera(width=width, height=height, noise=80),  # reaches black and white
        clock=Clock(frames=5, fps=fps),
    )
    export_scene(scenario, 3, "scene.mp4", "scene.csv", crf=0)
    scene, frames = open_scene(scenario, 3), list(open_footage(Path("scene.mp4")).frames())
    for read, drawn in zip(frames, scene.frames(), strict=True):
        assert np.array_equal(read.image, drawn.image[:, :])
        assert read.time == pytest.approx(drawn.time)
    assert read_reference(Path("scene.csv")).xy == pytest.approx(scene.truth.xy, abs=1e-4)
    with av.open("scene.mp4") as container:
        shown = next(container.decode(video=0)).to_ndarray(format="rgb24")
    assert shown[..., 1] == pytest.approx(frames[0].image.astype(int), abs=1), (
        "as a player shows it"
    )


def test_an_export_serves_as_a_recording(command):
    assert command("export", "blob", "--out", "a.mp4", "--set", "clock.frames=12").code == 0
    answer = command("run", "a.mp4", "--reference", "a.reference.csv", "--json")
    assert json.loads(answer.out)["trackers"]["anchored"]["mean"] < 0.5
    assert command("export", "--out", "b.mp4", "--reference", "a.reference.csv").refused("--force")
    assert command("export", "--out", "b.mp4", "--crf", 99).refused("crf")
    assert not Path("b.mp4").exists()


def test_score_counts_absent_rows_as_lost_unless_their_frames_are_left_out(command, clip):
    header, *rows = clip.reference.read_text().splitlines()
    Path("short.csv").write_text("\n".join([header, *rows[:8]]))
    Path("stepped.csv").write_text("\n".join([header, *rows[1::2]]))

    def scored(name, options=""):
        done = command(f"score {name}.csv --reference {clip.reference} --json {options}")
        found = json.loads(done.out)["trackers"][name]
        return found["capped"], found["lost"], found["drift_onset"], found["continuous"]

    assert scored("short") == (pytest.approx(16 * 32 / 40), 32, 8, False)
    assert scored("short", "--end 7") == (0, 0, None, True)
    assert scored("stepped") == (8, 20, None, False)
    assert scored("stepped", "--start 1 --step 2") == (0, 0, None, True)
    said = " ".join(command("score", "stepped.csv", "--reference", clip.reference).out.split())
    assert "but is lost in 20 frames" in said
    assert "latency" not in said


@pytest.mark.parametrize("text", ["0,463.99,228.45\n", "frame,nose_x,nose_y\n0,1,2\n"])
def test_convert_names_the_header_to_add(command, text):
    Path("in.csv").write_text(text)
    answer = command("convert in.csv")
    assert answer.refused("frame,x,y")
    assert ".trk" not in answer.err
