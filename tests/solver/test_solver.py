import json
import random
import subprocess
import sys

import pytest

from paizhuo import PaizhuoError, doudizhu, games, guandan
from paizhuo.core.cards import DECK
from paizhuo.solver import solve
from tests.solver.oracles import find_doudizhu_winning_moves, find_guandan_winning_plays


def sample_hands(rng, deck, hand_count, max_size):
    cards = rng.sample(deck, hand_count * max_size)
    return [cards[index * max_size :][: rng.randint(max_size // 2, max_size)] for index in range(hand_count)]


def assert_line_ends_as_proved(game, solution):
    team, replay = game.teams[game.current_player], game.copy()
    for action in solution.line:
        seat = replay.current_player
        replay.play(action)
    assert not replay.hand(seat)
    assert (replay.teams[seat] == team) == (solution.result == "win")


@pytest.mark.parametrize("rules", ["standard", "skill", "douzero"])
def test_doudizhu_agrees_with_plain_minimax(rules):
    rng, results = random.Random(rules), []
    for number in range(700):
        hand_count, start = 2 + number % 2, rng.randrange(0, 30, 4)
        # A narrow range of ranks gives chains, bombs and ties.
        deck = DECK if number % 3 == 0 else DECK[start : start + 20] + DECK[-2:]
        hands = sample_hands(rng, deck, hand_count, 7 if hand_count == 2 else 4)
        landlord = rng.randrange(hand_count)
        beat = rng.choice(
            [None, next(card for card in rng.sample(DECK, 54) if all(card not in hand for hand in hands))]
        )
        game = doudizhu.Game.from_position(hands, landlord=landlord, beat=beat, rules=rules)
        solution = solve(game, compiled=number % 10 != 0)
        assert sorted(solution.winning_moves) == find_doudizhu_winning_moves(hands, landlord, beat, rules), hands
        assert_line_ends_as_proved(game, solution)
        results.append(solution.result)
    assert 0.2 < results.count("win") / len(results) < 0.8


def test_guandan_agrees_with_minimax_over_exact_cards():
    rng, results = random.Random(0), []
    two_suits = [suit + rank for suit in "♠♥" for rank in "34567"] * 2
    for number in range(240):
        hand_count = 2 + number % 3
        deck = [*two_suits, "♥2"] if number % 2 else list(DECK * 2)
        hands = sample_hands(rng, deck, hand_count, {2: 6, 3: 3, 4: 3}[hand_count])
        game = guandan.Game.from_position(hands, landlord=rng.randrange(3) if hand_count == 3 else None)
        solution, expected = solve(game, compiled=number % 10 != 0), find_guandan_winning_plays(game)
        assert solution.result == ("win" if expected else "loss"), hands
        turns = [game.resolve(move) for move in solution.winning_moves]
        assert {(tuple(sorted(turn.cards)), turn.move.kind, turn.move.key) for turn in turns} <= expected
        assert_line_ends_as_proved(game, solution)
        results.append(solution.result)
    assert 0.2 < results.count("win") / len(results) < 0.8


def test_guandan_winning_move_names_suit_that_keeps_straight_flush():
    # The 7 belongs to a straight flush in either suit, but only spades can be completed.
    game = guandan.Game.from_position(["♠3 ♠4 ♠5 ♠6 ♠7 ♣7 ♣8 ♣9 ♣10 ♣J ♦7", "KKKK3"])
    solution = solve(game)
    assert {"♦7", "7"} & set(solution.winning_moves)
    assert {game.resolve(move).cards for move in solution.winning_moves if len(game.resolve(move).cards) == 1} == {
        ("♦7",)
    }


def test_public_endgames(shared):
    for line in (shared / "endgames.jsonl").read_text().splitlines():
        case = json.loads(line)
        game = doudizhu.Game.from_position(case["hands"], landlord=case.get("landlord"), beat=case.get("beat"))
        assert sorted(solve(game).winning_moves) == sorted(case["winning_moves"])


def test_line_has_longest_defence():
    assert solve(doudizhu.Game.from_position(["3", "5A2"], beat="4")).line == ["pass", "5", "pass", "A", "pass", "2"]
    assert solve(doudizhu.Game.from_position(["335", "4"])).line == ["33", "pass", "5"]
    assert len(solve(doudizhu.Game.from_position(["3344", "A"])).line) == 3
    assert solve(doudizhu.Game.from_position(["3456K", "A"])).result == "loss"
    assert solve(doudizhu.Game.from_position(["33456", "A"])).line[0] == "33"


@pytest.mark.parametrize("limit", [{"max_nodes": 50}, {"max_seconds": 1e-9}])
@pytest.mark.parametrize("compiled", [False, True])
def test_limit_gives_unknown(limit, compiled):
    solution = solve(doudizhu.Game(3, opening=False), compiled=compiled, **limit)
    assert (solution.result, solution.winning_moves, solution.line) == ("unknown", None, [])
    assert solution.nodes <= 50


def test_suspended_search_equals_uninterrupted_search(monkeypatch):
    game = doudizhu.Game.from_position(["3445799JK2", "56688TQQA"])
    expected = solve(game, compiled=True)
    monkeypatch.setattr("paizhuo.solver.engine._PLAIN_SLICE", 7)
    assert solve(game, compiled=False) == expected


@pytest.mark.parametrize("name", games.GAME_NAMES)
def test_position_is_played_restored_and_viewed(name):
    game = games.get_game_class(name).from_position(["5599K", "36A"], beat="44")
    assert (game.to_beat.seat, game.to_beat.move.ranks) == (1, "44")
    assert game.view(0).hand_sizes[:3] == (5, 3, 0)
    for action in ("55", "pass", "99", "pass", "K"):
        game.play(action)
    assert game.finished and game.scores[0] > 0
    assert games.restore_game(name, game.setup, game.actions()).state == game.state


@pytest.mark.parametrize(
    ("name", "hands", "options", "message"),
    [
        ("doudizhu", ["3"], {}, "2 to 3 hands, not 1"),
        ("doudizhu", ["3", ""], {}, "hand 1 has no cards"),
        ("doudizhu", ["3", "4", "5"], {}, "index of the landlord"),
        ("doudizhu", ["3", "4", "5"], {"landlord": 3}, "from 0 to 2"),
        ("doudizhu", ["333", "33"], {}, "only 4 of 3"),
        ("doudizhu", ["3", "4"], {"beat": "56"}, "no play"),
        ("doudizhu", ["3", "4"], {"level": 2}, "no level"),
        ("guandan", ["3", "4", "5", "6"], {"landlord": 0}, "partners"),
        ("guandan", ["3", "4", "5"], {}, "no partner"),
    ],
)
def test_invalid_position_names_cause(name, hands, options, message):
    with pytest.raises(PaizhuoError, match=message):
        games.get_game_class(name).from_position(hands, **options)


def test_command_runs_on_bare_python(root, bare_python):
    arguments = [str(root / "engine.py"), "solve", "guandan", "35W", "4K", "66", "--landlord", "1", "--json"]
    bare, full = (
        json.loads(subprocess.check_output([*python, *arguments])) for python in (bare_python, [sys.executable])
    )
    assert bare == full
    assert bare["result"] == "win"
