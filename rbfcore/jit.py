"""Compiles kernels with Numba. Its cache only saves time, so no fault in it stops a program."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


class _CheckedFiles(IndexDataCacheFile):
    """Each ends in a checksum, which pickle ignores. Damaged machine code would crash."""

    def _dump(self, value: object) -> bytes:
        data = super()._dump(value)
        return data + _checksum(data)

    def _load_data(self, name: str) -> object:
        data = Path(self._data_path(name)).read_bytes()
        return super()._load_data(name) if data[-4:] == _checksum(data[:-4]) else None


class _OptionalCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: object, context: object) -> object:
        # Numba's own first loads its whole compiler and SciPy's BLAS, a quarter of a short command.
        # Machine code needs only the runtime, unless it hashes text, which no kernel may do.
        rtsys.initialize(context)
        with suppress(Exception):  # a damaged index raises anything at all
            return self._load_overload(signature, context)
        with suppress(OSError):
            self.flush()
        return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit` with these options, cached wherever a cache can be written."""

    def decorate(function: Callable[..., Any]) -> Any:
        kernel: Any = njit(**options)(function)
        with suppress(RuntimeError):  # no folder can be written
            kernel._cache = _OptionalCache(function)
        return kernel

    return decorate
