"""Interlaced footage, against a spot whose place is known at every instant."""

import numpy as np
import pytest
from PIL import Image

from testbed.footage import open_footage

COUNT = 8


def place(time):
    return np.array([20 + 7 * time, 24 + 2 * time])


def spot(time):
    y, x = np.indices((64, 100)) - place(time)[::-1, None, None]
    return (200 * np.exp(-(x**2 + y**2) / 30)).round().astype(np.uint8)


def woven(order):
    pictures = [spot(number) for number in range(COUNT)]
    for number, picture in enumerate(pictures if order else []):
        late = slice(1 if order == "top" else 0, None, 2)
        picture[late] = spot(number + 0.5)[late]
    return pictures


def write(clips, name, order, flag=None, **settings):
    options = {"crf": "4"} | ({"x264-params": f"{flag[0]}ff=1"} if flag else {})
    pictures = woven(order)
    return clips.write(
        name, range(COUNT), "libx264", options, pictures=pictures, field=flag, **settings
    )


def centre(frame):
    weights = np.clip(frame.image[:, :] - 25.0, 0, None)
    return (np.indices(weights.shape) * weights).sum((1, 2))[::-1] / weights.sum()


def check_fields(footage, rate, turn=lambda point: point):
    for frame in footage.frames():
        for field, time in ((frame, frame.number), (frame.second_field, frame.number + 0.5)):
            assert (field.number, field.time) == (frame.number, pytest.approx(time / rate))
            assert centre(field) == pytest.approx(turn(place(time)), abs=0.1)


@pytest.mark.parametrize("order", ["top", "bottom"])
def test_flagged_video_is_read_by_field(clips, order):
    path = write(clips, "flagged.mts", order, order)
    check_fields(open_footage(path), 25)
    check_fields(open_footage(path, 100), 100)
    assert open_footage(path).notes() == []
    assert next(open_footage(path, interlaced="no").frames()).second_field is None


def test_fields_are_the_stored_rows_of_a_turned_picture(clips):
    footage = open_footage(write(clips, "turned.mp4", "top", "top", turn=(90,)))
    check_fields(footage, 25, lambda point: (point[1], 99 - point[0]))


@pytest.mark.parametrize("order", ["top", "bottom"])
def test_combing_in_footage_that_is_silent(clips, tmp_path, order):
    for number, picture in enumerate(woven(order)):
        Image.fromarray(picture).save(f"{number}.png")
    for path in (write(clips, "silent.mp4", order), tmp_path):
        assert f"add --interlaced {order}" in open_footage(path).notes()[0]
        check_fields(open_footage(path, 25, interlaced=order), 25)
        wrong = open_footage(path, interlaced="top" if order == "bottom" else "bottom")
        assert f"try --interlaced {order}" in wrong.notes()[0]


def test_progressive_pictures_that_are_flagged_are_read_whole(clips):
    footage = open_footage(write(clips, "segmented.mts", None, "top"))
    assert all(frame.second_field is None for frame in footage.frames())
    assert "one instant" in footage.notes()[0]
    assert open_footage(write(clips, "plain.mp4", None)).notes() == []


def test_a_flag_with_the_wrong_order_is_questioned(clips):
    footage = open_footage(write(clips, "mistaken.mts", "top", "bottom"))
    assert "try --interlaced top" in footage.notes()[0]


def test_the_motion_settles_an_order_that_is_in_dispute(clips):
    # Its header is written top first, and the frames then turn the encoder to bottom first.
    options = {"crf": "4", "x264-params": "tff=1"}
    footage = open_footage(
        clips.write("disputed.mts", range(COUNT), options=options, pictures=woven("top"))
    )
    check_fields(footage, 25)
    assert "claims both field orders" in footage.notes()[0]


def test_flags_that_change_along_a_file(clips):
    kinds = [None, "top", "bottom"]
    path = clips.folder / "mixed.h264"
    path.write_bytes(b"".join(write(clips, "part.h264", k, k).read_bytes() for k in kinds))
    frames = list(open_footage(path).frames())
    assert [frame.second_field is None for frame in frames] == [True] * COUNT + [False] * 2 * COUNT
    for frame in frames:
        assert centre(frame) == pytest.approx(place(frame.number % COUNT), abs=0.1)


def test_noise_is_not_combing(tmp_path):
    for number, picture in enumerate(np.random.default_rng(0).integers(0, 256, (8, 200, 200))):
        Image.fromarray(picture.astype(np.uint8)).save(f"{number}.bmp")
    assert open_footage(tmp_path).notes() == []


def test_real_footage(shared):
    footage = open_footage(shared / "faults" / "tracking" / "interlaced" / "clip.mts")
    truth = np.loadtxt(footage.path.with_name("reference.csv"), delimiter=",", skiprows=1)
    for frame in footage.frames(0, 6):
        levels = frame.image[:, :]
        spot = frame._replace(image=abs(levels - np.median(levels)))
        assert centre(spot) == pytest.approx(truth[frame.number, 1:], abs=0.2)
    for path in sorted(shared.glob("recorded/*/clip.mp4")):
        assert open_footage(path).notes() == []
