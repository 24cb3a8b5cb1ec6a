"""What the processes that run users' code have in common."""

import os
import threading
import time
from contextlib import suppress


def leave_with(parent: int) -> None:
    """End this process once its parent is gone, however that came about."""
    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def private_stream(descriptor: int, stand_in: int) -> int:
    """A new descriptor for a standard stream. Other code, native code too, gets the stand-in."""
    private = os.dup(descriptor)
    os.dup2(stand_in, descriptor)
    return private
