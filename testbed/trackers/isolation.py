"""Runs a user's tracker in a process of its own, so that its crash or hang costs only its run."""

import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

import cloudpickle

from rbfcore.errors import InputError
from rbfcore.tracker import Estimate, Image, Neuron, Point
from testbed.parts.loading import describe
from testbed.trackers.host import Reply, Request
from testbed.trackers.outside import TrackerError, at_frame
from testbed.trackers.registry import TrackerPart

_SERVE = "import sys; from testbed.trackers.host import serve; serve(int(sys.argv[1]))"
_PIPE_BYTES = 2**20  # a frame then crosses in few steps
_LEAST_TO_LOAD = 120.0  # seconds; imports may be slow where no answer is
_POLL = 0.05  # seconds
_GRACE = 1.0  # seconds in which a process that is done may tidy up


class _Host:
    """One process, which serves every run of one tracker until it dies or is closed."""

    def __init__(self) -> None:
        line = [sys.executable, "-P", "-c", _SERVE, str(os.getpid())]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(line, stdin=pipe, stdout=pipe, pipesize=_PIPE_BYTES)
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self._deadline, self._hung = math.inf, False
        self._image: Image | None = None
        self.finished: list[int] = []
        self.death: str | None = None  # how it ended, in words that follow the tracker's name
        threading.Thread(target=self._watch, daemon=True).start()

    def ask(
        self, method: str, tracker: int | None, image: Image | None, values: tuple, timeout: float
    ) -> Reply | None:
        """None if the process is dead."""
        if self.death:
            return None
        pixels = None if image is None or image is self._image else image[:, :]
        self._image = self._image if image is None else image
        finished = [self.finished.pop() for _ in range(len(self.finished))]
        self._deadline = time.monotonic() + timeout
        try:
            pickle.dump(Request(method, tracker, pixels, values, finished), self._requests, 5)
            self._requests.flush()
            return pickle.load(self._replies)
        except EOFError, OSError, pickle.UnpicklingError:
            self.close(_GRACE)
            late = f"gave no answer within {timeout:g} s (--timeout)"
            self.death = late if self._hung else f"crashed with {_cause(self._process.returncode)}"
            return None
        except BaseException:
            self.close(0)
            raise
        finally:
            self._deadline = math.inf

    def close(self, grace: float) -> None:
        self.death = self.death or "was stopped"
        with suppress(OSError, subprocess.TimeoutExpired):
            if not grace:
                self._kill()  # or closing might wait to hand over half a frame
            self._requests.close()
            self._process.wait(grace)
        self._kill()
        self._process.wait()
        self._replies.close()

    def _watch(self) -> None:
        while not self.death:
            time.sleep(_POLL)
            if time.monotonic() > self._deadline:
                self._hung = True
                self._kill()

    def _kill(self) -> None:
        import psutil

        with suppress(psutil.Error):
            if self._process.poll() is None:
                for child in psutil.Process(self._process.pid).children(recursive=True):
                    child.kill()
        self._process.kill()


class _OfThread(threading.local):
    def __init__(self) -> None:
        self.hosts: dict[str, _Host] = {}
        self.opened: dict[str, dict[str, bool]] = {}
        self.listed: dict[str, set[str]] = {}


_own = _OfThread()


def close_hosts() -> None:
    """End this thread's tracker processes. The next run starts new ones."""
    while _own.hosts:
        _own.hosts.popitem()[1].close(_GRACE)
    _own.opened.clear()
    _own.listed.clear()


def files_read(part: TrackerPart) -> set[Path]:
    """What this thread's runs of a tracker have opened from Python, and never for writing."""
    opened = _own.opened.get(part.with_absolute_path().spec, {})
    return {Path(path) for path, written in opened.items() if not written}


def files_written(part: TrackerPart) -> set[Path]:
    """What they have opened for writing."""
    opened = _own.opened.get(part.with_absolute_path().spec, {})
    return {Path(path) for path, written in opened.items() if written}


def patterns_listed(part: TrackerPart) -> set[str]:
    """What they have looked for in folders, as glob patterns."""
    return _own.listed.get(part.with_absolute_path().spec, set())


def host_killer() -> Callable[[], None]:
    """A function with which any thread can end this thread's tracker processes at once."""
    hosts = _own.hosts

    def kill() -> None:
        for host in list(hosts.values()):
            host.close(0)

    return kill


class IsolatedTracker:
    """An OutsideTracker in another process. `timeout` is the seconds that one call may take."""

    def __init__(self, part: TrackerPart, pixel_aspect: float, timeout: float) -> None:
        part = part.with_absolute_path()
        if part.spec not in _own.hosts or _own.hosts[part.spec].death:
            _own.hosts[part.spec] = _Host()
        self._host, self._opened = _own.hosts[part.spec], _own.opened.setdefault(part.spec, {})
        self._listed = _own.listed.setdefault(part.spec, set())
        self._name, self._number, self._interrupted = part.name, None, False
        self.seconds, self.size = 0.0, 1
        try:
            pickled = cloudpickle.dumps(part)
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(f"tracker {part.name} can't be pickled: {describe(error)}") from error
        self._timeout = max(timeout, _LEAST_TO_LOAD)
        self._ask("load", None, None, pickled, Path.cwd(), sys.path)
        self._timeout = timeout
        self._number, self.colour, self.is_network = self._ask("build", None, None, pixel_aspect)
        weakref.finalize(self, self._host.finished.append, self._number)

    def teach(self, image: Image, point: Point, frame: int) -> None:
        self._ask("teach", frame, image, point, frame)

    def start(self, image: Image, point: Point, frame: int, time: float) -> None:
        self._ask("start", frame, image, point, frame, time)

    def update(self, image: Image, frame: int, time: float) -> Estimate | None:
        return self._ask("update", frame, image, frame, time)

    @property
    def neurons(self) -> list[Neuron] | None:
        return None if self._host.death else self._ask("neurons", None, None)

    def _ask(self, method: str, frame: int | None, image: Image | None, *values: Any) -> Any:
        if self._interrupted:
            self._interrupted = False
            signal.raise_signal(signal.SIGINT)  # whether to stop is for this process to decide
        reply = self._host.ask(method, self._number, image, values, self._timeout)
        if reply is None:
            where = at_frame(frame) or " while it was built"
            raise TrackerError(f"tracker {self._name} {self._host.death}{where}")
        for path, written in reply.opened:
            self._opened[path] = written or self._opened.get(path, False)
        self._listed.update(reply.listed)
        self.seconds, self.size, self._interrupted = reply.seconds, reply.size, reply.interrupted
        if reply.problem:
            raise TrackerError(reply.problem)
        return reply.value


def _cause(code: int) -> str:
    return f"signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"exit code {code}"
