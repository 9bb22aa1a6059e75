"""Conformance of every card game to the `Game` interface, under each of its rule sets."""

import json
import random
from collections import Counter

import numpy as np
import pytest

from paizhuo import IllegalMoveError, PaizhuoError, games
from paizhuo.core.backends.cpu import compile_kernel
from paizhuo.core.rng import derive_game_key
from paizhuo.core.state import CURRENT_SEAT

RULE_SETS = [(name, rules) for name in games.GAME_NAMES for rules in games.get_game_class(name).rule_sets]
# Rule sets whose games have an opening, which is where most can go wrong.
RULE_SETS_WITH_OPENING = [("doudizhu", "standard"), ("guandan", "random_level")]


def generate_positions(name, rules, count):
    """Yield each position of `count` random games, the final ones included, with an RNG."""
    rng = random.Random(rules)
    for number in range(count):
        game = games.create_game(name, seed=1, rules=rules, number=number)
        while not game.finished:
            yield game, rng
            game.play(rng.choice(game.legal_moves()))
        yield game, rng


def take_snapshot(game):
    return game.state, game.hands, game.history, game.legal_moves(), game.facts(), game.scores


def copy_concealed_state(game, state, seat):
    state = list(state)
    game.kernels.conceal(state, seat)
    return tuple(state)


@pytest.mark.parametrize(("name", "rules"), RULE_SETS)
def test_positions_satisfy_invariants(name, rules):
    for game, _ in generate_positions(name, rules, 3):
        moves, history = game.legal_moves(), game.history
        assert (game.name, game.rules, len(game.hands)) == (name, rules, game.seats)
        assert game.phase in (game.opening_name, "playing", "finished")
        assert game.finished == (game.phase == "finished") == (not moves)
        assert len(set(moves)) == len(set(map(str, moves))) == len(moves) <= game.kernels.max_moves
        assert all(game.move_of(move.code) == move and move.kind in game.kind_names for move in moves)
        assert [move.kind for move in moves if not move.ranks and game.phase == "playing"] == (
            ["pass"] if game.to_beat else []
        )
        assert not game.to_beat or moves[-1].kind == "pass"
        assert json.loads(json.dumps(game.facts())) == game.facts()
        assert all(len(turn.cards) == len(turn.move.ranks) for turn in history[-1:])
        assert all(-(1 << 62) <= value < 1 << 62 for value in game.state)
        assert sum(game.scores) == 0
        assert all(game.scores) == game.finished
        if game.finished:
            assert len({(team, score > 0) for team, score in zip(game.teams, game.scores)}) == 2
            played = [card for turn in history if turn.move.kind not in ("tribute", "return") for card in turn.cards]
            copies = Counter([*played, *(card for hand in game.hands for card in hand)])
            assert (len(copies), len(set(copies.values()))) == (54, 1)


@pytest.mark.parametrize(("name", "rules"), RULE_SETS)
def test_notation_round_trips(name, rules):
    for game, rng in generate_positions(name, rules, 2):
        turns = game.legal_turns()
        for turn in rng.sample(turns, min(4, len(turns))):
            assert game.resolve(str(turn.move)) == game.resolve(game.notate(turn)) == game.resolve(turn.move) == turn
            assert turns[game.legal_moves().index(turn.move)] == turn


@pytest.mark.parametrize(("name", "rules"), RULE_SETS)
def test_game_restores_from_json(name, rules):
    for game, rng in generate_positions(name, rules, 3):
        if game.finished or rng.random() < 0.03:
            stored = json.loads(json.dumps([game.name, game.setup, game.actions()]))
            assert take_snapshot(games.restore_game(*stored)) == take_snapshot(game)


@pytest.mark.parametrize(("name", "rules"), RULE_SETS_WITH_OPENING)
def test_undo_and_copy_have_no_side_effects(name, rules):
    before = []
    for game, rng in generate_positions(name, rules, 3):
        before.append(take_snapshot(game))
        if game.finished:
            duplicate_game = game.copy()
            while len(before) > 1:
                before.pop()
                duplicate_game.undo()
                assert take_snapshot(duplicate_game) == before[-1]
            with pytest.raises(IllegalMoveError, match="no move to undo"):
                duplicate_game.undo()
            assert game.finished
            before = []
        else:
            move = rng.choice(game.legal_moves())
            game.copy().play(move)
            game.play(str(move))
            game.undo()
            assert take_snapshot(game) == before[-1]


@pytest.mark.parametrize(("name", "rules"), RULE_SETS_WITH_OPENING)
def test_rejected_action_preserves_state(name, rules):
    for game, _ in generate_positions(name, rules, 2):
        before, hand = take_snapshot(game), game.hand(game.current_player)
        absent = next(card for other in game.hands for card in other if card not in hand) if len(hand) > 9 else "?"
        bad = ["banana", "3" * 11, "3" * 5000, absent, None, [3]]
        if game.finished or (game.phase == "playing" and not game.to_beat):
            bad.append("pass")
        for action in bad:
            with pytest.raises(PaizhuoError):
                game.play(action)
        assert take_snapshot(game) == before


