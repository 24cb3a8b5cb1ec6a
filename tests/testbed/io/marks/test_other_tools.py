"""Other tools' files come out in our frames and pixels, or are refused in one line."""

import io
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rbfcore.errors import InputError
from testbed.io.marks import document, files, read_points, read_reference, read_track

LABELS = """scorer,,,ana,ana,ana,ana
individuals,,,rat,rat,mouse,mouse
bodyparts,,,snout,snout,snout,snout
coords,,,x,y,x,y
labeled-data,run1,img0030.png,1.5,2.5,,
labeled-data,run1,img0007.png,3,4,5,6
"""
PREDICTIONS = """scorer,net,net,net
bodyparts,nose,nose,nose
coords,x,y,likelihood
0,10.25,20.5,0.99
1,300,7,0.02
"""
POINT_TOOL = " ,Area,Mean,X,Y,Slice\n1,0,90,10,20,1\n2,0,91,11,21,3\n"
CVAT = """<?xml version="1.0" encoding="utf-8"?>
<annotations>
<track id="0" label="ball">
  <box frame="3" outside="0" occluded="1" xtl="0" ytl="0" xbr="1" ybr="3"/>
  <box frame="4" outside="1" xtl="0" ytl="0" xbr="1" ybr="3"/>
</track>
<track id="1" label="ball"><ellipse frame="0" outside="0" cx="5" cy="6" rx="1" ry="1"/></track>
<track id="2" label="ends"><points frame="1" outside="0" points="1,2;3,4"/></track>
<track id="3" label="bird"><skeleton frame="2">
  <points label="beak" outside="0" points="7,8"/><points label="tail" outside="1" points="0,0"/>
</skeleton></track>
</annotations>"""


def project(video=""):
    package = "org.opensourcephysics.cabrillo.tracker"
    return f"""<object class="{package}.TrackerPanel">
    <property name="videoclip"><object class="VideoClip">{video}</object></property>
    <property name="tracks">
    <property name="item"><object class="{package}.CoordAxes"/></property>
    <property name="item"><object class="{package}.PointMass">
      <property name="name">puck</property>
      <property name="framedata"><property name="[12]"><object>
        <property name="x">0.5</property><property name="y">10.0</property>
      </object></property></property>
    </object></property></property></object>"""


def archive(members, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as file:
        for name, text in members.items():
            file.writestr(name, text)
    return content.getvalue()


def all_marks(path):
    return {name: reference.marks() for name, reference in read_points(path).items()}


def test_deeplabcut_labels_take_their_frames_from_the_images_names(write):
    assert all_marks(write(LABELS)) == {
        "rat:snout": {7: (3, 4), 30: (1.5, 2.5)},
        "mouse:snout": {7: (5, 6)},
    }
    assert read_reference(write(LABELS), "mouse").marks() == {7: (5, 6)}
    with pytest.raises(InputError, match="rat:snout, mouse:snout"):
        read_reference(write(LABELS), "snout")


def test_deeplabcut_labels_with_a_column_of_notes(write):
    text = "scorer,a,a,Notes\nbodyparts,paw,paw,ok\ncoords,x,y,\nv\\img5.png,1,2,blurred\n"
    assert all_marks(write(text)) == {"paw": {5: (1, 2)}}


def test_an_unlikely_prediction_is_lost(write):
    track = read_track(write(PREDICTIONS))
    assert (track.reference.marks(), track.lost.tolist()) == ({0: (10.25, 20.5)}, [1])


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        (POINT_TOOL, {0: (10, 20), 2: (11, 21)}),
        (" ,Area,X,Y,Slice\n1,4,1,1,1\n", {0: (0.5, 0.5)}),  # the four pixels in the corner
        (" ,XM,YM,Slice\n1,1,1,2\n", {1: (0.5, 0.5)}),
        (" ,Area,X,Y,Ch,Slice,Frame\n1,0,5,6,1,2,9\n", {8: (5, 6)}),
        (" ,X,Y,Frame\n1,5,6,9\n", {8: (5, 6)}),
        (" ,Label,X,Y,Slice\n1,a.tif,5,6,1\n2,Mean,5,6,1\n3,SD,0,0,0\n", {0: (5, 6)}),
        ("Track n°\tSlice n°\tX\tY\tDistance\n1\t2\t5\t6\t-1\n", {1: (5, 6)}),
    ],
)
def test_imagej(write, text, marks):
    assert read_reference(write(text)).marks() == marks


@pytest.mark.parametrize("content", [CVAT, archive({"annotations.xml": CVAT, "images/0.png": ""})])
def test_cvat(write, content):
    assert all_marks(write(content)) == {
        "ball:0": {3: (0, 1), 4: None},
        "ball:1": {0: (4.5, 5.5)},
        "ends:2:p1": {1: (0.5, 1.5)},
        "ends:2:p2": {1: (2.5, 3.5)},
        "bird:3:beak": {2: (6.5, 7.5)},
        "bird:3:tail": {2: None},
    }
    assert read_reference(write(content), "1").marks() == {0: (4.5, 5.5)}


