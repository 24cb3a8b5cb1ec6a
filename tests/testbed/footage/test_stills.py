"""TIFF stacks, folders of images and single pictures."""

import struct
import zlib

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps

from rbfcore.errors import InputError
from testbed.footage import open_footage, read_picture
from testbed.model.source import TruncatedError

STACK = np.random.default_rng(0).integers(477, 577, (6, 20, 30), np.uint16)
COLOUR = np.stack([STACK] * 3, -1)


def images(path):
    return np.array([frame.image for frame in open_footage(path).frames()])


def save_level(path, level, size=(30, 20)):
    Image.new("L", size, level).save(path)


@pytest.mark.parametrize(
    ("stored", "options"),
    [
        (STACK, {}),
        (STACK, {"byteorder": ">"}),
        (STACK, {"bigtiff": True}),
        (STACK, {"compression": "lzw"}),
        (STACK, {"tile": (16, 16), "compression": "zlib"}),
        (STACK, {"imagej": True}),
        (STACK, {"imagej": True, "truncate": True, "byteorder": ">"}),
        (STACK, {"truncate": True}),
        (STACK, {"ome": True, "metadata": {"axes": "TYX"}}),
        (~STACK, {"photometric": "miniswhite"}),
        (STACK.astype(np.float64), {}),
        (STACK.astype(np.int16), {}),
        (COLOUR, {"photometric": "rgb"}),
        (np.moveaxis(COLOUR, -1, 1), {"photometric": "rgb", "planarconfig": "separate"}),
    ],
)
def test_a_stack_keeps_its_levels(tmp_path, stored, options):
    path = tmp_path / "stack.TIF"
    tifffile.imwrite(path, stored, **options)
    assert np.array_equal(images(path), STACK)
    picked = list(open_footage(path).pick([4, 1, 99]))
    assert np.array_equal([frame.image for frame in picked], STACK[[1, 4]])
    assert picked[0].image.dtype in (np.uint16, np.float32)
    assert not picked[0].image.flags.writeable


def test_a_thumbnail_is_not_a_frame(tmp_path):
    with tifffile.TiffWriter(tmp_path / "stack.tif") as writer:
        for page in STACK:
            writer.write(page)
            writer.write(page[::4, ::4], subfiletype=1)
    assert np.array_equal(images(tmp_path / "stack.tif"), STACK)


@pytest.mark.parametrize("options", [{}, {"imagej": True}, {"ome": True}])
def test_channels_are_not_taken_for_frames(tmp_path, options):
    path = tmp_path / "channels.tif"
    tifffile.imwrite(path, STACK.reshape(3, 2, 20, 30), metadata={"axes": "TCYX"}, **options)
    with pytest.raises(InputError, match="2 channels: choose with --channel 0 or 1"):
        open_footage(path)


def test_times_are_real_only_from_a_rate_or_a_frame_interval(tmp_path):
    path = tmp_path / "stack.tif"
    tifffile.imwrite(path, STACK, imagej=True, metadata={"axes": "TYX", "fps": 7})
    assert not open_footage(path).timed
    assert next(open_footage(path, fps=4).pick([2])).time == 0.5
    tifffile.imwrite(path, STACK, imagej=True, metadata={"finterval": 20, "tunit": "ms"})
    assert open_footage(path).timed
    assert next(open_footage(path).pick([5])).time == pytest.approx(0.1)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_tags(tmp_path, orientation):
    picture = Image.fromarray((STACK[0] - 477).astype(np.uint8))
    exif = picture.getexif()
    exif[0x0112] = orientation
    upright = np.asarray(ImageOps.exif_transpose(picture))
    picture.save(tmp_path / "turned.png", exif=exif)
    assert np.array_equal(read_picture(tmp_path / "turned.png")[0], upright)
    tags = [(0x0112, "H", 1, orientation)]
    tifffile.imwrite(tmp_path / "turned.tif", np.asarray(picture), extratags=tags)
    assert np.array_equal(images(tmp_path / "turned.tif")[0], upright)


def test_a_folder_is_read_in_natural_order_without_its_strays(tmp_path):
    for number in (1, 2, 10, 100):
        save_level(tmp_path / f"shot-{number}.png", number)
    save_level(tmp_path / "preview.jpg", 0, (8, 8))
    for stray in ("notes.txt", "Thumbs.db", "._shot-1.png"):
        (tmp_path / stray).write_text("no picture")
    (tmp_path / "shot-3.png").mkdir()
    assert images(tmp_path)[:, 0, 0].tolist() == [1, 2, 10, 100]
    assert not open_footage(tmp_path).timed
    (tmp_path / "shot-3.png").rmdir()
    for number, even in ((10, 3), (100, 4)):  # a rate needs even numbering
        (tmp_path / f"shot-{number}.png").rename(tmp_path / f"shot-{even}.png")
    assert [frame.time for frame in open_footage(tmp_path, 10).frames(1, step=2)] == [0.1, 0.3]


