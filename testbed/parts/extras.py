"""Optional dependencies."""

from importlib.util import find_spec

from rbfcore.errors import InputError

_PACKAGES = {"opencv": "opencv-contrib-python-headless", "dask": '"dask[distributed]"'}


def install_hint(extra: str) -> str:
    # Name the library itself: that works however rbftrack was installed.
    return f"the {extra} extra: pip install {_PACKAGES[extra]}"


def require_extra(module: str, extra: str, needed_by: str) -> None:
    if find_spec(module) is None:
        raise InputError(f"{needed_by} needs {install_hint(extra)}")
