"""A user's tracker that crashes, hangs, prints or moves the working folder."""

import csv
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

RBFTRACK = Path(sys.executable).with_name("rbftrack")

UNRULY = """
import ctypes, os, pathlib, re, time
os.write(1, b"native, on loading\\n")
ctypes.CDLL(None).printf(b"buffered, on loading\\n")
HOME = pathlib.Path.cwd()

class Unruly:
    def __init__(self, fault="none"):
        self.fault = fault

    def start(self, image, point):
        self.point = point
        os.chdir("/")

    def update(self, image, frame):
        ctypes.CDLL(None).printf(b"buffered\\n")
        if frame == 5 and self.fault == "crash":
            if not os.fork():  # a helper process that outlives it
                time.sleep(2)
                os._exit(0)
            ctypes.string_at(0)
        if frame == 5 and self.fault == "hang":
            (HOME / "pid.tmp").write_text(str(os.getpid()))
            (HOME / "pid.tmp").rename(HOME / "pid")
            re.match("(a+)+$", "a" * 60 + "b")  # it holds the interpreter's lock
        return self.point
"""


@pytest.fixture
def track(clip):
    Path("unruly.py").write_text(UNRULY)
    return ["track", clip.path, "--at", "50,50", "--tracker", "unruly.py:Unruly"]


def frames_in(file):
    return [int(row["frame"]) for row in csv.DictReader(Path(file).read_text().splitlines())]


def test_its_prints_and_its_folder_leave_our_outputs_alone(track, clip):
    words = ["run", clip.path, "--reference", clip.reference, *track[-2:], "--save", "a.rbfrun"]
    done = subprocess.run([RBFTRACK, *words, "--json"], capture_output=True, text=True)
    assert list(json.loads(done.stdout)["trackers"]) == ["Unruly", "oracle"]
    assert "native, on loading" in done.stderr
    assert Path("a.rbfrun").exists()


@pytest.mark.parametrize(
    ("fault", "words"),
    [("crash", "crashed with signal 11"), ("hang", "gave no answer within 0.5 s")],
)
def test_a_crash_or_a_hang_names_the_tracker_and_the_frame(command, track, fault, words):
    done = command(*track, "--set", f"Unruly.fault={fault}", "--timeout", 0.5, "--out", "a.csv")
    last = done.err.splitlines()[-1]
    assert (done.code, frames_in("a.csv")) == (2, [0, 1, 2, 3, 4])
    assert last.startswith(f"rbftrack: tracker Unruly {words}")
    assert "at frame 5" in last


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_rows_so_far_survive_a_signal_during_a_hang(track, stop):
    line = [RBFTRACK, *track, "--set", "Unruly.fault=hang", "--out", "a.csv"]
    process = subprocess.Popen(line, stderr=subprocess.PIPE, text=True)
    while process.poll() is None and not Path("pid").exists():
        time.sleep(0.02)
    process.send_signal(stop)
    assert "Stopped after frame 4" in process.communicate(timeout=30)[1]
    assert (process.returncode, frames_in("a.csv")) == (128 + stop, [0, 1, 2, 3, 4])
    assert not psutil.pid_exists(int(Path("pid").read_text()))
