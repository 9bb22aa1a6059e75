"""What players from different regions say for a move. The phrases and their meanings are model-labelled."""

import pytest

from paizhuo import AmbiguousMoveError, PaizhuoError, doudizhu, guandan
from tests.guandan import oracle

# An expected value is the move's ranks. Phrases are separated by `|`.
DOUDIZHU_HANDS = {
    "333444556677JJQQKKBR": {
        "3": "出个3|来个3|打一张3|小3|小三|走个三|一只3|单走一个3|单牌3|给你个3|那就出3吧|我先来个3|3！|3呗|出张小3哈",
        "J": "勾|钩儿|丁|丁钩|丁勾|勾子|積|来个丁勾儿|老J|j",
        "Q": "圈|圈儿|皮蛋|蛋|框|疙瘩|嘎达|一只女|出个皮蛋",
        "K": "老K|老k|老开|凯|一张老K|出老K了啊",
        "B": "小王|小鬼|小猫|小毛|小怪|副司令|小司令|一隻小鬼",
        "R": "大王|大鬼|大猫|大毛|大怪|正司令|上大王|大貓",
        "33": "对3|一对三|对儿3|俩3|两个3|两张三|孖3|一啤3|3一对|三两张|對三|2个3|一对小3|33管上|一双3",
        "QQ": "对圈|一对皮蛋|俩蛋|对框儿|两个疙瘩|啤女",
        "KK": "对老K|一对老开|老K一对|双K",
        "333": "仨3|三个3|三张三|三条3|3个3|三不带3|三個三|3三个|三个3不带",
        "3334": "333带个4|三个3带一个4|仨3带4|333拖4|333+4|三带一 333 4|3带1 3334|三带一3带4|333带一张4|"
        "三拖一3334|333加4",
        "33355": "333带对5|三个3带一对5|仨3带俩5|333带两个5|三带二3带5|3带2 33355|葫芦33355|夫佬33355|三带一对 33355",
        "34567": "从3到7|3到7|三到七|3至7|3顺到7|顺子3到7|3到7的顺子|一条龙34567|连子34567|链子3-7|蛇34567|"
        "单顺3~7|三四五六七|来一顺子，3到7|3、4、5、6、7",
        "334455": "连对345|三连对345|对3到对5|对三对四对五|姐妹对334455|拖拉机345|双顺3到5|345连对|33到55|"
        "三对345|姊妹對345",
        "33445566": "四连对3到6|连对3456",
        "333444": "飞机34|飞机不带333444|三顺34|三个3三个4|飛機333444|三个3到三个4|34飞机|仨3仨4",
        "33344456": "飞机带翅膀 33344456|飞机34带56|飞机333444带翅膀56|333444带5和6|飞机带单34带56|333444带个5带个6",
        "3334445566": "飞机34带两对56|飞机带对34带56|333444带对5对6|飞机带翅膀3334445566|飞机34带两对5和6",
        "BR": "王炸|两个王|俩王|一对王|双王|对王|双鬼|两个鬼|大小王|大小鬼|火箭|核弹|王炸！|大王小王|"
        "小猫大猫|王王|大小怪",
    },
    "55556789TJQKAAA22B33": {
        "5555": "炸弹5|5炸|五炸|四个5|四条5|5555炸|炸5|轰5|四个五炸你|5555炸弹|来个炸弹，四个5|四头炸5",
        "555567": "四带二 5555 6 7|5555带67|四个5带6和7|4带2 555567|四带二5带67",
        "33555522": "四带两对5带32|5555带两对3和2|四个5带对3对2",
        "A": "尖|尖儿|帽儿|老A|煙|爱斯",
        "22": "对2|对二|一对老二|两个小二|俩二",
        "TJQKA": "10到A|十到尖|10勾圈K尖|10JQKA|十勾皮蛋老K尖儿",
        "AAAB": "三个尖带王|AAA带个鬼",
        "AAA2": "AAA带2|三个尖带个二",
    },
}
PASSES = (
    "不要|要不起|管不上|管不了|不跟|不管|不出|过|過|过牌|压不住|打不过|大不过|接不上|跟不起|吃不起|唔要|唔跟|没有|"
    "没有大的|我不要了|不要不要|过过过|让你|要不起啊|pass了|不压|不打"
)
BIDS = {
    3: "叫地主|抢地主|我要当地主|3分|三分|叫三分|叫满|我叫3分！|搶地主",
    2: "两分|叫2分|二分|来个两分吧|兩分",
    1: "一分|先叫1分",
    0: "不叫|不抢|不要|过|不叫地主|不叫了|唔叫|零分",
}

