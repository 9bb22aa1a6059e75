"""Cards and plays in the wire format of the competition's server.

Bots construct a play and look it up in the server's action list, or take the first acceptable entry. So the list holds
every choice of suits, with both its entries and their cards in the server's order.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations, product

from paizhuo.core.cards import CARD_RANKS, SUITS
from paizhuo.core.move import Move, Turn
from paizhuo.guandan import moves, notation
from paizhuo.guandan.cards import rank_to_key
from paizhuo.guandan.notation import RANKS

Action = tuple[str, str, Sequence[str]]
"""A type, a rank and cards: `("Pair", "4", ("H4", "C4"))`."""

PASS: Action = ("PASS", "PASS", "PASS")

_SUIT_LETTERS = dict(zip("♠♥♣♦", "SHCD"))  # in the server's order
_WIRE_NAMES = {
    **{card: _SUIT_LETTERS[card[0]] + rank for card, rank in CARD_RANKS.items() if card[0] in SUITS},
    "小王": "SB",
    "大王": "HR",
}
_CARDS = {wire_name: card for card, wire_name in _WIRE_NAMES.items()}
# In the order of the list.
_TYPES = {
    "single": "Single",
    "pair": "Pair",
    "triple": "Trips",
    "three_pairs": "ThreePair",
    "full_house": "ThreeWithTwo",
    "two_triples": "TwoTrips",
    "straight": "Straight",
    "bomb": "Bomb",
    "four_jokers": "Bomb",
    "straight_flush": "StraightFlush",
}
_KINDS = list(_TYPES)


def format_card(card: str) -> str:
    """Format `♠10` as `ST`."""
    return _WIRE_NAMES[card]


def format_level(level: str) -> str:
    return "T" if level == "10" else level


def format_hand(cards: Iterable[str], level: str) -> list[str]:
    """Format `cards`, weakest first, with the `level` rank after A, and the suits of a rank as S, H, C, D."""
    order = RANKS.replace(level, "").replace("B", f"{level}B")
    return sorted(map(format_card, cards), key=lambda card: (order.index(card[1]), "SHCD".index(card[0])))


def format_turn(turn: Turn) -> Action:
    """Format a play or a pass."""
    move = turn.move
    if not turn.cards:
        return PASS
    cards = list(map(format_card, turn.cards))
    if move.kind == "full_house" and _get_pair_key(move) < move.key:
        cards = cards[2:] + cards[:2]
    wild, ordered_cards = "H" + RANKS[moves.get_level(move.code)], list[str]()
    for rank, width in _list_rank_groups(move):
        group = cards[len(ordered_cards) : len(ordered_cards) + width]
        ordered_cards += sorted(group, key=lambda card: (card == wild and card[1] != rank, "SHCD".index(card[0])))
    return _TYPES[move.kind], _get_wire_rank(move), ordered_cards


def list_plays(hand: Sequence[str], legal_moves: Sequence[Move]) -> list[tuple[Action, Move]]:
    """Return every suit assignment of `legal_moves`, each with a move of its reading. `hand` is from `format_hand`."""
    actions: list[tuple[Action, Move]] = [(PASS, move) for move in legal_moves if move.kind == "pass"]
    wild = "H" + RANKS[moves.get_level(legal_moves[0].code)]
    wilds = hand.count(wild)

    @cache
    def list_card_groups(rank: str, width: int, suits: str) -> list[tuple[str, ...]]:
        """Earlier cards rise through the hand and the last card falls. Wilds stand last, except at their own rank."""
        pool = [card for card in hand if card[1] == rank and (card[0] in suits or card == wild)]
        pool += [wild] * wilds if rank not in (wild[1], "B", "R") else []
        index_tuples = sorted(
            combinations(range(len(pool)), width),
            key=lambda indexes: (*indexes[:-1], -indexes[-1]) if indexes[1:] else indexes,
        )
        return list(dict.fromkeys(tuple(pool[index] for index in indexes) for indexes in index_tuples))

    def list_natural_groups(rank: str, width: int) -> list[tuple[str, ...]]:
        """Outside a sequence, wilds on their own are level cards."""
        return [group for group in list_card_groups(rank, width, "SHCD") if group[0][1] == rank]

    def list_part_choices(move: Move) -> list[list[tuple[str, ...]]]:
        """Return the card choices for each rank group of `move`."""
        links = _list_rank_groups(move)
        if move.kind == "full_house":
            pairs = sorted(
                {_get_pair_key(house): _list_rank_groups(house)[1] for house in shapes[_get_sort_key(move)]}.items()
            )
            return [
                list_natural_groups(*links[0]),
                [pair for _, link in pairs if link[0] != links[0][0] for pair in list_natural_groups(*link)],
            ]
        if move.length == 1:
            return [list_natural_groups(*link) for link in links]
        suits = _SUIT_LETTERS[SUITS[moves.get_suit(move.code)]] if move.kind == "straight_flush" else "SHCD"
        return [list_card_groups(*link, suits) for link in links]

    shapes: defaultdict[tuple[int, ...], list[Move]] = defaultdict(list)
    for move in legal_moves:
        if move.kind != "pass":
            shapes[_get_sort_key(move)].append(move)
    for _, (move, *_) in sorted(shapes.items()):
        name, rank = _TYPES[move.kind], _get_wire_rank(move)
        for choice in product(*list_part_choices(move)):
            cards = sum(choice, ())
            wild_count = cards.count(wild)
            if wild_count <= wilds and (wild_count or name != "Straight" or len({card[0] for card in cards}) > 1):
                actions.append(((name, rank, cards), move))
    return actions


def to_action_text(action: Action, move: Move) -> str:
    """Convert an entry of the action list to text for `Game.play`."""
    if action == PASS:
        return "pass"
    cards = " ".join(_CARDS[card] for card in action[2])
    return cards + notation.format_reading(move.code) if len(action[2]) > 4 else cards


def _get_sort_key(move: Move) -> tuple[int, ...]:
    """Return the position of `move` in the action list, ignoring its wilds and a full house's pair."""
    suit = "♠♥♣♦".index(SUITS[moves.get_suit(move.code)])
    return _KINDS.index(move.kind), len(move.ranks), move.key, suit


def _get_pair_key(move: Move) -> int:
    return rank_to_key(moves.get_pair_rank(move.code), moves.get_level(move.code))


def _list_rank_groups(move: Move) -> list[tuple[str, int]]:
    """Return each rank of `move` and its card count. A full house begins with its triple."""
    if move.kind == "four_jokers":
        return [("B", 2), ("R", 2)]
    if move.kind == "full_house":
        return [(notation.get_top_rank(move.code), 3), (RANKS[moves.get_pair_rank(move.code)], 2)]
    ranks = f"A{RANKS}"[move.key - move.length : move.key] if move.length > 1 else notation.get_top_rank(move.code)
    return [(rank, len(move.ranks) // move.length) for rank in ranks]


def _get_wire_rank(move: Move) -> str:
    """Return the protocol's rank of `move`, which for a sequence is the lowest."""
    return "JOKER" if move.kind == "four_jokers" else _list_rank_groups(move)[0][0]
