"""A slow reference implementation of Dou Dizhu's plays. It shares no code with the kernels."""

from collections import Counter
from functools import cache
from itertools import product

ORDER = "3456789TJQKA2BR"
CHAINABLE = "3456789TJQKA"
FULL_DECK = "".join(rank * 4 for rank in ORDER[:13]) + "BR"
RULE_SETS = ("standard", "skill", "douzero")


def sort_ranks(ranks):
    return "".join(sorted(ranks, key=ORDER.index))


def get_face_value(rank):
    return ORDER.index(rank) + 3


def sample_hand(rng, size):
    """Half the hands come from a few neighbouring ranks, so that planes and bombs are common."""
    first = rng.randrange(len(FULL_DECK) - size - 7)
    pool = FULL_DECK if rng.random() < 0.5 else FULL_DECK[first : first + size + 6] + rng.choice(("", "BR"))
    pool = list((Counter(pool) & Counter(FULL_DECK)).elements())
    return sort_ranks(rng.sample(pool, size))


@cache
def list_readings(cards, rules):
    """Return each (kind, key, length) that `cards` can form."""
    counts, readings = Counter(cards), set()
    if cards == "BR":
        return {("rocket", 17, 1)}
    run = sort_ranks(counts)
    if len(run) == 1:
        readings.add((("single", "pair", "triple", "bomb")[len(cards) - 1], get_face_value(run), 1))
    for kind, width, shortest in (("straight", 1, 5), ("straight_pairs", 2, 3), ("plane", 3, 2)):
        if run in CHAINABLE and len(run) >= shortest and set(counts.values()) == {width}:
            readings.add((kind, get_face_value(run[-1]), len(run)))
    threes = sort_ranks(rank for rank in counts if counts[rank] >= 3)
    for body in {threes[start:end] for end in range(len(threes) + 1) for start in range(end)}:
        kickers = counts - Counter(body * 3)
        if len(body) > 1 and body not in CHAINABLE:
            continue
        if _are_singles(kickers, len(body), body, rules):
            readings.add(("plane_singles" if len(body) > 1 else "triple_single", get_face_value(body[-1]), len(body)))
        if _are_pairs(kickers, len(body), body):
            readings.add(("plane_pairs" if len(body) > 1 else "triple_pair", get_face_value(body[-1]), len(body)))
    for rank in (rank for rank in counts if counts[rank] == 4 and rules != "skill"):
        kickers = counts - Counter(rank * 4)
        if _are_singles(kickers, 2, rank, rules):
            readings.add(("four_singles", get_face_value(rank), 1))
        if _are_pairs(kickers, 2, rank):
            readings.add(("four_pairs", get_face_value(rank), 1))
    return readings


def _are_singles(kickers, kicker_count, body, rules):
    if kickers.total() != kicker_count or set(kickers) & set(body):
        return False
    if rules != "standard":
        return True
    longer_body = any(count == 3 and sort_ranks(body + rank) in CHAINABLE for rank, count in kickers.items())
    return not (longer_body or 4 in kickers.values() or {"B", "R"} <= set(kickers))


def _are_pairs(kickers, kicker_count, body):
    return list(kickers.values()) == [2] * kicker_count and not set(kickers) & set(body)


def can_beat(reading, move_to_beat):
    (kind, key, length), (table_kind, table_key, table_length) = reading, move_to_beat
    if (kind, length) == (table_kind, table_length):
        return key > table_key
    return kind == "rocket" or (kind == "bomb" and table_kind != "rocket")


def find_best_reading(cards, rules, move_to_beat=None):
    """The plain chain, else the highest reading, of those that beat the table. None if there is none."""
    candidates = [
        reading for reading in list_readings(cards, rules) if move_to_beat is None or can_beat(reading, move_to_beat)
    ]
    return max(candidates, key=lambda reading: (reading[0] == "plane", reading[1]), default=None)


def generate_subsets(hand):
    counts = Counter(hand)
    for taken in product(*(range(count + 1) for count in counts.values())):
        if any(taken):
            yield "".join(rank * count for rank, count in zip(counts, taken))


def list_plays(hand, rules, move_to_beat=None):
    """Each playable subset of the hand, with its reading."""
    return {
        cards: reading for cards in generate_subsets(hand) if (reading := find_best_reading(cards, rules, move_to_beat))
    }