def test_tracker_projects(write):
    assert all_marks(write(project())) == {"puck": {12: (0, 9.5)}}
    two_tabs = archive({"a.trk": project(), "b.trk": project(), "__MACOSX/._a.trk": "\0"})
    assert list(read_points(write(two_tabs))) == ["a:puck", "b:puck"]


@pytest.mark.parametrize(
    ("name", "text", "marks"),
    [
        (
            "groundtruth_rect.txt",
            "1,1,3,5\r\n2\t1\t1\t1\r\n0,0,0,0\r\n",
            {0: (1, 2), 1: (1, 0), 2: None},
        ),
        ("car_otb.txt", "1 1 3 5\n\n", {0: (1, 2)}),
        ("groundtruth.txt", "0,0,3,5\nnan,nan,nan,nan\n", {0: (1, 2), 1: None}),
        ("car.txt", "0,0,2,0,2,4,0,4\n", {0: (1, 2)}),
        ("car_vot.txt", "1\n0,0,3,5\n2\n0\n", {1: (1, 2)}),
    ],
)
def test_boxes(write, name, text, marks):
    assert read_reference(write(text, name)).marks() == marks


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (LABELS.replace("run1,img0007", "run2,img0007"), "several videos"),
        (LABELS.replace("img0007", "cam2_0007"), "does not tell its frame"),
        (PREDICTIONS.replace("likelihood", "z"), "pixels of one camera"),
        (POINT_TOOL.replace("21,3", "21,0"), "whole number from 1"),
        (" ,Area,X,Y\n1,0,5,6\n", "no header with the columns frame"),
        ("1,1,3,5\n", "'otb' or 'vot'"),
        ("0,0,2,0,2,4,0,4\n\n0,0,2,0,2,4,0,4\n", "line 2 is not a box"),
        ("0,1,0,1,90,90,2,1\n", "not the four corners"),
        (project('<object class="core.RotateFilter"/>'), "RotateFilter"),
        (project().replace("10.0", "ten"), "y in frame 12"),
        (CVAT[:200], "cut short"),
        ("<annotations><image/></annotations>", "CVAT for video"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><annotations>&b;</annotations>', "DOCTYPE"),
        ("<html></html>", "neither"),
        (archive({"xl/workbook.xml": ""}), "save it as CSV"),
        (archive({"a.trk": project()})[:-30], "zip archive is damaged"),
        (archive({"a.trk": project()}).replace(b"\5\0\0\0a.trk", b"\xff\0\0\0a.trk"), "damaged"),
        (archive({"a.trk": project()}, zipfile.ZIP_BZIP2), "unpack it first"),
        (b"\x89HDF\r\n\x1a\n", "Export Analysis CSV"),
        (bytes(range(256)), "not text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_recovered_is_refused(write, content, cause):
    with pytest.raises(InputError, match=rf"marks\.csv.*{cause}"):
        read_points(write(content))


def test_limits_on_size_and_unpacked_size(write, monkeypatch):
    with write("frame,x,y\n").open("r+b") as file:
        file.truncate(document.MAX_BYTES + 2**20)
    with pytest.raises(InputError, match="over the limit"):
        read_points(Path(file.name))
    monkeypatch.setattr(files, "MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="unpacks to 2 MiB"):
        read_points(write(archive({"a.trk": " " * 2**21})))


@settings(max_examples=150)
@given(
    st.sampled_from([LABELS, PREDICTIONS, POINT_TOOL, CVAT, project(), "0,0,2,0,2,4,0,4\n"]),
    st.lists(st.tuples(st.integers(0, 600), st.integers(0, 3), st.text(',;"\n-.e19<', max_size=3))),
)
def test_edited_files_give_marks_or_one_line(write, text, edits):
    for at, removed, added in edits:
        at %= len(text) + 1
        text = text[:at] + added + text[at + removed :]
    try:
        points = read_points(write(text))
    except InputError as error:
        assert len(str(error).splitlines()) == 1
        assert "can't be read as" not in str(error)  # the cause is known, not a parser's accident
    else:
        assert all((reference.frames >= 0).all() for reference in points.values())


@pytest.mark.parametrize(
    ("name", "point", "frame", "position"),
    [
        ("BallToss.trz", None, 2, (130.78, 207.36)),
        ("circular_motion.trk", "mass A", 20, (950.36, 605.66)),
        ("deeplabcut_labels.csv", "Hand", 5, (185.25, 610.36)),
        ("imagej_results.csv", None, 0, (202, 629)),
        ("cvat_video.xml", "0", 10, (6, 4)),
        ("cvat_video.xml", "klhg:1:p1", 10, (21.45, 7.5)),
        ("groundtruth_rect.txt", None, 0, (212, 174.5)),
    ],
)
def test_the_first_mark_of_real_files(shared, name, point, frame, position):
    reference = read_reference(shared / "formats" / name, point)
    assert reference.frames[0] == frame
    assert reference.xy[0] == pytest.approx(position, abs=0.005)


def test_trackers_exported_table_is_refused(shared):
    with pytest.raises(InputError, match=r"\.trk"):
        read_reference(shared / "formats" / "circular_motion_export.txt")
