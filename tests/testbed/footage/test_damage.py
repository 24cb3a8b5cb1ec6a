"""Damaged footage gives its good frames and then says where it ended."""

import re
import struct

import av
import numpy as np
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from rbfcore.errors import InputError
from testbed.footage import open_footage
from testbed.model.source import TruncatedError

COUNT = 100
B_FRAMES = {"x264-params": "keyint=24:bframes=3:b-adapt=0:scenecut=0"}
FAST_START = {"movflags": "faststart"}
KINDS = ["clip.mp4", "clip.mkv", "clip.ts", "clip.avi", "clip.gif", "pages.tif", "imagej.tif"]


@pytest.fixture(scope="module", params=KINDS)
def whole(request, clips):
    name, path = request.param, clips.folder / request.param
    pictures = [clips.picture(number) for number in range(COUNT)]
    if name == "imagej.tif":
        tifffile.imwrite(path, np.array(pictures), imagej=True)
    elif name in ("pages.tif", "clip.gif"):
        first, *rest = map(Image.fromarray, pictures)
        first.save(path, append_images=rest)
    else:
        muxing = FAST_START if name == "clip.mp4" else None
        clips.write(name, range(COUNT), options=B_FRAMES, muxing=muxing)
    return path


def read_to_the_error(path, clips):
    shown = []
    with pytest.raises(TruncatedError) as caught:
        for frame in open_footage(path).frames():
            shown.append(clips.shown(frame))
    assert shown == list(range(len(shown)))
    assert f"{path} ends after frame {len(shown) - 1}: " in str(caught.value)
    return len(shown)


@pytest.mark.parametrize("share", [0.41, 0.52, 0.63, 0.74, 0.85])
def test_a_cut_file_keeps_its_good_frames(whole, clips, share, capfd):
    cut, content = whole.with_stem("cut"), whole.read_bytes()
    cut.write_bytes(content[: int(len(content) * share) | 1])
    assert read_to_the_error(cut, clips) > COUNT * (share - 0.4)
    assert len(list(open_footage(cut).frames(0, 2))) == 2
    with pytest.raises(TruncatedError):
        list(open_footage(cut).pick([COUNT - 1]))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", ["packets.mp4", "packets.mkv"])
def test_a_cut_between_two_packets(clips, name):
    path = clips.write(
        name, range(COUNT), options=B_FRAMES, muxing=FAST_START if "mp4" in name else None
    )
    with av.open(path) as container:
        starts = [packet.pos for packet in container.demux() if packet.size]
    content = path.read_bytes()
    for kept in range(50, 58):
        path.write_bytes(content[: starts[kept]])
        assert kept - 3 <= read_to_the_error(path, clips) <= kept


@pytest.mark.parametrize("broken", [40, 41, 42, 43, 97, 98, 99])
def test_damage_in_the_middle(clips, broken):
    path = clips.write("holed.mp4", range(COUNT), options=B_FRAMES)
    with av.open(path) as container:
        packet = [packet for packet in container.demux() if packet.size][broken]
    with path.open("r+b") as file:
        file.seek(packet.pos)
        file.write(b"\xff" * packet.size)
    assert broken - 4 <= read_to_the_error(path, clips) <= broken + 2


def test_a_frame_that_the_decoder_drops_does_not_renumber_the_rest(clips):
    path = clips.write("dropped.mp4", range(COUNT), options=B_FRAMES)
    with av.open(path) as container:
        packet = [
            packet for packet in container.demux() if packet.size and packet.pts == packet.dts
        ][10]
    with path.open("r+b") as file:
        file.seek(packet.pos + 4)
        file.write(b"\x0c")  # the picture's unit now says that it is filler
    lost = round(packet.pts * packet.time_base * 25)
    assert lost - 3 <= read_to_the_error(path, clips) <= lost


@pytest.mark.parametrize("claimed", [0, 50, 5000])
def test_a_wrong_count_in_the_header_is_harmless(clips, claimed):
    path = clips.write("miscounted.avi", range(COUNT), "mpeg4")
    content = bytearray(path.read_bytes())
    struct.pack_into("<I", content, content.index(b"avih") + 24, claimed)
    struct.pack_into("<I", content, content.index(b"strh") + 40, claimed)
    path.write_bytes(content)
    assert [clips.shown(frame) for frame in open_footage(path).frames()] == list(range(COUNT))


def test_a_wrong_duration_in_the_header_is_harmless(clips):
    path = clips.write("overlong.mkv", range(COUNT))
    true, false = struct.pack(">d", 4000), struct.pack(">d", 90000)
    path.write_bytes(path.read_bytes().replace(true, false))
    footage = open_footage(path)
    assert footage.expected_frames > COUNT
    assert len(list(footage.frames())) == COUNT


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 3000), st.binary(min_size=1, max_size=4)), max_size=6))
def test_changed_bytes_give_frames_or_one_line(whole, changes):
    content = bytearray(whole.read_bytes())
    for at, replacement in changes:
        content[at : at + len(replacement)] = replacement
    path = whole.with_stem("changed")
    path.write_bytes(content)
    try:
        footage = open_footage(path)
        assert all(frame.image.shape == footage.shape for frame in footage.pick([0, 1, 90]))
    except InputError as error:
        assert re.fullmatch(r".*changed.*", str(error))
