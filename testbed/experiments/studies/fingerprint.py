"""Short digests of the code and the input files that a result depends on."""

import ast
import io
import json
import site
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from hashlib import file_digest, sha256
from importlib.machinery import ModuleSpec
from importlib.metadata import distribution, packages_distributions, version
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

import rbfcore
from rbfcore.errors import InputError
from testbed.model.scenario import Scenario
from testbed.parts.loading import OURS, describe
from testbed.parts.part import Part
from testbed.trackers.registry import PEERS

_LIBRARIES = ("numpy", "numba", "scikit-image", "pillow", "av")
INSTALLED = (*site.getsitepackages(), site.getusersitepackages())
OWN_PACKAGES = (Path(rbfcore.__file__).parent, Path(__file__).parents[2])


def digest(*parts: object) -> str:
    """It starts with a letter, so that a spreadsheet never takes it for a number."""
    return "h" + sha256(json.dumps(parts, default=str).encode()).hexdigest()[:11]


@dataclass(frozen=True)
class UsersCode:
    """What the users' parts of some scenarios are made of."""

    files: list[Path]  # their source, with all that it imports, installed libraries aside
    installed: set[str]  # the installed modules that those import
    pickles: list[str]  # a digest of each part that is sent to other processes by value
    texts: set[str]  # their string constants, any of which may name a file


def users_code(scenarios: Iterable[Scenario]) -> UsersCode:
    """Imports are read from the text, so that one inside a method is seen too."""
    by_spec = {part.spec: part for scenario in scenarios for part in scenario.parts()}
    parts = [part for part in by_spec.values() if not part.is_registered]
    by_value = [_Pickled(part) for part in parts if _goes_by_value(part)]
    waiting = {part.file.resolve() for part in parts if part.file}
    programs = {part.file.resolve() for part in parts if part.file and _goes_by_value(part)}
    modules = {module for each in by_value for module in each.modules}
    texts = {text for each in by_value for text in each.texts}
    files: set[Path] = set()
    installed: set[str] = set()
    while waiting or modules:
        files |= waiting
        for file in (file for file in waiting if file.suffix == ".py"):
            imported, constants = _read(file.read_bytes())
            modules |= imported
            if file not in programs:  # a program names its outputs too
                texts |= constants
        waiting = set()
        for spec in filter(None, map(_find, modules - sys.stdlib_module_names - OURS)):
            places = [Path(p) for p in spec.submodule_search_locations or [spec.origin or ""]]
            if any(place.is_relative_to(root) for place in places for root in INSTALLED):
                installed.add(spec.name)
            else:
                waiting |= {file for place in places for file in (place, *place.rglob("*.py"))}
        waiting, modules = {file.resolve() for file in waiting if file.is_file()} - files, set()
    return UsersCode(sorted(files), installed, [each.digest for each in by_value], texts)


def source(files: Iterable[Path]) -> str:
    """Our code and these files, as they are on this machine."""
    return digest(_own_code(), sorted(contents([file]) for file in files))


def libraries(scenario: Scenario, code: UsersCode) -> list[str]:
    """An installed library's record lists a hash of each file, so it tells even a rebuild."""
    modules = code.installed | ({"cv2"} if set(scenario.trackers) & set(PEERS) else set())
    owners = packages_distributions() if modules else {}
    names = {name for module in modules for name in owners.get(module, [])}
    records = [digest(distribution(name).read_text("RECORD")) for name in sorted(names)]
    return [*map(version, _LIBRARIES), *records]


def input_files(scenarios: Iterable[Scenario]) -> str:
    paths = sorted({path for scenario in scenarios for path in scenario.files().values()})
    return contents(file for path in paths for file in _files_at(path))


def contents(files: Iterable[Path]) -> str:
    """A file that can't be read adds nothing."""
    total = sha256()
    for file in files:
        with suppress(OSError), file.open("rb") as stream:
            total.update(file_digest(stream, "sha256").digest())
    return total.hexdigest()


@cache
def _own_code() -> str:
    return contents(file for package in OWN_PACKAGES for file in sorted(package.rglob("*.py")))


def _files_at(path: Path) -> Iterator[Path]:
    return filter(Path.is_file, sorted(path.iterdir()) if path.is_dir() else [path])


def _goes_by_value(part: Part) -> bool:
    return not part.file or getattr(part.code, "__module__", None) == "__main__"


class _Pickled(cloudpickle.Pickler):
    """Pickles a part's code, with the values that it holds, only to see what is in it."""

    def __init__(self, part: Part) -> None:
        self.modules: set[str] = set()
        self.texts: set[str] = set()
        super().__init__(stream := io.BytesIO())
        try:
            self.dump(part.code)
        except Exception as error:
            problem = f"{part.kind} {part.name} can't be pickled: {describe(error)}"
            raise InputError(problem) from error
        self.digest = sha256(stream.getvalue()).hexdigest()

    def persistent_id(self, value: object) -> bytes | None:
        if isinstance(value, str | Path):
            self.texts.add(str(value))
            return repr(value).encode()  # not by identity, which varies between processes
        return None

    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        if isinstance(value, ModuleType):
            self._note(value.__name__)
        elif isinstance(value, type | FunctionType) and reduced is NotImplemented:
            self._note(value.__module__)
        elif isinstance(value, type) and len(reduced) > 2:
            # cloudpickle gives a class a random id, which would differ in every process.
            return str, (value.__qualname__,), (value.__bases__, reduced[2])
        return reduced

    def _note(self, module: str) -> None:
        if not module.startswith(("__main__", "cloudpickle", "_script_")):
            self.modules.add(module.partition(".")[0])


def _find(module: str) -> ModuleSpec | None:
    with suppress(ValueError):  # raised for a module that was put together by hand
        return find_spec(module)
    return None


@lru_cache(maxsize=4096)
def _read(text: bytes) -> tuple[frozenset[str], frozenset[str]]:
    """The modules that a source file imports, and its string constants."""
    names, constants = [], []
    with suppress(SyntaxError):  # in a file of the package that nothing loads
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.append(node.module)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                constants.append(node.value)
    return frozenset(name.partition(".")[0] for name in names), frozenset(constants)
