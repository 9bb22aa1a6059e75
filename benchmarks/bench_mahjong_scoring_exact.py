"""A million generated hands under each rule set, compared with the peers. It takes about ten minutes."""

import random
from collections import Counter

from benchmarks.measure import print_result_row
from tests.mahjong.winning_hands import find_differences, generate_case

HAND_COUNTS = {"mcr": 1_000_000, "riichi": 1_000_000, "riichi+three_players": 100_000}


def main() -> None:
    for rules, hand_count in HAND_COUNTS.items():
        rng, difference_counts, item_names = random.Random(2027), Counter(), set()
        for index in range(hand_count):
            case = generate_case(rng, rules)
            result, peer_names = find_differences(case, rules)
            difference_counts.update(peer_names)
            if peer_names and difference_counts.total() <= 10:
                print(peer_names, case.format_text(), case.win, case.conditions)
            if index % 10 == 0:
                item_names.update(item.english for item in result.items)
        print_result_row(
            f"{rules}: {hand_count:,} hands with {len(item_names)} items", difference_counts.total(), "differences"
        )
