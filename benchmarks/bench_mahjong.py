"""Mahjong analysis, compared with xiangting (Rust, given `bytes`) and the `mahjong` package (Python).

Hands are seeded samples from the whole wall or from one suit. A batch has 200,000 hands, runs on one thread unless the
row label says otherwise, and includes input validation. xiangting's discard loop computes the useful tiles after each
distinct discard. Single calls are timed in three cache states: on previously queried hands, on new hands after 200,000
others, and on the first 5,000 hands of a process. `classify` is the wall time of a process over 100,000 files, compared
with a process that only reads and parses them. A first run is a process with an empty cache directory.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import xiangting
from mahjong.shanten import Shanten

from benchmarks.mahjong_hands import deal_hands
from benchmarks.measure import ROOT, measure_command_seconds, measure_min_seconds, print_result_row
from paizhuo import mahjong
from paizhuo.mahjong.tile_formats import ENGLISH, MPSZ

BATCH_SIZE = 200_000
FILE_COUNT = 100_000
FOUR_PLAYERS = xiangting.PlayerCount.FOUR
MAHJONG_COMMAND = [sys.executable, "-m", "paizhuo", "mahjong"]

READ_AND_PARSE_SCRIPT = """
import json, os, sys
os.chdir(sys.argv[1])
for name in sorted(os.listdir()):
    if name.startswith("hand_"):
        with open(name, "rb") as file:
            json.loads(file.read())
"""
FIRST_CALLS_SCRIPT = """
import json, sys, time
from paizhuo.mahjong import shanten
hands = json.load(sys.stdin)
start_time = time.perf_counter()
for hand in hands:
    shanten(hand)
