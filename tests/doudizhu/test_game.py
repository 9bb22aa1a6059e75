"""A whole deal: bidding, turns, scores, undo, given deals and views."""

import json
import random
from collections import Counter
from itertools import product

import pytest

from paizhuo import IllegalMoveError, PaizhuoError
from paizhuo.core.cards import CARD_RANKS, DECK
from paizhuo.doudizhu import Game
from paizhuo.doudizhu import state as slots
from paizhuo.doudizhu.notation import unpack_ranks
from tests.doudizhu import oracle

PAIRS = ["33445566778899TTJJQQ", "33445566778899TTK", "JJQQKKKAAAA2222BR"]


def get_ranks(cards):
    return oracle.sort_ranks(CARD_RANKS[card] for card in cards)


def take_snapshot(game):
    return game.state, game.hands, game.history, game.legal_moves(), game.facts()


def play_actions(game, *actions):
    for action in actions:
        game.play(action)
    return game


def test_deal_is_one_deck_determined_by_seed_and_number():
    game = Game(7)
    assert [len(hand) for hand in game.hands] == [17, 17, 17]
    assert sorted([*sum(game.hands, ()), *game.kitty]) == sorted(DECK)
    assert game.hands == Game(7).hands
    assert len({game.hands, Game(8).hands, Game(7, number=1).hands, Game().hands, Game().hands}) == 5


def test_deal_is_uniform():
    deals, seen = 2000, Counter()
    for number in range(deals):
        game = Game(0, number=number)
        seen.update((card, pile) for pile, cards in enumerate((*game.hands, game.kitty)) for card in cards)
    expected = [deals * size / 54 for size in (17, 17, 17, 3)]
    chi_squared = sum((seen[card, pile] - expected[pile]) ** 2 / expected[pile] for card in DECK for pile in range(4))
    assert 100 < chi_squared < 230  # 159 degrees of freedom


@pytest.mark.parametrize("first", range(3))
def test_every_bidding_sequence(first):
    dealt = Game(1)
    for bids in product(range(4), repeat=3):
        effective_bids = bids[: bids.index(3) + 1] if 3 in bids else bids
        game = Game.from_deal(dealt.hands, rules="standard+free_bids", first_bidder=first)
        for index, amount in enumerate(effective_bids):
            assert (game.phase, game.current_player, game.landlord) == ("bidding", (first + index) % 3, -1)
            game.bid(amount)
        if not any(effective_bids):
            assert (game.phase, game.current_player, game.facts()["bids"]) == ("bidding", first, [-1] * 3)
            assert game.hands != dealt.hands
            continue
        landlord = (
            first + max(index for index, amount in enumerate(effective_bids) if amount == max(effective_bids))
        ) % 3
        assert (game.phase, game.landlord, game.current_player) == ("playing", landlord, landlord)
        assert set(game.hand(landlord)) == {*dealt.hand(landlord), *dealt.kitty}
        assert game.facts()["stake"] == max(effective_bids)


def test_seeded_redeal_is_reproducible():
    once, again = (play_actions(Game(5), "0", "不叫", "pass") for _ in range(2))
    assert once.hands == again.hands != Game(5).hands
    assert play_actions(again, "0", "0", "0").hands != once.hands


@pytest.mark.parametrize(
    ("text", "amount"), [("2", 2), ("bid 1", 1), ("叫2分", 2), ("两分", 2), ("３", 3), ("不叫", 0)]
)
def test_parses_bid_phrases(text, amount):
    assert Game(1).resolve(text).move.key == amount


@pytest.mark.parametrize("rules", oracle.RULE_SETS)
def test_random_games_match_reference_model(rules):
    rng = random.Random(6)
    for number in range(60):
        game, stake = Game(2, rules, number=number), rng.randint(1, 3)
        landlord = play_actions(
            game, *["0"] * (number % 3), str(stake), *["0"] * (2 - number % 3) * (stake < 3)
        ).landlord
        hands, seat, move_to_beat, passes = [set(hand) for hand in game.hands], landlord, None, 0
        plays, bombs = Counter(), 0
        while True:
            assert (game.current_player, game.scores, game.to_beat is None) == (seat, (0, 0, 0), move_to_beat is None)
            assert (game.legal_moves()[-1].kind == "pass") == (move_to_beat is not None)
            move = rng.choice(game.legal_moves())
            game.play(rng.choice([move, str(move)]))
            cards = game.history[-1].cards
            assert get_ranks(cards) == move.ranks and set(cards) <= hands[seat]
            hands[seat] -= set(cards)
            assert list(map(set, game.hands)) == hands
            if cards:
                move_to_beat, passes = oracle.find_best_reading(move.ranks, rules, move_to_beat), 0
                assert move_to_beat == (move.kind, move.key, move.length)
                plays[seat] += 1
                bombs += move.kind in ("bomb", "rocket")
            elif (passes := passes + 1) == 2:
                move_to_beat = None
            if not hands[seat]:
                break
            seat = (seat + 1) % 3
        spring = len(plays) == 1 if seat == landlord else plays[landlord] == 1
        unit = 2**bombs * (1 if seat == landlord else -1)
        assert game.finished and game.facts()["winner"] == seat and not game.legal_moves()
        assert game.paper_scores == tuple(2 * unit if other_seat == landlord else -unit for other_seat in range(3))
        assert game.scores == tuple(score * stake * 2**spring for score in game.paper_scores)


def test_spring_doubles_score():
    game = play_actions(Game.from_deal(PAIRS, bid=3), PAIRS[0])
    assert (game.scores, game.paper_scores, game.facts()["spring"]) == ((12, -6, -6), (2, -1, -1), True)


