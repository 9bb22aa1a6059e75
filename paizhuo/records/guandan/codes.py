"""The numbers that GuanDan records use for cards, levels, patterns and events."""

from paizhuo.guandan.cards import ACE
from paizhuo.guandan.notation import format_level
from paizhuo.records.schema import SUIT_NUMBERS

LEVELS, DEALT, PLAYED, PASSED, REFUSED, PAID, RETURNED, TRANSFERS = range(1, 9)
STARTED = 13
TRANSFER_TYPES = {PAID: 2, RETURNED: 1}
PATTERNS = dict(
    enumerate(("single", "pair", "three_pairs", "triple", "two_triples", "straight", "full_house", "bomb"), 1)
)

FACES = [*range(2, ACE + 2), 1]
"""The face of each of the kernels' ranks, which names a level too. The ace is 1."""
RANKS_BY_FACE = {face: rank for rank, face in enumerate(FACES)}

# A code is suit * 16 + face.
CARDS = {
    16 * number + face: suit + format_level(rank)
    for rank, face in enumerate(FACES)
    for suit, number in SUIT_NUMBERS.items()
} | {94: "小王", 95: "大王"}
CARD_CODES = {card: code for code, card in CARDS.items()}
