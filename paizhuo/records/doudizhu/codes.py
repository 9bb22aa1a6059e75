"""The numbers that Dou Dizhu records use for cards and events."""

from paizhuo.core.cards import RANK_NAMES, RANKS
from paizhuo.doudizhu.moves import DOUBLING, ROBBING, WILD
from paizhuo.records.schema import SUIT_NUMBERS

DEALT, BID, LANDLORD, PLAYED, PASSED = 1, 5, 6, 9, 10
POINTS_PER_BID = 5  # `dzscore` is so many times the landlord's bid
# The flags of `game_rule` that paizhuo's own records may set: each one's rule option, and its value.
HOUSE_OPTIONS = {"qiang_di_zhu": (ROBBING, 1), "is_double": (DOUBLING, True), "laizi_count": (WILD, 1)}

# A code is suit * 16 + face.
CARDS = {
    16 * number + face: suit + RANK_NAMES[rank]
    for face, rank in enumerate(RANKS[:13], 3)
    for suit, number in SUIT_NUMBERS.items()
} | {81: "小王", 82: "大王"}
CARD_CODES = {card: code for code, card in CARDS.items()}
