"""Conversion between the kernels' encoding and text: cards, levels, wilds and the names of readings."""

from __future__ import annotations

from functools import lru_cache
from typing import Iterable, NamedTuple

from paizhuo.core.cards import RANK_NAMES, SUITS, CardSpec, Phrase, format_ranks, normalize_text, parse_phrase
from paizhuo.core.errors import NotationError
from paizhuo.core.move import ENGLISH, Move, describe_play
from paizhuo.core.state import PASS
from paizhuo.guandan import moves
from paizhuo.guandan.cards import (
    ACE,
    BIG_JOKER,
    HEARTS,
    LOWEST_KEY,
    RANK_BITS,
    SMALL_JOKER,
    add_card_masks,
    get_key_mask,
    get_rank_count,
    key_to_rank,
    rank_to_key,
)

RANKS = "23456789TJQKABR"
WILD = "W"

# In the order of the kernels' kinds.
KIND_NAMES = {
    "pass": ("pass", "不要"),
    "single": ("single", "单张"),
    "pair": ("pair", "对子"),
    "triple": ("triple", "三张"),
    "full_house": ("full house", "三带二"),
    "straight": ("straight", "顺子"),
    "three_pairs": ("three pairs", "三连对"),
    "two_triples": ("two triples", "钢板"),
    "bomb": ("bomb", "炸弹"),
    "straight_flush": ("straight flush", "同花顺"),
    "four_jokers": ("four jokers", "天王炸"),
    "tribute": ("tribute", "进贡"),
    "return": ("return", "还贡"),
}
KINDS = tuple(KIND_NAMES)

CARD_INDEXES = {
    **{
        suit + RANK_NAMES[name]: RANK_BITS * rank + number
        for rank, name in enumerate(RANKS[:SMALL_JOKER])
        for number, suit in enumerate(SUITS)
    },
    "小王": RANK_BITS * SMALL_JOKER,
    "大王": RANK_BITS * BIG_JOKER,
}
"""Each card's bit in the kernels' masks."""
CARD_NAMES = {index: card for card, index in CARD_INDEXES.items()}


class MoveRequest(NamedTuple):
    """A `Phrase`, with its type words as a bit set of the kinds that its reading may have."""

    cards: list[CardSpec]
    kinds: int
    top: str
    wild_ranks: str
    is_transfer: bool


def parse_level(level: str | int) -> int:
    """Return the rank index of `level`, given by name (`"10"`, `"a"`) or by face value, with 14 for A."""
    name = normalize_text(str(level))
    for rank, letter in enumerate(RANKS[: ACE + 1]):
        if name in (letter, str(rank + LOWEST_KEY)):
            return rank
    raise NotationError(f"there is no level {level!r}; levels are 2 to 10, J, Q, K and A", "bad_level")


def format_level(level: int) -> str:
    return RANK_NAMES[RANKS[level]]


def get_wild_name(level: int) -> str:
    return CARD_NAMES[RANK_BITS * level + HEARTS]


