import random

import pytest

from paizhuo import AmbiguousMoveError, IllegalMoveError, NotationError, PaizhuoError
from paizhuo.guandan import Game
from tests.guandan import oracle

HAND = "♠3 ♠4 ♠5 ♠6 ♠7 ♣3 ♦4 ♦6 ♣7 ♠9 ♥9 ♥9 ♣J ♦J ♣Q ♦Q ♠Q ♣K ♦K ♠A ♥A ♦A ♣A 小王 小王 大王 大王"


def create_level_nine_game(hand=HAND, before=""):
    """Seat 0 to act at level 9, after seat 3 has led the given cards, if any."""
    game = Game.from_deal(oracle.build_deal(hand, "", "", before), level=9, leader=3 if before else 0)
    if before:
        game.play(before)
    return game


@pytest.mark.parametrize(
    ("text", "kind", "key", "cards"),
    [
        ("对j", "pair", 11, "♣J ♦J"),
        ("9", "single", 15, "♠9"),
        ("99", "pair", 15, "♠9 ♥9"),
        ("对配", "pair", 15, "♥9 ♥9"),
        ("Ｊ＊", "pair", 11, "♣J ♥9"),
        ("J♣ J♦ w", "triple", 11, "♣J ♦J ♥9"),
        ("三个Q带对J", "full_house", 12, "♣J ♦J ♣Q ♦Q ♠Q"),
        ("JJKKW", "full_house", 13, "♣J ♦J ♣K ♦K ♥9"),
        ("JJKKW as full house J", "full_house", 11, "♣J ♦J ♥9 ♣K ♦K"),
        ("4567W", "straight", 8, "♦4 ♠5 ♦6 ♣7 ♥9"),
        ("4567W as straight 7", "straight", 7, "♥9 ♦4 ♠5 ♦6 ♣7"),
        ("4567百搭=顺子7", "straight", 7, "♥9 ♦4 ♠5 ♦6 ♣7"),
        ("♠4 ♠5 ♠6 ♠7 ♥9", "straight_flush", 8, "♠4 ♠5 ♠6 ♠7 ♥9"),
        ("♠️4 ♠️5 ♠️6 ♠️7 ♥️9 as straight", "straight", 8, "♠4 ♠5 ♠6 ♠7 ♥9"),
        ("3-7", "straight", 7, "♣3 ♦4 ♠5 ♦6 ♣7"),
        ("同花顺 34567", "straight_flush", 7, "♠3 ♠4 ♠5 ♠6 ♠7"),
        ("黑桃34567同花顺", "straight_flush", 7, "♠3 ♠4 ♠5 ♠6 ♠7"),
        ("♠3 4567 as straight", "straight", 7, "♠3 ♦4 ♠5 ♦6 ♣7"),
        ("JJQQ配配", "two_triples", 12, "♣J ♦J ♥9 ♣Q ♦Q ♥9"),
        ("JJQQ两个配 当 三连对", "three_pairs", 13, "♣J ♦J ♣Q ♦Q ♥9 ♥9"),
        ("AS AH", "pair", 14, "♥A ♠A"),
        ("四个A", "bomb", 14, "♣A ♦A ♥A ♠A"),
        ("炸弹 QQQW", "bomb", 12, "♣Q ♦Q ♠Q ♥9"),
        ("炸弹A", "bomb", 14, "♣A ♦A ♥A ♠A"),
        ("炸弹 34567", "straight_flush", 7, "♠3 ♠4 ♠5 ♠6 ♠7"),
        ("45679", "straight", 8, "♦4 ♠5 ♦6 ♣7 ♥9"),
        ("天王炸", "four_jokers", 17, "小王 小王 大王 大王"),
        ("出单张3", "single", 3, "♣3"),
    ],
)
def test_text_resolves_to_cards_and_reading(text, kind, key, cards):
    game = create_level_nine_game()
    turn = game.resolve(text)
    assert (turn.move.kind, turn.move.key, " ".join(turn.cards)) == (kind, key, cards)
    assert game.resolve(game.notate(turn)) == turn


