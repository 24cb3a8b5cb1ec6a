import numpy as np
import pytest

from rbfcore.errors import InputError

SMALL = "camera.width=160 camera.height=120 roam=10 camera.blur=0 clock.frames=90"
DOT = f"{SMALL} model=ball tag=centre size=8 colour=red glint=0 background.scenery=plain"


def at_tag(scene):
    """The pixel under the tag, in each frame."""
    places = scene.tag_positions().round().astype(int)
    return np.array([f.rgb()[y, x] for f, (x, y) in zip(scene.frames(), places, strict=True)])


def hidden(scene):
    return np.isnan(scene.truth.xy[:, 0])


@pytest.mark.parametrize("behind", [False, True])
def test_an_object_hides_the_tag_only_from_in_front(world, behind):
    sent = {
        "model": "ball",
        "size": 60,
        "colour": "blue",
        "duration": 2,
        "miss": 18,
        "behind": behind,
    }
    scene = world.light(DOT, (0.5, "object", sent))
    assert np.array_equal(hidden(scene), at_tag(scene).argmax(axis=1) == 2)
    # It goes about 330 px in 60 frames, and its chord past the tag is 48 px.
    assert np.flatnonzero(hidden(scene)).tolist() == ([] if behind else [*range(41, 50)])


@pytest.mark.parametrize(("thickness", "hides"), [(1, True), (0.7, False)])
def test_a_cloud_hides_the_tag_where_it_is_thick(world, thickness, hides):
    cloud = 0, "cloud", {"size": 200, "duration": 3, "thickness": thickness}
    red, blue = (at_tag(world.light(f"{DOT} colour={c}", cloud))[:, 0] for c in ("red", "blue"))
    clearness = (red - blue) / at_tag(world.light(DOT))[:, 0]
    sure, unseen = np.abs(clearness - 0.1) > 0.05, hidden(world.light(DOT, cloud))
    assert np.array_equal(unseen[sure], clearness[sure] < 0.1) and unseen.any() == hides
    assert clearness.min() == pytest.approx(1 - thickness, abs=0.02)


def test_cuts(world):
    away = 1, "cut", {"duration": 0.5, "model": "bird", "scenery": "room"}
    scene, plain = (
        world.light(DOT, away, (2, "cut", {"hidden": False, "x": 30, "sky": 60})),
        world.light(DOT),
    )
    assert np.flatnonzero(hidden(scene)).tolist() == [*range(30, 45)]
    assert (scene.truth.xy - plain.truth.xy)[[29, 45, 59, 60], 0] == pytest.approx([0, 0, 0, 30])
    before, during, after = (frame.image[:20, :] for frame in scene.pick([29, 30, 60]))
    assert (before == 150).all() and during.std() > 10 and (after == 60).all()


@pytest.mark.parametrize("target", ["shape=blob", "model=ball tag=centre"])
def test_a_grid_is_of_twins(world, target):
    grid = f"{SMALL} {target} size=10 decoy.crowd=24 decoy.layout=grid"
    (cover,), (x, y) = world.cover(grid, [5]), world.light(grid).truth.xy[5].astype(int) - 50
    cells = cover[y : y + 100, x : x + 100].reshape(5, 20, 5, 20)
    assert np.abs(cells - cells[2, :, 2][None, :, None]).max() < 0.01 and cells.max() > 0.99


def test_a_swarm_crosses_before_and_behind(world):
    swarm = (
        f"{DOT} size=20 decoy.crowd=30 decoy.spacing=0.9 decoy.stir=0.6 camera.rolling_shutter=1"
    )
    scene = world.light(swarm)
    alone, among = at_tag(world.light(f"{swarm} decoy.crowd=0")), at_tag(scene)
    assert hidden(scene).any() and not hidden(scene)[0]
    assert np.mean(hidden(scene) == (np.abs(alone - among).max(axis=1) > 1)) > 0.85


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("roll_rate=5", "needs a solid"),
        ("flight=pass", "needs a solid"),
        ("model=bird pattern=stripes", "needs target.model=ball"),
        ("model=bird tag=1,2", "X,Y needs"),
        ("model=bird tag=3,0,0", "outside bird"),
        ("model=airlner", "airliner"),
        ("model=ball colour=blurple", "a colour is a name"),
        ("background.scenery=room background.photo=moon", "only one of"),
    ],
)
def test_a_setting_that_cannot_act_is_refused(world, settings, words):
    with pytest.raises(InputError, match=words):
        world.light(settings)