@lru_cache(maxsize=ACE + 1)
def get_card_order(level: int) -> tuple[tuple[str, int], ...]:
    """Return each card and its mask, weakest first at `level`. The wild is last in its rank."""

    def get_strength(card_index: int) -> tuple[int, bool]:
        key = rank_to_key(card_index // RANK_BITS, level)
        return key, not get_key_mask(key, level) >> card_index & 1

    return tuple((CARD_NAMES[card_index], 1 << card_index) for card_index in sorted(CARD_NAMES, key=get_strength))


def pack_cards(cards: Iterable[str]) -> tuple[int, int]:
    """Return the first-copy and second-copy masks of exact `cards`, which must not exceed two decks."""
    first_copy_mask = second_copy_mask = 0
    for card in cards:
        first_copy_mask, second_copy_mask = add_card_masks(
            first_copy_mask, second_copy_mask, 1 << CARD_INDEXES[card], 0
        )
    return first_copy_mask, second_copy_mask


@lru_cache(maxsize=256)
def unpack_cards(first_copy_mask: int, second_copy_mask: int, level: int) -> tuple[str, ...]:
    """Return the names of the cards in the masks, low to high."""
    cards: list[str] = []
    for card, mask in get_card_order(level):
        if first_copy_mask & mask:
            cards += (card, card) if second_copy_mask & mask else (card,)
    return tuple(cards)


def list_card_names(first_copy_mask: int, second_copy_mask: int) -> list[str]:
    """Return the names of the cards in the masks, in bit order. For few cards this is faster than `unpack_cards`."""
    names = []
    while first_copy_mask:
        card = first_copy_mask & -first_copy_mask
        first_copy_mask -= card
        names += [CARD_NAMES[card.bit_length() - 1]] * (2 if second_copy_mask & card else 1)
    return names


def order_cards_by_reading(cards: Iterable[str], code: int) -> tuple[str, ...]:
    """Order `cards` by the reading of move `code`, with each wild at the position that it fills."""
    wild = get_wild_name(moves.get_level(code))
    input_cards = list(cards)
    letters = [WILD if card == wild else RANKS[CARD_INDEXES[card] // RANK_BITS] for card in input_cards]
    arranged = []
    for letter in _format_move_ranks(code):
        index = letters.index(letter)
        arranged.append(input_cards[index])
        letters[index] = ""
    return tuple(arranged)


@lru_cache(maxsize=None)
def decode_move(code: int) -> Move:
    """Return the `Move` for a kernel move `code`."""
    code = int(code)  # NumPy integers from a batch must not enter a game's state
    kind, level = moves.get_kind(code), moves.get_level(code)
    text = letters = _format_move_ranks(code)
    if kind in (moves.STRAIGHT_FLUSH, moves.TRIBUTE, moves.RETURN):
        suit = SUITS[moves.get_suit(code)]
        text = " ".join(str(CardSpec(letter, suit)) if letter in RANKS[:SMALL_JOKER] else letter for letter in letters)
    if kind >= moves.TRIBUTE:
        text = f"{KINDS[kind]} {RANK_NAMES.get(text, text)}"
    elif moves.get_move_wild_count(code) and (moves.is_chain(code) or kind == moves.FULL_HOUSE):
        text += format_reading(code)
    length = moves.CHAIN_LENGTHS[moves.get_width(code)] if moves.is_chain(code) else 1
    return Move(code, KINDS[kind], letters.replace(WILD, RANKS[level]), moves.get_key(code), length, text or "pass")


def get_top_rank(code: int) -> str:
    """Return the rank that determines what the play `code` beats."""
    return RANKS[key_to_rank(moves.get_key(code), moves.get_level(code))]


def format_reading(code: int) -> str:
    """Return the suffix that names the reading of `code`, such as ` as straight 7`."""
    return f" as {KINDS[moves.get_kind(code)]} {get_top_rank(code)}"


def describe_move(code: int, language: int = ENGLISH) -> str:
    """Describe the play `code` for an error message."""
    ranks = format_ranks(_format_move_ranks(code)).replace(WILD, (WILD, "配")[language])
    return describe_play(ranks, KIND_NAMES[decode_move(code).kind], language)


def get_wild_ranks(code: int) -> str:
    """Return the ranks that the wilds of the play `code` stand for."""
    ranks = _format_move_ranks(code & ~moves.GAPS_MASK)
    return "".join(rank for rank, letter in zip(ranks, _format_move_ranks(code)) if letter == WILD)


def parse_level_phrase(text: str, level: int, allow_open: bool = False) -> Phrase:
    """Apply `parse_phrase` with two decks, and with the wild of `level` for `W`, `*` and `配`."""
    return parse_phrase(text, 2, CardSpec(RANKS[level], SUITS[HEARTS]), allow_open)


def parse_hand(text: str, level: int) -> list[CardSpec]:
    return parse_level_phrase(text, level).cards


def parse_request(text: str, level: int) -> MoveRequest:
    """Parse a transfer, a pass, or cards with an optional reading: `4567W as straight 7`, `同花顺 34567`."""
    phrase, kinds = parse_level_phrase(text, level), moves.ANY_KIND
    for allowed_kinds in phrase.types.values():
        kinds &= sum(1 << number for number, kind in enumerate(KINDS) if kind in allowed_kinds)
    if phrase.size not in (0, len(phrase.cards)):
        kinds = 0
    return MoveRequest(phrase.cards, kinds, phrase.top, phrase.wild_ranks, phrase.is_transfer)


@lru_cache(maxsize=4096)
def _format_move_ranks(code: int) -> str:
    """Return the ranks of move `code` in the order of its reading, with W for a wild."""
    kind, key, level = moves.get_kind(code), moves.get_key(code), moves.get_level(code)
    if code == PASS:
        return ""
    if kind == moves.FOUR_JOKERS:
        return "BBRR"
    if moves.is_chain(code):
        width = moves.get_width(code)
        links = [(rank, width) for rank in ("A" + RANKS)[key - moves.CHAIN_LENGTHS[width] : key]]
    elif kind == moves.FULL_HOUSE:
        links = [(get_top_rank(code), 3), (RANKS[moves.get_pair_rank(code)], 2)]
    else:
        links = [(get_top_rank(code), moves.get_card_count(code))]
    groups = [
        (rank * (width - get_rank_count(code, link))).ljust(width, WILD) for link, (rank, width) in enumerate(links)
    ]
    if kind == moves.FULL_HOUSE and rank_to_key(moves.get_pair_rank(code), level) < key:
        groups.reverse()
    return "".join(groups)