def test_anti_spring_and_bombs_double_score():
    game = play_actions(Game.from_deal(PAIRS, bid=2), "3", "pass")
    for cards in ("AAAA", "2222", "BR", "KKKJJ"):
        play_actions(game, cards, "pass", "pass")
    game.play("QQ")
    assert (game.scores, game.facts()["anti_spring"], game.facts()["spring"]) == ((-64, 32, 32), True, False)


def test_four_with_two_is_not_a_bomb():
    game = play_actions(Game.from_deal(PAIRS), "3", "pass", "K", "pass", "pass", "AAAAJJ")
    assert (game.to_beat.move.kind, game.facts()["bombs"]) == ("four_singles", 0)


@pytest.mark.parametrize(
    ("before", "action", "code"),
    [
        ([], "pass", "must_lead"),
        ([], "K", "not_in_hand"),
        ([], "333", "not_in_hand"),
        ([], "♣3 ♣3", "not_in_hand"),
        ([], "34", "not_a_play"),
        ([], "3x", "bad_notation"),
        ([], 3, "bad_notation"),
        ([], None, "bad_notation"),
        ([], "bid 2", "wrong_phase"),
        (["5"], "4", "does_not_beat"),
        (["5"], "5", "does_not_beat"),
        (["5"], "66", "does_not_beat"),
        ([PAIRS[0]], "pass", "game_over"),
    ],
)
def test_rejected_action_preserves_state(before, action, code):
    game = play_actions(Game.from_deal(PAIRS), *before)
    previous_snapshot = take_snapshot(game)
    with pytest.raises(PaizhuoError) as raised:
        game.play(action)
    assert (raised.value.code, take_snapshot(game)) == (code, previous_snapshot)


def test_move_from_another_state_is_validated():
    game = Game.from_deal(PAIRS)
    three = game.legal_moves()[0]
    with pytest.raises(IllegalMoveError, match="does not beat"):
        play_actions(game, "5", three)


def test_play_is_rejected_during_bidding():
    three = Game.from_deal(PAIRS).legal_moves()[0]
    with pytest.raises(IllegalMoveError):
        Game(1).play(three)


def test_undo_and_restore_reproduce_every_state():
    rng = random.Random(7)
    for number in range(12):
        game, snapshots = play_actions(Game(3, number=number), *["0"] * 3 * (number % 2)), []
        while not game.finished:
            snapshots.append(take_snapshot(game.copy()))  # of a copy, so that the game itself picks its suits late
            move = rng.choice(game.legal_moves())
            exact = [card for card in reversed(game.copy().hand(game.current_player)) if CARD_RANKS[card] == move.ranks]
            game.play(exact[0] if exact else move)
        assert take_snapshot(Game.restore(json.loads(json.dumps(game.setup)), game.actions())) == take_snapshot(
            game.copy()
        )
        while snapshots:
            game.undo()
            assert take_snapshot(game) == snapshots.pop()
    with pytest.raises(IllegalMoveError, match="no move to undo"):
        Game(1).undo()


def test_suit_selection():
    game = Game.from_deal(["♠3 ♦3 4455667788 99TTJJQQ", *PAIRS[1:]], kitty="♠3 QQ")
    assert game.resolve("3").cards == ("♦3",)
    assert game.resolve("♠3").cards == ("♠3",)
    assert game.hand(1)[:2] == ("♣3", "♥3")
    assert game.kitty[0] == "♠3"
    assert Game.restore(game.setup).hands == game.hands


@pytest.mark.parametrize(
    ("hands", "options"),
    [
        (PAIRS[:2], {}),
        ([PAIRS[0], PAIRS[1], PAIRS[1]], {}),
        ([PAIRS[0][1:], *PAIRS[1:]], {}),
        (PAIRS, {"kitty": "KKK"}),
        (PAIRS, {"kitty": "33"}),
        (PAIRS, {"bid": 0}),
        (PAIRS, {"first_bidder": 3}),
        (PAIRS, {"rules": "house"}),
        ([PAIRS[0][3:], *PAIRS[1:]], {"kitty": "335"}),
    ],
)
def test_rejects_impossible_deal(hands, options):
    with pytest.raises(PaizhuoError):
        Game.from_deal(hands, **options)


def test_view_is_independent_of_hidden_cards():
    dealt = Game(4)
    first_hand, second, third = dealt.hands
    duplicate_game = Game.from_deal([first_hand, third, [*second[3:], *dealt.kitty]])
    assert play_actions(duplicate_game, "1").view(0) == play_actions(dealt, "1").view(0)


def test_redeal_is_consistent_with_view():
    rng = random.Random(8)
    for number in range(40):
        game = Game(9, number=number)
        while not game.finished:
            seat = rng.randrange(3)
            state = list(game.view(seat).state)
            game.kernels.redeal(state, seat, rng.getrandbits(60))
            sampled_hands = [unpack_ranks(state[slots.HANDS + other_seat]) for other_seat in range(3)]
            assert list(map(len, sampled_hands)) == list(map(len, game.hands)) and sampled_hands[seat] == get_ranks(
                game.hand(seat)
            )
            if game.phase == "playing":
                assert Counter("".join(sampled_hands)) == Counter(get_ranks(sum(game.hands, ())))
                shown = get_ranks(card for turn in game.history if turn.seat == game.landlord for card in turn.cards)
                assert Counter(get_ranks(game.kitty)) - Counter(shown) <= Counter(sampled_hands[game.landlord])
            game.play(rng.choice(game.legal_moves()))
