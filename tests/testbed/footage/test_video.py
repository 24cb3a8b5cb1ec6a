import gc
import os
import pickle
import struct
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from rbfcore.errors import InputError
from testbed.footage import open_footage

LOSSLESS = {"qp": "0"}


def first_image(path):
    return next(open_footage(path).frames()).image


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("mirrored", [False, True])
def test_the_picture_is_upright(clips, degrees, mirrored):
    plain = first_image(clips.write("plain.mp4", [0], options=LOSSLESS))
    turned = clips.write(
        "turned.mp4",
        [0],
        options=LOSSLESS,
        turn=(degrees, mirrored),
        sample_aspect_ratio=Fraction(4, 3),
    )
    upright = np.rot90(plain, degrees // 90)[:, :: -1 if mirrored else 1]
    footage = open_footage(turned)
    assert np.array_equal(first_image(turned), upright)
    assert footage.shape == upright.shape
    assert footage.pixel_aspect == pytest.approx(3 / 4 if degrees % 180 else 4 / 3)


def test_a_slanted_picture_is_refused(clips):
    with pytest.raises(InputError, match="not a right angle"):
        open_footage(clips.write("slanted.mp4", [0], turn=(30,)))


@pytest.mark.parametrize(
    ("codec", "pix_fmt"),
    [
        *[("rawvideo", name) for name in ("yuyv422", "uyvy422", "nv12", "bgr24", "gray", "ya8")],
        *[("rawvideo", name) for name in ("rgb565le", "gray16be", "rgb48le", "gbrp", "monob")],
        *[("ffv1", name) for name in ("yuv420p10le", "gbrp12le", "yuva444p16le")],
        ("mjpeg", "yuvj422p"),
    ],
)
def test_every_pixel_format_gives_its_grey_levels(clips, codec, pix_fmt):
    picture = np.where(clips.picture(341) > 150, 255, 0).astype(np.uint8)
    name = "format.nut" if codec == "rawvideo" else "format.mkv"
    image = first_image(clips.write(name, [0], codec, pix_fmt=pix_fmt, pictures=[picture]))
    assert image.shape == picture.shape
    assert np.corrcoef(image.ravel(), picture.ravel())[0, 1] > 0.99


def test_uncompressed_video_stored_bottom_up(clips):
    path = clips.write("bottom_up.avi", [0], "rawvideo", pix_fmt="bgr24")
    top_down, bottom_up = struct.pack("<ii", 100, -64), struct.pack("<ii", 100, 64)
    path.write_bytes(path.read_bytes().replace(top_down, bottom_up))
    assert np.array_equal(first_image(path), clips.picture(0)[::-1])


def test_deep_video_keeps_a_narrow_range_whole(clips):
    picture = np.random.default_rng(0).integers(477, 577, (64, 100), np.uint16)
    path = clips.write("deep.mkv", [0], "ffv1", pix_fmt="gray16le", pictures=[picture])
    assert np.array_equal(first_image(path), picture)


def test_frames_are_read_only_and_outlive_the_pass(clips):
    frames = list(open_footage(clips.write("kept.mp4", range(40))).frames())
    gc.collect()
    assert [clips.shown(frame) for frame in frames] == list(range(40))
    with pytest.raises(ValueError, match="read-only"):
        frames[0].image[0, 0] = 0


def test_a_pass_keeps_no_frames_alive(clips):
    frames = open_footage(clips.write("streamed.mp4", range(100))).frames()
    gc.collect()
    gc.disable()
    try:
        for _ in range(90):
            next(frames)
        assert sum(type(thing) is av.VideoFrame for thing in gc.get_objects()) < 10
    finally:
        gc.enable()


def test_a_given_rate_replaces_the_files_times(clips):
    footage = open_footage(clips.write("slow_motion.mp4", [0, 1, 5]), fps=1000)
    assert [frame.time for frame in footage.frames()] == [0, 0.001, 0.002]


def test_a_bare_stream_has_no_times_of_its_own(clips):
    path = clips.write("camera.h264", range(80))
    assert not open_footage(path).timed
    (frame,) = open_footage(path, fps=50).pick([70])
    assert (clips.shown(frame), frame.time) == (70, 1.4)


def test_a_gif_has_its_own_delays(clips):
    path = clips.folder / "animation.gif"
    first, *rest = (Image.fromarray(clips.picture(number)) for number in range(3))
    first.save(path, append_images=rest, duration=[50, 200, 70])
    frames = list(open_footage(path).frames())
    assert [clips.shown(frame) for frame in frames] == [0, 1, 2]
    assert [frame.time for frame in frames] == pytest.approx([0, 0.05, 0.25])


def test_a_change_of_size_is_scaled_to_the_first(clips):
    doubled = [np.kron(clips.picture(5), np.ones((2, 2), np.uint8))]
    large = clips.write("large.h264", [0], width=200, height=128, pictures=doubled)
    path = clips.write("resized.h264", range(5))
    path.write_bytes(path.read_bytes() + large.read_bytes())
    assert [clips.shown(frame) for frame in open_footage(path).frames()] == list(range(6))


@pytest.mark.parametrize("name", ["a b é.mp4", "12:30:05.mp4", "concat:a.mp4", "100%d.mp4"])
def test_awkward_names(clips, monkeypatch, name):
    clips.write(name, range(2))
    monkeypatch.chdir(clips.folder)
    assert len(list(open_footage(Path(name)).frames())) == 2


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile other.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n",
    ],
)
@pytest.mark.parametrize("name", ["list.mp4", "list.m3u8"])
def test_a_playlist_does_not_open_another_file(clips, playlist, name):
    clips.write("other.ts", range(5))
    (clips.folder / name).write_text(playlist)
    with pytest.raises(InputError, match="not a video"):
        open_footage(clips.folder / name)


