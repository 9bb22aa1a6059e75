"""Simulation of random games."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import paizhuo
from paizhuo import games
from paizhuo.arena.executors import MAX_WORKERS, map_chunks, open_executor
from paizhuo.core.errors import validate_int
from paizhuo.core.files import check_output_path
from paizhuo.core.rng import derive_run_key

MAX_GAMES = 10**15


def simulate(
    game: str,
    count: int,
    *,
    seed: int = 0,
    rules: str | None = None,
    threads: int = 1,
    scheduler: str | None = None,
    record: str | os.PathLike[str] | None = None,
    overwrite: bool = True,
    progress: Callable[[int], None] = lambda game_count: None,
) -> dict[str, Any]:
    """Play `count` games without their openings, and report as `simulate --json` does."""
    # Numba takes longer to import than a short arena takes to run.
    from paizhuo.arena.recording import record_rollouts
    from paizhuo.batch.rollouts import run_rollouts

    rules = games.validate_rules(game, rules)
    derive_run_key(seed)  # validates `seed` before any worker starts
    count = validate_int(count, "the number of games", 1, MAX_GAMES)
    threads = validate_int(threads, "the number of threads", 1, MAX_WORKERS)
    if record:
        from paizhuo.records.writer import check_record_path

        check_record_path(record)
        check_output_path(record, overwrite=overwrite)
    job = partial(record_rollouts if record else run_rollouts, game, rules, int(seed))
    game_count = decision_count = score_sum = 0

    def generate_records() -> Iterator[dict[str, Any]]:
        nonlocal game_count, decision_count, score_sum
        for chunk in map_chunks(executor, job, 0, count):
            game_count, decision_count, score_sum = (
                game_count + chunk.games,
                decision_count + chunk.decisions,
                score_sum + chunk.score,
            )
            yield from chunk.records
            progress(game_count)

    # Records are built in Python, which only processes can share.
    with open_executor(threads, scheduler, threads=not record) as executor:
        executor.run_on_each_host(run_rollouts, game, rules, 0, 0, 0)  # compiles before the timer starts
        start_time = time.perf_counter()
        if record:
            paizhuo.records.write(record, generate_records(), overwrite=overwrite)
        else:
            deque(generate_records(), maxlen=0)
        seconds = time.perf_counter() - start_time
    return {
        "game": game,
        "rules": rules,
        "seed": int(seed),
        "games": game_count,
        "decisions": decision_count,
        "mean_score": score_sum / game_count,
        "seconds": seconds,
    }
