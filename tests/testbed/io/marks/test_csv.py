"""Our own CSV, however it was saved or typed."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rbfcore.errors import InputError
from testbed.io.marks import files, read_marks, read_points, read_reference, read_track

MARKS = {0: (309.32, 216.5), 1: (1309.48, -3.0), 2: None, 1200: (12.345, 7.0)}
PLAIN = "frame,x,y\n0,309.32,216.5\n1,1309.48,-3\n2,,\n1200,12.345,7\n"
GERMAN = PLAIN.replace(",", ";").replace(".", ",")
TRACK = """frame,time,x,y,status,uncertainty,angle,scale,point
4,0.000,10.500,20.250,marked,0,0,1,nez é
4,0.000,1.000,2.000,marked,0,0,1,tail
5,0.040,,,lost,,,,nez é
5,0.040,1.500,2.500,tracked,0.1,2,1,tail
6,0.080,11.000,21.000,tracked,0.2,3,1,nez é
"""


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        GERMAN,
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", ",,\r\n"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", " , "),
        PLAIN.replace(",", "   "),
        PLAIN.replace("2,,", "2,NaN,#N/A").replace("-3", "−3"),
        PLAIN.replace("frame,x,y", "Frame No.,X (px),Y [pixels]"),
        PLAIN.replace("frame,x,y", "# frame,x,y\n# the nose"),
        PLAIN.replace("1200", "1.2E+03").replace("\n1,", "\n1.0,"),
        PLAIN.replace("1309.48", '"1,309.48"').replace("1200", '"1,200"'),
        GERMAN.replace("1309", "1.309").replace("1200", "1.200"),
        GERMAN.replace("1309", "1\u202f309"),
        PLAIN.replace("309.32", "\uff13\uff10\uff19\uff0e32"),  # full-width
        "sep=;\n" + GERMAN,
        "Nose, by Ana\n,,\n\n" + PLAIN + "\nTotal,1631.1,220.5\nChecked on Monday\n",
        PLAIN + PLAIN,
        'y,note,frame,x\n7,,1200,12.345\n,hidden,2,\n-3,,1,1309.48\n216.5,"a, b",0,309.32\n',
        ",Frame,X,Y\n0,0,309.32,216.5\n1,1,1309.48,-3\n2,2,,\n3,1200,12.345,7\n",
    ],
)
def test_the_same_marks_in_another_form(write, text):
    assert read_reference(write(text)).marks() == MARKS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(write, encoding):
    assert list(read_points(write(TRACK.encode(encoding)))) == ["nez é", "tail"]


@pytest.mark.parametrize(
    ("title", "encoding"),
    [("機首の位置", "cp932"), ("Полёт дрона", "cp1251"), ("Größe", "mac-roman")],
)
def test_a_title_in_any_code_page(write, title, encoding):
    assert read_reference(write(f"{title}\n{PLAIN}".encode(encoding))).marks() == MARKS


coordinates = st.integers(-5000, 900_000).map(lambda hundredths: hundredths / 100)


@given(
    marks=st.dictionaries(
        st.integers(0, 10**6), st.none() | st.tuples(coordinates, coordinates), min_size=1
    ),
    order=st.permutations([0, 1, 2]),
    delimiter=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_is_written_is_read(write, marks, order, delimiter, decimal, quoting):
    rows = [["frame", "x", "y"]]
    for frame, point in marks.items():
        cells = [str(value).replace(".", decimal) for value in point or ("", "")]
        rows.append([frame, *cells])
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting)
    writer.writerows([row[column] for column in order] for row in rows)
    assert read_reference(write(text.getvalue())).marks() == marks


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("frame,x,y\n0,1,2\n0,3,4\n", "line 3: frame 0 is given twice"),
        ("frame,x,y\n0,1,\n", "line 2: .*only one of x and y"),
        ("frame,x,y\n0,1,5,2,5\n", "line 2: .*decimal commas"),
        ("frame,x,y\n-1,1,2\n", "whole number from 0, not -1"),
        ("frame,x,y\n0.5,1,2\n", "whole number"),
        ("frame,x,y\n,1,2\n", "frame number is missing"),
        ("frame,x,y\n0,1,2\n#REF!,3,4\n", "line 3: '#REF!' is not a number"),
        ("frame,x,y\nO,1,2\n", "'O' is not a number"),
        ("frame,x,y\n0,1e999,2\n", "in no picture"),
        ("frame,x,y\n0,03.Mai,2\n", "not a number"),
        ('frame,x,y\n0,"1,234",2\n', "'1,234' may be a decimal or thousands"),
        ("frame;x;y\n0;1.234;987\n", "'1.234' may be a decimal or thousands"),
        ('frame,x,y,note\n0,1,2,"open\n1,3,4,\n', "quot"),
        ("frame,x (m),y (m)\n0,1,2\n", "must be in pixels"),
        ("frame,x,y,x,y\n0,1,2,3,4\n", "two columns for x"),
        ("frame,x,y,status\n0,1,2,lost\n", "status is lost"),
        ("frame,x,y,status\n0,1,2,hidden\n", "status is hidden"),
        ("frame,x,y,field\n0,1,2,2\n", "is 0 or 1, not '2'"),
        ("frame,x,y,status\n0,1,2,lsot\n", "'lsot' is none of"),
        ("frame,x,y,point\n0,1,2,a\n1,1,2,\n", "name it in every row"),
        ("mass A\nt\tx\ty\tframe\n0\t0.25\t-0.06\t20\n", r"\.trk"),
        ("time,x,y\n0,1,2\n", "no header with the columns frame, x and y"),
        ("frame,x,y\n", "no marks"),
        ("", "empty"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused(write, text, cause):
    with pytest.raises(InputError, match=rf"marks\.csv.*{cause}"):
        read_reference(write(text))


def test_a_track_tells_marked_frames_from_lost_ones(write):
    track = read_track(write(TRACK), "nez é")
    assert track.reference.marks() == {4: (10.5, 20.25), 6: (11, 21)}
    assert (track.marked.tolist(), track.lost.tolist()) == ([4], [5])
    assert track.times == {4: 0, 5: 0.04, 6: 0.08}


def test_a_track_as_marks_keeps_its_marked_and_hidden_first_fields(write):
    path = write(
        "frame,field,x,y,status\n0,0,1,2,marked\n0,1,3,4,tracked\n"
        "1,0,,,hidden\n1,1,,,hidden\n2,0,5,6,tracked\n2,1,,,lost\n"
    )
    assert read_reference(path).marks() == {0: (1, 2), 1: None, 2: (5, 6)}
    assert read_marks(path)["tag"].marks() == {0: (1, 2), 1: None}


def test_a_file_is_parsed_once_for_any_number_of_points(write, monkeypatch):
    parsed, parse = [], files.read_document
    monkeypatch.setattr(files, "read_document", lambda each: parsed.append(each) or parse(each))
    path = write("frame,x,y,point\n" + "".join(f"0,{n},1,p{n}\n" for n in range(500)))
    marks = read_marks(path, [f"P{n}" for n in range(500)])
    assert (len(parsed), marks["P499"].marks()) == (1, {0: (499, 1)})


def test_names_that_look_the_same_are_one_point(write):
    path = write("frame,x,y,point\n0,1,2,\u00e9\n1,3,4,e\u0301\n")
    assert read_reference(path, "e\u0301").marks() == {0: (1, 2), 1: (3, 4)}


def test_several_points_are_listed(write):
    with pytest.raises(InputError, match="2 points: choose with --point from nez é, tail"):
        read_reference(write(TRACK))
    with pytest.raises(InputError, match=r"no point 'wing'.*nez é, tail"):
        read_reference(write(TRACK), "wing")
    assert read_reference(write(TRACK), "TAIL").marks() == {4: (1, 2), 5: (1.5, 2.5)}
