"""Colour, and the depth of colour pictures."""

import struct

import av
import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image

from testbed.footage import open_footage, read_colour_picture, read_picture

BLOCKS = np.random.default_rng(0).integers(20, 236, (4, 6, 3), np.uint8)
RGB = BLOCKS.repeat(16, 0).repeat(16, 1)
MIDDLES = np.s_[8::16, 8::16]


def write(path, codec, pix_fmt, matrix=None, tag=2, levels=1, turn=0):
    frame = av.VideoFrame.from_ndarray(RGB, "rgb24").reformat(
        format=pix_fmt, dst_colorspace=matrix, dst_color_range=levels
    )
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, rate=25)
        stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = 96, 64, pix_fmt
        stream.cctx.colorspace, stream.cctx.color_range = tag, levels
        if turn:
            stream.set_display_rotation(turn)
        container.mux(stream.encode(frame) + stream.encode())
    return path


def first(path, **choices):
    return next(open_footage(path, **choices).frames())


@pytest.mark.parametrize(
    ("white", "encoding"),
    [
        (255, ("ffv1", "yuv420p", "itu709", 1)),
        (255, ("ffv1", "yuv411p", "itu601", 6, 2)),
        (255, ("ffv1", "yuv444p")),
        (1023, ("ffv1", "yuv422p10le", "bt2020", 9)),
        (255, ("ffv1", "bgr0", None, 0, 2)),
        (65535, ("ffv1", "gbrp16le", None, 0, 2)),
    ],
)
def test_video_has_the_colours_that_were_written(tmp_path, white, encoding):
    path = write(tmp_path / "a.mkv", *encoding)
    assert first(path).colour[MIDDLES] / white == pytest.approx(BLOCKS / 255, abs=0.012)
    assert first(path, channel="Blue").image[MIDDLES] / white == pytest.approx(
        BLOCKS[..., 2] / 255, abs=0.012
    )


@pytest.mark.parametrize("turn", [0, 90, 180])
@pytest.mark.parametrize("interlaced", [None, "bottom"])
def test_a_window_is_the_same_crop_of_the_whole(tmp_path, turn, interlaced):
    frame = first(write(tmp_path / "a.mp4", "libx264", "yuv420p", turn=turn), interlaced=interlaced)
    assert frame.colour[MIDDLES] == pytest.approx(np.rot90(BLOCKS, turn // 90).astype(int), abs=20)
    random = np.random.default_rng(0)
    for picture in (frame.image, frame.colour, (frame.second_field or frame).colour):
        whole = picture[:, :]
        assert whole.shape == picture.shape
        for _ in range(100):
            window = tuple(
                slice(*random.integers(-20, 110, 2), random.choice([1, 1, 2, 3, -1])) for _ in "yx"
            )
            assert np.array_equal(picture[window], whole[window])


@pytest.mark.parametrize("suffix", ["png", "gif", "tif", "jpg"])
def test_stills_have_colour_unless_they_are_grey(tmp_path, suffix):
    path = tmp_path / f"0.{suffix}"
    Image.fromarray(RGB).save(path)
    assert first(tmp_path).colour[MIDDLES] == pytest.approx(BLOCKS.astype(int), abs=6)
    assert np.array_equal(read_colour_picture(path)[0], first(tmp_path).colour[:, :])
    Image.fromarray(RGB[..., 0]).save(path)
    assert first(tmp_path).colour is None


@pytest.mark.parametrize(("suffix", "samples"), [("png", 2), ("png", 3), ("png", 4), ("ppm", 3)])
def test_deep_colour_keeps_its_depth(tmp_path, suffix, samples):
    grey = np.random.default_rng(0).integers(477, 577, (20, 30), np.uint16)
    stored, path = np.dstack([grey] * samples), tmp_path / f"0.{suffix}"
    portable = b"P6 30 20 65535\n" + stored.astype(">u2").tobytes()
    path.write_bytes(imagecodecs.png_encode(stored) if suffix == "png" else portable)
    assert np.array_equal(first(tmp_path).image, grey)
    assert np.array_equal(first(tmp_path).rgb(), np.dstack([grey] * 3))
    assert read_picture(path)[0] == pytest.approx(grey / 257)


def test_a_stack_gives_one_primary(tmp_path):
    tifffile.imwrite("a.tif", np.stack([RGB] * 2))
    assert np.array_equal(first(tmp_path / "a.tif", channel="green").image[:, :], RGB[..., 1])


def test_grey_video_stored_bottom_up(clips):
    picture = clips.picture(5)
    path = clips.write("flip.avi", [0], "rawvideo", pix_fmt="gray", pictures=[picture])
    content = bytearray(path.read_bytes())
    # FFmpeg reads this mark, after the bitmap's header, as rows that run upward.
    at = content.index(b"strf")
    (size,) = struct.unpack_from("<I", content, at + 4)
    junk = content.index(b"JUNK", at)
    (spare,) = struct.unpack_from("<I", content, junk + 4)
    struct.pack_into("<I", content, junk + 4, spare - 10)
    del content[junk + 8 : junk + 18]
    content[at + 8 + size : at + 8 + size] = b"\0BottomUp\0"
    struct.pack_into("<I", content, at + 4, size + 10)
    path.write_bytes(content)
    assert np.array_equal(first(path).image, picture[::-1])
