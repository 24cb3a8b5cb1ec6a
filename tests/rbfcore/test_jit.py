"""A fault in Numba's cache costs only time."""

import importlib.util
from pathlib import Path

import pytest
from numba.core import caching

KERNEL = "from rbfcore.jit import compiled\n@compiled()\ndef twice(x):\n    return 2 * x\n"


def fresh_kernel():
    spec = importlib.util.spec_from_file_location("kernels", Path("kernels.py").absolute())
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.twice


def zeroed_middle(data):
    return data[:600] + bytes(900) + data[1500:]


@pytest.mark.parametrize(
    ("files", "damage"),
    [("*.nbi", lambda data: data[:30]), ("*.nbc", lambda data: b""), ("*.nbc", zeroed_middle)],
)
def test_a_damaged_cache_is_compiled_again_and_mended(monkeypatch, files, damage):
    Path("kernels.py").write_text(KERNEL)
    monkeypatch.syspath_prepend(Path.cwd())
    assert fresh_kernel()(2) == 4
    (file,) = Path("__pycache__").glob(files)
    file.write_bytes(damage(file.read_bytes()))
    damaged, mended = fresh_kernel(), fresh_kernel()
    assert (damaged(3), mended(4)) == (6, 8)
    assert (len(damaged.stats.cache_hits), len(mended.stats.cache_hits)) == (0, 1)


def test_no_folder_for_a_cache_is_no_fault(monkeypatch):
    def refuse(self):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    Path("kernels.py").write_text(KERNEL)
    assert fresh_kernel()(2) == 4
    assert not list(Path().rglob("*.nbi"))
