"""DeepLabCut's layout, as the real `movement` library loads it.

It is over a gigabyte, so this file is not part of the suite. `.ci/run` installs it in an
environment of its own, and names that one's Python in MOVEMENT_PYTHON.
"""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

LOAD = """
import json, sys
from movement.io import load_poses
from movement.kinematics import compute_velocity

found = {}
for file in sys.argv[1:]:
    poses = load_poses.from_dlc_file(file, fps=25).isel(individual=0)
    poses["velocity"] = compute_velocity(poses.position)
    found[file] = {
        str(name): {key: poses[key].sel(keypoint=name).values.tolist() for key in poses}
        for name in poses.keypoint.values
    } | {"time": poses.time.values.tolist()}
print(json.dumps(found))
"""


def test_movement_loads_the_positions_times_and_gaps(command, clip, tmp_path):
    track = ["track", clip.path, "--layout", "deeplabcut", "--out"]
    assert not command(*track, "two.csv", "--at", "nose, tip=50,50", "--at", "尾=190,110").code
    Path("marks.csv").write_text("frame,x,y\n4,55,52\n20,,\n24,80,62\n")
    assert not command(*track, "late.csv", "--marks", "marks.csv", "--start", 4).code
    done = subprocess.run(
        [os.environ["MOVEMENT_PYTHON"], "-c", LOAD, "two.csv", "late.csv"],
        env=os.environ | {"HOME": str(tmp_path)},  # where it keeps its log
        stdout=subprocess.PIPE,
        check=True,
    )
    two, late = json.loads(done.stdout).values()

    frames = np.arange(clip.frames)
    assert two["time"] == late["time"] == pytest.approx(frames / clip.fps)
    for name, truth in (("nose, tip", clip.first), ("尾", clip.second)):
        assert np.array(two[name]["position"]) == pytest.approx(truth(frames), abs=0.1)
        speed = (truth(1) - truth(0)) * clip.fps
        assert np.mean(two[name]["velocity"], axis=0) == pytest.approx(speed, rel=0.01)
        assert min(two[name]["confidence"]) > 0.99

    positions = np.array(late["tag"]["position"])
    assert np.isnan(positions[[0, 3, 20]]).all()
    assert positions[[4, 10, 39]] == pytest.approx(clip.first([4, 10, 39]), abs=0.1)
    assert late["tag"]["confidence"][20] == 0
