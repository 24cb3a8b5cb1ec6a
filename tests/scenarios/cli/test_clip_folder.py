"""One clip's folder in the place of its video."""

import json
import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _folder(clip, tmp_path):
    (folder := tmp_path / "glide").mkdir()
    shutil.copy(clip.path, folder / "clip.mkv")
    shutil.copy(clip.reference, folder / "reference.csv")


@pytest.mark.parametrize("reference", ["", "--reference glide/reference.csv"])
@pytest.mark.parametrize(
    ("words", "key", "value"),
    [
        ("run", "frames", 40),
        ("explain", "frames", 40),
        ("study --seeds 1 --jobs 1", "missing_rows", 0),
        ("hunt --runs 1 --jobs 1", "runs", 1),
    ],
)
def test_commands_on_a_scenario_take_it(command, words, key, value, reference):
    done = command(f"{words} glide {reference} --tracker template --json")
    assert json.loads(done.out)[key] == value


def test_track_follows_its_video_and_never_replaces_it(command):
    words = "--at 50,50 --tracker template --end 9"
    video = command(f"track glide/clip.mkv {words}").xy()
    assert command(f"track glide {words} --out .").xy("glide.csv").tolist() == video.tolist()
    assert command(f"track glide {words} --overlay glide/clip.mkv --force").refused("is an input")


def test_of_several_videos_the_message_names_one(command):
    assert command("track . --at 50,50").refused(f"such as {Path('glide/clip.mkv')}")
    shutil.copy("glide/clip.mkv", "glide/other.mkv")
    assert command("track glide --at 50,50").refused(f"such as {Path('glide/clip.mkv')}")
