"""Jobs on a Dask cluster, whose workers outlive a study and may be lost during one."""

import logging
import pickle
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

import cloudpickle

from rbfcore.errors import InputError
from testbed.parts.extras import require_extra
from testbed.trackers.isolation import close_hosts, host_killer

_CONNECT_SECONDS = 10
_IDLE_SECONDS = 3  # after which a worker ends its trackers' processes, in case the client is gone
_LOGGERS = ("distributed.client", "distributed.batched", "distributed.core", "tornado.application")


class Cluster:
    def __init__(self, address: str) -> None:
        require_extra("distributed", "dask", "a scheduler")
        from distributed import Client

        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        self._address, self._id = address, uuid4().hex
        self.threads: int = sum(self._client.nthreads().values())
        self._staffed = time.monotonic() if self.threads else None  # when it last had workers
        for name in _LOGGERS:  # they print tracebacks of what `loss` says in a line
            logging.getLogger(name).addFilter(self._mute)

    def submit(self, work: Callable[[Any], Any], job: object) -> Any:
        # Dask would try plain pickle first, which refers to users' scripts by name.
        return self._client.submit(_work, self._id, cloudpickle.dumps((work, job)), pure=False)

    def cancel(self, futures: Iterable[Any]) -> None:
        with suppress(Exception):
            if self._client.status == "running":
                self._client.cancel(list(futures))

    def loss(self) -> str | None:
        """What has been lost, if the jobs can no longer finish."""
        with suppress(Exception):  # the client raises anything at all once it is cut off
            if self._client.status == "running":
                if self._client.nthreads():
                    self._staffed = time.monotonic()
                if self._staffed and time.monotonic() > self._staffed + _CONNECT_SECONDS:
                    return f"the Dask cluster at {self._address} has lost all its workers"
                return None
        return f"the Dask scheduler at {self._address} was lost"

    def close(self) -> None:
        with suppress(Exception):
            if self._client.status == "running":
                self._client.run(_end, self._id, on_error="ignore")
        with suppress(Exception):
            self._client.close(timeout=1)
        for name in _LOGGERS:
            logging.getLogger(name).removeFilter(self._mute)

    def _mute(self, _: logging.LogRecord) -> bool:
        return False


@dataclass
class _Use:
    """A client's use of one thread of a worker."""

    client: str
    kill_hosts: Callable[[], None]
    idle: threading.Timer | None = None


_uses: dict[int, _Use] = {}  # by thread


def _work(client: str, pickled: bytes) -> Any:
    """A tracker's process serves one client's jobs, so that it never holds another's weights."""
    last = _uses.get(threading.get_ident())
    if last and last.idle:
        last.idle.cancel()
        last.idle.join()
    if last and last.client != client:
        close_hosts()
    use = _uses[threading.get_ident()] = _Use(client, host_killer())
    try:
        work, job = pickle.loads(pickled)
        return work(job)
    finally:
        use.idle = threading.Timer(_IDLE_SECONDS, use.kill_hosts)
        use.idle.daemon = True
        use.idle.start()


def _end(client: str) -> None:
    for use in list(_uses.values()):
        if use.client == client:
            use.kill_hosts()
