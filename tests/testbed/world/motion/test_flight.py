from pathlib import Path

import numpy as np
import pytest

from rbfcore.errors import InputError
from testbed import Scenario
from testbed.model.changeable import check_changeable

G, TIMES = 9.80665, np.arange(300) / 30
PASS = "model=airliner flight=pass airspeed=80 distance=400 elevation=30 closest=6 speed=0"


def course(world, *arguments):
    return world.light(*arguments).cast.flight.target(TIMES)


def in_the_world(view):
    """The aircraft's place in its lengths, and its axes."""
    return view.camera[:, 2] / view.closeness[:, None], view.camera.mT @ view.attitude


def test_a_pass_is_straight_level_and_steady(world):
    place, axes = in_the_world(course(world, PASS).perspective)
    assert 38 * place == pytest.approx(
        np.outer(TIMES - 6, (80, 0, 0)) + np.array([0, 200 * 3**0.5, 200]), abs=1e-6
    )
    assert axes == pytest.approx(np.tile(np.eye(3), (300, 1, 1)), abs=1e-6)
    assert course(world, PASS).size[:, 1] == pytest.approx(180)
    growing = course(world, f"{PASS} hold_size=false").size[:, 1]
    assert growing == pytest.approx(180 * 400 / np.hypot(400, 80 * (TIMES - 6)))
    assert 38 * in_the_world(course(world, f"{PASS} heading=180").perspective)[0][
        0, 0
    ] == pytest.approx(480)


def test_the_sky_slides_past_at_the_aircrafts_speed(world):
    pan = world.light(PASS).cast.flight.pan(TIMES)
    assert pan[181] - pan[179] == pytest.approx((80 * 2 / 30 * 180 / 38, 0), abs=0.01)


def test_a_turn_that_begins_later_is_a_banked_circle(world):
    place, axes = in_the_world(course(world, PASS, (3, 0, {"target.turn_rate": 10})).perspective)
    radius = 80 / np.radians(10)
    centre = 38 * place[90] - (0, radius, 0)
    assert np.linalg.norm(38 * place[90:] - centre, axis=1) == pytest.approx(radius, rel=1e-5)
    assert np.arccos(axes[120:, 2, 2]) == pytest.approx(np.arctan(80**2 / radius / G), rel=2e-3)
    assert (axes[120:, 2, 1] > 0).all() and axes[:90, 2, 2] == pytest.approx(1)


def test_a_camera_inside_the_target_is_refused(world):
    with pytest.raises(InputError, match="inside the target at 0 s: it is 10 m off"):
        course(world, "model=airliner distance=10")


def test_the_line_of_a_pass_is_not_moved():
    passing = Scenario().with_settings({"target.model": "glider", "target.flight": "pass"})
    with pytest.raises(InputError, match="elevation can't change in a pass"):
        check_changeable(passing, "target.elevation")


def test_rates_integrate(world):
    changes = {"target.turn_rate": 8, "target.roll_rate": 20}
    table = world.table("model=glider turn_rate=2 yaw=0 elevation=0", (3, 2, changes))
    assert (table["heading"][270], table["roll"][270]) == pytest.approx((6 + 10 + 32, 20 + 80))
    stopped = course(world, "speed=100", (2, 0, {"target.speed": 0})).xy
    assert stopped[60:] == pytest.approx(np.tile(course(world, "speed=100").xy[60], (240, 1)))


def test_a_tumble_has_its_rate_and_no_fixed_axis(world):
    attitude = course(world, "model=ball tumble_rate=90").perspective.attitude
    steps = attitude[1:] @ attitude[:-1].mT
    assert np.degrees(np.arccos((np.trace(steps.T) - 1) / 2)) == pytest.approx(3, rel=1e-3)
    assert np.abs(steps - steps[0]).max() > 0.02


@pytest.mark.parametrize("bounce", [0, 0.5, 1])
def test_a_throw_falls_at_g_and_bounces(world, bounce):
    throw = (
        f"shape=blob size=20 length=0.2 flight=throw throw_speed=5 throw_angle=60 bounce={bounce}"
    )
    x, y = world.light(f"{throw} clock.fps=100").truth.xy.T / 100
    assert np.diff(y[:80], 2) * 1e4 == pytest.approx(G) and np.diff(x[:80]) * 100 == pytest.approx(
        2.5
    )
    top = 25 * 0.75 / 2 / G
    assert (y[0] - y[:88].min(), y[0] - y[89:].min()) == pytest.approx(
        (top, top * bounce**2), abs=1e-3
    )
    assert y.max() <= y[0] + 1e-9


def test_a_path_in_pixels_is_the_tags_as_a_spreadsheet_saves_it(world):
    Path("a.csv").write_text("My flight\n\nFrame;X (px);Y (px)\n0;300,5;200\n5;;\n10;310,5;220\n")
    truth = world.light("model=fighter roll_rate=50 turn_rate=30 path=a.csv").truth.xy
    assert truth[[0, 5, 10, 99]].ravel() == pytest.approx(
        [300.5, 200, 305.5, 210, *[310.5, 220] * 2]
    )


def test_paths_in_metres(world):
    Path("a.csv").write_text("time,x (m),y (m)\n0,0,0\n1,2,1\n")
    assert world.light("size=50 length=2 path=a.csv").truth.xy[30] == pytest.approx((369.5, 214.5))
    Path("b.csv").write_text(
        f"time,x_m,y_m,z_m\n0,-480,{200 * 3**0.5},200\n10,320,{200 * 3**0.5},200\n"
    )
    flown = world.light("model=airliner speed=0 path=b.csv").tag_positions()
    assert flown == pytest.approx(world.light(PASS).tag_positions())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,b\n1,2\n", "needs the columns"),
        ("x,y\n1,2\n2,3\n", "column of frames"),
        ("frame,x,y\n0,1,2\n", "at least two rows"),
        ("frame,x,y\n1,1,2\n1,3,4\n", "line 3: its frame is not after"),
        ("frame,x,y\n0,1,2\n1,3,\n", "line 3: a number is missing"),
        ("frame,x (mm),y (mm)\n0,1,2\n1,3,4\n", "in pixels, or"),
        ("time,x (m),y (m),z (m)\n0,1,2,3\n1,3,4,5\n", "needs a solid"),
    ],
)
def test_a_bad_path_is_refused(world, text, words):
    Path("a.csv").write_text(text)
    with pytest.raises(InputError, match=words):
        world.light("path=a.csv")
