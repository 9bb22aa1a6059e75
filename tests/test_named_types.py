"""Text that names a type of play gives that type or an error, in both games."""

import random

import pytest

from paizhuo import PaizhuoError, doudizhu, games, guandan

PLANES = "plane plane_singles plane_pairs two_triples"
EXPECTED_KINDS = {
    word: kinds.split()
    for words, kinds in {
        "单 单张 單張 一张": "single",
        "对 對 双 对子 一对": "pair",
        "三张 三張": "triple",
        "三带一 三帶一": "triple_single",
        "三带二 三帶二": "triple_pair full_house",
        "四带二": "four_singles",
        "四带两对": "four_pairs",
        "四带一 三带两对": "",
        "顺子 順子": "straight",
        "连对 連對": "straight_pairs three_pairs",
        "飞机 飛機": PLANES,
        "飞机带单": "plane_singles",
        "飞机带对": "plane_pairs",
        "钢板 鋼板": "plane two_triples",
        "炸弹 炸彈": "bomb rocket straight_flush four_jokers",
        "同花顺 同花順": "straight_flush",
    }.items()
    for word in words.split()
}


def sample_positions(game_name):
    """Yield a position and one of its plays: up to four plays of each kind, from seeded games."""
    rng, counts = random.Random(4), {}
    for seed in range(60):
        game = games.create_game(game_name, seed=seed, opening=False)
        for _ in range(3):
            turns = game.legal_turns()
            for turn in rng.sample(turns, len(turns)):
                if turn.cards and counts.get(turn.move.kind, 0) < 4:
                    counts[turn.move.kind] = counts.get(turn.move.kind, 0) + 1
                    yield game.copy(), turn
            game.play(rng.choice(turns).move)
    assert len(counts) >= 9


@pytest.mark.parametrize("game_name", games.GAME_NAMES)
def test_every_type_word_with_every_kind_of_play(game_name):
    for game, turn in sample_positions(game_name):
        has_wild = game.facts().get("wild") in turn.cards
        for word, kinds in EXPECTED_KINDS.items():
            text, played = f"{word} {' '.join(turn.cards)}", game.copy()
            try:
                played.play(text)
            except PaizhuoError:
                assert turn.move.kind not in kinds or has_wild or (word in "钢板鋼板" and turn.move.length > 2), text
                continue
            assert played.history[-1].move.kind in kinds, text
            assert games.restore_game(game_name, played.setup, played.actions()).history == played.history, text


@pytest.mark.parametrize(
    "text",
    [
        "三带一3",
        "三带二 3334",
        "顺子 333",
        "三带一 3333",
        "三个3带3",
        "333带444",
        "333带单44",
        "3炸带45",
        "33炸",
        "天王炸",
        "一个33",
    ],
)
def test_doudizhu_rejects_another_type(text):
    game = doudizhu.Game.from_deal(["333344455566778899BR", "4566778899TTTTJJJ", "JQQQQKKKKAAAA2222"])
    for read_move in (game.play, game.resolve, doudizhu.classify, lambda beat: doudizhu.legal_moves("2222", beat)):
        with pytest.raises(PaizhuoError, match="name"):
            read_move(text)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("对3对4对5", "straight_pairs"),
        ("444对3", "triple_pair"),
        ("三个三带二", "triple_single"),
        ("555带单3", "triple_single"),
        ("飞机34带56", "plane_singles"),
        ("333444带王炸", "plane_singles"),
        ("四个3带对4对5", "four_pairs"),
        ("7777炸", "bomb"),
    ],
)
def test_doudizhu_accepts_words_for_parts_of_a_play(text, kind):
    assert doudizhu.classify(text, "douzero").kind == kind


@pytest.mark.parametrize("text", ["三带一 3333", "三个3带3", "对3W", "单 33", "四带二 333333", "333带WW as bomb"])
def test_guandan_rejects_another_type(text):
    assert guandan.readings(text) == []
    with pytest.raises(PaizhuoError, match="only as"):
        guandan.legal_moves("AAAA", beat=text)


def test_guandan_type_word_selects_the_reading():
    kinds = [guandan.classify(text).kind for text in ("333WW", "333带对配", "3344WW", "连对 3344WW", "一个配 22")]
    assert kinds == ["bomb", "full_house", "two_triples", "three_pairs", "triple"]


def test_guandan_gift_rejects_another_type():
    game = guandan.Game(1, "random_level")
    with pytest.raises(PaizhuoError, match="names another type"):
        game.play(f"顺子 {game.legal_turns()[0].cards[0]}")
