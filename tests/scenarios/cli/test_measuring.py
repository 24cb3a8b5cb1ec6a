"""Real units: rulers, calibrations, Tracker's archives, and DeepLabCut's layout."""

import gc
import io
import tempfile
import zipfile
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest
import tifffile
from PIL import Image

import testbed
from rbfcore.errors import InputError
from reports.figures.run import run_figure
from testbed.footage import open_footage
from testbed.io.marks import read_points, read_reference
from testbed.io.marks.tracker_project import open_projects
from testbed.io.tables import track_lines
from testbed.model.axes import WorldAxes
from testbed.model.motion import measured

G = 9.80665
REAL = ("world_x", "world_y", "vx", "vy")


def columns(answer, *names):
    table = answer.table()
    return np.array([[cell or "nan" for cell in table[name]] for name in names], float).T


def gravity(times, vy):
    known = ~np.isnan(vy)
    return -np.polyfit(times[known], vy[known], 1)[0]


def project(video="v/glide.mkv", delta_t=40, keys=((100.5, 60.5, 0, 50, 50),), size=(240, 160)):
    def properties(**values):
        return "".join(f'<property name="{n}">{value}</property>' for n, value in values.items())

    def part(name, content):
        return f'<property name="{name}"><object>{content}</object></property>'

    names = ("xorigin", "yorigin", "angle", "xscale", "yscale")
    frames = (
        part(f"[{n}]", properties(**dict(zip(names, key, strict=True))))
        for n, key in enumerate(keys)
    )
    clip = part("video", properties(path=video)) + properties(startframe=1, stepsize=2, stepcount=3)
    return (
        '<object class="org.opensourcephysics.cabrillo.tracker.TrackerPanel">'
        + properties(width=size[0], height=size[1], length_unit="cm")
        + part("videoclip", clip)
        + part("clipcontrol", properties(delta_t=delta_t))
        + part("coords", properties(framedata="".join(frames)))
        + "</object>"
    )


def pack(members):
    with zipfile.ZipFile("lab.trz", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


@pytest.fixture
def track(command, clip):
    """Tracks the first blotch, which moves 1.25 px right and 0.5 px down in each 0.04 s."""
    return lambda *more, video=clip.path: command(
        "track", video, "--at", "50,50", "--end", 9, *more
    )


def test_a_line_through_vy_gives_g_on_a_simulated_throw(command):
    scene = {"model": "ball", "tag": "centre", "flight": "throw", "size": 22, "length": 0.22}
    scene |= {"throw_speed": 5, "throw_angle": 65}
    changes = [word for key, value in scene.items() for word in ("--set", f"target.{key}={value}")]
    assert not command(
        "export", "plain", *changes, "--set", "clock.frames=26", "--out", "a.mp4"
    ).code
    x, y = read_reference(Path("a.reference.csv")).xy[0]
    answer = command("track", "a.mp4", "--at", f"{x},{y}", "--ruler", "0,0,300,400=5m")
    times, vx, vy = columns(answer, "time", "vx", "vy").T
    assert gravity(times, vy) == pytest.approx(G, rel=0.005)
    assert np.nanmean(abs(vx)) == pytest.approx(5 * np.cos(np.radians(65)), rel=0.005)


def test_one_click_in_a_tracker_archive_gives_the_g_of_its_own_marks(command, shared):
    archive = shared / "formats/BallToss.trz"
    heights = -read_reference(archive).xy[:, 1] / 398.70891559670895  # the project's scale
    theirs = gravity(0.066 * np.arange(9), (heights[2:] - heights[:-2]) / 0.132)
    answer = command("track", archive, "--start", 2, "--at", "130.78,207.36")
    assert not np.isnan(columns(answer, "vy")[1:-1]).any()
    assert gravity(*columns(answer, "time", "vy").T) == pytest.approx(theirs, rel=0.01)


def test_a_projects_axes_give_the_table_that_tracker_exported(shared):
    class Footage:
        shape, pixel_aspect = (1080, 1920), 1

    file = shared / "formats/circular_motion.trk"
    with open_projects(file) as (found,):
        axes = found.axes(Footage)
    exported = np.loadtxt(shared / "formats/circular_motion_export.txt")[:, 1:]
    marks = read_reference(file, "mass A").xy[: len(exported)]
    assert axes.place(marks) == pytest.approx(exported, abs=1e-6)


def test_a_ruler_adds_four_columns_and_changes_no_other(track):
    plain, answer = (
        track("--at", "b=190,110"),
        track("--at", "b=190,110", "--ruler", "10,10,10,110=50 cm"),
    )
    assert [*answer.table()] == [*plain.table(), *REAL]
    assert plain.table().items() <= answer.table().items()
    found = columns(answer, *REAL)
    assert found[4] == pytest.approx([55 / 2, (159 - 52) / 2, 15.625, -6.25], abs=0.3)
    assert np.isnan(found[:, 2]).tolist() == [True, *[False] * 8, True] * 2
    assert "in cm" in answer.err
    Path("track.csv").write_text(answer.out)
    assert read_reference(Path("track.csv"), "b").xy[0].tolist() == [190, 110]


def test_the_axis_turns_anticlockwise_about_the_origin(track):
    answer = track("--ruler", "0,0,100,0=100m", "--origin", "50,60", "--axis", 90)
    # x now points up the picture, and y to its left.
    assert columns(answer, *REAL)[4] == pytest.approx([8, -5, -12.5, -31.25], abs=0.6)


def test_a_ruler_respects_pixels_that_are_not_square(track, clip):
    with av.open("wide.mp4", "w") as container:
        stream = container.add_stream("libx264", rate=25, options={"crf": "0"})
        stream.cctx.width, stream.cctx.height, stream.cctx.sample_aspect_ratio = (
            240,
            160,
            Fraction(2),
        )
        for n in range(10):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(clip.picture(n), "gray")))
        container.mux(stream.encode())
    answer = track("--ruler", "0,0,15,40=50m", "--origin", "40,50", "--axis", 45, video="wide.mp4")
    # As it is shown, the ruler is 30 by 40, and the click is 20 to the right of the origin.
    assert columns(answer, *REAL)[0, :2] == pytest.approx([200**0.5, -(200**0.5)], abs=1e-3)


