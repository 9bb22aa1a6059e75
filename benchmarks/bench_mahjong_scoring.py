"""Scoring against PyMahjongGB (MCR) and `mahjong` (riichi), on one thread.

Every library gets the same generated hands, already in its own input format. Ours for one call is text, which it
parses inside the timing, and no hand is timed twice.
"""

import time
from collections.abc import Callable, Sequence

from mahjong.hand_calculating.hand import HandCalculator
from MahjongGB import MahjongFanCalculator

from benchmarks.measure import measure_min_seconds, print_result_row
from paizhuo import mahjong
from tests.mahjong import winning_hands

HAND_COUNT, ROUND_SIZE = 60_000, 4000


def main() -> None:
    peer_microseconds = {}
    for rules in ("riichi", "mcr"):
        cases = winning_hands.generate_cases(rules, HAND_COUNT, seed=77)
        if rules == "mcr":
            inputs = list(map(winning_hands.create_mcr_arguments, cases))
            peer_microseconds["PyMahjongGB"] = _time_calls(lambda arguments: MahjongFanCalculator(*arguments), inputs)
        else:
            inputs = [winning_hands.create_riichi_arguments(case, rules) for case in cases[: 3 * ROUND_SIZE]]
            peer_microseconds["mahjong"] = _time_calls(
                lambda keywords: HandCalculator.estimate_hand_value(**keywords), inputs
            )
        inputs = [
            {"hand": case.format_text(), "win": case.win, "rules": rules, **case.conditions}
            for case in cases[: 3 * ROUND_SIZE]
        ]
        single = _time_calls(lambda keywords: mahjong.score(**keywords).points, inputs)
        print_result_row(f"`score`, {rules}", single, "µs", "mahjong", peer_microseconds["mahjong"])
        arrays = winning_hands.create_arrays(cases)
        seconds = measure_min_seconds(lambda: mahjong.score_batch(rules=rules, threads=1, **arrays), 4)  # noqa: B023
        peer_name = "PyMahjongGB" if rules == "mcr" else "mahjong"
        print_result_row(
            f"`score_batch`, {rules}", 1e6 * seconds / HAND_COUNT, "µs a hand", peer_name, peer_microseconds[peer_name]
        )


def _time_calls(function: Callable, inputs: Sequence) -> float:
    """Return the microseconds a call in the fastest round."""
    durations = []
    for start in range(0, len(inputs), ROUND_SIZE):
        start_time = time.perf_counter()
        for arguments in inputs[start : start + ROUND_SIZE]:
            function(arguments)
        durations.append(time.perf_counter() - start_time)
    return 1e6 * min(durations) / ROUND_SIZE
