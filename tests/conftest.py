import csv
import gc
import io
import os
import shlex
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
import pytest
from hypothesis import settings

# The tests start many processes, each of which would compile every library again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# In each of them, OpenBLAS's idle threads would spin on the cores that other tests need.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
gc.set_threshold(*gc.get_threshold()[:2], 100)  # a full collection looks through every library

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def require():
    """Skip where something optional is absent. In CI nothing may be absent."""

    def check(present, reason):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return check


@pytest.fixture(scope="session")
def shared(require):
    folder = Path(__file__).resolve().parents[2] / "shared"
    require(folder.is_dir(), "the third-party clips and files in ../shared are absent")
    return folder


class Clip:
    """Two blotches that glide over a flat sky, drawn here so that their places are known."""

    frames, fps, width, height = 40, 25, 240, 160

    def __init__(self, folder):
        self.path, self.reference = folder / "glide.mkv", folder / "truth.csv"
        self.write(self.path)
        rows = (f"{n},{x},{y}\n" for n, (x, y) in enumerate(self.first(range(self.frames))))
        self.reference.write_text("frame,x,y\n" + "".join(rows))

    @staticmethod
    def first(frames):
        return np.array([50, 50]) + np.multiply.outer(frames, [1.25, 0.5])

    @staticmethod
    def second(frames):
        return np.array([190, 110]) + np.multiply.outer(frames, [-0.75, 0.25])

    def picture(self, frame):
        y, x = np.indices((self.height, self.width))
        picture = np.full(x.shape, 90.0)
        for (cx, cy), side in ((self.first(frame), 1), (self.second(frame), -1)):
            for dx, dy, gain in ((0, 0, 140), (7 * side, 2, -60), (-3, 7 * side, 70)):
                picture += gain * np.exp(-((x - cx - dx) ** 2 + (y - cy - dy) ** 2) / 14)
        return picture.round().astype(np.uint8)

    def write(self, path):
        with av.open(f"file:{path}", "w") as container:
            stream = container.add_stream("ffv1", rate=self.fps)
            stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = (
                self.width,
                self.height,
                "gray",
            )
            for n in range(self.frames):
                container.mux(stream.encode(av.VideoFrame.from_ndarray(self.picture(n), "gray")))
            container.mux(stream.encode())


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    return Clip(tmp_path_factory.mktemp("clip"))


@pytest.fixture(scope="session")
def colour_clip(tmp_path_factory):
    """Three frames of an orange ground, with a blue square about (40, 30)."""
    path = tmp_path_factory.mktemp("colour") / "orange.mkv"
    picture = np.full((64, 96, 3), (200, 120, 40), np.uint8)
    picture[24:36, 34:46] = (20, 40, 220)
    with av.open(f"file:{path}", "w") as container:
        stream = container.add_stream("ffv1", rate=25)
        stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = 96, 64, "yuv420p"
        for _ in range(3):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        container.mux(stream.encode())
    return path


@pytest.fixture(autouse=True)
def _in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Answer(NamedTuple):
    code: int
    out: str
    err: str

    def table(self, file=None):
        """The CSV on standard output, or in a file, as columns."""
        rows = list(
            csv.DictReader(io.StringIO(Path(file).read_text("utf-8") if file else self.out))
        )
        return {name: [row[name] for row in rows] for name in rows[0]}

    def xy(self, file=None):
        table = self.table(file)
        return np.array([table["x"], table["y"]], dtype=float).T

    def refused(self, words):
        return self.code == 2 and self.err.count("\n") == 1 and words in self.err and not self.out


@pytest.fixture
def command(capfd, monkeypatch):
    """Runs `rbftrack` in this process, in an empty folder, at 80 columns."""
    from scenarios.cli import main

    monkeypatch.setenv("COLUMNS", "80")

    def run(*arguments):
        words = shlex.split(arguments[0]) if len(arguments) == 1 else map(str, arguments)
        return Answer(main(list(words)), *capfd.readouterr())

    return run
