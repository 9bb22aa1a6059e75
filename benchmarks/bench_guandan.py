"""Uncompiled GuanDan throughput, and the throughput of the compiled planner.

Stepping: a Python loop deals a round at a random level, lists the legal moves and plays a random one. Every decision
counts, including passes. No GuanDan peer is installable with pip, so the baseline is RLCard's Dou Dizhu, a much simpler
game, driven as in `bench_doudizhu`.
Worst-case hands: 27 cards with both wild cards, constructed to maximize the number of leads or of partitions. Each time
is for one call, after clearing the caches of `notation`.
Planning: the exact plan of the hand that remains after each legal move, in positions from random rounds.
"""

import random
from collections.abc import Callable

import numpy as np

from benchmarks.bench_doudizhu import play_rlcard_games
from benchmarks.measure import measure_max_rate, measure_min_seconds, print_result_row
from paizhuo import agents, guandan
from paizhuo.core.backends.cpu import compile_kernel
from paizhuo.core.kernel import IntBuffer
from paizhuo.guandan import notation, planning
from paizhuo.guandan.arrangement import arrange
from paizhuo.guandan.cards import ALL_CARDS, subtract_card_masks
from paizhuo.guandan.planning import EXACT_EFFORT, count_plays_and_bombs, find_best_plan_after

_TWO_SUITS = [suit + rank for rank in "23456789TJQK" for suit in "♣♠"]
WORST_CASE_HANDS = {
    "the most leads": " ".join([*_TWO_SUITS, "♠A", "WW"]),
    "the most splits": "333444555666777888999TTTJWW",
}


def main() -> None:
    rlcard_rate = measure_max_rate(lambda: play_rlcard_games(100))
    for label, as_text, round_count in (("move", False, 300), ("text", True, 100)):
        rate = measure_max_rate(
            lambda as_text=as_text, round_count=round_count: _play_random_rounds(round_count, as_text)
        )
        print_result_row(f"`Game.play({label})`, random rounds", rate, "decisions/s", "RLCard's Dou Dizhu", rlcard_rate)
    print_result_row(
        "`Game.view`, the `rule` agent and `Game.play`",
        measure_max_rate(lambda: _play_rule_rounds(30), 1),
        "decisions/s",
    )
    print_result_row("A whole match of random rounds", 1000 * measure_min_seconds(_play_match), "ms")
    for name, hand in WORST_CASE_HANDS.items():
        _benchmark_worst_case_hand(name, hand)
    hands = [guandan.Game(1, number=number).hand(0) for number in range(200)]
    print_result_row(
        "`arrange`, 27 cards as dealt", measure_max_rate(lambda: len(list(map(arrange, hands)))), "hands/s"
    )
    print_result_row("`planning.find_best_plan_after`, compiled", _measure_planning_rate(), "moves/s")


def _play_random_rounds(round_count: int, as_text: bool) -> int:
    random_choice, decision_count = random.Random(1).choice, 0
    for number in range(round_count):
        game = guandan.Game(1, "random_level", number=number)
        while not game.finished:
            move = random_choice(game.legal_moves())
            game.play(move.text if as_text else move)
            decision_count += 1
    return decision_count


def _play_rule_rounds(round_count: int) -> int:
    agent, decision_count = agents.load("guandan", "rule"), 0
    for number in range(round_count):
        game = guandan.Game(1, "random_level", number=number)
        while not game.finished:
            game.play(agent.act(game.view(game.current_player)))
            decision_count += 1
    return decision_count


def _play_match() -> None:
    random_choice, game = random.Random(1).choice, guandan.Game(1)
    while game is not None:
        while not game.finished:
            game.play(random_choice(game.legal_moves()))
        game = game.next_game()


def _benchmark_worst_case_hand(name: str, text: str) -> None:
    hand = [card for play in arrange(text) for card in play]
    remaining_cards = notation.unpack_cards(*subtract_card_masks(ALL_CARDS, ALL_CARDS, *notation.pack_cards(hand)), 0)
    game = guandan.Game.from_deal([hand, remaining_cards[0::3], remaining_cards[1::3], remaining_cards[2::3]])
    view, agent = game.view(0), agents.load("guandan", "rule")
    for label, workload in (
        ("`legal_moves`", lambda: guandan.legal_moves(hand)),
        ("`Game.legal_turns`", game.legal_turns),
        ("`arrange`", lambda: arrange(hand)),
        ("The `rule` agent's ranking", lambda: agent.rank(view)),
    ):
        print_result_row(
            f"{label}, {name} ({len(view.legal_moves)} moves)", 1000 * _measure_uncached_seconds(workload), "ms"
        )


def _measure_uncached_seconds(workload: Callable[[], object]) -> float:
    def run_uncached() -> None:
        for member in vars(notation).values():
            if hasattr(member, "cache_clear"):
                member.cache_clear()
        workload()

    return measure_min_seconds(run_uncached)


def _plan_all_moves(states: IntBuffer, moves: IntBuffer, scratch: IntBuffer) -> int:
    play_count = 0
    for index in range(len(moves)):
        play_count += count_plays_and_bombs(
            find_best_plan_after(states[index], moves[index], EXACT_EFFORT, scratch)[0]
        )[0]
    return play_count


def _measure_planning_rate() -> float:
    random_choice, states, moves = random.Random(1).choice, [], []
    for number in range(200):
        game = guandan.Game(1, "random_level", number=number)
        while legal_moves := game.legal_moves():
            states += [game.state] * len(legal_moves)
            moves += [move.code for move in legal_moves]
            game.play(random_choice(legal_moves))
    buffers, compiled_kernel = (
        (np.array(states), np.array(moves), np.zeros(planning.SCRATCH_SIZE, np.int64)),
        compile_kernel(_plan_all_moves),
    )
    compiled_kernel(*buffers)
    return len(moves) / measure_min_seconds(lambda: compiled_kernel(*buffers))