GUANDAN_HAND = "♠3 ♠4 ♠5 ♠6 ♠7 ♣3 ♦3 ♣4 ♦4 ♣5 ♦8 ♣9 ♦10 ♣J ♣J ♦J ♥J ♠J ♣K ♦K ♠2 ♥2 ♥2 小王 小王 大王 ♣A"
# At level 2. An expected value is the kind, the top rank and the number of wilds.
GUANDAN_PHRASES = {
    "straight_flush 7 0": "黑桃同花顺3到7|黑桃3到7|黑桃34567|♠34567|同花顺黑桃34567|黑桃3、4、5、6、7|"
    "34567黑桃|同花顺3-7|"
    "黑桃3到黑桃7|同花34567|3到7的同花顺|葵扇同花蛇3到7|黑桃的34567|同花順 ♠3 4 5 6 7",
    "straight_flush 8 1": "黑桃4567配|黑桃4567配当8|同花顺4567逢人配|黑桃4到8，配当8",
    "straight_flush 7 1": "黑桃4567配当3|黑桃34配67",
    "straight 7 0": "3到7|杂顺34567|顺子三到七",
    "straight Q 1": "8910J配当Q|8910J红桃2当Q|8 9 10 J 百搭代替Q|配当Q 8910J|8到Q，配当Q|8910J癞子变圈|"
    "8910J用配作Q|8910J混子顶皮蛋",
    "straight J 1": "8910J配当7|8910J W=7|8910J万能牌算7",
    "straight Q 2": "8910两个配当JQ|8910配当J配当Q",
    "bomb J 0": "五炸J|J五炸|五头炸J|五个J|5张J|五个勾炸|五星炸J|四炸J|炸弹J|5个丁钩",
    "bomb J 1": "六炸JJJJJ配|五个J加配|JJJJ配当J",
    "two_triples 4 0": "钢板34|34钢板|钢板333444|二连三34|鋼板3到4",
    "three_pairs 5 0": "木板345|三连对3到5|334455",
    "three_pairs 5 1": "33445配|334455配当5",
    "full_house 3 0": "333带对K|三带二3带K|夯333KK|三个3带一对老K",
    "full_house K 1": "33KK配当K|KK配带对3",
    "full_house 3 1": "33KK配当3",
    "single 2 0": "级牌|一张主牌|黑桃2",
    "pair 2 2": "对配|一对逢人配|两个红心配|俩癞子",
    "pair B 0": "两个王|对王|一对小鬼|双王",
}


def list_cases(table):
    return [(expected, phrase) for expected, phrases in table.items() for phrase in phrases.split("|")]


def create_doudizhu_game(hand):
    return doudizhu.Game.from_position([hand, "9"], rules="douzero")


def create_guandan_game(hand=GUANDAN_HAND):
    return guandan.Game.from_deal(oracle.build_deal(hand, "", "", ""), level=2)


def find_mismatches(table, describe):
    def try_describe(phrase):
        try:
            return describe(phrase)
        except PaizhuoError as error:
            return error

    return {phrase: actual for expected, phrase in list_cases(table) if (actual := try_describe(phrase)) != expected}


