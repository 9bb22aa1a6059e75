"""Uncompiled Dou Dizhu throughput, compared with the Python interfaces of its peers.

Stepping: a Python loop deals, lists the legal moves and plays a random one. Every decision counts, including passes.
paizhuo and RLCard play the same rules without bidding. RLCard is driven through `DoudizhuGame` directly, which builds
no observation arrays. OpenSpiel's rules are in C++. Its 52 chance steps are timed, as dealing is for every library, but
are not counted as decisions; its bids are counted.
Leads: all legal leads of the same random 20-card hands, in each library's own input format.
"""

import random
from importlib.util import find_spec

from benchmarks.measure import measure_max_rate, print_result_row
from paizhuo import agents, doudizhu
from paizhuo.core.cards import CARD_RANKS, RANKS


def main() -> None:
    from rlcard.games.doudizhu.judger import DoudizhuJudger

    paizhuo_rate, rlcard_rate = (
        measure_max_rate(lambda: _play_random_games(1000, as_text=False)),
        measure_max_rate(lambda: play_rlcard_games(100)),
    )
    print_result_row("`Game.play(move)`, random games", paizhuo_rate, "decisions/s", "RLCard", rlcard_rate)
    if find_spec("pyspiel"):
        print_result_row(
            "The same",
            paizhuo_rate,
            "decisions/s",
            "OpenSpiel from Python",
            measure_max_rate(lambda: _play_openspiel_games(1000)),
        )
    print_result_row(
        "`Game.play(text)`",
        measure_max_rate(lambda: _play_random_games(300, as_text=True)),
        "decisions/s",
        "RLCard",
        rlcard_rate,
    )
    for name, game_count in (("random", 100), ("rule", 50)):
        rate = measure_max_rate(lambda name=name, game_count=game_count: _play_agent_games(name, game_count))
        label = f"`Game.view`, the `{name}` agent and `Game.play`"
        print_result_row(label, rate, "decisions/s", "`Game.play` alone", paizhuo_rate)

    deals = (doudizhu.Game(1, number=number, opening=False) for number in range(2000))
    hands = ["".join(CARD_RANKS[card] for card in game.hand(0)) for game in deals]
    lead_rate = measure_max_rate(lambda: len(list(map(doudizhu.legal_moves, hands))))
    peer_rate = measure_max_rate(lambda: len(list(map(DoudizhuJudger.playable_cards_from_hand, hands))))
    print_result_row("`legal_moves`, leads of 20 cards", lead_rate, "hands/s", "RLCard", peer_rate)
    if find_spec("douzero") and find_spec("torch"):
        from douzero.env.move_generator import MovesGener

        douzero_values = dict(zip(RANKS, [*range(3, 15), 17, 20, 30]))
        douzero_hands = [[douzero_values[rank] for rank in hand] for hand in hands]
        peer_rate = measure_max_rate(lambda: len([MovesGener(hand).gen_moves() for hand in douzero_hands]))
        print_result_row("The same", lead_rate, "hands/s", "DouZero", peer_rate)


def _play_random_games(game_count: int, as_text: bool) -> int:
    random_choice, decision_count = random.Random(1).choice, 0
    for number in range(game_count):
        game = doudizhu.Game(1, number=number, opening=False)
        while not game.finished:
            move = random_choice(game.legal_moves())
            game.play(move.text if as_text else move)
            decision_count += 1
    return decision_count


def _play_agent_games(name: str, game_count: int) -> int:
    agent, decision_count = agents.load("doudizhu", name), 0
    for number in range(game_count):
        game = doudizhu.Game(1, number=number, opening=False)
        while not game.finished:
            game.play(agent.act(game.view(game.current_player)))
            decision_count += 1
    return decision_count


def play_rlcard_games(game_count: int) -> int:
    from rlcard.games.doudizhu.game import DoudizhuGame

    random_choice, decision_count, game = random.Random(1).choice, 0, DoudizhuGame()
    game.np_random.seed(1)
    for _ in range(game_count):
        state, _ = game.init_game()
        while not game.is_over():
            state, _ = game.step(random_choice(state["actions"]))
            decision_count += 1
    return decision_count


def _play_openspiel_games(game_count: int) -> int:
    import pyspiel

    random_choice, decision_count, game = random.Random(1).choice, 0, pyspiel.load_game("dou_dizhu")
    for _ in range(game_count):
        state = game.new_initial_state()
        while state.is_chance_node():
            state.apply_action(random_choice(state.legal_actions()))
        while not state.is_terminal():
            state.apply_action(random_choice(state.legal_actions()))
            decision_count += 1
    return decision_count