def test_a_url_is_only_a_name(clips):
    with pytest.raises(InputError, match="no such file"):
        open_footage(Path(f"file:{clips.write('named.mp4', [0])}"))


def test_what_is_not_footage(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("words " * 500)
    os.mkfifo(tmp_path / "pipe.mp4")
    with av.open(tmp_path / "sound.mp4", "w") as container:
        stream = container.add_stream("aac", rate=8000)
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 4096), np.float32), "fltp", "mono")
        silence.sample_rate = 8000
        container.mux(stream.encode(silence) + stream.encode())
    causes = {"empty.mp4": "empty", "notes.txt": "not a video", "sound.mp4": "no video"}
    for name, cause in (causes | {"pipe.mp4": "not an ordinary file"}).items():
        with pytest.raises(InputError, match=f"{name}.*{cause}"):
            open_footage(tmp_path / name)


@pytest.mark.parametrize("fps", [0, -1, float("nan"), float("inf")])
def test_an_impossible_rate(tmp_path, fps):
    with pytest.raises(InputError, match="frame rate"):
        open_footage(tmp_path, fps)


def test_a_frame_over_the_limit(tmp_path):
    path = tmp_path / "vast.y4m"
    path.write_bytes(b"YUV4MPEG2 W12000 H12000 F25:1 Cmono\nFRAME\n" + bytes(100))
    with pytest.raises(InputError, match="12000×12000 is over the limit"):
        open_footage(path)


def test_footage_can_go_to_a_worker(clips):
    footage = pickle.loads(pickle.dumps(open_footage(clips.write("sent.mp4", range(3)))))
    assert [clips.shown(frame) for frame in footage.frames()] == [0, 1, 2]


def test_only_the_needed_libraries_are_loaded(clips):
    script = (
        "import sys, pathlib, testbed.footage\n"
        "assert 'av' not in sys.modules\n"
        "testbed.footage.open_footage(pathlib.Path(sys.argv[1]))\n"
        "assert not {'tifffile', 'imagecodecs', 'natsort'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, clips.write("light.mp4", [0])], check=True)


@pytest.mark.parametrize(
    ("name", "count", "shape", "aspect"),
    [
        ("rotated_plus90.mp4", 75, (1280, 720), 1),
        ("hevc_10bit_hdr.mov", 30, (360, 640), 1),
        ("vfr_no_duration.webm", 74, (720, 1280), 1),
        ("uneven_timestamps.mov", 32, (480, 640), 1),
        ("nonsquare_pixels.mp4", 75, (480, 720), 32 / 27),
        ("old_indeo4.avi", 182, (240, 256), 1),
        ("stack_16bit.tif", 5, (512, 512), 1),
    ],
)
def test_other_peoples_footage(shared, name, count, shape, aspect):
    footage = open_footage(shared / "formats" / name)
    *_, last = footage.frames()
    assert (last.number + 1, last.image.shape, footage.shape) == (count, shape, shape)
    assert footage.pixel_aspect == pytest.approx(aspect)
    (again,) = open_footage(footage.path).pick([last.number])
    assert again.time == last.time
    assert np.array_equal(again.image, last.image)


def test_a_real_cameras_uneven_times(shared):
    frames = open_footage(shared / "formats" / "uneven_timestamps.mov").frames()
    assert set(np.diff([frame.time * 600 for frame in frames]).round(6)) == {20, 28}


def test_an_avi_with_empty_ticks_between_frames_is_timed_to_its_end(clips):
    path = clips.write("padded.avi", range(0, 40, 2), options={"bf": "2"})
    times = [frame.time for frame in open_footage(path).frames()]
    assert np.diff(times)[-5:] == pytest.approx(2 / 25)


def test_a_title_that_is_not_utf8_is_harmless(clips):
    path = clips.write("titled.avi", range(5))
    data = path.read_bytes()
    assert b"Lavf" in data
    path.write_bytes(data.replace(b"Lavf", b"\xe9\xff\xe0\xf1"))
    assert len(list(open_footage(path).frames())) == 5
