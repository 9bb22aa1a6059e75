"""Random winning hands that reach every fan and yaku, and the peers' scores for them."""

import random
import re
from collections import Counter
from typing import NamedTuple

from paizhuo import mahjong
from paizhuo.mahjong.tile_formats import BOTZONE, MPSZ

CHOW, PUNG, KONG, CONCEALED_KONG = 1, 2, 3, 4
SUITED, HONORS = list(range(27)), list(range(27, 34))
ORPHANS = [0, 8, 9, 17, 18, 26, *HONORS]


def select_ranks(*ranks):
    return [tile for tile in SUITED if tile % 9 + 1 in ranks]


# Most rare patterns need a small pool of tiles.
POOLS = [
    *[list(range(34))] * 6,
    *[SUITED] * 3,
    *(list(range(start, start + 9)) + extra for start in (0, 9, 18) for extra in ([], HONORS)),
    list(range(18)),
    HONORS,
    ORPHANS,
    ORPHANS[:6],
    [27, 28, 29, 30, 3, 4, 5],
    [31, 32, 33, 9, 10, 11],
    [19, 20, 21, 23, 25, 32],
    [9, 10, 11, 12, 13, 16, 17, 19, 21, 22, 23, 25, 26, 31],
    *(select_ranks(*ranks) for ranks in ((1, 2, 3), (4, 5, 6), (7, 8, 9), (2, 4, 6, 8), (3, 4, 5, 6, 7), (1, 2, 3, 4))),
    select_ranks(1, 2, 3, 5, 7, 8, 9),
    [0, 1, 2, 4, 6, 7, 8],
]


class Case(NamedTuple):
    tiles: list  # concealed, with the winning tile
    melds: list  # (kind, lowest tile)
    win: int
    conditions: dict

    def format_text(self):
        forms = {CHOW: "[{}]", PUNG: "[{}]", KONG: "[{}]", CONCEALED_KONG: "{{{}}}"}
        melds = [forms[kind].format(MPSZ.format_names(list_meld_tiles(kind, tile))) for kind, tile in self.melds]
        return " ".join([MPSZ.format_names(self.tiles), *melds])

    def count_tiles(self):
        return Counter(self.tiles + [tile for meld in self.melds for tile in list_meld_tiles(*meld)])


def list_meld_tiles(kind, tile):
    return [tile, tile + 1, tile + 2] if kind == CHOW else [tile] * (3 if kind == PUNG else 4)


