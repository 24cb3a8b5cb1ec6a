import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import av
import numpy as np
import pytest
import tifffile
from PIL import Image

import reports
import testbed
from reports.figures.run import run_figure
from reports.figures.style import thinned


def decoded(path):
    with av.open(path) as container:
        return [frame.to_ndarray(format="rgb24").astype(int) for frame in container.decode(video=0)]


def centre_of(weights):
    y, x = np.indices(weights.shape)
    return np.array([np.average(x, weights=weights), np.average(y, weights=weights)])


def test_the_overlay_rings_each_point_and_magnifies_it(clip):
    run = testbed.track_video(clip.path, {"a": (50, 50), "b": (190, 110)}, step=4)
    reports.write_overlay(run, "overlay.mp4")
    frames = decoded("overlay.mp4")
    assert len(frames) == 10
    zoom = 2  # a small picture is enlarged to 480 pixels
    for row in (0, 9):
        picture = frames[row][: zoom * clip.height, : zoom * clip.width]
        warmth = picture[..., 0] - picture[..., 2]
        for ring, truth in ((warmth, clip.first), (-warmth, clip.second)):
            centre = (centre_of((ring - 30).clip(0)) + 0.5) / zoom - 0.5
            assert centre == pytest.approx(truth(4 * row), abs=0.3)
        bright = frames[row].min(axis=2) > 200
        assert bright[:140, zoom * clip.width :].sum() > 2 * bright[:, : zoom * clip.width].sum()


def test_deep_footage_that_fills_little_of_its_range_keeps_its_contrast(clip):
    tifffile.imwrite("deep.tif", [clip.picture(n).astype(np.uint16) + 5000 for n in range(5)])
    reports.write_overlay(testbed.track_video("deep.tif", (50, 50)), "overlay.mp4")
    assert np.ptp(decoded("overlay.mp4")[0][200:250, 350:410, 1]) > 200


def test_figures_take_any_name_as_text(command, clip):
    name = "$\\nonsense{$ <b>--> \x1b[2J 尾"
    answer = command("track", clip.path, "--at", f"{name}=50,50", "--figure", "track.svg")
    assert answer.code == 0
    assert "\x1b" not in answer.err
    assert ElementTree.parse("track.svg").getroot().tag.endswith("svg")


def test_a_figure_plots_the_errors(clip):
    rows = (f"{n},{x + n / 10},{y}\n" for n, (x, y) in enumerate(clip.first(range(40))))
    Path("drifting.csv").write_text("frame,x,y\n" + "".join(rows))
    run = testbed.compare_tracks("drifting.csv", clip.reference)
    _, errors, _ = run_figure(run).axes
    assert errors.lines[0].get_ydata() == pytest.approx(np.arange(40) / 10)
    reports.write_figure(run, "figure.png")
    with Image.open("figure.png") as picture:
        assert picture.width > 2000


def test_thinning_a_long_series_keeps_its_spikes_and_gaps():
    values = np.zeros(100_001)
    values[[777, 100_000]], values[5000:6000] = (9, -3), np.nan
    frames, kept = thinned(np.arange(len(values)), values)
    assert len(kept) <= 2000
    assert (frames[kept == 9], frames[kept == -3]) == (777, 100_000)
    assert np.isnan(kept).any()


def test_a_plain_run_loads_no_library_for_pictures_or_studies():
    script = (
        "import sys; from scenarios.cli import main; main(['run', '--set', 'clock.frames=3']); "
        "sys.exit(' '.join({'matplotlib', 'jinja2', 'av', 'loky'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_overlay_is_in_the_footages_colours(colour_clip):
    reports.write_overlay(testbed.track_video(colour_clip, (40, 30)), "overlay.mp4")
    with av.open("overlay.mp4") as container:
        picture = next(container.decode(video=0)).to_ndarray(format="rgb24")
    assert picture[10, 10] == pytest.approx((200, 120, 40), abs=6)
