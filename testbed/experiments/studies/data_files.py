"""The files that users' parts read, such as weights. Rows stand only while these are unchanged."""

import glob
import os
import sysconfig
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib.util import source_from_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rbfcore.errors import InputError
from testbed.experiments.studies.fingerprint import (
    INSTALLED,
    OWN_PACKAGES,
    UsersCode,
    contents,
    digest,
)
from testbed.model.scenario import Scenario
from testbed.trackers.isolation import files_read, files_written, patterns_listed
from testbed.world.filming import script_timeline

_NO_DATA: tuple[str | Path, ...] = (
    *INSTALLED,
    *OWN_PACKAGES,
    sysconfig.get_path("stdlib"),
    "/proc",
    "/sys",
    "/dev",
)
_MOST_LISTED = 40  # past this, their folders stand for the files
_MOST_IN_FOLDER = 100_000
_WRITTEN, _MISSING, _UNSTEADY = "written", "missing", "changed during the study"
_LISTED = "listed "  # begins the state of a glob pattern
_OUR_OUTPUTS = {".csv", ".html", ".png", ".svg", ".pdf", ".rbfrun"}


class Opened(NamedTuple):
    files: dict[Path, bool]  # and whether for writing
    patterns: set[str]  # what was looked for in folders


def opened_by_trackers(scenario: Scenario) -> Opened:
    """What the trackers' processes have opened so far, for this thread's runs."""
    opened: dict[Path, bool] = {}
    patterns: set[str] = set()
    for part in scenario.roster().values():
        opened |= dict.fromkeys(map(_source_of, files_read(part)), False)
        opened |= dict.fromkeys(files_written(part), True)
        patterns |= patterns_listed(part)
    return Opened(
        {path: written for path, written in opened.items() if _is_data(path)},
        {pattern for pattern in patterns if _is_data(Path(pattern))},
    )


def meshes_sent(scenario: Scenario, seed: int) -> set[Path]:
    """The mesh files that a run's script brings into the scene."""
    if scenario.script and not scenario.recording:
        with suppress(InputError):  # the run's rows tell of it
            events = script_timeline(scenario.with_world_resolved(), seed).events
            models = (Path(event.details.get("model") or "") for event in events)
            return {model.resolve() for model in models if model.suffix}
    return set()