def test_a_folder_named_by_decimal_times(tmp_path):
    for level, name in enumerate(["0.0", "0.05", "0.1", "0.15", "0.2", "10.0"]):
        save_level(tmp_path / f"t{name}.png", level)
    assert images(tmp_path)[:, 0, 0].tolist() == list(range(6))


@pytest.mark.parametrize("suffix", ["png", "tif", "pgm"])
def test_a_folder_of_deep_images(tmp_path, suffix):
    for number, page in enumerate(STACK):
        Image.fromarray(page).save(tmp_path / f"{number}.{suffix}")
    assert np.array_equal(images(tmp_path), STACK)


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ([], "no images"),
        (["left1.png", "left2.png", "right1.png", "right2.png"], "more than one series"),
        (["1.png", "1.jpg", "2.png", "2.jpg"], "in 2 formats"),
    ],
)
def test_a_folder_that_is_not_one_sequence(tmp_path, names, cause):
    for name in names:
        save_level(tmp_path / name, 0)
    with pytest.raises(InputError, match=cause):
        open_footage(tmp_path)


def test_a_folder_ends_at_an_image_that_does_not_fit_or_is_damaged(tmp_path):
    save_level(tmp_path / "0.png", 0)
    save_level(tmp_path / "1.png", 0, (8, 8))
    with pytest.raises(TruncatedError, match=r"after frame 0: 1\.png is 8×8"):
        images(tmp_path)
    (tmp_path / "1.png").write_bytes((tmp_path / "0.png").read_bytes()[:45])
    with pytest.raises(TruncatedError, match=r"after frame 0: .*1\.png"):
        images(tmp_path)


def test_a_sprite_with_a_palette_and_a_transparent_colour(tmp_path):
    sprite = Image.fromarray(np.array([[0, 1, 2]], np.uint8))
    sprite.putpalette([0, 0, 0, 255, 255, 255, 0, 255, 0])
    sprite.save(tmp_path / "sprite.png", transparency=0)
    grey, alpha = read_picture(tmp_path / "sprite.png")
    assert (grey.tolist(), alpha.tolist()) == ([[0, 255, 150]], [[0, 1, 1]])
    assert grey.dtype == alpha.dtype == np.float32


def test_a_deep_picture_is_scaled_to_255(tmp_path):
    Image.fromarray(np.array([[0, 1000, 65535]], np.uint16)).save(tmp_path / "deep.png")
    grey, alpha = read_picture(tmp_path / "deep.png")
    assert grey[0] == pytest.approx([0, 1000 / 257, 255])
    assert alpha.tolist() == [[1, 1, 1]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("side", [10_000, 60_000])
def test_a_picture_over_the_limit(tmp_path, side):
    path = tmp_path / "vast.png"
    save_level(path, 0)
    content = bytearray(path.read_bytes())
    struct.pack_into(">II", content, 16, side, side)
    struct.pack_into(">I", content, 29, zlib.crc32(content[12:29]))
    path.write_bytes(content)
    with pytest.raises(InputError, match=r"vast\.png.*limit"):
        read_picture(path)


def test_a_tiff_sprite(tmp_path):
    Image.fromarray(np.array([[[0, 255, 0, 51]]], np.uint8)).save(tmp_path / "sprite.tif")
    assert np.ravel(read_picture(tmp_path / "sprite.tif")) == pytest.approx([150, 0.2])


def test_a_damaged_picture_is_refused_without_a_library_printing(tmp_path, capfd):
    path = tmp_path / "damaged.tif"
    Image.fromarray(STACK[0]).save(path, compression="tiff_lzw")
    content = path.read_bytes()
    path.write_bytes(content[:20] + b"\xff" * 40 + content[60:])
    with pytest.raises(InputError, match=r"damaged\.tif"):
        read_picture(path)
    assert capfd.readouterr() == ("", "")


def test_a_page_with_no_pixels(tmp_path):
    path = tmp_path / "flat.tif"
    tifffile.imwrite(path, STACK[0], metadata=None)
    with tifffile.TiffFile(path, mode="r+") as tiff:
        tiff.pages.first.tags["ImageWidth"].overwrite(0)
    for read in (open_footage, read_picture):
        with pytest.raises(InputError, match="no pixels"):
            read(path)


@pytest.mark.parametrize(
    ("stems", "is_even"),
    [
        ("f1 f2 f3 f20 f21", False),
        ("cam2_1 cam2_2 cam2_4", False),
        ("t0.1 t0.2 t0.5", False),
        ("f5 f10 f15", True),
        ("ms0 ms33 ms67 ms100", True),
        ("7_1059 8_1100 9_1101", True),
        ("only1", True),
        ("a b", True),
    ],
)
def test_a_rate_is_refused_for_images_whose_numbers_jump(tmp_path, stems, is_even):
    for stem in stems.split():
        save_level(tmp_path / f"{stem}.png", 0)
    assert not open_footage(tmp_path).timed
    if is_even:
        assert open_footage(tmp_path, 25).timed
    else:
        with pytest.raises(InputError, match="jumps from"):
            open_footage(tmp_path, 25)