def test_table_has_at_least_200_phrases():
    tables = *DOUDIZHU_HANDS.values(), GUANDAN_PHRASES
    assert len({phrase for table in tables for _, phrase in list_cases(table)}) >= 200


@pytest.mark.parametrize("hand", DOUDIZHU_HANDS)
def test_doudizhu_plays(hand):
    game = create_doudizhu_game(hand)
    assert find_mismatches(DOUDIZHU_HANDS[hand], lambda phrase: game.resolve(phrase).move.ranks) == {}


@pytest.mark.parametrize("game", [doudizhu.Game(1, opening=False), guandan.Game(1)], ids=lambda game: game.name)
def test_passes(game):
    game.play(game.legal_moves()[0])
    assert find_mismatches({"pass": PASSES}, lambda phrase: game.resolve(phrase).move.kind) == {}


def test_bids():
    game = doudizhu.Game(1)
    assert find_mismatches(BIDS, lambda phrase: game.resolve(phrase).move.key) == {}


def test_guandan_plays():
    game = create_guandan_game()

    def describe_turn(phrase):
        turn = game.resolve(phrase)
        return f"{turn.move.kind} {game.get_top_rank(turn.move)} {turn.cards.count('♥2')}"

    assert find_mismatches(GUANDAN_PHRASES, describe_turn) == {}


@pytest.mark.parametrize("phrase", ["四大天王", "天王炸", "四个王", "王炸", "四鬼"])
def test_four_jokers(phrase):
    assert create_guandan_game(GUANDAN_HAND.replace("♣A", "大王")).resolve(phrase).move.kind == "four_jokers"


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("王", "B R"),
        ("飞机不带", "333444"),
        ("顺子", "34567"),
        ("炸", "BR"),
        ("来一对", "33 44 55 66 77 JJ QQ KK"),
        ("333带一对", "33344 33355 33366 33377 333JJ 333QQ 333KK"),
        ("三个4带一", "3444 4445 4446 4447 444J 444Q 444K 444B 444R"),
        ("连对到6", "445566 33445566"),
    ],
)
def test_ambiguous_doudizhu_phrase_lists_its_plays(phrase, expected):
    game = create_doudizhu_game("333444556677JJQQKKBR")
    assert sorted(turn.move.ranks for turn in game.find_turns(phrase)) == sorted(expected.split())
    with pytest.raises(AmbiguousMoveError) as raised:
        game.play(phrase)
    assert all(game.notate(turn) in str(raised.value) for turn in game.find_turns(phrase))


@pytest.mark.parametrize(
    ("phrase", "is_expected"),
    [
        ("钢板", lambda turn: turn.move.kind == "two_triples"),
        ("同花顺", lambda turn: turn.move.kind == "straight_flush"),
        ("黑桃同花顺", lambda turn: turn.move.kind == "straight_flush" and "♠" in turn.move.text),
        ("五炸", lambda turn: turn.move.kind == "bomb" and len(turn.cards) == 5),
        ("六头炸", lambda turn: turn.move.kind == "bomb" and len(turn.cards) == 6),
    ],
)
def test_ambiguous_guandan_phrase_lists_its_plays(phrase, is_expected):
    game = create_guandan_game()
    assert game.find_turns(phrase) == list(filter(is_expected, game.legal_turns())) != []
    with pytest.raises(AmbiguousMoveError):
        game.play(phrase)


@pytest.mark.parametrize(
    "phrase",
    [
        "不要3",
        "不出对3",
        "出3吗",
        "3还是4",
        "别出3",
        "没有3",
        "3不行",
        "王" * 900,
        "炸弹3",
        "四带二",
        "34 56 7 8",
        "3？",
    ],
)
def test_negations_and_questions_make_no_move(phrase):
    with pytest.raises(PaizhuoError) as raised:
        create_doudizhu_game("333444556677JJQQKKBR").play(phrase)
    assert raised.value.chinese
