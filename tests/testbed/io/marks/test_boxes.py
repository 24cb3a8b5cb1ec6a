from pathlib import Path

import numpy as np
import pytest

from rbfcore.errors import InputError
from testbed.io.marks import read_reference

CVAT = '<annotations><track id="0" label="a"><{} frame="0" {}/></track></annotations>'


def read(name, text):
    Path(name).write_text(text)
    return read_reference(Path(name))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "frame,x,y,width,height\n0,50,40,20.5,10\n"),
        ("a.csv", "Bird\nHeight (px);Frame;X;Y;Width (px)\n10;0;50;40;20,5\n"),
        ("otb.txt", "40,35,20.5,10\n"),
        ("vot.txt", "40,35,60.5,35,60.5,45,40,45\n"),
        ("a.xml", CVAT.format("box", 'xtl="40" ytl="35" xbr="60.5" ybr="45"')),
        ("a.xml", CVAT.format("box", 'xtl="0" ytl="0" xbr="10" ybr="20.5" rotation="90"')),
        ("a.xml", CVAT.format("ellipse", 'cx="50" cy="40" rx="10.25" ry="5"')),
    ],
)
def test_a_box_keeps_its_size(name, text):
    assert read(name, text).sizes[0] == pytest.approx((20.5, 10))


def test_boxes_stay_with_their_frames_and_are_converted(command):
    reference = read("a.csv", "frame,x,y,width,height\n4,5,5,8,9\n0,5,5,,\n2,,,,\n6,5,5,1,2\n")
    sizes = reference.visible().between(0, 5).sizes_at(np.array([0, 4, 6]))
    np.testing.assert_equal(sizes, [(np.nan, np.nan), (8, 9), (np.nan, np.nan)])
    np.testing.assert_equal(read("b.csv", command("convert a.csv").out).sizes, reference.sizes)


def test_other_columns_of_those_names_are_no_box():
    assert read("a.csv", "frame,x,y,height\n0,5,5,tall\n").sizes is None
    assert read("a.csv", "frame,x,y,width (mm),height (mm)\n0,5,5,3,4\n").sizes is None


@pytest.mark.parametrize("size", ["3,", "-3,4", "wide,4", "1e9,4"])
def test_an_impossible_box_is_refused_by_its_line(size):
    with pytest.raises(InputError, match=r"line 2: .*box"):
        read("a.csv", f"frame,x,y,width,height\n0,5,5,{size}\n")