def test_velocities_follow_uneven_timestamps_and_are_empty_beside_a_loss():
    times = np.cumsum(np.random.default_rng(0).uniform(0.02, 0.05, 12))
    pixels = np.c_[3 * times, G / 2 * times**2]
    pixels[6] = np.nan
    axes = WorldAxes(pixel_width=1, pixel_height=1, unit="m", origin=(0, 0))
    expected = np.c_[np.full(12, 3), -G * times]
    expected[[0, 5, 6, 7, 11]] = np.nan
    assert measured(axes, times, pixels).velocity == pytest.approx(expected, nan_ok=True)


def test_short_times_and_small_lengths_keep_their_digits(track):
    found = columns(track("--fps", 3e6, "--ruler", "0,0,100,0=1e-7m"), "time", "world_x", "vx")
    assert found[4] == pytest.approx([4 / 3e6, 55e-9, 1.25e-9 * 3e6], rel=0.02)
    assert found[1, 0] == pytest.approx(1 / 3e6, rel=0.002)


def test_a_stack_brings_its_calibration_unless_that_is_only_dots_an_inch(track, clip):
    pictures = np.array([clip.picture(n) for n in range(10)])
    meta = {"unit": "um", "axes": "TYX", "finterval": 2}
    tifffile.imwrite("cells.tif", pictures, imagej=True, resolution=(4, 2), metadata=meta)
    found = columns(track(video="cells.tif"), *REAL)[4]
    assert found == pytest.approx([55 / 4, 107 / 2, 1.25 / 8, -0.5 / 4], abs=0.02)
    assert columns(track("--ruler", "cells.tif"), "world_x")[0] == 12.5
    assert "vx" not in track("--ruler", "none", video="cells.tif").table()

    tifffile.imwrite("scan.tif", pictures, resolution=(100, 100), resolutionunit="inch")
    assert "vx" not in track(video="scan.tif").table()
    untimed = track("--ruler", "scan.tif", video="scan.tif")
    assert (columns(untimed, "world_x")[0], set(untimed.table()["vx"])) == (0.5, {""})
    assert "--fps" in untimed.err


def test_a_tracker_archive_is_footage_on_its_projects_clock_and_axes(track, clip, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(Path("temporary").absolute()))
    Path("temporary").mkdir()
    pack({"a.trk": project(delta_t=4), "v/glide.mkv": clip.path.read_bytes()})
    answer = track(video="lab.trz")
    assert columns(answer, "time", *REAL)[4] == pytest.approx(
        [0.016, -0.9, 0.16, 6.25, -2.5], rel=0.05
    )
    assert columns(track("--fps", 10, video="lab.trz"), "time")[4] == 0.4
    beside = track("--ruler", "lab.trz")
    assert columns(beside, "time", *REAL)[0, :3].tolist() == [0, -1, 0.2]
    assert "add --fps 250" in beside.err
    gc.collect()
    assert not list(Path("temporary").iterdir())


