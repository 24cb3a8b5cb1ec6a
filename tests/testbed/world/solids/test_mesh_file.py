from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image

from rbfcore.errors import InputError
from testbed import simulate
from testbed.engine.reopen import footage_of
from testbed.io.saved_run import load_run, save_run
from testbed.world.solids import mesh_file
from testbed.world.solids.mesh_file import read_mesh
from testbed.world.solids.ready import ready_mesh

RUN = "run plain --tracker rbf --set clock.frames=3 --set target.model="


@pytest.mark.parametrize(
    ("suffix", "axes"),
    [
        ("stl", [[0, 1, 0], [-1, 0, 0], [0, 0, 1]]),
        ("ply", [[-1, 0, 0], [0, 1, 0], [0, 0, -1]]),
        ("obj", [[0, 0, 1], [1, 0, 0], [0, 1, 0]]),
        ("glb", [[0, 0, -1], [-1, 0, 0], [0, 1, 0]]),
    ],
)
def test_an_aircraft_is_turned_nose_first_whatever_its_axes(suffix, axes):
    ours = ready_mesh("airliner", 100)
    trimesh.Trimesh(38 * ours.points @ axes + 500, ours.triangles).export(f"Plane.{suffix}")
    mesh = read_mesh(Path(f"Plane.{suffix}"))
    assert mesh.metres == pytest.approx(38, rel=1e-4)
    assert mesh.from_own_axes[:, :3] * 38 == pytest.approx(np.array(axes), abs=1e-4)
    assert mesh.from_own_axes @ (*(38 * ours.nose @ axes + 500), 1) == pytest.approx(
        mesh.nose, abs=1e-4
    )


def test_real_files(shared, world):
    plane = read_mesh(shared / "models/airplane.ply")
    assert np.sign(plane.from_own_axes[[0, 2], :3]).tolist() == [[0, -1, 0], [0, 0, 1]]
    assert not np.isnan(world.light(f"model={shared}/models/airplane.ply").truth.xy).any()
    with pytest.raises(InputError, match="which end is its nose"):
        world.light(f"model={shared}/models/truck.glb")
    scene = world.light(f"model={shared}/models/truck.glb nose=+x background.scenery=plain")
    red, green, blue = next(scene.frames()).colour[:, :].T
    assert ((green > red + 20) & (green > blue + 40)).sum() > 300, "the hill on its badge"


def test_a_texture_lies_where_its_coordinates_say(world):
    corners = [(-1, 0, 1), (1, 0, 1), (1, 0, -1), (-1, 0, -1)]
    texture = np.zeros((64, 64, 3), np.uint8)
    texture[12:20, 44:52] = 255  # about the point (0.5, 0, 0.5)
    visual = trimesh.visual.TextureVisuals(
        [(0, 1), (1, 1), (1, 0), (0, 0)], image=Image.fromarray(texture)
    )
    trimesh.Trimesh(corners, [(0, 1, 2), (0, 2, 3)], visual=visual).export("card.glb")
    scene = world.light(
        "model=card.glb nose=x up=z tag=0.5,0,0.5 yaw=50 distance=6 glint=0 background.sky=0"
    )
    picture = next(scene.frames()).image[:, :]
    centroid = np.average(np.indices(picture.shape)[::-1].reshape(2, -1), 1, picture.ravel())
    assert centroid == pytest.approx(scene.truth.xy[0], abs=0.3)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.glb", "glTF and then nothing", "can't be read as a mesh"),
        ("a.stl", "solid nothing\nendsolid", "has no triangles"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", "can't be read as a mesh"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n", "not numbers"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "no triangles with any area"),
        ("a.ply", "", "is empty"),
        ("a.fbx", "anything", "ends in one of"),
    ],
)
def test_a_broken_mesh_gets_one_line(command, name, content, words):
    Path(name).write_text(content)
    assert command(RUN + name).refused(words)


def test_too_many_triangles_are_refused(command, monkeypatch):
    monkeypatch.setattr(mesh_file, "MAX_TRIANGLES", 11)
    trimesh.creation.box().export("box.stl")
    assert command(RUN + "box.stl").refused("12 triangles, over the limit of 11")


@pytest.mark.parametrize(
    "named", ["model=box.stl tag=centre size=16", "path=path.csv", "background.video="]
)
def test_a_saved_run_opens_no_file_that_it_names(world, clip, named):
    trimesh.creation.box().export("box.stl")
    Path("path.csv").write_text("frame,x,y\n0,300,200\n9,310,200\n")
    named += str(clip.path) * named.endswith("=")
    run = simulate(world.scenario(f"{named} clock.frames=3").with_trackers("rbf"))
    save_run(run, "a.rbfrun")
    assert footage_of(run) and footage_of(load_run("a.rbfrun")) is None
