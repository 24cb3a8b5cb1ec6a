"""Marks are held against their footage: its size, its calibration and its length."""

import io
import zipfile
from typing import NamedTuple

import pytest
from PIL import Image

from rbfcore.errors import InputError
from testbed.io.marks import read_reference
from testbed.model.source import Calibration


class Stack(NamedTuple):
    calibration: Calibration | None = None
    shape: tuple = (48, 64)
    pixel_aspect: float = 1
    expected_frames: int = 5


MICRONS = Stack(Calibration(0.25, 0.5, "µm"))
SPOTS = """LABEL,TRACK_ID,POSITION_X,POSITION_Y,FRAME
Label,Track ID,X,Y,Frame
Label,Track ID,X,Y,Frame
,,(micron),(micron),
ID1,0,3.25,6.5,0
"""
OLD_SPOTS = "Label,TRACK_ID,POSITION_X,POSITION_Y,FRAME\nID1,0,3.25,6.5,0\n"
POINT = " ,Area,X,Y,Slice\n1,0,3.25,6.5,1\n"
REGION = " ,Area,X,Y,Slice\n1,0.375,3.25,6.5,1\n"
WHOLE = " ,Area,X,Y,Slice\n1,0,3,7,1\n"
CVAT = """<annotations>
<meta><task><original_size><width>128</width><height>48</height></original_size></task></meta>
<track id="0" label="a"><points frame="0" points="21,8"/></track></annotations>"""
PROJECT = """<object class="tracker.TrackerPanel">
<property name="width">60.0</property><property name="height">48.0</property>
<property name="videoclip"><object><property name="video"><object>
  <property name="path">videos/a00.jpg</property></object></property></object></property>
<property name="tracks"><property><object class="tracker.PointMass">
  <property name="framedata"><property name="[0]"><object>
    <property name="x">1.5</property><property name="y">2.5</property>
</object></property></property></object></property></property></object>"""


def packed(width):
    picture, content = io.BytesIO(), io.BytesIO()
    if width:
        Image.new("L", (width, 48)).save(picture, "jpeg")
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.trk", PROJECT)
        archive.writestr("videos/a00.jpg", picture.getvalue() or "damaged")
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "footage", "position"),
    [
        (SPOTS, MICRONS, (13, 13)),
        (SPOTS, Stack(Calibration(250, 500, "nm", (9, 9))), (13, 13)),
        (SPOTS.replace("micron", "pixel"), MICRONS, (3.25, 6.5)),
        (SPOTS.replace("micron", "pixel"), None, (3.25, 6.5)),
        (OLD_SPOTS, MICRONS, (13, 13)),
        (OLD_SPOTS, Stack(), (3.25, 6.5)),
        (POINT, MICRONS, (13, 13)),
        (POINT, Stack(Calibration(0.25, 0.5, "µm", (10, 20))), (23, 33)),
        (POINT, Stack(), (3.25, 6.5)),
        (REGION, MICRONS, (12.5, 12.5)),
        (WHOLE, MICRONS, (12, 14)),
        ("Track n°,Slice n°,X,Y\n1,1,3,7\n", MICRONS, (3, 7)),
        ("frame,x,y\n0,3.25,6.5\n", MICRONS, (3.25, 6.5)),
        (CVAT, Stack(shape=(48, 128), pixel_aspect=2), (20.5, 7.5)),
        (CVAT, Stack(pixel_aspect=2), (10, 7.5)),
        (packed(60), None, (1, 2)),
        (packed(0), None, (1, 2)),
        (packed(64), Stack(shape=(48, 60)), (1, 2)),
    ],
    ids=lambda value: str(value)[:12],
)
def test_positions_come_out_in_the_footages_pixels(write, content, footage, position):
    assert read_reference(write(content), None, footage).marks() == {0: pytest.approx(position)}


@pytest.mark.parametrize(
    ("content", "footage", "cause"),
    [
        (SPOTS, None, "in micron.*--video"),
        (SPOTS, Stack(), "in micron.*has none"),
        (SPOTS, Stack(Calibration(1, 1, "arcsec")), "in micron.*calibrated in arcsec"),
        (SPOTS, Stack(Calibration(0.01, 0.01, "um")), r"\(325, 650\), outside its 64×48"),
        (OLD_SPOTS, None, "doesn't state.*--video"),
        (POINT, None, "pixels or a unit.*--video"),
        (POINT.replace("3.25", "33.25"), MICRONS, "outside its 64×48"),
        (REGION, Stack(), "measured with a scale"),
        (WHOLE, Stack(Calibration(0.65, 0.65, "µm")), "look like whole pixels"),
        (CVAT, Stack(), "128×48.*64×48"),
        (PROJECT, Stack(), "60×48.*64×48"),
        (PROJECT, Stack(shape=(24, 30)), "60×48.*30×24.*mat"),
        (packed(64), None, "60×48.*64×48"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_marks_that_do_not_fit_are_refused(write, content, footage, cause):
    with pytest.raises(InputError, match=cause):
        read_reference(write(content), None, footage)


def test_otb_boxes_for_part_of_a_sequence_must_be_placed(write):
    with pytest.raises(InputError, match="1 lines for 5 frames"):
        read_reference(write("1,1,3,5\n", "groundtruth_rect.txt"), None, Stack())
    placed = write("0\n" * 299 + "1\t1\t3\t5\n", "groundtruth_rect.txt")
    assert read_reference(placed, None, Stack(expected_frames=300)).marks() == {299: (1, 2)}


@pytest.mark.parametrize(
    ("name", "cause"), [("two_carts.trz", "642×480.*656×480"), ("trackmate_microns.csv", "micron")]
)
def test_real_files_that_do_not_fit(shared, name, cause):
    with pytest.raises(InputError, match=cause):
        read_reference(shared / "faults" / "files" / name)
