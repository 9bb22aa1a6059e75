"""Move generation against the oracle, and the counts that pin it."""

import random
from collections import Counter
from itertools import product

import pytest

from paizhuo import IllegalMoveError, NotationError
from paizhuo.doudizhu import classify, legal_moves
from paizhuo.doudizhu.moves import MAX_MOVES
from tests.doudizhu import oracle
from tests.doudizhu.oracle import FULL_DECK, RULE_SETS, sample_hand


def get_reading(move):
    return move.kind, move.key, move.length


def list_readings_by_ranks(hand, rules, move_to_beat=None):
    moves = [move for move in legal_moves(hand, move_to_beat, rules) if move.ranks]
    assert len({move.ranks for move in moves}) == len(moves)
    return {move.ranks: get_reading(move) for move in moves}


@pytest.mark.parametrize("rules", RULE_SETS)
def test_leads_and_responses_match_oracle(rules):
    rng = random.Random(1)
    hands = [sample_hand(rng, rng.randint(1, 13)) for _ in range(40)]
    hands += ["333444555666777888BR", "33334444555566667777", "444555666777888999", "JJJQQQKKKAAA2222BR"]
    for hand in hands:
        leads = oracle.list_plays(hand, rules)
        assert list_readings_by_ranks(hand, rules) == leads, hand
        near = legal_moves(hand, None, rules) + legal_moves(sample_hand(rng, 12), None, rules)
        for move_to_beat in [*{(move.kind, move.length): move for move in reversed(near)}.values(), *near[-3:]]:
            responses = {cards: oracle.find_best_reading(cards, rules, get_reading(move_to_beat)) for cards in leads}
            assert list_readings_by_ranks(hand, rules, move_to_beat) == {
                cards: best for cards, best in responses.items() if best
            }, (hand, move_to_beat)


@pytest.mark.parametrize(("rules", "count"), [("standard", 27_471), ("douzero", 29_984)])
def test_full_deck_has_known_play_count(rules, count):
    plays = list_readings_by_ranks(FULL_DECK, rules)
    assert len(plays) == count
    assert all(oracle.find_best_reading(cards, rules) == best for cards, best in plays.items())


def test_skill_rules_equal_douzero_without_four_with_two():
    douzero_plays = list_readings_by_ranks(FULL_DECK, "douzero")
    assert list_readings_by_ranks(FULL_DECK, "skill") == {
        cards: best for cards, best in douzero_plays.items() if "four" not in best[0]
    }


@pytest.mark.parametrize(
    ("cards", "rules", "expected"),
    [
        ("33344455", "standard", ("plane_singles", 4, 2)),
        ("333444555666", "douzero", ("plane", 6, 4)),
        ("333444555777", "standard", ("plane_singles", 5, 3)),
        ("3334445556667779", "skill", ("plane_singles", 7, 4)),
        ("333444BR", "skill", ("plane_singles", 4, 2)),
        ("333444BR", "standard", None),
        ("3333BR", "douzero", ("four_singles", 3, 1)),
        ("3333BR", "standard", None),
        ("333345", "skill", None),
        ("33334444", "douzero", None),
        ("333BR", "douzero", None),
        ("JQKA2", "standard", None),
        ("A2345", "standard", None),
        ("KKAA22", "standard", None),
        ("AAA222", "standard", None),
        ("3456", "standard", None),
        ("3344", "standard", None),
        ("333444555666777888999", "standard", None),
        ("3456789TJQKA", "skill", ("straight", 14, 12)),
        ("R", "skill", ("single", 17, 1)),
    ],
)
def test_disputed_cards(cards, rules, expected):
    if expected:
        assert get_reading(classify(cards, rules)) == expected
    else:
        with pytest.raises(IllegalMoveError) as raised:
            classify(cards, rules)
        assert raised.value.code == "not_a_play"


def test_four_triples_follow_plane_with_singles_under_any_kickers():
    assert list_readings_by_ranks("444555666777", "skill", "33344455589T") == {"444555666777": ("plane_singles", 7, 3)}
    assert list_readings_by_ranks("444555666777", "standard", "33344455589T") == {}


def test_responses_are_sorted_with_bombs_and_pass_last():
    assert [str(move) for move in legal_moves("33335599BR", beat="44")] == ["55", "99", "3333", "BR", "pass"]
    assert [str(move) for move in legal_moves("2222", beat="BR")] == ["pass"]
    assert [str(move) for move in legal_moves("3", beat="pass")] == ["3"]


@pytest.mark.parametrize("hand", ["33333", "BB", "♠3 ♠3"])
def test_rejects_hand_exceeding_one_deck(hand):
    with pytest.raises(NotationError):
        legal_moves(hand)


def count_combinations(counts, card_count):
    """How many different sets of so many cards the ranks with these counts can give."""
    ways = [1] + [0] * card_count
    for count in counts:
        ways = [sum(ways[max(0, total - count) : total + 1]) for total in range(card_count + 1)]
    return ways[card_count]


def compute_move_count_bound(counts):
    """A bound for all hands whose ranks have these counts: as if every rank were next to every other."""
    counts = sorted(counts)
    having = {width: sum(count >= width for count in counts) for width in (1, 2, 3, 4)}
    total = sum(having.values()) + 1  # the rocket
    for width, shortest in ((1, 5), (2, 3), (3, 2)):
        total += sum(range(1, having[width] - shortest + 2))
    first_triple = len(counts) - having[3]
    for length in range(1, having[3] + 1):  # the body that leaves the most kickers takes the smallest counts
        rest = counts[:first_triple] + counts[first_triple + length :]
        pairs = [1 for count in rest if count >= 2]
        total += (having[3] - length + 1) * (count_combinations(rest, length) + count_combinations(pairs, length))
    return total + having[4] * (count_combinations(counts[:-1], 2) + count_combinations([1] * (having[2] - 1), 2))


def test_move_buffer_fits_every_twenty_card_hand():
    shapes = [
        [1] * ones + [2] * twos + [3] * threes + [4] * fours
        for twos, threes, fours in product(range(11), range(7), range(6))
        if (ones := 20 - 2 * twos - 3 * threes - 4 * fours) >= 0 and ones + twos + threes + fours <= 15
    ]
    assert max(map(compute_move_count_bound, shapes)) < MAX_MOVES  # which leaves a slot for the pass
    rng = random.Random(2)
    for hand in ["333444555666789TJQKA", *(sample_hand(rng, 20) for _ in range(200))]:
        assert len(legal_moves(hand, rules="douzero")) <= compute_move_count_bound(Counter(hand).values())
