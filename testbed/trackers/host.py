"""The process in which a user's tracker runs, apart from rbftrack's own.

It reads requests from standard input, and answers each on standard output. Both are pickles.
"""

import glob
import os
import pickle
import signal
import sys
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from rbfcore.errors import InputError
from testbed.parts.loading import describe, run_script
from testbed.parts.processes import leave_with, private_stream
from testbed.trackers.outside import OutsideTracker
from testbed.trackers.registry import TrackerPart

_WRITING = os.O_WRONLY | os.O_RDWR
# Imports list folders in search of code, and glob's pattern says more than the folders it lists.
_OWN_LISTERS = {"importlib", "_frozen_importlib_external", "pkgutil", "pkg_resources", "glob"}


class Request(NamedTuple):
    method: str  # of an OutsideTracker, or else "load" or "build"
    tracker: int | None
    image: Any  # None for the same as in the last request that had one
    values: tuple[Any, ...]
    finished: list[int]  # trackers that are no longer needed


class Reply(NamedTuple):
    value: Any
    problem: str | None
    seconds: float
    size: int
    opened: list[tuple[str, bool]]  # files since the last reply, and whether for writing
    listed: list[str]  # likewise, as glob patterns, what was looked for in folders
    interrupted: bool  # Ctrl-C came during the call


class _Server:
    def __init__(self) -> None:
        self._trackers: dict[int, OutsideTracker] = {}
        self._numbers = count()
        self._image = None
        self._folders: dict[Path, Path] = {}  # where each script left the working folder
        self._opened: list[tuple[str, bool]] = []
        self._listed: list[str] = []
        self._interrupted = False
        signal.signal(signal.SIGINT, self._note_interrupt)
        sys.addaudithook(self._note_open)
        sys.addaudithook(self._note_listing)

    def answer(self, request: Request) -> Reply:
        for number in request.finished:
            self._trackers.pop(number, None)
        self._interrupted, value, problem, size = False, None, None, 1
        tracker = None if request.tracker is None else self._trackers[request.tracker]
        try:
            value = self._call(tracker, request)
            size = tracker.size if tracker else size
        except InputError as error:
            problem = str(error)
        except KeyboardInterrupt:
            self._interrupted = True
        opened, self._opened = self._opened, []
        listed, self._listed = self._listed, []
        seconds = tracker.seconds if tracker else 0.0
        return Reply(value, problem, seconds, size, opened, listed, self._interrupted)

    def _call(self, tracker: OutsideTracker | None, request: Request) -> Any:
        if tracker is None:
            return getattr(self, f"_{request.method}")(*request.values)
        if request.method == "neurons":
            return tracker.neurons
        self._image = self._image if request.image is None else request.image
        return getattr(tracker, request.method)(self._image, *request.values)

    def _load(self, pickled: bytes, folder: Path, paths: list[str]) -> None:
        """Each run starts in the same folder, wherever the last one went."""
        sys.path += [path for path in paths if path not in sys.path]
        os.chdir(folder)
        try:
            self._part: TrackerPart = pickle.loads(pickled)
        except Exception as error:
            raise InputError(f"a tracker can't be sent to its process: {describe(error)}") from None
        if (file := self._part.file) and not self._part.code:
            run_script(file)
            if Path.cwd() != folder:
                self._folders[file] = Path.cwd()
            os.chdir(self._folders.get(file, folder))

    def _build(self, pixel_aspect: float) -> tuple[int, bool, bool]:
        tracker = OutsideTracker(self._part.name, self._part.build(pixel_aspect=pixel_aspect))
        self._trackers[number := next(self._numbers)] = tracker
        return number, tracker.colour, tracker.is_network

    def _note_interrupt(self, *_: object) -> None:
        self._interrupted = True

    def _note_open(self, event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(details[0], int):
            path = os.path.abspath(os.fsdecode(details[0]))  # noqa: PTH100
            self._opened.append((path, bool(details[2] & _WRITING)))

    def _note_listing(self, event: str, details: tuple[Any, ...]) -> None:
        if event in ("os.listdir", "os.scandir"):
            caller = sys._getframe(1).f_globals.get("__name__", "")
            if caller.partition(".")[0] in _OWN_LISTERS or isinstance(details[0], int):
                return
            folder, pattern = details[0], "*"
        elif event == "glob.glob/2":
            folder, pattern = details[2], os.fsdecode(details[0])
            pattern = pattern if details[1] else pattern.replace("**", "*")
        elif event in ("pathlib.Path.glob", "pathlib.Path.rglob"):
            folder, pattern = details[0], "**/" * event.endswith("rglob") + str(details[1])
        else:
            return
        root = glob.escape(os.path.abspath(os.fsdecode(folder or ".")))  # noqa: PTH100
        self._listed.append(os.path.normpath(Path(root, pattern)))


def serve(parent: int) -> None:
    leave_with(parent)
    with open(os.devnull) as nothing:  # noqa: PTH123
        requests = os.fdopen(private_stream(0, nothing.fileno()), "rb")
    replies = os.fdopen(private_stream(1, 2), "wb")
    if hasattr(os, "register_at_fork"):  # a fork that kept the pipe would hide this one's death
        os.register_at_fork(after_in_child=replies.close)
    sys.stdout = sys.stderr
    server = _Server()
    while requests.peek(1):
        pickle.dump(server.answer(pickle.load(requests)), replies)
        replies.flush()
