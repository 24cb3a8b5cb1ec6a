"""Any range or choice of frames gives the frames that were written under those numbers."""

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from testbed.footage import open_footage, video

COUNT = 300
EVEN = list(range(COUNT))
UNEVEN = (50 + np.cumsum(np.random.default_rng(1).integers(1, 4, COUNT))).tolist()


def x264(extra=""):
    return {"x264-params": f"keyint=24:bframes=3:b-adapt=0:scenecut=0:ref=2:subme=1{extra}"}


OPEN_GOP = x264(":open-gop=1")
X265 = {"preset": "ultrafast", "x265-params": "keyint=24:open-gop=1:log-level=none"}
MPEG = {"g": "12", "bf": "2", "sc_threshold": "1000000000"}
KINDS = {
    "b_frames.mp4": (EVEN, "libx264", x264()),
    "open_gop_uneven.mp4": (UNEVEN, "libx264", OPEN_GOP),
    "open_gop_uneven.mkv": (UNEVEN, "libx264", OPEN_GOP),
    "open_gop_uneven.ts": (UNEVEN, "libx264", OPEN_GOP),
    "open_gop.avi": (EVEN, "libx264", OPEN_GOP),
    "open_gop.flv": (EVEN, "libx264", OPEN_GOP),
    "gradual_refresh.mp4": (EVEN, "libx264", x264(":bframes=0:ref=1:intra-refresh=1")),
    "interlaced.mts": (EVEN, "libx264", x264(":interlaced=1")),
    "fragments.mp4": (EVEN, "libx264", x264(), {"movflags": "frag_keyframe+empty_moov"}),
    "hevc.mov": (UNEVEN, "libx265", X265),
    "vp9.webm": (UNEVEN, "libvpx-vp9", {"g": "24", "deadline": "realtime", "cpu-used": "8"}),
    "mpeg4.avi": (EVEN, "mpeg4", MPEG),
    "dropped_frames.avi": ([tick - UNEVEN[0] for tick in UNEVEN], "mpeg4", {"g": "12"}),
    "mpeg2.mpg": (EVEN, "mpeg2video", MPEG),
    "windows.wmv": (EVEN, "wmv2", {"g": "12"}),
    "lossless.mkv": (EVEN, "ffv1", None),
}


@pytest.fixture(scope="module", params=KINDS)
def written(request, clips):
    ticks, *encoding = KINDS[request.param]
    times = (np.array(ticks) - ticks[0]) / 25
    return clips.write(request.param, ticks, *encoding), times


@pytest.fixture
def decoded(monkeypatch):
    """A list that gains an item for every frame that is decoded."""
    log, decode = [], video.decode

    def counting(*arguments):
        for frame in decode(*arguments):
            log.append(frame.pts)
            yield frame

    monkeypatch.setattr(video, "decode", counting)
    return log


def check(frames, numbers, times, clips):
    frames = list(frames)
    assert [frame.number for frame in frames] == numbers
    assert [clips.shown(frame) for frame in frames] == numbers
    assert [frame.time for frame in frames] == pytest.approx(times[numbers], abs=1e-6)


def test_a_whole_pass(written, clips):
    path, times = written
    check(open_footage(path).frames(), EVEN, times, clips)


@settings(max_examples=6)
@given(
    st.integers(0, COUNT + 9),
    st.integers(0, 150),
    st.sampled_from([1, 2, 7, 70]),
    st.lists(st.integers(-2, COUNT + 40), max_size=5),
)
def test_any_range_and_any_choice(written, clips, start, length, step, chosen):
    path, times = written
    footage = open_footage(path)
    stop = start + length
    check(footage.frames(start, stop, step), EVEN[start:stop:step], times, clips)
    check(footage.pick(chosen), sorted(set(chosen) & set(EVEN)), times, clips)


def test_a_backward_pass_seeks_and_gives_the_same_pixels(written, clips, decoded):
    path, times = written
    footage = open_footage(path)
    forward = list(footage.frames())
    for start in range(COUNT - 23, 0, -23):
        decoded.clear()
        chunk = list(footage.frames(start, start + 23))
        check(chunk, EVEN[start : start + 23], times, clips)
        assert all(np.array_equal(frame.image, forward[frame.number].image) for frame in chunk)
        assert len(decoded) < 120


def test_a_late_frame_is_reached_without_decoding_the_early_ones(clips, decoded):
    footage = open_footage(clips.write("late.mp4", EVEN, options=OPEN_GOP))
    assert [clips.shown(frame) for frame in footage.pick([290])] == [290]
    assert len(decoded) < 30


def test_frames_trimmed_by_an_edit_list_do_not_count(clips):
    footage = open_footage(clips.write("trimmed.mp4", range(-10, 190), options=x264()))
    assert [clips.shown(frame) for frame in footage.frames()] == list(range(10, 200))
    assert [clips.shown(frame) for frame in footage.pick([0, 150])] == [10, 160]


def test_b_frames_that_were_stamped_in_the_order_of_storage(clips):
    path = clips.folder / "careless.mp4"
    source = clips.write("careful.mp4", EVEN, options=OPEN_GOP)
    with av.open(source) as reader, av.open(path, "w") as writer:
        stream = writer.add_stream_from_template(reader.streams.video[0])
        for number, packet in enumerate(packet for packet in reader.demux() if packet.size):
            packet.stream, packet.pts = stream, number * packet.duration
            packet.dts = packet.pts
            writer.mux(packet)
    footage, times = open_footage(path), np.array(EVEN) / 25
    check(footage.pick([50, 250]), [50, 250], times, clips)
    check(footage.frames(), EVEN, times, clips)
    check(footage.frames(200), EVEN[200:], times, clips)


def test_a_recording_that_begins_between_keyframes(clips):
    path = clips.write("joined_late.ts", EVEN, options=OPEN_GOP)
    path.write_bytes(path.read_bytes()[188 * 30 :])
    shown = [clips.shown(frame) for frame in open_footage(path).frames()]
    assert shown == list(range(shown[0], COUNT))
    assert [clips.shown(frame) for frame in open_footage(path).pick([200])] == [shown[200]]


def test_joined_recordings_whose_clock_starts_again(clips):
    path = clips.write(
        "joined.ts", range(100), options=x264(), muxing={"mpegts_flags": "initial_discontinuity"}
    )
    path.write_bytes(path.read_bytes() * 2)
    footage = open_footage(path)
    assert [frame.time for frame in footage.frames()] == pytest.approx(np.arange(200) / 25)
    assert [clips.shown(frame) for frame in footage.pick([80, 170])] == [80, 70]
