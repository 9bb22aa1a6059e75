"""The same moves as RLCard under `standard`, and the same leads as DouZero under `douzero`."""

import random
from types import SimpleNamespace

import pytest

from paizhuo.doudizhu import legal_moves
from tests.doudizhu.oracle import FULL_DECK, ORDER, sample_hand, sort_ranks

DOUZERO_VALUES = dict(zip(ORDER, [*range(3, 15), 17, 20, 30]))


def list_actual_moves(hand, move_to_beat, rules):
    return {move.ranks or "pass" for move in legal_moves(hand, move_to_beat, rules)}


def test_standard_matches_rlcard_action_space():
    utils = pytest.importorskip("rlcard.games.doudizhu.utils")
    assert list_actual_moves(FULL_DECK, None, "standard") == set(utils.ACTION_2_ID) - {"pass"}


def test_standard_leads_match_rlcard():
    judger = pytest.importorskip("rlcard.games.doudizhu.judger").DoudizhuJudger
    rng = random.Random(3)
    for _ in range(3000):
        hand = sample_hand(rng, rng.choice((20, 20, 17, rng.randint(1, 16))))
        assert list_actual_moves(hand, None, "standard") == set(judger.playable_cards_from_hand(hand)), hand


def test_standard_responses_match_rlcard():
    utils = pytest.importorskip("rlcard.games.doudizhu.utils")
    rng, by_type, answered = random.Random(4), {}, set()
    for move in legal_moves(FULL_DECK):
        by_type.setdefault((move.kind, move.length), []).append(move)
    for plays in by_type.values():
        for _ in range(60 if len(plays) < 3000 else 12):  # RLCard scans every play of the type
            move_to_beat, required_ranks = rng.choice(plays), rng.choice(plays).ranks
            rest = list(FULL_DECK)
            for rank in required_ranks:
                rest.remove(rank)
            hand = sort_ranks([*required_ranks, *rng.sample(rest, rng.randint(0, 20 - len(required_ranks)))])
            player = SimpleNamespace(current_hand=[SimpleNamespace(rank=rank, suit="") for rank in hand])
            expected = set(utils.get_gt_cards(player, SimpleNamespace(played_cards=move_to_beat.ranks)))
            assert list_actual_moves(hand, move_to_beat.ranks, "standard") == expected, (hand, move_to_beat)
            if len(expected) > 1:
                answered.add((move_to_beat.kind, move_to_beat.length))
    assert len(answered) >= len(by_type) - 2  # only a bomb beats 3 to A, and nothing beats the rocket


def test_douzero_leads_match_douzero():
    generator = pytest.importorskip("douzero.env.move_generator").MovesGener
    rank_of = {value: rank for rank, value in DOUZERO_VALUES.items()}
    rng = random.Random(5)
    for _ in range(3000):
        hand = sample_hand(rng, rng.choice((20, 20, 17, rng.randint(1, 16))))
        expected = generator([DOUZERO_VALUES[rank] for rank in hand]).gen_moves()
        assert list_actual_moves(hand, None, "douzero") == {
            "".join(map(rank_of.get, sorted(move))) for move in expected
        }, hand
