"""Many jobs: in this process, on this machine's cores, or on a Dask cluster."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack
from importlib import import_module
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any, Self

import loky

from rbfcore.errors import InputError
from testbed.experiments.cluster import Cluster
from testbed.parts.processes import leave_with

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# loky takes a worker that has grown by 300 MB for leaking. Over varied scenes, ours grow more.
_ENVIRONMENT = _ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": "2e9"}
_JOBS_AHEAD = 3  # for each worker; submitting no further keeps memory flat
_POLL = 1.0  # seconds


class WorkerDiedError(InputError):
    """A worker process was killed or crashed, or the cluster was lost."""


class Workers:
    """A context manager. Workers start with the first jobs, and serve until it ends."""

    def __init__(self, jobs: int | None = None, scheduler: str | None = None) -> None:
        if jobs is not None and jobs < 1:
            raise InputError(f"jobs must be 1 or more, not {jobs}")
        self.count: int = jobs or loky.cpu_count()
        self._stack = ExitStack()
        self._executor: Executor | Cluster | None = None
        self._deaths: tuple[type[Exception], ...] = (BrokenExecutor,)
        if scheduler:
            self._executor = Cluster(scheduler)
            self._stack.callback(self._executor.close)
            self.count = max(self._executor.threads, 1)
            from distributed import KilledWorker

            self._deaths = (KilledWorker,)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def map[Job, Result](
        self, work: Callable[[Job], Result], jobs: Iterable[Job]
    ) -> Iterator[Result]:
        """The results, in the order in which they finish."""
        if self._executor is None and self.count == 1:
            yield from map(work, jobs)
            return
        executor = self._executor = self._executor or self._start_pool()
        waiting, running = iter(jobs), set[Any]()
        finished: SimpleQueue[Any] = SimpleQueue()
        try:
            while True:
                for job in islice(waiting, _JOBS_AHEAD * self.count - len(running)):
                    running.add(future := executor.submit(work, job))
                    future.add_done_callback(finished.put)
                if not running:
                    return
                try:
                    future = finished.get(timeout=_POLL)
                except Empty:
                    self._check_cluster()
                else:
                    running.remove(future)
                    yield future.result()
        except WorkerDiedError:
            raise
        except self._deaths:
            raise WorkerDiedError("a worker process was killed, or crashed") from None
        except Exception:
            self._check_cluster()
            raise
        finally:
            if isinstance(executor, Cluster):
                executor.cancel(running)

    def _check_cluster(self) -> None:
        if isinstance(self._executor, Cluster) and (loss := self._executor.loss()):
            raise WorkerDiedError(loss) from None

    def _start_pool(self) -> Executor:
        # Unlike the standard pool, loky's does not run the user's script again in each worker.
        pool = loky.ProcessPoolExecutor(
            self.count, initializer=_prepare_worker, initargs=(os.getpid(),), env=_ENVIRONMENT
        )
        self._stack.callback(pool.shutdown, kill_workers=True)
        return pool


def _prepare_worker(parent: int) -> None:
    """Ctrl-C is for the parent to handle, and standard output is the parent's too."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    import_module("testbed.engine.simulation")
    gc.freeze()  # the libraries just loaded are no garbage, and slow to look through
    leave_with(parent)
