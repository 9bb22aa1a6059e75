import json
import random
from collections import Counter

import pytest

from paizhuo import IllegalMoveError, PaizhuoError
from paizhuo.guandan import Game
from paizhuo.guandan.actions import get_hand
from tests.guandan import oracle
from tests.guandan.oracle import FACES, ReferenceRound, build_deal, move_to_play


def play_to_finishing_order(game, *finishers):
    """Play a round so that `finishers` finish in order; the other seats pass whenever that is legal."""
    while not game.finished:
        next_finisher = next(seat for seat in finishers if seat not in game.finishing_order)
        moves = game.legal_moves()
        game.play(moves[0] if game.current_player == next_finisher or moves[-1].kind != "pass" else moves[-1])
    assert game.finishing_order[: len(finishers)] == finishers
    return game


def assert_random_round_matches_oracle(game, rng):
    """Play random moves, and compare the game with `ReferenceRound` at every turn."""
    facts = game.facts()
    reference = ReferenceRound(game.hands, facts["level"], facts["previous"], game.current_player)
    assert facts["refused"] == reference.refused
    while not reference.finished:
        assert (game.current_player, game.finished) == (reference.turn, False)
        assert (game.phase == "tribute") == bool(reference.pending_seats)
        if reference.pending_seats:
            assert {turn.cards[0] for turn in game.legal_turns()} == reference.get_transferable_cards()
        game.play(rng.choice(game.legal_moves()))
        turn = game.history[-1]
        if reference.pending_seats:
            reference.transfer_card(*turn.cards)
        else:
            reference.apply_play(turn.cards, turn.cards and move_to_play(turn.move, game.level))
    assert game.finished
    assert [sorted(hand) for hand in game.hands] == [sorted(hand) for hand in reference.hands]
    assert list(game.finishing_order[: len(reference.finished_seats)]) == reference.finished_seats
    hand_sizes = [len(game.hand(seat)) for seat in game.finishing_order]
    assert len(hand_sizes) == 4
    assert hand_sizes == sorted(hand_sizes)
    tributes = {
        transfer["to"]: transfer["from"] for transfer in game.facts()["transfers"] if transfer["kind"] == "tribute"
    }
    assert tributes == reference.payer_by_receiver


def test_random_rounds_match_oracle():
    rng, openings = random.Random(1), Counter()
    for number in range(120):
        game = Game(1, "random_level", number=number)
        assert_random_round_matches_oracle(game, rng)
        openings[len(game.facts()["transfers"])] += 1
    assert set(openings) == {0, 2, 4}


@pytest.mark.parametrize("seed", range(4))
def test_match_starts_at_two_and_ends_by_passing_ace(seed):
    game, rng, levels, host, deals = Game(seed), random.Random(seed), [2, 2], None, []
    while True:
        assert game.facts()["levels"] == [FACES[level - 2] for level in levels]
        assert game.level == ("2" if host is None else FACES[levels[host] - 2])
        assert Game.restore(json.loads(json.dumps(game.setup))).hands == game.hands
        deals.append(game.hands)
        assert_random_round_matches_oracle(game, rng)
        first = game.finishing_order[0]
        promotion = 4 - game.finishing_order.index((first + 2) % 4)
        assert game.scores == tuple(promotion if seat % 2 == first % 2 else -promotion for seat in range(4))
        if host == first % 2 and levels[host] == 14 and promotion > 1:
            break
        assert game.facts()["match_winner"] == -1
        host, order = first % 2, list(game.finishing_order)
        levels[host] = min(14, levels[host] + promotion)
        game = game.next_game()
        assert (game.facts()["previous"], game.round) == (order, len(deals) + 1)
    assert (game.facts()["match_winner"], game.next_game()) == (host, None)
    assert len(set(deals)) == len(deals) > 4


def test_seats_and_levels_are_uniformly_distributed():
    games = [Game(5, "random_level", number=number) for number in range(1200)]
    for histogram, outcome_count in (
        (Counter(game.level for game in games), 13),
        (Counter(tuple(game.facts()["previous"]) for game in games), 24),
        (Counter(Game(5, number=number).current_player for number in range(400)), 4),
        (Counter(seat for game in games for seat in range(4) for card in game.hand(seat) if card == "大王"), 4),
        (Counter(seat for game in games for seat in range(4) if game.facts()["wild"] in game.hand(seat)), 4),
    ):
        mean = histogram.total() / outcome_count
        assert len(histogram) == outcome_count
        assert all(abs(count - mean) < 4 * mean**0.5 for count in histogram.values())


def test_equal_tributes_pair_first_finisher_with_next_seat():
    game = Game.from_deal(build_deal("大王", "小王", "大王", "小王"), previous=[2, 0, 1, 3])
    game.play("小王")
    assert game.facts()["transfers"] == [{"kind": "tribute", "from": 3, "to": -1, "card": "小王"}]
    game.play("进贡小王")
    assert [(transfer["from"], transfer["to"]) for transfer in game.facts()["transfers"]] == [(3, 2), (1, 0)]
    game.play(game.legal_moves()[0])
    game.play(game.legal_moves()[0])
    assert (game.phase, game.current_player) == ("playing", 3)


def test_tribute_is_highest_natural_card():
    game = Game.from_deal(build_deal("大王 大王 小王 小王", "", "", "♥9 ♥9 ♠9 ♠A"), level=9, previous=[0, 1, 2, 3])
    for card in ("♥9", "♠A", "pass", "♠9 ♠A"):
        with pytest.raises(IllegalMoveError, match=r"must pay its highest card.*♠9"):
            game.play(card)
    game.give("9")
    with pytest.raises(IllegalMoveError, match="must return"):
        game.give("♠9")