@pytest.mark.parametrize(("name", "rules"), RULE_SETS_WITH_OPENING)
def test_view_is_independent_of_hidden_cards(name, rules):
    changed = 0
    for game, rng in generate_positions(name, rules, 4):
        seat, key = rng.randrange(game.seats), rng.getrandbits(62)
        view = game.view(seat)
        assert (view.hand, view.hand_sizes) == (game.hand(seat), tuple(map(len, game.hands)))
        assert view.legal_moves == (tuple(game.legal_moves()) if seat == game.current_player else ())
        assert derive_game_key(1, game.setup["number"]) not in view.state
        from_view, from_full_state = list(view.state), list(game.state)
        game.kernels.redeal(from_view, seat, key)
        game.kernels.redeal(from_full_state, seat, key)
        assert from_view == from_full_state
        assert copy_concealed_state(game, from_view, seat) == view.state
        other = (seat + 1) % game.seats
        changed += copy_concealed_state(game, from_view, other) != game.view(other).state
    assert changed > 100


@pytest.mark.parametrize(("name", "rules"), RULE_SETS_WITH_OPENING)
def test_redealt_state_is_playable(name, rules):
    for game, rng in generate_positions(name, rules, 3):
        if game.finished or (game.phase == "playing" and rng.random() < 0.9):
            continue
        kernels, state = game.kernels, list(game.view(game.current_player).state)
        out = [0] * kernels.max_moves
        kernels.redeal(state, state[CURRENT_SEAT], rng.getrandbits(62))
        assert kernels.generate_legal_moves(state, out) == len(game.legal_moves())
        assert out[: len(game.legal_moves())] == [move.code for move in game.legal_moves()]
        while count := kernels.generate_legal_moves(state, out):
            kernels.apply_move(state, rng.choice(out[:count]))
        assert min(state[4:]) >= -1
        assert (
            sum(kernels.compute_score(state, seat) for seat in range(game.seats))
            == 0
            != kernels.compute_score(state, 0)
        )


@pytest.mark.parametrize(("name", "rules"), RULE_SETS_WITH_OPENING)
def test_restore_previous_hands_inverts_a_move(name, rules):
    for game, rng in generate_positions(name, rules, 3):
        if game.phase == "playing":
            earlier, later = list(game.view(rng.randrange(game.seats)).state), list(game.state)
            game.kernels.apply_move(later, rng.choice(game.legal_moves()).code)
            game.kernels.restore_previous_hands(earlier, later)
            for seat in range(game.seats):
                assert copy_concealed_state(game, earlier, seat) == game.view(seat).state


@pytest.mark.parametrize("name", games.GAME_NAMES)
def test_deal_is_determined_by_seed_and_number(name):
    def deal_hands(seed, number):
        return games.create_game(name, seed=seed, number=number).hands

    assert deal_hands(1, 2) == deal_hands(1, 2)
    assert (
        len(
            {
                deal_hands(1, 2),
                deal_hands(2, 1),
                deal_hands(1, 1),
                deal_hands(-1, 2),
                deal_hands(None, 2),
                deal_hands(None, 2),
            }
        )
        == 6
    )
    assert games.create_game(name, seed=1, opening=False).phase == "playing"
    for bad in ({"seed": "x"}, {"rules": "x"}, {"rules": None}, {"number": 0.5}):
        with pytest.raises(PaizhuoError):
            games.create_game(name, **bad)


@pytest.mark.parametrize(("name", "rules"), RULE_SETS)
def test_plain_and_compiled_kernels_play_identical_games(name, rules):
    kernels, rng = games.get_game_class(name).kernels, random.Random(2)
    start, legal_moves, play, score, redeal = map(
        compile_kernel,
        (kernels.start_game, kernels.generate_legal_moves, kernels.apply_move, kernels.compute_score, kernels.redeal),
    )
    state, out = np.zeros(kernels.state_size, np.int64), np.zeros(kernels.max_moves, np.int64)
    for number in range(12):
        game = games.create_game(name, seed=2, rules=rules, number=number, opening=number % 3 > 0)
        start(state, derive_game_key(2, number), game.rules_code(rules), number % 3 > 0)
        while moves := game.legal_moves():
            assert out[: legal_moves(state, out)].tolist() == [move.code for move in moves]
            if rng.random() < 0.1:
                plain, compiled_state, key = list(game.state), state.copy(), rng.getrandbits(62)
                kernels.redeal(plain, game.current_player, key)
                redeal(compiled_state, game.current_player, key)
                assert compiled_state.tolist() == plain
            move = rng.choice(moves)
            game.play(move)
            play(state, move.code)
            assert tuple(state.tolist()) == game.state
        assert tuple(score(state, seat) for seat in range(game.seats)) == game.scores


@pytest.mark.parametrize(("name", "rules"), RULE_SETS_WITH_OPENING)
def test_play_validates_turn_values(name, rules):
    for game, rng in generate_positions(name, rules, 2):
        if game.finished:
            continue
        turn = rng.choice(game.legal_turns())
        assert game.resolve(turn._replace(cards=turn.cards[::-1])).move == turn.move
        assert game.resolve(turn) == turn
        invalid_turns = [turn._replace(seat=(turn.seat + 1) % game.seats), turn._replace(cards=(*turn.cards, "?"))]
        if turn.cards:
            invalid_turns += [turn._replace(cards=turn.cards[1:]), turn._replace(cards=turn.cards * 3)]
        for invalid_turn in invalid_turns:
            with pytest.raises(IllegalMoveError):
                game.play(invalid_turn)