print((time.perf_counter() - start_time) / len(hands))
"""
BATCH_FUNCTIONS_SCRIPT = """
from paizhuo import mahjong
hand = [3, 1, 1, 1, 1, 1, 1, 1, 3] + [0] * 25
mahjong.shanten_batch([hand]), mahjong.useful_batch([hand]), mahjong.discards_batch([[*hand[:-1], 1]])
"""


def main() -> None:
    for kind in ("random", "one suit"):
        benchmark_batch_functions(kind)
        benchmark_single_calls(kind)
    benchmark_other_queries()
    with tempfile.TemporaryDirectory() as directory:
        benchmark_commands(Path(directory))


def benchmark_batch_functions(kind: str) -> None:
    hands_of_14, hands_of_13 = deal_hands(kind, BATCH_SIZE, 14, seed=1), deal_hands(kind, BATCH_SIZE, 13, seed=1)
    shanten_loop = partial(run_xiangting_loop, xiangting.calculate_replacement_number)
    for batch_function, hands, peer_loop, sample_size in (
        (mahjong.shanten_batch, hands_of_14, shanten_loop, BATCH_SIZE),
        (mahjong.win_batch, hands_of_14, shanten_loop, BATCH_SIZE),
        (
            mahjong.useful_batch,
            hands_of_13,
            partial(run_xiangting_loop, xiangting.calculate_necessary_tiles),
            BATCH_SIZE,
        ),
        (mahjong.discards_batch, hands_of_14, run_xiangting_discards, BATCH_SIZE // 10),
    ):
        peer_seconds = (
            measure_min_seconds(partial(peer_loop, [hand.tobytes() for hand in hands[:sample_size]])) / sample_size
        )
        batch_seconds = measure_min_seconds(partial(batch_function, hands, threads=1), 5) / BATCH_SIZE
        print_result_row(
            f"`{batch_function.__name__}`, {kind}", batch_seconds * 1e9, "ns a hand", "xiangting", peer_seconds * 1e9
        )
    if kind == "random":
        repeated_hands = np.tile(hands_of_14, (10, 1))
        one_thread_seconds, two_thread_seconds = (
            measure_min_seconds(partial(mahjong.shanten_batch, repeated_hands, threads=thread_count), 5)
            / len(repeated_hands)
            for thread_count in (1, 2)
        )
        print_result_row(
            "`shanten_batch`, 2 million on two threads",
            two_thread_seconds * 1e9,
            "ns a hand",
            "one thread",
            one_thread_seconds * 1e9,
        )
        print_result_row(
            "`shanten_batch`, one hand",
            measure_seconds_per_call(mahjong.shanten_batch, hands_of_14[:1000, None]) * 1e6,
            "µs",
        )


def run_xiangting_loop(function: Callable[..., object], hands: list[bytes]) -> None:
    for hand in hands:
        function(hand, FOUR_PLAYERS)


def run_xiangting_discards(hands: list[bytes]) -> None:
    for hand in hands:
        counts = bytearray(hand)
        for tile, count in enumerate(hand):
            if count:
                counts[tile] -= 1
                xiangting.calculate_necessary_tiles(bytes(counts), FOUR_PLAYERS)
                counts[tile] += 1


def benchmark_single_calls(kind: str) -> None:
    hands = deal_hands(kind, 5000, 14, seed=2).tolist()
    peer_columns = "µs", "mahjong", measure_seconds_per_call(Shanten.calculate_shanten, hands) * 1e6
    measure_seconds_per_call(mahjong.shanten, deal_hands(kind, BATCH_SIZE, 14, seed=3).tolist(), repeat_count=1)
    uncached_seconds = measure_seconds_per_call(mahjong.shanten, hands, repeat_count=1)
    first_calls_output = subprocess.check_output(
        [sys.executable, "-c", FIRST_CALLS_SCRIPT], input=json.dumps(hands).encode(), cwd=ROOT
    )
    print_result_row(
        f"`shanten` on counts, {kind}, asked before",
        measure_seconds_per_call(mahjong.shanten, hands) * 1e6,
        *peer_columns,
    )
    print_result_row(f"`shanten` on counts, {kind}, new hands", uncached_seconds * 1e6, *peer_columns)
    print_result_row(
        f"`shanten` on counts, {kind}, a process's first 5,000", float(first_calls_output) * 1e6, *peer_columns
    )


def benchmark_other_queries() -> None:
    texts = [MPSZ.format_names(list_tile_names(hand, MPSZ.names)) for hand in deal_hands("one suit", 2000, 13, seed=4)]
    for query in (mahjong.shanten, mahjong.patterns, mahjong.waits):
        print_result_row(f"`{query.__name__}` on text, one suit", measure_seconds_per_call(query, texts) * 1e6, "µs")
    for size in (13, 14):
        hands = deal_hands("random", 300, size, seed=4).tolist()
        for hand in deal_hands("random", 50, size, seed=5).tolist():  # loads the compiled evaluator
            mahjong.analyze(hand)
        print_result_row(
            f"`analyze`, {size} tiles, with improving draws",
            measure_seconds_per_call(mahjong.analyze, hands, repeat_count=1) * 1e3,
            "ms",
        )


def benchmark_commands(directory: Path) -> None:
    for number, hand in enumerate(deal_hands("random", FILE_COUNT, 13, seed=5)):
        (directory / f"hand_{number:06}.json").write_text(json.dumps(list_tile_names(hand, ENGLISH.names)))
    classify_seconds = measure_command_seconds([*MAHJONG_COMMAND, "classify", directory])
    parse_seconds = measure_command_seconds([sys.executable, "-c", READ_AND_PARSE_SCRIPT, directory])
    print_result_row(
        "`mahjong classify`, 100,000 files", classify_seconds, "s", "reading and parsing them", parse_seconds
    )

    for hand in ("123m406p789s11235z", "11223344556789m"):
        print_result_row(
            f"`mahjong analyze {hand}`", measure_command_seconds([*MAHJONG_COMMAND, "analyze", hand]) * 1e3, "ms"
        )
    hands_path = directory / "hands.txt"
    hands_path.write_text(
        "".join(
            MPSZ.format_names(list_tile_names(hand, MPSZ.names)) + "\n"
            for hand in deal_hands("random", 10_000, 14, seed=6)
        )
    )
    print_result_row(
        "`mahjong analyze --file`, 10,000 hands of 14",
        measure_command_seconds([*MAHJONG_COMMAND, "analyze", "--file", hands_path], 2),
        "s",
    )

    cold_cache_options = {
        "env": {**os.environ, "XDG_CACHE_HOME": str(directory / "cache")},
        "stderr": subprocess.DEVNULL,
    }
    for run_label in ("first run: tables and compiling", "later runs"):
        seconds = measure_command_seconds([sys.executable, "-c", BATCH_FUNCTIONS_SCRIPT], 1, **cold_cache_options)
        print_result_row(f"A process that calls each batch function, {run_label}", seconds, "s")


def measure_seconds_per_call(function: Callable[[Any], object], hands: Any, repeat_count: int = 3) -> float:
    """Return the mean seconds per call of `function` on `hands`, in the fastest of `repeat_count` runs."""

    def call_on_all_hands() -> None:
        for hand in hands:
            function(hand)

    return measure_min_seconds(call_on_all_hands, repeat_count) / len(hands)


def list_tile_names(counts: Any, tile_names: Sequence[Any]) -> list[str]:
    return [tile_names[tile] for tile in np.repeat(np.arange(34), counts)]