def generate_tiles(rng, rules, pool):
    """Return concealed tiles and melds, which may have a fifth copy."""
    choice, knitted = (
        rng.random(),
        [9 * suit + start + step for suit, start in enumerate(rng.sample(range(3), 3)) for step in (0, 3, 6)],
    )
    if choice < 0.07:
        start = rng.choice(select_ranks(1, 2, 3))
        pairs = range(start, start + 7) if choice < 0.005 else rng.choices(pool, k=7)
        return [*pairs] * 2 if rules == "mcr" or len(set(pairs)) == 7 else [0] * 14, []
    if choice < 0.075:
        return [*ORPHANS, rng.choice(ORPHANS)], []
    if choice < 0.08:
        start = rng.choice((0, 9, 18))
        return [start + rank for rank in (0, 0, *range(9), 8, 8, rng.randrange(9))], []
    if choice < 0.081:
        first, second, third = rng.sample((0, 9, 18), 3)
        return [start + rank for start in (first, second) for rank in (0, 1, 2, 6, 7, 8)] + [third + 4] * 2, []
    if choice < 0.09 and rules == "mcr":
        return rng.sample(knitted + HONORS, 14), []
    tiles = knitted if choice < 0.12 and rules == "mcr" else []
    starts = [tile for tile in pool if tile < 27 and tile % 9 < 7 and tile + 1 in pool and tile + 2 in pool]
    melds, chow_share, open_share, kong_share = (
        [],
        *(rng.choice(shares) for shares in ((0, 0.5, 0.8, 1), (0, 0, 0.4, 0.9), (0, 0.2, 0.8))),
    )
    for _ in range(4 - len(tiles) // 3):
        kind = CHOW if starts and rng.random() < chow_share else KONG if rng.random() < kong_share else PUNG
        tile, is_open = rng.choice(starts if kind == CHOW else pool), rng.random() < open_share
        if is_open or kind == KONG:
            melds.append((kind if is_open else CONCEALED_KONG, tile))
        else:
            tiles += list_meld_tiles(kind, tile)
    return [*tiles, *[rng.choice(pool)] * 2], melds


def generate_case(rng, rules):
    """Return a `Case` for `mcr`, `riichi` or `riichi+three_players`."""
    is_three = "three" in rules
    while True:
        pool = [tile for tile in rng.choice(POOLS) if not (is_three and 0 < tile < 8)]
        tiles, melds = generate_tiles(rng, rules, pool)
        case = Case(sorted(tiles), melds, rng.choice(tiles), {})
        counts = case.count_tiles()
        is_four = any(0 < tile < 8 for tile in counts) or any(kind == CHOW for kind, _ in melds)
        if max(counts.values()) <= 4 and not (is_three and is_four):
            break
    is_drawn, event, conditions = rng.random() < 0.4, rng.random(), case.conditions
    conditions.update(
        self_drawn=is_drawn, seat_wind=rng.randrange(4 - is_three), round_wind=rng.randrange(4 - is_three)
    )
    if event < 0.05:
        conditions["last_tile"] = True
    elif event < 0.15 and is_drawn and any(kind >= KONG for kind, _ in melds):
        conditions["after_kong"] = True
    elif event < 0.15 and not is_drawn and counts[case.win] == 1:
        conditions["robbing_kong"] = True
    if rules == "mcr":
        conditions.update(flowers=rng.choice((0, 0, 1, 8)), last_copy=tiles.count(case.win) == 1 and rng.random() < 0.1)
        return case
    if event > 0.97 and is_drawn and not melds:
        conditions["first_turn"] = True
    elif all(kind == CONCEALED_KONG for kind, _ in melds) and rng.random() < 0.4:
        conditions["double_riichi" if rng.random() < 0.1 else "riichi"] = True
        conditions["ippatsu"] = event > 0.8
    free_tiles = [tile for tile in range(34) if counts[tile] < 4 and not (is_three and (0 < tile < 8 or tile == 30))]
    indicators = [MPSZ.names[tile] for tile in rng.sample(free_tiles, 4)]
    conditions.update(
        dora_indicators="".join(indicators[: rng.randint(1, 2)]), honba=rng.choice((0, 0, 2)), sticks=rng.choice((0, 1))
    )
    if "ippatsu" in conditions:
        conditions["ura_indicators"] = "".join(indicators[2:])
    if is_three and "first_turn" not in conditions:
        conditions["north"] = rng.randint(0, 4 - counts[30]) // 2
    return case


def generate_cases(rules, count, seed=0):
    rng = random.Random(seed)
    return [generate_case(rng, rules) for _ in range(count)]


def create_arrays(cases):
    """Return the keywords of `score_batch`, without dora."""
    import numpy as np

    names = {name for case in cases for name in case.conditions} - {"dora_indicators", "ura_indicators", "north"}
    return {
        "counts": np.array([np.bincount(case.tiles, minlength=34) for case in cases], np.uint8),
        "win": np.array([case.win for case in cases]),
        "melds": np.array([case.melds + [(0, 0)] * (4 - len(case.melds)) for case in cases]),
        **{name: np.array([case.conditions.get(name, 0) for case in cases]) for name in names},
    }


def create_mcr_arguments(case):
    """Return the arguments of PyMahjongGB's `MahjongFanCalculator`."""
    names, standing, flag = BOTZONE.names, list(case.tiles), case.conditions.get
    standing.remove(case.win)
    packs = tuple(
        (("CHI", "PENG", "GANG", "GANG")[kind - 1], names[tile + (kind == CHOW)], int(kind != CONCEALED_KONG))
        for kind, tile in case.melds
    )
    is_about_kong = bool(flag("after_kong") or flag("robbing_kong"))
    flags = flag("self_drawn"), flag("last_copy"), is_about_kong, flag("last_tile", False)
    hand = tuple(names[tile] for tile in standing)
    return packs, hand, names[case.win], flag("flowers"), *flags, flag("seat_wind"), flag("round_wind"), True


def assign_tile_ids(case):
    """Return the concealed tiles, each meld's, the winning tile and both kinds of indicator, numbered 0 to 135."""
    used_counts = Counter()

    def take_ids(tiles):
        ids = []
        for tile in tiles:
            ids.append(4 * tile + (used_counts[tile] + 1) % 4)  # copy 0 of a five is the red one, so it comes last
            used_counts[tile] += 1
        return ids

    concealed, melds = take_ids(case.tiles), [take_ids(list_meld_tiles(*meld)) for meld in case.melds]
    texts = [case.conditions.get(field, "") for field in ("dora_indicators", "ura_indicators")]
    indicators = [
        [4 * MPSZ.names.index(text[index : index + 2]) + 1 for index in range(0, len(text), 2)] for text in texts
    ]
    return concealed, melds, concealed[case.tiles.index(case.win)], *indicators


def create_riichi_arguments(case, rules):
    """Return the keywords of `mahjong`'s `HandCalculator.estimate_hand_value`."""
    from mahjong.hand_calculating.hand_config import HandConfig, OptionalRules
    from mahjong.meld import Meld

    concealed, meld_ids, win, dora, ura = assign_tile_ids(case)
    flag = lambda name: case.conditions.get(name, False)  # noqa: E731
    options = OptionalRules(
        has_open_tanyao="closed_tanyao" not in rules,
        has_double_yakuman="double_yakuman" in rules,
        kiriage="round_up_mangan" in rules,
        is_three_player="three_players" in rules,
    )
    config = HandConfig(
        is_tsumo=flag("self_drawn"),
        is_riichi=flag("riichi"),
        is_daburu_riichi=flag("double_riichi"),
        is_ippatsu=flag("ippatsu"),
        is_rinshan=flag("after_kong"),
        is_chankan=flag("robbing_kong"),
        is_haitei=flag("last_tile") and flag("self_drawn"),
        is_houtei=flag("last_tile") and not flag("self_drawn"),
        is_tenhou=flag("first_turn") and not flag("seat_wind"),
        is_chiihou=flag("first_turn") and flag("seat_wind") > 0,
        player_wind=27 + flag("seat_wind"),
        round_wind=27 + flag("round_wind"),
        kyoutaku_number=flag("sticks"),
        tsumi_number=flag("honba"),
        num_nuki_dora=int(flag("north")),
        options=options,
    )
    melds = [
        Meld((Meld.CHI, Meld.PON, Meld.KAN, Meld.KAN)[kind - 1], ids, opened=kind != CONCEALED_KONG)
        for (kind, _), ids in zip(case.melds, meld_ids)
    ]
    tiles = concealed + [tile for ids in meld_ids for tile in ids]
    return {
        "tiles": tiles,
        "win_tile": win,
        "melds": melds,
        "dora_indicators": dora,
        "config": config,
        "ura_dora_indicators": ura,
    }


def score_with_riichienv(case):
    import riichienv

    concealed, meld_ids, win, dora, ura = assign_tile_ids(case)
    flag, types = lambda name: case.conditions.get(name, False), riichienv.MeldType
    conditions = riichienv.Conditions(
        tsumo=flag("self_drawn"),
        riichi=flag("riichi"),
        double_riichi=flag("double_riichi"),
        ippatsu=flag("ippatsu"),
        haitei=flag("last_tile") and flag("self_drawn"),
        houtei=flag("last_tile") and not flag("self_drawn"),
        rinshan=flag("after_kong"),
        chankan=flag("robbing_kong"),
        tsumo_first_turn=flag("first_turn"),
        player_wind=flag("seat_wind"),
        round_wind=flag("round_wind"),
        honba=flag("honba"),
    )
    melds = [
        riichienv.Meld((types.Chi, types.Pon, types.Daiminkan, types.Ankan)[kind - 1], ids, kind != CONCEALED_KONG)
        for (kind, _), ids in zip(case.melds, meld_ids)
    ]
    if (len(concealed) + sum(map(len, meld_ids))) % 3 == 1:  # with two kongs, `calc` adds the winning tile again
        concealed.remove(win)
    return riichienv.HandEvaluator(concealed, melds).calc(win, dora, conditions, ura)


def find_differences(case, rules):
    """Return our score for `case`, and the names of the peers that disagree with it."""
    text = case.format_text()
    result = mahjong.score(text, case.win, rules, **case.conditions)
    if rules == "mcr":
        from MahjongGB import MahjongFanCalculator

        expected = sum(points * count for points, count, *_ in MahjongFanCalculator(*create_mcr_arguments(case)))
        return result, ["PyMahjongGB"] * (result.fan != expected)
    from mahjong.hand_calculating.hand import HandCalculator

    peer = HandCalculator.estimate_hand_value(**create_riichi_arguments(case, rules))
    expected = (0, result.fu, 0) if peer.error == "no_yaku" else (peer.han, peer.fu, peer.cost["total"])
    names = ["mahjong"] * ((result.han, result.fu, result.points) != expected)
    if rules == "riichi":
        for suit, five in zip("mps", (4, 13, 22)):  # riichienv takes one of four fives to be red
            text = re.sub(rf"5(?=\d*{suit})", "0", text, count=1) if case.count_tiles()[five] == 4 else text
        # riichienv takes a dealer's Thirteen Orphans on the first 14 tiles as the thirteen-sided wait.
        is_first_deal = case.conditions.get("first_turn") and not case.conditions["seat_wind"]
        wins = set(case.tiles) if is_first_deal and len(set(case.tiles)) == 13 else [case.win]
        scores = [mahjong.score(text, win, "riichi+double_yakuman", **case.conditions) for win in wins]
        ours, peer = max(scores, key=lambda score: score.points), score_with_riichienv(case)
        dealer_share = peer.tsumo_agari_oya if case.conditions["seat_wind"] else peer.tsumo_agari_ko
        points = peer.ron_agari + dealer_share + 2 * peer.tsumo_agari_ko + 1000 * case.conditions["sticks"]
        # riichienv gives a yakuman no fu, and on equal points prefers a reading with more han that counts as one.
        is_equal = ours.points == points * peer.is_win and (
            not 0 < ours.han < 13 or (ours.han, ours.fu) == (peer.han, peer.fu)
        )
        names += ["riichienv"] * (not is_equal)
    return result, names