def test_return_falls_back_to_lowest_card():
    high_cards = " ".join(2 * [suit + face for face in "QKA" for suit in "♣♦♥♠"])
    hands = build_deal(f"{high_cards} ♠J ♦J 大王")
    for rules, expected_count in (("standard", 2), ("any_return", 16)):
        game = Game.from_deal(hands, rules=rules, previous=[0, 1, 2, 3])
        game.play(game.legal_moves()[0])
        assert len(game.legal_moves()) == expected_count
        assert {"return ♦J", "return ♠J"} <= set(map(str, game.legal_moves()))


@pytest.mark.parametrize(("previous", "refused"), [([0, 2, 1, 3], True), ([0, 1, 2, 3], False)])
def test_payers_with_both_big_jokers_refuse_tribute(previous, refused):
    game = Game.from_deal(build_deal("", "大王", "", "大王"), previous=previous)
    assert (game.facts()["refused"], game.current_player) == ((True, 0) if refused else (False, 3))


def test_no_tribute_option_skips_tribute():
    game = Game.from_deal(build_deal(), rules="no_tribute", previous=[1, 0, 2, 3])
    assert (game.phase, game.current_player, game.facts()["refused"]) == ("playing", 1, False)
    with pytest.raises(IllegalMoveError, match="no tribute"):
        game.give(game.hand(1)[0])


@pytest.mark.parametrize(
    ("levels", "leader", "finishers", "winner", "next_levels"),
    [
        (("A", "5"), 0, (0, 2), 0, ["A", "5"]),
        (("A", "5"), 0, (0, 1, 2), 0, ["A", "5"]),
        (("A", "5"), 0, (0, 1, 3), -1, ["A", "5"]),
        (("A", "A"), 0, (1, 3), -1, ["A", "A"]),
        (("Q", "5"), 0, (0, 2), -1, ["A", "5"]),
        (("A", "5"), 1, (0, 2), -1, ["A", "5"]),
    ],
)
def test_passing_ace_requires_own_level_and_partner_not_last(levels, leader, finishers, winner, next_levels):
    game = play_to_finishing_order(Game.from_deal(Game(2).hands, levels=levels, leader=leader), *finishers)
    assert (game.facts()["match_winner"], game.facts()["next_levels"]) == (winner, next_levels)
    assert (game.next_game() is None) == (winner == 0)


@pytest.mark.parametrize(
    ("rules", "failure_count", "levels", "failures"),
    [
        ("standard", 2, ["A", "8"], [3, 0]),
        ("three_tries", 1, ["A", "8"], [2, 0]),
        ("three_tries", 2, ["2", "8"], [0, 0]),
    ],
)
def test_third_ace_failure_resets_level_only_with_three_tries(rules, failure_count, levels, failures):
    game = play_to_finishing_order(
        Game.from_deal(Game(2).hands, rules=rules, levels=["A", 5], failures=[failure_count, 0]), 1, 3
    )
    facts = game.next_game().facts()
    assert (facts["levels"], facts["failures"], facts["level"]) == (levels, failures, "8")


def test_next_game_rejects_unfinished_round():
    with pytest.raises(IllegalMoveError, match="not finished"):
        Game(1).next_game()


def test_redeal_is_consistent_with_tribute():
    """Reversing the transfers in the redealt hands must give a deal that reproduces the opening phase."""
    rng, refusal_count = random.Random(2), 0
    for number in range(60):
        game = Game(3, "random_level", number=number)
        refusal_count += game.facts()["refused"]
        while True:
            seat, facts = rng.randrange(4), game.facts()
            state = list(game.view(seat).state)
            game.kernels.redeal(state, seat, rng.getrandbits(60))
            hands = [list(get_hand(state, other_seat)) for other_seat in range(4)]
            for transfer in reversed(facts["transfers"]):
                if transfer["to"] >= 0:
                    hands[transfer["to"]].remove(transfer["card"])
                hands[transfer["from"]].append(transfer["card"])
            replayed_game = Game.from_deal(hands, facts["level"], previous=facts["previous"])
            for action in game.actions():
                replayed_game.play(action)
            assert (replayed_game.facts(), replayed_game.hand(seat)) == (facts, game.hand(seat))
            if game.phase == "playing":
                break
            game.play(rng.choice(game.legal_moves()))
    assert refusal_count


def test_from_deal_accepts_ranks_without_suits():
    ranks = "23456789TJQKA" * 2
    game = Game.from_deal([ranks + "B", ranks + "B", ranks + "R", ranks + "R"], level="10", leader=3)
    assert Counter(card for hand in game.hands for card in hand) == Counter(oracle.DECKS)
    assert (game.level, game.current_player) == ("10", 3)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"hands": build_deal()[:3]}, "4 hands of 27"),
        ({"hands": [build_deal()[0]] * 4}, "only 2 of"),
        ({"level": "B"}, "no level"),
        ({"level": 5, "levels": [3, 4]}, "teams stand at"),
        ({"level": 4, "levels": [3, 4], "previous": [0, 1, 2, 3]}, "won the previous round"),
        ({"levels": [3]}, "list of two"),
        ({"levels": 3}, "list of two"),
        ({"leader": 4}, "seat must be a whole number from 0 to 3"),
        ({"leader": "0"}, "seat must be a whole number from 0 to 3"),
        ({"previous": [0, 1, 2, 2]}, "four seats"),
        ({"previous": 3}, "four seats"),
        ({"failures": [-1, 0]}, "failures at A"),
        ({"round": 0}, "round number"),
    ],
)
def test_from_deal_rejects_invalid_arguments(overrides, message):
    with pytest.raises(PaizhuoError, match=message):
        Game.from_deal(**{"hands": build_deal(), **overrides})
