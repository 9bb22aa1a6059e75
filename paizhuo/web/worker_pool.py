"""Worker processes for all slow work, so that the event loop only passes messages.

Each kind of job has its own queue, so a search, a first compilation or a large upload delays no other queue. Jobs are
sent through asyncio pipes, and not through a `ProcessPoolExecutor`, whose threads would contend with the event loop for
the GIL on every move.
"""

import asyncio
import pickle
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from typing import Any

from paizhuo.core.cpu_count import get_cpu_count
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.worker_process import build_worker_command, build_worker_environment
from paizhuo.web.worker_main import LENGTH_PREFIX, run_worker

_MAX_WORKERS_PER_QUEUE = min(8, max(2, get_cpu_count()))


class _Worker:
    """One process, which runs its jobs in FIFO order."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process = process
        self.pending_futures: deque[asyncio.Future[Any]] = deque()
        self.reader_task = asyncio.create_task(self._read_results())

    def submit_job(self, job: bytes) -> asyncio.Future[Any]:
        assert self.process.stdin
        self.process.stdin.write(job)
        self.pending_futures.append(asyncio.get_running_loop().create_future())
        return self.pending_futures[-1]

    async def _read_results(self) -> None:
        assert self.process.stdout
        read = self.process.stdout.readexactly
        with suppress(asyncio.IncompleteReadError):
            while True:
                self._resolve_future(pickle.loads(await read(*LENGTH_PREFIX.unpack(await read(LENGTH_PREFIX.size)))))
        while self.pending_futures:
            self._resolve_future(PaizhuoError("a worker process was stopped; try again", "worker_lost"))

    def _resolve_future(self, result: object) -> None:
        if not (future := self.pending_futures.popleft()).cancelled():
            future.set_result(result)


class WorkerPool:
    def __init__(self) -> None:
        self._queues: dict[str, list[_Worker]] = defaultdict(list)
        self._spawn_lock = asyncio.Lock()

    async def run_job[T, *ArgumentsT](
        self, queue_name: str, job: Callable[[*ArgumentsT], T], *arguments: *ArgumentsT
    ) -> T:
        """Run `job` on the least loaded worker of `queue_name`. A queue adds a worker only when all are busy."""
        async with self._spawn_lock:
            workers = self._queues[queue_name] = [
                worker for worker in self._queues[queue_name] if not worker.reader_task.done()
            ]
            if len(workers) < _MAX_WORKERS_PER_QUEUE and all(worker.pending_futures for worker in workers):
                command, pipe = build_worker_command(run_worker), asyncio.subprocess.PIPE
                # A separate process group keeps the terminal's SIGINT from reaching the worker.
                process = await asyncio.create_subprocess_exec(
                    *command, stdin=pipe, stdout=pipe, env=build_worker_environment(), process_group=0
                )
                workers.append(_Worker(process))
            future = min(workers, key=lambda worker: len(worker.pending_futures)).submit_job(
                pickle.dumps((job, arguments))
            )
        result: T | Exception = await future
        if isinstance(result, Exception):
            raise result
        return result

    async def close(self) -> None:
        """Kill every worker. No job holds unsaved data."""
        for worker in list(chain.from_iterable(self._queues.values())):
            with suppress(ProcessLookupError):
                worker.process.kill()
            await worker.process.wait()
