"""The endgame solver's time to a first winning move, or to the proof that there is none.

The peer is the C++ program of github.com/YunyanDeng/doudizhu_endgame, whose path is in PAIZHUO_ENDGAME_PEER. It solves
two hands of Dou Dizhu, and reports its own search time. Both run on one core, without startup or compilation;
paizhuo's time includes allocating its table and extracting a line. The positions are random, from a seed that the move
ordering was not tuned on, and a few hard ones dominate each total.
"""

import os
import random
import re
import subprocess
import time
from functools import partial

from benchmarks.measure import measure_min_seconds, print_result_row
from paizhuo import doudizhu, guandan
from paizhuo.core.cards import CARD_RANKS, DECK
from paizhuo.solver import solve

POSITION_COUNT = 40


def sample_hands(rng: random.Random, deck: tuple[str, ...], hand_count: int, size: int) -> list[list[str]]:
    cards = rng.sample(deck, hand_count * size)
    return [cards[index::hand_count] for index in range(hand_count)]


def run_peer(path: str, hands: list[list[str]]) -> tuple[float, bool]:
    """Return the peer's search time, and whether the first hand wins. It is killed at its first prompt after that."""
    texts = ["".join(map(CARD_RANKS.__getitem__, hand)).translate(str.maketrans("TBR", "0yz")) for hand in hands]
    pin_to_one_core = partial(os.sched_setaffinity, 0, {min(os.sched_getaffinity(0))})
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "preexec_fn": pin_to_one_core}
    with subprocess.Popen([path], **options) as process:
        print(*texts, sep="\n", file=process.stdin, flush=True)
        output = ""
        while not re.search("can not win|play: ", output):
            output += process.stdout.readline() or "can not win"
        process.kill()
    return float(re.search(r"time: (\S+)", output)[1]), "can not win" not in output


def main() -> None:
    rng, peer_path = random.Random(2027), os.environ.get("PAIZHUO_ENDGAME_PEER")
    solve_first = partial(solve, all_moves=False, compiled=True, max_seconds=600)
    for size in (10, 13):
        totals = {True: [0.0, 0.0, 0], False: [0.0, 0.0, 0]}
        for _ in range(POSITION_COUNT):
            hands = sample_hands(rng, DECK, 2, size)
            game = doudizhu.Game.from_position(hands)
            is_win = solve_first(game).result == "win"
            peer_seconds, is_peer_win = run_peer(peer_path, hands) if peer_path else (0.0, is_win)
            if is_win != is_peer_win:
                raise AssertionError(f"the peer has another result for {hands}")
            measured = measure_min_seconds(partial(solve_first, game), 1), peer_seconds, 1
            totals[is_win] = [total + value for total, value in zip(totals[is_win], measured)]
        for is_win, (seconds, peer_seconds, count) in totals.items():
            label = f"Dou Dizhu, {size} cards against {size}: mean of {count} {'wins' if is_win else 'losses'}"
            peer_columns = ("C++", 1000 * peer_seconds / count) if peer_path else ()
            print_result_row(label, 1000 * seconds / count, "ms", *peer_columns)
    for title, game_class, deck, hand_count, size in (
        ("Dou Dizhu", doudizhu.Game, DECK, 3, 8),
        ("GuanDan", guandan.Game, DECK * 2, 2, 10),
        ("GuanDan", guandan.Game, DECK * 2, 4, 5),
    ):
        landlord = 0 if hand_count == 3 else None
        games = [
            game_class.from_position(sample_hands(rng, deck, hand_count, size), landlord=landlord) for _ in range(20)
        ]
        solve_first(games[0])
        start_time = time.perf_counter()
        for game in games:
            solve_first(game)
        milliseconds = 1000 * (time.perf_counter() - start_time) / len(games)
        print_result_row(f"{title}, {hand_count} hands of {size}: mean of {len(games)}", milliseconds, "ms")
