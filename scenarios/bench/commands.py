"""Whole commands beside their baselines, on a small input and a large one."""

import contextlib
import io
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import av
import numpy as np

from reports.terminal.screen import tell
from scenarios.catalogue import load
from scenarios.outputs import Outputs
from scenarios.tracking.jobs import Request, plan_jobs
from scenarios.tracking.running import track_all
from testbed.engine.export import export_scene
from testbed.engine.simulation import simulate
from testbed.experiments.benchmark import H264_CRF
from testbed.experiments.findings import Sheet
from testbed.trackers.peers.base import PATCH
from testbed.trackers.peers.boxes import Mosse
from testbed.trackers.registry import installed
from testbed.world import open_scene

Work = Callable[[], object]

_LAUNCH = "import sys; from scenarios.cli import launch; sys.exit(launch())"
_STUDY_RUNS = 1000
_MINUTE_OF_1080P = {
    "camera.width": 1920, "camera.height": 1080, "clock.frames": 1800, "target.size": 600,
    "target.heading": 0, "target.heading_spread": 0, "target.turn_rate": 0.3,
}  # fmt: skip
# The airliner's nose and tail, then in pairs its wing tips, engines, tailplane tips and wing roots.
_PAIRS = ((-0.155, 0.47), (0.17, 0.16), (-0.48, 0.17), (0.1, 0.055))
_FEATURES = np.array([(0.5, 0), (-0.5, 0), *((x, y * side) for x, y in _PAIRS for side in (1, -1))])


def command_sheets() -> list[Sheet]:
    with TemporaryDirectory() as folder, contextlib.chdir(folder):
        return [_video(), _studies(), _from_the_shell()]


def _seconds(works: dict[str, Work], rounds: int) -> list[float]:
    """They take turns and keep their best, so that a busy machine favours none."""
    times = np.empty((rounds, len(works)))
    for turn in range(rounds):
        for place, (name, work) in enumerate(works.items()):
            began = perf_counter()
            work()
            times[turn, place] = perf_counter() - began
            tell(f"{name}: {times[turn, place]:.2f} s (turn {turn + 1} of {rounds})")
    return times.min(axis=0).tolist()


def _python(*words: str) -> Work:
    return lambda: subprocess.run([sys.executable, "-P", *words], check=True, capture_output=True)


def _command(line: str) -> Work:
    return _python("-c", _LAUNCH, *line.split())


def _tracking(points: np.ndarray) -> Work:
    """What `track` does, in this process, which leaves start-up out."""
    request = Request({f"p{n}": (x, y) for n, (x, y) in enumerate(points.tolist())}, force=True)

    def work() -> None:
        with contextlib.redirect_stderr(io.StringIO()):
            track_all(plan_jobs([Path("minute.mp4")], request, None, Path("track.csv"), Outputs()))

    return work


def _against_first(title: str, works: dict[str, Work], rounds: int) -> Sheet:
    tell(f"{title}:")
    times = _seconds(works, rounds)
    rows = [[name, time, time / times[0]] for name, time in zip(works, times, strict=True)]
    return Sheet(title, ["", "seconds", "times the first"], rows)  # type: ignore[arg-type]


def _video() -> Sheet:
    tell("Making a minute of 1080p.")
    scenario = load("aircraft").with_settings(_MINUTE_OF_1080P)
    export_scene(scenario, 0, "minute.mp4", "minute.csv", H264_CRF)
    points = open_scene(scenario, 0).truth.xy[0] + (_FEATURES - _FEATURES[0]) * scenario.target.size

    def decode() -> None:
        with av.open("minute.mp4") as container:
            container.streams.video[0].cctx.thread_type = "AUTO"
            for _ in container.decode(video=0):
                pass

    def opencv() -> None:
        import cv2

        tracker = Mosse(PATCH)
        cv2.setNumThreads(-1)
        capture = cv2.VideoCapture("minute.mp4")
        tracker.start(capture.read()[1], tuple(points[0]))
        while (frame := capture.read()[1]) is not None:
            tracker.update(frame)

    works = {
        "decoding alone, PyAV": decode,
        "track, one point": _tracking(points[:1]),
        "track, ten points": _tracking(points),
    }
    if "mosse" in installed():
        works["VideoCapture with MOSSE"] = opencv
    return _against_first("A minute of 1080p H.264, start-up aside", works, rounds=5)


def _studies() -> Sheet:
    aircraft = load("aircraft")

    def loop() -> None:
        for seed in range(_STUDY_RUNS):
            simulate(aircraft, seed)

    study = "study aircraft --out rows.csv --fresh --seeds"
    works = {
        "a bare loop over simulate": loop,
        "study --jobs 1": _command(f"{study} {_STUDY_RUNS} --jobs 1"),
        "study --jobs 2": _command(f"{study} {_STUDY_RUNS} --jobs 2"),
        "a tenth of the runs, --jobs 2": _command(f"{study} {_STUDY_RUNS // 10} --jobs 2"),
    }
    return _against_first(f"{_STUDY_RUNS:,} runs of aircraft, three trackers", works, rounds=1)


def _from_the_shell() -> Sheet:
    lines = [
        "--help",
        "list",
        "run aircraft",
        "run aircraft --set clock.frames=3000",
        "run aircraft --set clock.frames=30000",
        "run aircraft --html run.html --save run.rbfrun --force",
        "report run.rbfrun",
        "explain aircraft",
        "export aircraft --out clip.mp4 --force",
        "run clip.mp4 --reference clip.reference.csv",
        "run minute.mp4 --reference minute.csv",
        "convert minute.csv",
        "score track.csv --point p0 --reference minute.csv",
        "paper aircraft",
        "run",
        "run --html run.html --force",
        "track clip.mp4 --at 293.7,222.6 --ruler 0,0,100,0=1m --out clip.csv --force",
        "track clip.mp4 --at 293.7,222.6 --layout deeplabcut --out clip.csv --force",
        "track clip.mp4 --at 293.7,222.6 --html clip.html --out clip.csv --force",
        "report rows.csv --html rows.html --force",
        "hunt --tracker anchored --range camera.noise=0,4 --runs 40 --fresh",
    ]
    kernel = "import numpy as n, rbfcore as r; r.RbfTracker().start(n.eye(64) * 99, (32, 32))"
    works = {"Python, loading one Numba kernel": _python("-c", kernel)}
    works |= {line: _command(line) for line in lines}
    return _against_first("From the shell, start-up included", works, rounds=2)