def test_an_archive_may_hold_pictures_or_several_projects(track, clip):
    members = {"a.trk": project("v/f0.png", 500), "b.trk": project("gone.mp4")}
    for n in range(11):
        Image.fromarray(clip.picture(n)).save(file := io.BytesIO(), "PNG")
        members[f"v/f{n}.png"] = file.getvalue()
    pack(members)
    assert track(video="lab.trz").refused("2 projects: choose with --series")
    assert columns(track("--series", "a", video="lab.trz"), "time", "x")[8] == pytest.approx(
        [4, 60], abs=0.1
    )
    assert track("--series", "b", video="lab.trz").refused("holds no video")
    pack({"a.trk": project(), "v/glide.mkv": "no video"})
    with pytest.raises(InputError, match=r"^v/glide.mkv in lab.trz is not a video"):
        open_footage(Path("lab.trz"))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"keys": [(1, 2, 0, 50, 50), (3, 2, 0, 50, 50)]}, "axes move"),
        ({"keys": [(1, 2, 0, 0, "nan")]}, "damaged"),
        ({"size": (320, 240)}, "320×240"),
    ],
)
def test_a_calibration_that_would_mislead_is_not_used(track, clip, changes, cause):
    pack({"a.trk": project(**changes), "v/glide.mkv": clip.path.read_bytes()})
    assert track("--ruler", "lab.trz").refused(cause)
    answer = track(video="lab.trz")
    assert (answer.code, "vx" in answer.table(), cause in answer.err) == (0, False, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--ruler 1,2,3=1m", "X1,Y1,X2,Y2=LENGTH"),
        ("--ruler 1,2,30,40", "has no length"),
        ("--ruler 1,2,30,40=0m", "length is above 0"),
        ("--ruler 1,2,30,40=0,5m", "=0.5m"),
        ("--ruler 1,2,1,2=1m", "under a pixel apart"),
        ("--ruler 1,2,nan,2=1m", "outside the 240×160"),
        ("--ruler absent.trk", "no such file"),
        ("--ruler plain.trk", "holds no calibration"),
        ("--ruler plain.trk --html plain.trk --force", "is an input"),
        ("--origin 1,2", "need a scale"),
        ("--ruler 1,2,30,40=1m --origin 1", "--origin takes X,Y"),
        ("--ruler 1,2,30,40=1m --axis nan", "ordinary numbers"),
        ("--layout deeplabcut --fields", "one row a frame"),
    ],
)
def test_bad_measuring_options_get_one_line(track, options, cause):
    Path("plain.trk").write_text(project(keys=[(120, 80, 0, 1, 1)]))
    assert track(*options.split()).refused(cause)


def test_a_saved_run_keeps_its_units_and_its_figure_shows_them_against_time(clip):
    run = testbed.track_video(clip.path, (50, 50), ruler="0,0,100,0=2m", origin=(50, 50), end=9)
    testbed.save_run(run, "a.rbfrun")
    again = testbed.load_run("a.rbfrun")
    assert list(track_lines(again)) == list(track_lines(run))
    panels = {axes.get_ylabel(): axes for axes in run_figure(again).axes[1:]}
    times, vy = panels["vy, m/s"].lines[0].get_data()
    assert times == pytest.approx(np.arange(10) / 25)
    assert vy[1:-1] == pytest.approx(np.full(8, -0.25), abs=0.02)
    assert (panels[""].get_xlabel(), panels["y, m"].yaxis_inverted()) == ("time, s", False)


def test_deeplabcuts_layout_has_a_row_for_every_frame_and_reads_back(command, clip):
    points = ["--at", "=a=52.5,51", "--at", "b=188.5,110.5", "--start", 2, "--step", 2]
    answer = command("track", clip.path, *points, "--layout", "deeplabcut", "--out", "dlc.csv")
    lines = Path("dlc.csv").read_text().splitlines()
    assert lines[1] == "bodyparts,'=a,'=a,'=a,b,b,b"
    assert [line.partition(",")[0] for line in lines[3:]] == [str(n) for n in range(39)]
    assert "25 frames a second" in " ".join(answer.err.split())
    found = read_points(Path("dlc.csv"))
    assert found["=a"].xy == pytest.approx(clip.first(range(2, 40, 2)), abs=0.1)
