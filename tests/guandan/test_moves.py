import itertools
import random

import pytest

from paizhuo import IllegalMoveError, NotationError, PaizhuoError, guandan
from paizhuo.guandan.generation import MAX_MOVES
from tests.guandan import oracle
from tests.guandan.oracle import FACES, move_to_play


def get_legal_plays(hand, level, beat=None):
    plays = [move_to_play(move, level) for move in guandan.legal_moves(hand, beat, level) if move.kind != "pass"]
    assert len(plays) == len(set(plays))
    return set(plays)


@pytest.mark.parametrize("wilds", [0, 1, 2])
@pytest.mark.parametrize("level", FACES)
def test_leads_and_responses_match_oracle(level, wilds):
    rng = random.Random(f"{level} {wilds}")
    all_leads = guandan.legal_moves(oracle.DECKS, level=level)
    by_kind = {}
    for move in all_leads:
        by_kind.setdefault((move.kind, len(move.ranks)), []).append(move)
    for _ in range(8):
        hand = oracle.sample_small_hand(rng, level, wilds, 10)
        leads = oracle.enumerate_leads(hand, level)
        assert get_legal_plays(hand, level) == leads, hand
        hand_leads = guandan.legal_moves(hand, level=level)
        for play_to_beat in [*map(rng.choice, by_kind.values()), *rng.sample(hand_leads, 5)]:
            expected = {play for play in leads if oracle.can_beat(play, move_to_play(play_to_beat, level))}
            assert get_legal_plays(hand, level, play_to_beat) == expected, (hand, play_to_beat)


@pytest.mark.parametrize("level", FACES)
def test_readings_match_oracle(level):
    rng = random.Random(level)
    for wilds in range(3):
        hand = oracle.sample_small_hand(rng, level, wilds, 8)
        for cards in oracle.enumerate_subsets(hand):
            actual = [move_to_play(move, level) for move in guandan.readings(cards, level)]
            assert sorted(actual) == sorted(oracle.find_readings(cards, level)), cards
            assert not any(oracle.can_beat(later, actual[0]) for later in actual)


@pytest.mark.parametrize(
    "hand",
    [
        "♣7 ♣7 ♦7 ♦7 ♥7 ♥7 ♠7 ♠7 ♥5 ♥5",
        "♣5 ♣5 ♦5 ♦5 ♠5 ♠5 ♥5 ♥5 大王 大王",
        "小王 小王 大王 大王 ♥5 ♥5 ♠9 ♠9",
        "♥A ♥2 ♥3 ♥4 ♥5 ♥5 ♥6 ♥K ♥Q",
        "♠A ♠A ♦A ♠2 ♠2 ♦2 ♠K ♠K ♥5 ♥5",
        "♠3 ♠3 ♠4 ♠4 ♠5 ♠5 ♠6 ♠6 ♠7 ♠7",
        "♥5 ♥5",
    ],
)
def test_edge_case_hands_match_oracle(hand):
    assert get_legal_plays(hand, "5") == oracle.enumerate_leads(hand.split(), "5")


def test_bomb_ordering():
    ascending_bombs = [
        "3333",
        "AAAA",
        "2222",
        "33333",
        "22222",
        "♠A ♠2 ♠3 ♠4 ♠5",
        "♦10 ♦J ♦Q ♦K ♦A",
        "333333",
        "3333333",
    ]
    ascending_bombs += ["33333333", "33333333W", "33333333WW", "BBRR"]
    for index_to_beat, play_to_beat in enumerate(ascending_bombs):
        for index, cards in enumerate(ascending_bombs):
            assert (guandan.classify(cards) in guandan.legal_moves(cards, beat=play_to_beat)) == (index > index_to_beat)


@pytest.mark.parametrize("cards", ["QKA23", "KA234", "KKAA22", "3344", "333444555", "3334", "WR", "WBB", "BR", "BBRW"])
def test_rejects_invalid_card_combination(cards):
    assert guandan.readings(cards, level=9) == []
    with pytest.raises(IllegalMoveError, match="no play"):
        guandan.classify(cards, level=9)


@pytest.mark.parametrize(
    ("cards", "kind", "key"),
    [
        ("9", "single", 15),
        ("WW", "pair", 15),
        ("789TJ", "straight", 11),
        ("A2345", "straight", 5),
        ("AA2233", "three_pairs", 3),
        ("AAA222", "two_triples", 2),
        ("333BB", "full_house", 3),
        ("333WW", "bomb", 3),
        ("99AAW", "full_house", 15),
        ("4567W", "straight", 8),
        ("3344WW", "two_triples", 4),
        ("♠4 ♠5 ♠6 ♠7 W", "straight_flush", 8),
    ],
)
def test_classify_returns_strongest_reading(cards, kind, key):
    move = guandan.classify(cards, level=9)
    assert (move.kind, move.key) == (kind, key)


def test_moves_are_sorted_weakest_first_with_bombs_last():
    plays = [move_to_play(move, "7") for move in guandan.legal_moves(oracle.DECKS, level=7)]
    assert [oracle.get_bomb_strength(play) for play in plays] == sorted(map(oracle.get_bomb_strength, plays))
    for earlier, later in itertools.pairwise(plays):
        assert not oracle.can_beat(earlier, later)


def test_maximal_hands_fit_move_buffer():
    two_suits = [suit + face for face in FACES for suit in "♣♠"]
    for hand in (two_suits[:25], two_suits[1:26], "333444555666777888999TTTJ"):
        assert 350 < len(guandan.legal_moves([*hand, "W", "W"])) < MAX_MOVES


def test_no_joker_pair_option_excludes_full_house():
    assert guandan.readings("333BB", rules="no_joker_pair") == []
    assert guandan.classify("33344", rules="no_joker_pair").kind == "full_house"


def test_invalid_queries_raise_descriptive_errors():
    with pytest.raises(NotationError, match="only 2 of ♠3"):
        guandan.legal_moves("♠3 ♠3 ♠3")
    with pytest.raises(NotationError, match="no level"):
        guandan.legal_moves("345", level=15)
    with pytest.raises(PaizhuoError, match="not a play at level 3"):
        guandan.legal_moves("345", beat=guandan.classify("2"), level=3)
    with pytest.raises(PaizhuoError, match="no rule set 'wild'"):
        guandan.legal_moves("345", rules="three_tries+wild")
