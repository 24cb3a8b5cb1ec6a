"""Channels, series, times and calibration of stacks, and folders of them."""

import re

import numpy as np
import pytest
import tifffile
from PIL import Image

from rbfcore.errors import InputError
from testbed.footage import open_footage
from testbed.model.source import TruncatedError


def numbered(*shape, start=0):
    """Planes whose level is their place in the file."""
    levels = start + np.arange(np.prod(shape), dtype=np.uint8).reshape(shape)
    return np.tile(levels[..., None, None], (20, 30))


def write(path, planes, axes, kind="shaped", **metadata):
    options = {} if kind == "shaped" else {kind: True}
    metadata = {"axes": axes + "YX", **metadata}
    tifffile.imwrite(path, planes, photometric="minisblack", metadata=metadata, **options)
    return path


def levels(path, **choices):
    return [frame.image[:, :][0, 0] for frame in open_footage(path, **choices).frames()]


def times(path, **choices):
    footage = open_footage(path, **choices)
    return [frame.time for frame in footage.frames()] if footage.timed else None


@pytest.mark.parametrize("kind", ["shaped", "imagej", "ome"])
def test_a_channel_and_a_depth_are_chosen(tmp_path, kind):
    path = write(tmp_path / "a.tif", numbered(4, 3, 2), "TZC", kind)
    with pytest.raises(InputError, match=r"3 depths at each time: .*--series 0 \(.*z0\), 1"):
        open_footage(path)
    with pytest.raises(InputError, match="2 channels: choose with --channel 0 or 1"):
        open_footage(path, series="2")
    assert levels(path, series="2", channel="1") == [5, 11, 17, 23]


def test_channels_answer_to_their_names(tmp_path):
    path = write(tmp_path / "a.tif", numbered(2, 3), "CT", "ome", Channel={"Name": ["DAPI", "GFP"]})
    assert levels(path, channel="gfp") == [3, 4, 5]
    with pytest.raises(InputError, match=r"no channel 'red': choose 0 \(DAPI\) or 1 \(GFP\)"):
        open_footage(path, channel="red")


def test_channels_stored_as_samples(tmp_path):
    planes = np.moveaxis(numbered(3, 2), 1, -1)
    tifffile.imwrite("a.tif", planes, photometric="minisblack", planarconfig="contig")
    assert levels(tmp_path / "a.tif", channel="1") == [1, 3, 5]


@pytest.mark.parametrize("choice", [{"channel": "red"}, {"channel": "1"}, {"series": "1"}])
def test_a_choice_that_cannot_be_met(tmp_path, clips, choice):
    video = clips.write("grey.mkv", [0], "ffv1", pix_fmt="gray")
    for path in (write(tmp_path / "a.tif", numbered(2), "T"), tmp_path, video):
        with pytest.raises(InputError, match="only one, so leave out"):
            open_footage(path, **choice)


def test_unnamed_axes_are_not_guessed(tmp_path):
    tifffile.imwrite("a.tif", numbered(5, 2))
    with pytest.raises(InputError, match="which axis is time"):
        open_footage(tmp_path / "a.tif")


def test_arrays_written_in_turn_are_series_or_one_recording(tmp_path):
    for start in (0, 2):
        tifffile.imwrite("a.tif", numbered(2, start=start), append=True)
    with pytest.raises(InputError, match=r"--series 0, 1 or 2 \(joined\)"):
        open_footage(tmp_path / "a.tif")
    assert levels(tmp_path / "a.tif", series="joined") == [0, 1, 2, 3]


def test_a_cut_hyperstack_keeps_its_channels(tmp_path):
    path = write(tmp_path / "a.tif", numbered(6, 2), "TC", "imagej")
    path.write_bytes(path.read_bytes()[:4500])
    seen = []
    with pytest.raises(TruncatedError):
        seen.extend(frame.image[0, 0] for frame in open_footage(path, channel="1").frames())
    assert seen == [1, 3, 5]


@pytest.mark.parametrize(
    ("units", "size"),
    [
        (r"\u00B5sec \u03BCs us usec microseconds", 1e-6),
        ("ms msec MS millisecond", 1e-3),
        ("ns nsec", 1e-9),
        ("s sec Seconds", 1),
        ("min minutes", 60),
        ("h hr hour", 3600),
        ("d day", 86400),
    ],
)
def test_units_of_time(tmp_path, units, size):
    for unit in units.split():
        path = write(tmp_path / "a.tif", numbered(2), "T", "imagej", finterval=5, tunit=unit)
        assert times(path) == pytest.approx([0, 5 * size])


def test_an_unknown_unit_is_named(tmp_path):
    path = write(tmp_path / "a.tif", numbered(2), "T", "imagej", finterval=5, tunit="beats")
    assert times(path) is None
    assert "'beats'" in open_footage(path).notes()[0]


def test_each_planes_own_time_comes_before_the_increment(tmp_path):
    plane = {"DeltaT": [10, 11, 20, 22, 50, 53], "DeltaTUnit": ["µs"] * 6}
    path = write(tmp_path / "a.tif", numbered(3, 2), "TC", "ome", Plane=plane, TimeIncrement=1)
    assert times(path, channel="1") == pytest.approx([0, 11e-6, 42e-6])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, None),
        ({"resolution": (72, 72), "resolutionunit": "inch"}, None),
        ({"resolution": (200, 100), "resolutionunit": "inch"}, (0.005, 0.01, "inch", (0, 0))),
        (
            {"imagej": True, "resolution": (2, 4), "metadata": {"unit": r"\u00B5m", "xorigin": 3}},
            (0.5, 0.25, "µm", (3, 0)),
        ),
        ({"imagej": True, "metadata": {"unit": "mm", "inverty": True}}, (1, -1, "mm", (0, 19))),
        (
            {"ome": True, "metadata": {"PhysicalSizeX": 0.2, "PhysicalSizeY": 0.1}},
            (0.2, 0.1, "µm", (0, 0)),
        ),
    ],
)
def test_calibration(tmp_path, options, expected):
    tifffile.imwrite("a.tif", numbered(2), **options)
    footage = open_footage(tmp_path / "a.tif")
    assert footage.calibration == expected
    assert footage.pixel_aspect == (abs(expected[0] / expected[1]) if expected else 1)


