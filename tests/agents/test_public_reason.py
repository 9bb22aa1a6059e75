"""What is read out about a move is independent of every hidden card, the mover's remaining hand included."""

import random

import pytest

from paizhuo import agents, games
from paizhuo.skill.localization import format_event


def redeal_unplayed_cards(game, rng):
    """Return the deal of `game` with the cards that are still in hand shuffled among the seats."""
    unplayed = [card for hand in game.hands for card in hand]
    rng.shuffle(unplayed)
    hands = [[unplayed.pop() for _ in hand] for hand in game.hands]
    for turn in game.history:
        hands[turn.seat] += turn.cards
    options = {"leader": game.history[0].seat} if game.name == "guandan" else {}
    return type(game).from_deal(hands, **options)


def get_reason(agent, game, move):
    return next(choice.reason for choice in agent.rank(game.view(game.current_player)) if choice.move == move)


@pytest.mark.parametrize("game_name", games.GAME_NAMES)
@pytest.mark.parametrize("agent_name", ["rule", "net", "search"])
def test_reason_and_event_are_independent_of_unplayed_cards(game_name, agent_name):
    agent = agents.load(game_name, agent_name, **{"simulations": 2} if agent_name == "search" else {})
    rng, comparison_count = random.Random(1), 0
    for number in range(4 if game_name == "doudizhu" else 2):
        game = games.create_game(game_name, seed=218, number=number, opening=False)
        while not game.finished:
            before = game.copy()
            game.play(rng.choice(game.legal_moves()))
            *earlier_turns, turn = game.history
            if rng.random() < 0.5:
                continue
            redealt = redeal_unplayed_cards(game, rng)
            for earlier_turn in earlier_turns:
                redealt.play(earlier_turn)
            if turn.move in redealt.legal_moves():
                assert get_reason(agent, redealt, turn.move) == get_reason(agent, before, turn.move)
                comparison_count += 1
            redealt.play(turn)
            assert game.finished or format_event(redealt, redealt, None) == format_event(game, game, None)
    assert comparison_count > 50


@pytest.mark.parametrize(("game_name", "rules"), [("doudizhu", "standard"), ("guandan", "random_level")])
@pytest.mark.parametrize("agent_name", ["rule", "net"])
def test_opening_reason_depends_only_on_the_move(game_name, rules, agent_name):
    agent, reasons = agents.load(game_name, agent_name), {}
    for seed in range(40):
        game = games.create_game(game_name, seed=seed, rules=rules)
        while game.phase != "playing":
            choices = agent.rank(game.view(game.current_player))
            for choice in choices:
                assert (
                    reasons.setdefault((choice.move.kind, choice.move.ranks, choice.move.key), choice.reason)
                    == choice.reason
                )
            game.play(choices[0].move)
    assert len(reasons) > 3
