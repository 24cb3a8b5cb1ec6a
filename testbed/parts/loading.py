"""Loading users' Python files: scenario scripts and trackers."""

import sys
import traceback
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType

from pydantic import ValidationError

from rbfcore.errors import InputError
from testbed.model.scenario import invalid_setting

_loading: set[Path] = set()


def describe(error: BaseException) -> str:
    """An exception in one line, with the place in the user's code that it came from."""
    if isinstance(error, ValidationError):
        error = invalid_setting(error)
    text = " ".join(str(error).split())
    if not isinstance(error, InputError):
        text = f"{type(error).__name__}: {text}".removesuffix(": ")
    loaded = {m.__file__ for name, m in list(sys.modules.items()) if name.startswith("_script_")}
    places = [p for p in traceback.extract_tb(error.__traceback__) if p.filename in loaded]
    return (
        f"{text} ({Path(places[-1].filename).name}, line {places[-1].lineno})" if places else text
    )


def load_script(path: Path) -> ModuleType:
    """Run a file as a module, once for each version of its text."""
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    whole = path.resolve()
    if whole in _loading:
        raise InputError('it runs itself: put that under `if __name__ == "__main__":`')
    _loading.add(whole)
    try:
        return _run(whole, path.read_bytes())
    except (Exception, SystemExit) as error:
        raise InputError(f"{path}: {describe(error)}") from error
    finally:
        _loading.remove(whole)


@cache
def _run(path: Path, text: bytes) -> ModuleType:
    module = ModuleType(f"_script_{sha256(bytes(path) + text).hexdigest()[:16]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    # Last, so that it can import its neighbours but a folder named `reports` hides nothing.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    exec(compile(text, path, "exec"), module.__dict__)
    return module
