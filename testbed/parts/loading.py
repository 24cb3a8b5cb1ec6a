"""Loading users' Python files: scenario scripts, trackers and their other parts."""

import sys
import sysconfig
import traceback
from contextlib import chdir
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType

import cloudpickle
from pydantic import ValidationError

from rbfcore.errors import InputError
from testbed.parts.text import invalid_setting

_LIBRARIES = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
OURS = {"rbfcore", "testbed", "reports", "scenarios"}
_loading: set[Path] = set()


def describe(error: BaseException) -> str:
    """An exception in one line, with the place in the user's code that it came from."""
    places = [
        f" ({Path(frame.f_code.co_filename).name}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if is_users(frame.f_globals.get("__name__", ""), Path(frame.f_code.co_filename))
    ]
    if isinstance(error, ValidationError):
        error = invalid_setting(error)
    text = " ".join(str(error).split())
    if not isinstance(error, InputError):
        text = f"{type(error).__name__}: {text}".removesuffix(": ")
    return text + "".join(places[-1:])


def is_users(module: str, file: Path) -> bool:
    """Whether code is neither rbftrack's nor an installed library's."""
    installed = any(map(file.is_relative_to, _LIBRARIES))
    return file.suffix == ".py" and not installed and module.partition(".")[0] not in OURS


def load_script(path: Path) -> ModuleType:
    """`run_script`, after which the working folder is as it was."""
    with chdir("."):
        return run_script(path)


def run_script(path: Path) -> ModuleType:
    """Run a file as a module, once for each version of its text."""
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    check_not_running(path)
    _loading.add(whole := path.resolve())
    try:
        return _run(whole, path.read_bytes())
    except (Exception, SystemExit) as error:
        raise InputError(f"{path}: {describe(error)}") from error
    finally:
        _loading.remove(whole)


def check_not_running(path: Path) -> None:
    if path.resolve() in _loading:
        raise InputError('it runs itself: put that under `if __name__ == "__main__":`')


@cache
def _run(path: Path, text: bytes) -> ModuleType:
    module = ModuleType(f"_script_{sha256(bytes(path) + text).hexdigest()[:16]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    cloudpickle.register_pickle_by_value(module)  # no other process can import it
    # A file in a package may import its neighbours by the package's name, or relatively.
    root = next(folder for folder in path.parents if not (folder / "__init__.py").exists())
    module.__package__ = ".".join(path.parent.relative_to(root).parts)
    # Last, so that a folder of the user's named `reports` hides nothing.
    sys.path += [each for each in {str(path.parent), str(root)} if each not in sys.path]
    exec(compile(text, path, "exec"), module.__dict__)
    return module
