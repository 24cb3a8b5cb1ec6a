"""Hidden folders in which files are written until they are whole.

The writer holds a lock on its folder. The system frees that when the process ends, however it
ends, so a folder whose lock can be taken has no owner, and the next write beside it clears it.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

_PREFIX = ".rbftrack-"
_LOCK = "owner.lock"
_DRAFTS = "drafts"  # made under the lock, so that a folder is never cleared before it is locked


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    from filelock import FileLock  # slow to import, and many commands write no file

    for drafts in parent.glob(f"{_PREFIX}*/{_DRAFTS}"):
        other = drafts.parent
        with suppress(OSError):  # a Timeout too: its owner lives
            if (other / _LOCK).exists() and not other.is_symlink():
                with FileLock(other / _LOCK, blocking=False):
                    pass
                shutil.rmtree(other)
    folder = Path(mkdtemp(prefix=_PREFIX, dir=parent))
    lock = FileLock(folder / _LOCK, thread_local=False)
    try:
        with suppress(OSError):  # where there are no locks, no one can take this one either
            lock.acquire()
        (folder / _DRAFTS).mkdir()
        yield folder / _DRAFTS
    finally:
        lock.release()
        shutil.rmtree(folder, ignore_errors=True)