class DataFiles:
    """Native code opens files unseen, so those that the parts' texts name count as read too."""

    def __init__(self, code: UsersCode, scenarios: Iterable[Scenario], out: Path) -> None:
        self._began, self._out, self._code = time.time(), out.resolve(), set(code.files)
        texts = code.texts | {
            item
            for scenario in scenarios
            for part in scenario.parts()
            if not part.is_registered
            for value in part.arguments.values()
            for item in (value if isinstance(value, tuple) else [value])
            if isinstance(item, str)
        }
        folders = {Path.cwd(), *(file.parent for file in code.files)}
        paths = {os.path.normpath(f / os.path.expanduser(t)) for f in folders for t in texts}  # noqa: PTH111
        self._named = {
            path
            for path in map(Path, filter(os.path.exists, paths))
            if _is_data(path) and not any(f.is_relative_to(path) for f in (*folders, self._out))
        } - self._code
        self._opened: dict[Path, bool] = {}
        self._matches: dict[str, dict[Path, object]] = {}  # by pattern, as they were first seen
        self._patterns: set[str] = set()
        self._output_folders = {Path.cwd(), self._out.parent}
        self._digests: dict[Path, str] = {}
        self.states: dict[str, str] = {}  # by path, as the rows keep them

    def changed(self, saved: Mapping[str, str]) -> str | None:
        """A file that is not as it was for saved rows. If there is none, those are taken over."""
        outputs = _outputs_in(saved)
        patterns = {path for path, state in saved.items() if state.startswith(_LISTED)}
        for path, state in saved.items():
            if state == _WRITTEN:
                continue
            now = self._listed(path, outputs) if path in patterns else self._digest(Path(path))
            if state != now:
                return path
        if new := sorted(map(str, self._named - set(map(Path, saved)))):
            return new[0]
        self._opened |= {Path(path): Path(path) in outputs for path in saved.keys() - patterns}
        self._patterns |= patterns
        self.states = dict(saved)
        return None

    def unknown(self, opened: Opened) -> Path | None:
        """A file that a job has read, and no run before it."""
        known = self._opened.keys() | self._named | self._code | {self._out}
        read = (path for path, written in opened.files.items() if not written and path.is_file())
        return min((path for path in read if known.isdisjoint((path, path.parent))), default=None)

    def add(self, opened: Opened) -> None:
        """Take in what a finished job's trackers had opened."""
        for path, written in opened.files.items():
            # A file may be open for writing, as a memory map is, and never be written.
            is_output = written and (self._is_recent(path) or not path.exists())
            self._opened[path] = is_output or self._opened.get(path, False)
        outputs = {path for path, written in self._opened.items() if written}
        # A later study must know these, or it would take a tracker's cache for new data.
        noted = set(sorted(outputs)[:_MOST_LISTED])
        outputs |= _outputs_in(self.states)
        outputs |= {folder for path in outputs for folder in path.parents}
        read = self._opened.keys() - outputs - self._code - {self._out}
        if len(read) > _MOST_LISTED:
            read = {path if path.parent in outputs else path.parent for path in read}
        self.states = {
            str(path): _WRITTEN if path in outputs else self._state(path)
            for path in sorted(read | self._named | noted)
        }
        self._patterns |= opened.patterns
        written_to = _outputs_in(self.states)
        self.states |= {each: self._listed(each, written_to) for each in sorted(self._patterns)}

    def _listed(self, pattern: str, outputs: set[Path]) -> str:
        """The state of what a pattern matches, the trackers' outputs aside."""
        if pattern not in self._matches:
            self._matches[pattern] = self._match(pattern)
        found = sorted(each for each in self._matches[pattern].items() if each[0] not in outputs)
        return _LISTED + digest(found)

    def _match(self, pattern: str) -> dict[Path, object]:
        """With sizes and times, since the newest may be chosen, or be opened by native code."""
        found: dict[Path, object] = {}
        names = glob.iglob(pattern, recursive=True, include_hidden=True)  # noqa: PTH207
        for path in filter(_is_data, map(Path, islice(names, _MOST_IN_FOLDER))):
            if path in (self._out, self._out.parent):
                continue
            if path.parent in self._output_folders and Path(pattern).name in ("*", "**"):
                # Reports and logs are written here, and are no reason to repeat a study.
                if path.suffix not in _OUR_OUTPUTS and not path.name.startswith("."):
                    found[path] = None
            elif path.is_file():
                status = path.stat()
                found[path] = status.st_size, status.st_mtime_ns, self._is_recent(path)
            else:
                found[path] = None
        return found

    def _state(self, path: Path) -> str:
        return _UNSTEADY if path.is_file() and self._is_recent(path) else self._digest(path)

    def _is_recent(self, path: Path) -> bool:
        with suppress(OSError):
            status = path.stat()
            return any(self._began < t <= time.time() for t in (status.st_mtime, status.st_ctime))
        return False

    def _digest(self, path: Path) -> str:
        if path not in self._digests:
            found = digest(contents([path])) if path.is_file() else _MISSING
            self._digests[path] = self._listing(path) if path.is_dir() else found
        return self._digests[path]

    def _listing(self, folder: Path) -> str:
        """By sizes and times, since a folder may hold far more than is read."""
        files = [
            (str(file), status.st_size, status.st_mtime_ns)
            for file in islice(folder.rglob("*"), _MOST_IN_FOLDER)
            if file.is_file() and file != self._out and _is_data(file) and (status := file.stat())
        ]
        return digest(sorted(files))


def _outputs_in(states: Mapping[str, str]) -> set[Path]:
    return {Path(path) for path, state in states.items() if state == _WRITTEN}


def _source_of(path: Path) -> Path:
    """An import opens only the compiled file, where there is one."""
    with suppress(ValueError):
        return Path(source_from_cache(path)) if path.suffix == ".pyc" else path
    return path


def _is_data(path: Path) -> bool:
    is_scratch = "__pycache__" in path.parts or path.name.startswith(".rbftrack-")
    return not is_scratch and not any(map(path.is_relative_to, _NO_DATA))