@pytest.mark.parametrize(
    ("before", "text", "error", "code"),
    [
        ("", "pass", IllegalMoveError, "must_lead"),
        ("", "8", IllegalMoveError, "not_in_hand"),
        ("", "WWW", IllegalMoveError, "not_in_hand"),
        ("", "3 4", IllegalMoveError, "not_a_play"),
        ("", "4567W as straight 9", IllegalMoveError, "no_such_reading"),
        ("", "♠3 ♠4 ♠5 ♠6 ♠7 as straight", IllegalMoveError, "no_such_reading"),
        ("", "tribute ♠A", IllegalMoveError, "wrong_phase"),
        ("", "♠3 4567", AmbiguousMoveError, "ambiguous_move"),
        ("", "33 as nothing", NotationError, "bad_notation"),
        ("", "33 as pair 3 4", NotationError, "bad_notation"),
        ("♦8", "pass W", NotationError, "bad_notation"),
        ("♦8", "as single", NotationError, "bad_notation"),
        ("♦8", "7", IllegalMoveError, "does_not_beat"),
        ("♦8", "JJ", IllegalMoveError, "does_not_beat"),
        ("♦3 ♣4 ♣5 ♣6 ♦7", "4567W as straight 7", IllegalMoveError, "does_not_beat"),
    ],
)
def test_error_code_names_cause(before, text, error, code):
    with pytest.raises(error) as raised:
        create_level_nine_game(before=before).play(text)
    assert raised.value.code == code


def test_named_kind_expands_abbreviated_ranks():
    game = create_level_nine_game("♣3 ♦3 ♠3 ♣4 ♦4 ♠4 ♣5 ♦5")
    assert game.resolve("三连对345") == game.resolve("连对3-5") == game.resolve("334455")
    assert game.resolve("钢板34") == game.resolve("333444")


def test_error_quotes_original_text():
    with pytest.raises(NotationError, match="'33w x'"):
        create_level_nine_game().play("33w x")


def test_response_takes_strongest_legal_reading():
    assert create_level_nine_game(before="♣4 ♣4 ♣5 ♣5 ♣6 ♣6").resolve("JJQQWW").move.kind == "three_pairs"
    assert create_level_nine_game(before="♣8 ♣8 ♦8 ♦8").resolve("34567").cards == ("♠3", "♠4", "♠5", "♠6", "♠7")


def test_readings_are_sorted_strongest_first():
    def list_readings(game):
        return [(turn.move.kind, turn.move.key) for turn in game.readings("♠4 ♠5 ♠6 ♠7 ♥9")]

    every = [("straight_flush", 8), ("straight_flush", 7), ("straight", 8), ("straight", 7)]
    assert list_readings(create_level_nine_game()) == every
    assert list_readings(create_level_nine_game(before="♦3 ♣4 ♣5 ♣6 ♦7")) == every[:3]
    with pytest.raises(IllegalMoveError, match="no play"):
        create_level_nine_game().readings("34")


def test_suit_selection_preserves_straight_flushes():
    rest = "♣J ♣J ♦J ♦J ♥J ♥J ♠J ♠J ♣K ♣K ♦K ♦K ♥K ♥K ♠K ♠K"
    game = create_level_nine_game(f"♣2 ♣3 ♣4 ♣5 ♣6 ♣7 ♠2 ♠4 ♣6 ♦3 ♦5 {rest}")
    assert game.resolve("4").cards == ("♠4",)
    game = create_level_nine_game(f"♣3 ♣4 ♣5 ♣6 ♣7 ♦2 ♦3 ♦4 ♦5 ♦6 ♦7 {rest}")
    assert game.resolve("7").cards == ("♦7",)
    game = create_level_nine_game(f"♣3 ♣4 ♣6 ♣7 ♥9 ♠3 ♠A ♠A ♦A ♦A ♥A {rest}")
    assert game.resolve("3").cards == ("♠3",)


def test_plain_straight_has_mixed_suits():
    rest = "♣J ♣J ♦J ♦J ♥J ♥J ♠J ♠J ♣K ♣K ♦K ♦K ♥K ♥K ♠K ♠K 大王"
    turn = create_level_nine_game(f"♣3 ♣4 ♣5 ♣6 ♣7 ♣3 ♣4 ♣5 ♣6 ♠7 {rest}").resolve("34567")
    assert (turn.move.kind, turn.cards) == ("straight", ("♣3", "♣4", "♣5", "♣6", "♠7"))


def test_listed_leads_match_oracle_readings():
    for number in range(25):
        game = Game(4, "random_level", number=number, opening=False)
        for turn in game.legal_turns():
            assert oracle.move_to_play(turn.move, game.level) in oracle.find_readings(turn.cards, game.level)
            assert game.resolve(game.notate(turn)) == turn


def test_fuzzed_text_resolves_or_raises_paizhuo_error():
    words = [*"23456789TJQKABRW*♠♥ =-配对当带\n\0", "10", " as ", "straight", "顺子", "同花顺", "两个", "进贡", "pass"]
    rng, played = random.Random(3), 0
    for game in (create_level_nine_game(), create_level_nine_game(before="♦8"), Game(1, "random_level")):
        for _ in range(2500):
            try:
                turn = game.resolve("".join(rng.choices(words, k=rng.randint(1, 7))))
            except PaizhuoError:
                continue
            assert turn.move in game.legal_moves()
            played += 1
    assert played > 100
