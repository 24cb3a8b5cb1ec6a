"""Short digests of everything that a result depends on."""

import ast
import json
import site
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from hashlib import file_digest, sha256
from importlib.machinery import ModuleSpec
from importlib.metadata import distribution, packages_distributions, version
from importlib.util import find_spec
from pathlib import Path

import rbfcore
from testbed.model.scenario import Scenario
from testbed.trackers.registry import PEERS

_LIBRARIES = ("numpy", "numba", "scikit-image", "pillow", "av")
_OURS = {"rbfcore", "testbed", "reports", "scenarios"}
_INSTALLED = (*site.getsitepackages(), site.getusersitepackages())


def digest(*parts: object) -> str:
    """It starts with a letter, so that a spreadsheet never takes it for a number."""
    return "h" + sha256(json.dumps(parts, default=str).encode()).hexdigest()[:11]


@cache
def own_code() -> str:
    packages = (Path(rbfcore.__file__).parent, Path(__file__).parents[2])
    return _contents(file for package in packages for file in sorted(package.rglob("*.py")))


def tracker_code(scenario: Scenario) -> str:
    """Our code, and each user's tracker with all that it imports, installed libraries aside."""
    files, _ = _imports(scenario)
    return digest(own_code(), sorted(_contents([file]) for file in files))


def libraries(scenario: Scenario) -> list[str]:
    """An installed library's record lists a hash of each file, so it tells even a rebuild."""
    _, modules = _imports(scenario)
    if set(scenario.trackers) & set(PEERS):
        modules.add("cv2")
    owners = packages_distributions() if modules else {}
    names = {name for module in modules for name in owners.get(module, [])}
    records = [digest(distribution(name).read_text("RECORD")) for name in sorted(names)]
    return [*map(version, _LIBRARIES), *records]


def input_files(scenarios: Iterable[Scenario]) -> str:
    paths = sorted({path for scenario in scenarios for path in scenario.files().values()})
    return _contents(file for path in paths for file in _files_at(path))


def _files_at(path: Path) -> Iterator[Path]:
    return filter(Path.is_file, sorted(path.iterdir()) if path.is_dir() else [path])


def _contents(files: Iterable[Path]) -> str:
    total = sha256()
    for file in files:
        with file.open("rb") as stream:
            total.update(file_digest(stream, "sha256").digest())
    return total.hexdigest()


def _imports(scenario: Scenario) -> tuple[set[Path], set[str]]:
    """The users' trackers' source files, and the installed modules that those import.

    They are read from the text, so that an import inside a method is seen too.
    """
    scenario.resolved()  # loading a script puts its folder on the path
    waiting = {part.file.resolve() for part in scenario.roster().values() if part.file}
    files: set[Path] = set()
    installed: set[str] = set()
    while waiting:
        files |= waiting
        modules = {
            m for file in waiting if file.suffix == ".py" for m in _imported(file.read_bytes())
        }
        waiting = set()
        for spec in filter(None, map(_find, modules - sys.stdlib_module_names - _OURS)):
            places = [Path(p) for p in spec.submodule_search_locations or [spec.origin or ""]]
            if any(place.is_relative_to(root) for place in places for root in _INSTALLED):
                installed.add(spec.name)
            else:
                waiting |= {file for place in places for file in (place, *place.rglob("*.py"))}
        waiting = {file.resolve() for file in waiting if file.is_file()} - files
    return files, installed


def _find(module: str) -> ModuleSpec | None:
    with suppress(ValueError):  # raised for a module that was put together by hand
        return find_spec(module)
    return None


@lru_cache(maxsize=4096)
def _imported(source: bytes) -> set[str]:
    names = []
    with suppress(SyntaxError):  # in a file of the package that nothing loads
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.append(node.module)
    return {name.partition(".")[0] for name in names}
