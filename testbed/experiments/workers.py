"""Many jobs: in this process, on this machine's cores, or on a Dask cluster."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack
from itertools import islice
from typing import Self, TypeVar

import loky

from rbfcore.errors import InputError
from testbed.parts.extras import require_extra
from testbed.parts.processes import leave_with

Job = TypeVar("Job")
Result = TypeVar("Result")

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_JOBS_AHEAD = 3  # for each worker; submitting no further keeps memory flat
_CONNECT_SECONDS = 10


class WorkerDiedError(InputError):
    """A worker process was killed, or crashed."""


class Workers:
    """A context manager. Workers start with the first jobs, and serve until it ends."""

    def __init__(self, jobs: int | None = None, scheduler: str | None = None) -> None:
        if jobs is not None and jobs < 1:
            raise InputError(f"jobs must be 1 or more, not {jobs}")
        self.count: int = jobs or loky.cpu_count()
        self._stack = ExitStack()
        self._executor: Executor | None = self._connect(scheduler) if scheduler else None
        self._deaths: tuple[type[Exception], ...] = (BrokenExecutor,)
        if scheduler:
            from distributed import KilledWorker

            self._deaths = (KilledWorker,)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def map(self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """The results, in the order in which they finish."""
        if self._executor is None and self.count == 1:
            yield from map(work, jobs)
            return
        executor = self._executor = self._executor or self._start_pool()
        waiting = iter(jobs)
        running: set[Future[Result]] = set()
        try:
            while True:
                room = _JOBS_AHEAD * self.count - len(running)
                running |= {executor.submit(work, job) for job in islice(waiting, room)}
                if not running:
                    return
                done, running = wait(running, return_when=FIRST_COMPLETED)
                # Hand over what did finish before raising what did not.
                for future in sorted(done, key=lambda future: future.exception() is not None):
                    yield future.result()
        except self._deaths:
            raise WorkerDiedError("a worker process was killed, or crashed") from None

    def _start_pool(self) -> Executor:
        # Unlike the standard pool, loky's does not run the user's script again in each worker.
        pool = loky.ProcessPoolExecutor(
            self.count, initializer=_prepare_worker, initargs=(os.getpid(),), env=_ONE_THREAD
        )
        self._stack.callback(pool.shutdown, kill_workers=True)
        return pool

    def _connect(self, scheduler: str) -> Executor:
        require_extra("distributed", "dask", "a scheduler")
        from distributed import Client

        try:
            client = self._stack.enter_context(Client(scheduler, timeout=_CONNECT_SECONDS))
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {scheduler}: {error}") from None
        self.count = max(sum(client.nthreads().values()), 1)
        return client.get_executor(pure=False)


def _prepare_worker(parent: int) -> None:
    """Ctrl-C is for the parent to handle, and standard output is the parent's too."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr
    gc.freeze()  # the libraries just loaded are no garbage, and slow to look through
    leave_with(parent)
