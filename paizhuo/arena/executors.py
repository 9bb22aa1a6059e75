"""Distribution of a range of indexes over threads, processes or a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from paizhuo.agents.external.process import stop_children
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.worker_process import SINGLE_THREAD_ENVIRONMENT

MAX_WORKERS = 1024
_MAX_WINDOWS_PROCESSES = 61  # ProcessPoolExecutor raises ValueError above this
_DEFAULT_CHUNK_SECONDS = 0.1  # amortizes dispatch, yet keeps Ctrl-C and the progress bar responsive
_CLUSTER_TIMEOUT_SECONDS = 30


class Executor(NamedTuple):
    """A common interface to local pools and Dask."""

    submit_job: Callable[..., Callable[[], Any]]
    """`(job, *arguments)`: queue a job, and return the function that waits for its result."""
    get_concurrency: Callable[[], int]
    """Return the number of jobs that run concurrently."""
    run_on_each_host: Callable[..., object] = lambda job, *arguments: job(*arguments)
    """`(job, *arguments)`: run a job once on each machine."""


def map_chunks[ResultT](
    executor: Executor,
    job: Callable[[int, int], ResultT],
    first: int,
    last: int,
    chunk_seconds: float = _DEFAULT_CHUNK_SECONDS,
) -> Iterator[ResultT]:
    """Yield `job(start, stop)` over chunks of `range(first, last)`, in order, with a bounded number pending.

    An item may take a microsecond or an hour, so the chunk size adapts from 1 until a chunk takes `chunk_seconds`.
    """
    pending: deque[tuple[int, Callable[[], tuple[float, ResultT]]]] = deque()
    chunk_size = 1
    while pending or first < last:
        concurrency = executor.get_concurrency()
        while first < last and len(pending) < (1 if concurrency == 1 else 3 * concurrency):
            count = min(chunk_size, -((first - last) // concurrency))
            pending.append((count, executor.submit_job(_run_timed, job, first, first + count)))
            first += count
        count, get_result = pending.popleft()
        seconds, result = get_result()
        chunk_size = max(1, min(16 * count, int(count * chunk_seconds / max(seconds, 1e-6))))
        yield result


def _run_timed[ResultT](job: Callable[[int, int], ResultT], first: int, last: int) -> tuple[float, ResultT]:
    start_time = time.perf_counter()
    result = job(first, last)
    return time.perf_counter() - start_time, result


@contextmanager
def open_executor(count: int, scheduler: str | None = None, *, threads: bool = False) -> Iterator[Executor]:
    """Yield an executor for the Dask `scheduler`, or for `count` local processes or threads. A `count` of 1 runs
    inline.
    """
    if scheduler is not None:
        yield from _open_dask_cluster(scheduler)
    elif count == 1:
        yield Executor(partial, lambda: 1)
    elif threads:
        pool = ThreadPoolExecutor(count)
        try:
            yield Executor(lambda *job: pool.submit(*job).result, lambda: count)
        finally:
            pool.shutdown(cancel_futures=True)
    else:
        yield from _open_process_pool(count)


def _open_process_pool(count: int) -> Iterator[Executor]:
    if sys.platform == "win32":
        count = min(count, _MAX_WINDOWS_PROCESSES)
    context = multiprocessing.get_context("spawn")
    shutdown_reader, shutdown_writer = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _initialize_worker, (shutdown_reader,))

    def submit_job(*job: Any) -> Callable[[], Any]:
        with _block_sigint():
            return pool.submit(*job).result

    try:
        yield Executor(submit_job, lambda: count)
    except BrokenExecutor:
        raise PaizhuoError("a worker process died; the machine may be out of memory", "worker_lost") from None
    finally:
        shutdown_writer.close()
        # A worker that exits while sending a result leaves the pool's manager thread blocked in a read. Closing
        # this process's write end turns that into EOF. The public `kill_workers` leaves the write end open.
        pool._result_queue._writer.close()  # type: ignore[attr-defined]
        pool.shutdown()
        shutdown_reader.close()


@contextmanager
def _block_sigint() -> Iterator[None]:
    """Block SIGINT. A process started in this block inherits the mask, so Ctrl-C cannot interrupt its start."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def _initialize_worker(shutdown_reader: Connection) -> None:
    """Ignore SIGINT, and exit as soon as the parent closes the other end of `shutdown_reader` or dies."""

    def exit_with_parent() -> None:
        with suppress(EOFError, OSError):
            shutdown_reader.recv_bytes()
        stop_children()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(SINGLE_THREAD_ENVIRONMENT)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def _open_dask_cluster(address: str) -> Iterator[Executor]:
    import distributed

    dask: Any = distributed
    try:
        dask.comm.get_address_host_port(address)  # a client with a malformed address hangs at exit
        client = dask.Client(address, timeout=_CLUSTER_TIMEOUT_SECONDS / 3, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PaizhuoError(f"cannot reach a Dask scheduler at {address}: {error}", "no_scheduler") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_CLUSTER_TIMEOUT_SECONDS)
        except TimeoutError:
            raise PaizhuoError(f"the Dask scheduler at {address} has no workers", "no_workers") from None
        try:
            yield Executor(
                lambda *job: client.submit(*job, pure=False).result,
                lambda: max(2, sum(client.nthreads().values())),
                partial(client.run, on_error="ignore"),
            )
        except (dask.KilledWorker, dask.client.FutureCancelledError, dask.comm.CommClosedError) as error:
            raise PaizhuoError(f"the Dask cluster at {address} failed: {error}", "worker_lost") from None
