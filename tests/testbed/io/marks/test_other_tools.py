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


SLEAP = """track,frame_idx,instance.score,head.x,head.y,head.score,tail.x,tail.y,tail.score
fly,0,nan,1.5,2.5,,,,
fly,1,0.9,3,4,0.8,,,
"""
SPOTS = """LABEL,TRACK_ID,POSITION_X,POSITION_Y,FRAME
Label,Track ID,X,Y,Frame
Label,Track ID,X,Y,Frame
,,(pixel),(pixel),
ID1,0,1.5,2.5,0
ID2,7,3,4,0
ID3,,9,9,0
ID4,7,5,6,1
ID5,7,7,8,1
"""
PARTICLES = "frame,y,x,mass,frame,particle\n0,2,1,9,0,96\n0,4,3,9,0,137\n"


def cvat(*tracks):
    """Each track is of points on one line: their frame, x, and whether a key and outside."""
    shape = '<points frame="{}" points="{},0.5" keyframe="{}" outside="{}"/>'
    shapes = ("".join(shape.format(*each) for each in track) for track in tracks)
    body = (f'<track id="{n}" label="t">{text}</track>' for n, text in enumerate(shapes))
    return f"<annotations>{''.join(body)}</annotations>"


def project(video="", steps=((12, 0.5),), keys=""):
    frames = "".join(
        f"""<property name="[{frame}]"><object>
        <property name="x">{x}</property><property name="y">10.0</property></object></property>"""
        for frame, x in steps
    )
    package = "org.opensourcephysics.cabrillo.tracker"
    return f"""<object class="{package}.TrackerPanel">
    <property name="videoclip"><object class="VideoClip">{video}</object></property>
    <property name="tracks">
    <property name="item"><object class="{package}.CoordAxes"/></property>
    <property name="item"><object class="{package}.PointMass">
      <property name="name">puck</property>
      <property name="framedata">{frames}</property>
      <property name="keyFrames"><property name="array">{{{keys}}}</property></property>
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
        ("Area,Mean,X,Y,Ch,Frame\n0,9,5,6,1,1\n", {0: (5, 6)}),
        ("X,Y,Frame\n5,6,0\n", {0: (5, 6)}),  # ours, as ImageJ has no frame 0
        ("X,Y,frame_number\n5,6,1\n", {1: (5, 6)}),
        ("Frame,X,Y,Area\n1,5,6,9\n", {1: (5, 6)}),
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


def test_only_cvats_key_frames_are_marks(write):
    track = [(0, 1.5, 1, 0), (1, 2.5, 0, 0), (2, 3.5, 1, 0), (3, 3.5, 0, 0), (4, 3.5, 1, 1)]
    assert all_marks(write(cvat(track))) == {"t:0": {0: (1, 0), 2: (3, 0), 4: None}}


def test_cvats_single_shapes_are_one_point_unless_two_share_a_frame(write):
    def shape(frame, x):
        return [(frame, x, 1, 0), (frame + 1, x, 1, 1)]

    clicks = cvat(shape(0, 1.5), shape(1, 2.5), shape(9, 3.5)[:1])
    assert all_marks(write(clicks)) == {"t": {0: (1, 0), 1: (2, 0), 9: (3, 0)}}
    pair = cvat(shape(0, 1.5), shape(0, 2.5))
    assert all_marks(write(pair)) == {"t:0": {0: (1, 0)}, "t:1": {0: (2, 0)}}


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        (SLEAP, {"fly:head": {0: (1.5, 2.5), 1: (3, 4)}, "fly:tail": {0: None}}),
        (SPOTS, {"0": {0: (1.5, 2.5)}, "7": {0: (3, 4)}}),
        (PARTICLES, {"96": {0: (1, 2)}, "137": {0: (3, 4)}}),
    ],
    ids=["sleap", "trackmate", "trackpy"],
)
def test_tables_of_several_tracks(write, text, marks):
    assert all_marks(write(text)) == marks


@pytest.mark.parametrize(
    ("keys", "frames"),
    [
        ("0,6,10", [0, 6, 8, 10]),  # 8 is no key frame, but Tracker did not put it there
        ("0,2,4,6,8,10", [0, 2, 4, 6, 8, 10]),
        ("", [0, 2, 4, 6, 8, 10]),
    ],
)
def test_steps_that_tracker_filled_in_are_no_marks(write, keys, frames):
    steps = [(0, 1), (2, 1 + 1 / 3), (4, 1 + 2 / 3), (6, 2), (8, 7), (10, 9)]
    assert read_reference(write(project("", steps, keys))).frames.tolist() == frames


def test_a_disabled_filter_moves_nothing(write):
    off = '<object class="core.RotateFilter"><property name="disabled">true</property></object>'
    assert all_marks(write(project(off))) == {"puck": {12: (0, 9.5)}}


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.slp", b"\x89HDF\r\n\x1a\n", "SLEAP's HDF5.*Export Analysis CSV"),
        ("aDLC_resnet50.h5", b"\x89HDF\r\n\x1a\n", "DeepLabCut's HDF5.*converth5_to_csv"),
        ("a.kva", "<KinoveaVideoAnalysis/>", "Kinovea.*frame,x,y"),
        ("a.xml", "<TrackMate/>", "TrackMate's XML.*Spots"),
        ("a.xml", '<Tracks nTracks="1"/>', "TrackMate's XML.*Spots"),
        ("a.csv", "LABEL,TRACK_ID,NUMBER_SPOTS\na,0,5\n", "TrackMate.*Spots"),
        ("a_001.bin", b"\1\0\1\0\0\0\0\1\0\0\0", "binary result of the VOT.*vot.txt"),
        ("a_001.txt", "1\nm10,4,3,5,0,15\n", "VOT's masks.*vot.txt"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_format_that_is_not_read_is_named(write, name, content, words):
    with pytest.raises(InputError, match=words):
        read_points(write(content, name))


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
        ("car_otb.txt", "1\t1\t3\t5\n2 1 1 1\n", {0: (1, 2), 1: (1, 0)}),
        ("car_vot.txt", "0,5;0;3;5\n", {0: (1.5, 2)}),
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
        ("X,Y,Frame\n5,6,1\n", "count from 1, or ours"),
        (SLEAP.replace("fly,1", ",0").replace("fly", ""), "two instances with no track"),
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
    st.sampled_from(
        [
            LABELS,
            PREDICTIONS,
            POINT_TOOL,
            CVAT,
            project(),
            "0,0,2,0,2,4,0,4\n",
            SLEAP,
            SPOTS,
            PARTICLES,
        ]
    ),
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


@pytest.mark.parametrize(
    ("name", "lengths", "position"),
    [
        ("faults/files/cvat_two_keys.xml", {"nose:0": 2}, (293.69, 222.57)),
        ("faults/files/cvat_shapes.xml", {"t": 3}, (9.5, 49.5)),
        ("faults/files/imagej_hyperstack_results.csv", {"tag": 2}, (15, 15)),
        ("faults/files/trackpy.csv", {"96": 3, "137": 3}, (247.61, 78.33)),
        ("faults/files/sleap_analysis.csv", {"A": 1, "B": 1}, (205.93, 187.89)),
        ("faults/files/disabled_filter.trk", {"masa A": 53}, (737.17, 539.35)),
        ("formats/BallToss.trz", {"ball": 11}, None),
        ("formats/circular_motion.trk", {"mass A": 80}, None),
    ],
)
def test_real_files_give_all_their_marks_and_no_more(shared, name, lengths, position):
    points = read_points(shared / name)
    assert {point: len(each.frames) for point, each in points.items()} == lengths
    if position:
        assert next(iter(points.values())).marks()[0] == pytest.approx(position, abs=0.005)


def test_trackers_exported_table_is_refused(shared):
    with pytest.raises(InputError, match=r"\.trk"):
        read_reference(shared / "formats" / "circular_motion_export.txt")