def test_a_lookup_table_is_only_for_display_but_a_palette_is_the_picture(tmp_path):
    ramp = np.tile(np.arange(255, -1, -1, dtype=np.uint16) * 257, (3, 1))
    tifffile.imwrite("table.tif", numbered(2), imagej=True, colormap=ramp)
    assert levels(tmp_path / "table.tif") == [0, 1]
    tifffile.imwrite("palette.tif", numbered(2), colormap=ramp)
    assert levels(tmp_path / "palette.tif") == [65535, 65278]


def test_a_folder_of_stacks_is_one_recording(tmp_path):
    for n, name in enumerate(["rec.tif", "rec_1.tif", "rec_2.tif"]):
        write(tmp_path / name, numbered(2, 2, start=4 * n), "TC", "imagej", finterval=2)
    assert levels(tmp_path, channel="1") == [1, 3, 5, 7, 9, 11]
    assert times(tmp_path, channel="1") == [0, 2, 4, 6, 8, 10]
    picked = open_footage(tmp_path, channel="0").pick([1, 4, 9])
    assert [frame.image[0, 0] for frame in picked] == [2, 8]


def test_a_folder_ends_before_a_stack_that_cannot_be_read(tmp_path):
    for n in range(3):
        write(tmp_path / f"{n}.tif", numbered(2), "T")
    (tmp_path / "1.tif").write_bytes(b"")
    with pytest.raises(TruncatedError, match=r"after frame 1: .*1\.tif is empty"):
        levels(tmp_path)


def test_an_ome_file_that_has_lost_its_description(tmp_path):
    path = write(tmp_path / "a.ome.tif", numbered(6, 2), "TC", "ome")
    path.write_bytes(path.read_bytes()[:4500])
    with pytest.raises(InputError, match="lost the description"):
        open_footage(path)


@pytest.mark.parametrize("suffix", ["gif", "png", "webp"])
def test_a_folder_of_animations(tmp_path, suffix):
    for n in range(2):
        first, *rest = map(Image.fromarray, 20 * numbered(3, start=3 * n))
        first.save(f"{n}.{suffix}", save_all=True, append_images=rest, duration=40, lossless=True)
    assert levels(tmp_path) == [0, 20, 40, 60, 80, 100]
    assert times(tmp_path) == pytest.approx(np.arange(6) * 0.04)
    assert times(tmp_path / f"1.{suffix}") == pytest.approx([0, 0.04, 0.08])


def test_a_folder_with_the_channels_of_one_time_in_each_file(tmp_path):
    for n in range(3):
        write(tmp_path / f"{n}.tif", numbered(2, start=2 * n), "C", "imagej")
    assert levels(tmp_path, channel="1") == [1, 3, 5]


def test_channels_in_the_files_names(tmp_path):
    for time, channel in np.ndindex(3, 2):
        Image.new("L", (30, 20), 2 * time + channel).save(f"a_t{time}_c{channel + 1}.png")
    with pytest.raises(InputError, match=r"--channel 0 \(c1\) or 1 \(c2\)"):
        open_footage(tmp_path)
    assert levels(tmp_path, channel="C2") == [1, 3, 5]


def test_an_ome_set_is_read_only_from_the_files_named(tmp_path):
    links = "".join(
        f'<TiffData FirstT="{2 * n}" IFD="0" PlaneCount="4">'
        f'<UUID FileName="{name}.ome.tif">{name}</UUID></TiffData>'
        for n, name in enumerate("ba")
    )
    for n, name in enumerate("ba"):
        xml = (
            f'<?xml version="1.0"?><OME xmlns="ome" UUID="{name}"><Image><Pixels SizeX="30" '
            f'SizeY="20" SizeC="2" SizeZ="1" SizeT="4" DimensionOrder="XYCZT">{links}'
            "</Pixels></Image></OME>"
        )
        planes = numbered(2, 2, start=4 * n)
        tifffile.imwrite(f"{name}.ome.tif", planes, description=xml, metadata=None, ome=False)
    assert levels(tmp_path, channel="1") == [1, 3, 5, 7]
    assert levels(tmp_path / "a.ome.tif", channel="1") == [5, 7]
    assert "2 of its 4 frames" in open_footage(tmp_path / "a.ome.tif", channel="1").notes()[0]


def test_other_programs_files(shared):
    files = shared / "faults" / "files"
    assert len(levels(files / "split_recording")) == 30
    for name, choice in (("two_channels_and_overview", "channel"), ("two_positions", "series")):
        with pytest.raises(InputError, match=re.escape(f"--{choice} 0")):
            open_footage(files / f"{name}.ome.tif")
        assert len(levels(files / f"{name}.ome.tif", **{choice: "1"})) == 4
    table = files / "imagej_lookup_table.tif"
    assert np.array_equal([f.image for f in open_footage(table).frames()], tifffile.imread(table))
    assert times(files / "imagej_microseconds.tif")[1] == pytest.approx(1e-4)
    assert times(files / "time_lapse.ome.tif")[1] == pytest.approx(2e-3)
    upper, lower = np.split(next(open_footage(files / "bottom_up.cine").frames()).image, 2)
    assert lower.mean() / upper.mean() == pytest.approx(6, abs=0.5)
