"""Silhouettes and visibility against rays cast in three dimensions, from the exported pose."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from testbed.world.solids.ready import ready_mesh

MODELS = ["airliner", "fighter", "turboprop", "glider", "helicopter", "quadcopter", "bird"]
SIDE_ON = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
TUMBLING = "size=50 length=1 distance=3 tumble_rate=170 camera.width=160 camera.height=160 roam=5"


def placed(table, n, points):
    """In the axes of a camera that looks straight at the centre, in lengths."""
    heading, yaw, roll = (table[name][n] for name in ("heading", "yaw", "roll"))
    own = Rotation.from_euler("xz", [roll, -yaw], degrees=True).apply(points)
    return Rotation.from_euler("z", heading, degrees=True).apply(own @ SIDE_ON.T) + np.array(
        [0, 0, 3]
    )


def triangles_of(mesh, time):
    points = mesh.points.copy()
    for joint, hinge in enumerate(mesh.hinges):
        (pivot, axis), (hertz, swing, lag) = hinge[:6].reshape(2, 3), hinge[6:]
        phase, own = 2 * np.pi * hertz * time - lag, mesh.joints == joint
        turn = Rotation.from_rotvec(axis * (swing * np.sin(phase) if swing else phase))
        points[own] = turn.apply(points[own] - pivot) + pivot
    return points[mesh.triangles].reshape(-1, 3)


def first_hits(corners, rays):
    """Möller and Trumbore's test. Gives the multiple of each ray at which it first hits."""
    a, b, c = corners.reshape(-1, 3, 3).transpose(1, 0, 2)
    across = np.cross(-a, b - a)
    with np.errstate(all="ignore"):
        scale = 1 / (rays @ np.cross(c - a, b - a).T)
        u, v = rays @ np.cross(c - a, -a).T * scale, rays @ across.T * scale
        reach = np.sum((c - a) * across, axis=1) * scale
        return np.where((u >= 0) & (v >= 0) & (u + v <= 1), reach, np.inf).min(axis=1)


@pytest.mark.parametrize("model", MODELS)
def test_silhouette_and_box(world, model):
    settings, n = f"model={model} {TUMBLING} camera.blur=0 clock.frames=20", 13
    table, (cover,) = world.table(settings), world.cover(settings, [n])
    corners = placed(table, n, triangles_of(ready_mesh(model, 50), n / 30))
    centre = np.array([table["centre_x"][n], table["centre_y"][n]])
    seen = centre + 150 * corners[:, :2] / corners[:, 2:]
    box = [table[side][n] for side in ("left", "top", "right", "bottom")]
    assert box == pytest.approx([*seen.min(axis=0), *seen.max(axis=0)], abs=0.01)

    near = np.argwhere(np.ones((160, 160)))[:, ::-1]
    near = near[((near > seen.min(axis=0) - 2) & (near < seen.max(axis=0) + 2)).all(axis=1)]
    rays = np.column_stack([(near - centre) / 150, np.ones(len(near))])
    hit, drawn = np.isfinite(first_hits(corners, rays)), cover[near[:, 1], near[:, 0]]
    assert drawn.sum() == pytest.approx(cover.sum(), abs=0.05)
    assert hit[drawn > 0.99].mean() > 0.995 and hit[drawn < 0.01].mean() < 0.005
    assert drawn.sum() == pytest.approx(hit.sum(), rel=0.05)


@pytest.mark.parametrize("model", MODELS)
def test_the_nose_is_hidden_exactly_when_the_body_is_before_it(world, model):
    table, mesh = (
        world.table(f"model={model} {TUMBLING} yaw=-90 clock.frames=60"),
        ready_mesh(model, 50),
    )
    for n, visible in enumerate(table["visible"]):
        nose = placed(table, n, mesh.nose[None])
        seen = 150 * nose[0, :2] / nose[0, 2] + (table["centre_x"][n], table["centre_y"][n])
        assert seen == pytest.approx((table["tag_x"][n], table["tag_y"][n]), abs=0.01)
        before = (1 - first_hits(placed(table, n, triangles_of(mesh, n / 30)), nose)) * nose[0, 2]
        assert visible == (before < 0.004) or 0.002 < before < 0.006
    assert 0.03 < 1 - table["visible"].mean() < 0.7


def test_a_centre_is_never_hidden_by_its_own_body(world):
    assert world.table(f"model=airliner tag=centre {TUMBLING} clock.frames=60")["visible"].all()


def test_a_tag_on_the_skin_goes_round_the_back(world):
    table = world.table("model=ball tag=0,-0.5,0 yaw=0 elevation=0 roll_rate=270 clock.frames=40")
    horizon = np.degrees(np.arccos(0.5 / 8))
    turned = np.abs((np.arange(40) * 9 + 180) % 360 - 180)
    sure = np.abs(turned - horizon) > 2
    assert np.array_equal(table["visible"][sure], (turned < horizon)[sure])
