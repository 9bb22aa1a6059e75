import json

import pytest
import threadpoolctl

from paizhuo import PaizhuoError, arena
from paizhuo.arena.executors import map_chunks, open_executor
from tests.arena import players

RUN = ("doudizhu", "tests.arena.players:play_with_global_rng", "random", 60)

WORKER = """
import asyncio, sys, distributed
async def main():
    async with distributed.Worker(sys.argv[1], host="127.0.0.1", nthreads=1, dashboard=False,
                                  dashboard_address="127.0.0.1:0", memory_limit=0) as worker:
        await worker.finished()
asyncio.run(main())
"""
SCHEDULER = """
import asyncio, distributed
async def main():
    async with distributed.Scheduler(host="127.0.0.1", port=0, dashboard=False, dashboard_address="127.0.0.1:0") as it:
        print(it.address, flush=True)
        await it.finished()
asyncio.run(main())
"""


@pytest.mark.parametrize("threads", [1, 3])
def test_chunks_cover_range_in_order(threads):
    with open_executor(threads, threads=True) as workers:
        chunks = list(map_chunks(workers, range, 5, 100_000))
    assert [number for chunk in chunks for number in chunk] == list(range(5, 100_000))
    assert len(chunks) < 200


def test_result_is_independent_of_process_count():
    assert arena.compare(*RUN, seed=4, workers=2) == arena.compare(*RUN, seed=4) != arena.compare(*RUN, seed=5)


def test_players_get_one_blas_thread():
    pytest.importorskip("numpy")
    seen = []

    def record_thread_counts(view):
        if not view.history:
            seen.extend(pool["num_threads"] for pool in threadpoolctl.threadpool_info())
        return view.legal_moves[0]

    arena.compare("doudizhu", record_thread_counts, "random", 1)
    assert set(seen) == {1}


def test_worker_error_keeps_message_and_code():
    with pytest.raises(PaizhuoError, match="no agent 'champion'") as caught:
        arena.compare("doudizhu", "champion", "random", 4, workers=2)
    assert caught.value.code == "unknown_agent"


def test_rejects_unpicklable_agent():
    with pytest.raises(PaizhuoError, match="module:object"):
        arena.compare("doudizhu", lambda view: view.legal_moves[0], "random", 4, workers=2)


@pytest.mark.parametrize("address", ["carrier-pigeon://x", "tcp://"])
def test_rejects_malformed_scheduler_address(address):
    pytest.importorskip("distributed")
    with pytest.raises(PaizhuoError, match="cannot reach a Dask scheduler"):
        arena.compare("doudizhu", "random", "random", 1, scheduler=address)


def test_reports_dead_worker():
    with pytest.raises(PaizhuoError, match="worker process died"):
        arena.compare("doudizhu", players.FaultyAgent("kill"), "random", 2, workers=2)


def test_dask_cluster_tolerates_worker_loss(start_python):
    distributed = pytest.importorskip("distributed")
    address = start_python("-c", SCHEDULER).stdout.readline().strip()
    workers = [start_python("-c", WORKER, address) for _ in range(2)]
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
    killed_at = []

    def kill_a_worker(accumulator):
        if accumulator.deals > 3 and not killed_at:
            killed_at.append(accumulator.deals)
            workers[0].kill()

    assert arena.compare(*RUN, scheduler=address, progress=kill_a_worker) == arena.compare(*RUN)
    assert killed_at[0] < 60

    remote = start_python("-m", "paizhuo", "simulate", "doudizhu", "--games", 5000, "--scheduler", address, "--json")
    out, err = remote.communicate()
    assert remote.returncode == 0, err
    assert {**json.loads(out), "seconds": 0} == {**arena.simulate("doudizhu", 5000), "seconds": 0}
