"""An unoptimized reference implementation of GuanDan's rules on card strings, independent of the engine."""

from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

FACES = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
JOKERS = ["小王", "大王"]
DECKS = 2 * [*(suit + face for face in FACES for suit in "♣♦♥♠"), *JOKERS]
CHAINS = {(1,) * 5: "straight", (2,) * 3: "three_pairs", (3,) * 2: "two_triples"}


class Play(NamedTuple):
    kind: str
    key: int
    faces: tuple  # of the cards that are not wild
    wilds: int
    suit: str = ""  # of a straight flush

    @property
    def size(self):
        return len(self.faces) + self.wilds


def get_face(card):
    return card if card in JOKERS else card[1:]


def get_key(name, level):
    return 15 if name == level else 16 + JOKERS.index(name) if name in JOKERS else 2 + FACES.index(name)


def find_patterns(faces, level):
    """Yield the kind and key of each play that `faces` form without wilds."""
    face_counts = Counter(faces)
    counts = tuple(sorted(face_counts.values()))
    if sorted(faces) == sorted(2 * JOKERS):
        yield "four_jokers", 17
    elif len(face_counts) == 1:
        yield {1: "single", 2: "pair", 3: "triple"}.get(len(faces), "bomb"), get_key(faces[0], level)
    elif counts == (2, 3):
        yield "full_house", get_key(face_counts.most_common()[0][0], level)
    elif counts in CHAINS:
        chain_order = ["A", *FACES]
        for top in range(len(counts), len(chain_order) + 1):
            if set(chain_order[top - len(counts) : top]) == set(face_counts):
                yield CHAINS[counts], top


@cache
def find_patterns_with_wilds(faces, wild_count, level):
    if len(set(faces)) > 1 and len(faces) + wild_count > 6:  # pruning only: no mixed-rank play exceeds 6 cards
        return set()
    substitutes = combinations_with_replacement(FACES, wild_count) if faces else [(level,) * wild_count]
    return {pattern for extra in substitutes for pattern in find_patterns(faces + extra, level)}


def find_readings(cards, level):
    naturals = [card for card in cards if card != "♥" + level]
    faces, wild_count = tuple(sorted(map(get_face, naturals))), len(cards) - len(naturals)
    one_suit = len({card[0] for card in naturals}) == 1
    plays = set()
    for kind, key in find_patterns_with_wilds(faces, wild_count, level):
        if kind == "straight" and one_suit:
            plays.add(Play("straight_flush", key, faces, wild_count, naturals[0][0]))
        if kind != "straight" or not one_suit or wild_count:
            plays.add(Play(kind, key, faces, wild_count))
    return plays


def enumerate_subsets(hand):
    return {subset for size in range(1, len(hand) + 1) for subset in combinations(sorted(hand), size)}


def enumerate_leads(hand, level):
    return {play for subset in enumerate_subsets(hand) for play in find_readings(subset, level)}


def get_bomb_strength(play):
    return {"bomb": play.size, "straight_flush": 5.5, "four_jokers": 11}.get(play.kind, 0)


def can_beat(play, play_to_beat):
    if get_bomb_strength(play) or get_bomb_strength(play_to_beat):
        return (get_bomb_strength(play), play.key) > (get_bomb_strength(play_to_beat), play_to_beat.key)
    return play.kind == play_to_beat.kind and play.key > play_to_beat.key


def move_to_play(move, level):
    """Convert an engine `Move` to a `Play`, using only its public fields."""
    cards_text = move.text.split(" as ")[0]
    faces = [{"T": "10", "B": "小王", "R": "大王"}.get(rank, rank) for rank in move.ranks]
    for _ in range(cards_text.count("W")):
        faces.remove(level)
    suit = cards_text.strip("W ")[0] if move.kind == "straight_flush" else ""
    return Play(move.kind, move.key, tuple(sorted(faces)), cards_text.count("W"), suit)


def sample_small_hand(rng, level, wild_count, size):
    """Sample cards from a few adjacent ranks and suits, so that the hand has many plays."""
    start_index = rng.randrange(13)
    faces = [FACES[(start_index + step) % 13] for step in range(rng.choice([2, 3, 4, 6, 7]))]
    suits = rng.choice(["♣♦♥♠", "♥♠", "♦♠"] if len(faces) > 3 else ["♣♦♥♠"])
    pool = [card for card in DECKS if get_face(card) in faces and card[0] in suits and card != "♥" + level]
    return ["♥" + level] * wild_count + rng.sample(pool + rng.choice([[], 2 * JOKERS]), size - wild_count)


def build_deal(*required_cards):
    """Return four 27-card hands that contain `required_cards`. The last seat gets the lowest unused cards."""
    hands = [text.split() for text in required_cards] + [[] for _ in range(4 - len(required_cards))]
    unused_counts = Counter(DECKS) - Counter(card for hand in hands for card in hand)
    unused_cards = list(unused_counts.elements())
    for hand in reversed(hands):
        while len(hand) < 27:
            hand.append(unused_cards.pop(0))
    return hands


class ReferenceRound:
    """Tracks the current seat and the legal transfers of a round, starting from the hands before tribute."""

    def __init__(self, hands, level, previous, leader):
        self.hands, self.level, self.turn = [list(hand) for hand in hands], level, leader
        self.finished_seats, self.play_to_beat, self.owner, self.passed = [], None, None, set()
        self.pending_seats, self.tribute_cards, self.payer_by_receiver, self.refused = [], {}, {}, False
        if previous:
            self.turn = first = previous[0]
            is_double_tribute = (previous[1] - first) % 2 == 0
            self.payers = [(first + 1) % 4, (first + 3) % 4] if is_double_tribute else [previous[3]]
            self.receivers = previous[: len(self.payers)]
            self.refused = sum(self.hands[seat].count("大王") for seat in self.payers) == 2
            if not self.refused:
                self.pending_seats = [*self.payers, *self.receivers]
                self.turn = self.pending_seats[0]

    @property
    def finished(self):
        return len(self.finished_seats) == 3 or any(
            (seat + 2) % 4 in self.finished_seats for seat in self.finished_seats
        )

    def get_card_key(self, card):
        return get_key(get_face(card), self.level)

    def get_transferable_cards(self):
        hand = self.hands[self.turn]
        naturals = [card for card in hand if card != "♥" + self.level]
        if self.turn in self.payers:
            return {card for card in naturals if self.get_card_key(card) == max(map(self.get_card_key, naturals))}
        low_cards = {card for card in hand if self.get_card_key(card) <= 10}
        return low_cards or {
            card for card in naturals if self.get_card_key(card) == min(map(self.get_card_key, naturals))
        }

    def transfer_card(self, card):
        seat = self.pending_seats.pop(0)
        self.hands[seat].remove(card)
        if seat in self.receivers:
            self.hands[self.payer_by_receiver[seat]].append(card)
        else:
            self.tribute_cards[seat] = card
            if len(self.tribute_cards) == len(self.payers):
                payers_by_key = sorted(self.payers, key=lambda payer: -self.get_card_key(self.tribute_cards[payer]))
                self.payer_by_receiver = dict(zip(self.receivers, payers_by_key))
                for receiver, payer in self.payer_by_receiver.items():
                    self.hands[receiver].append(self.tribute_cards[payer])
        self.turn = self.pending_seats[0] if self.pending_seats else self.payer_by_receiver[self.receivers[0]]

    def apply_play(self, cards, reading):
        seat = self.turn
        if cards:
            assert reading in find_readings(cards, self.level)
            assert self.play_to_beat is None or can_beat(reading, self.play_to_beat)
            for card in cards:
                self.hands[seat].remove(card)
            self.play_to_beat, self.owner, self.passed = reading, seat, set()
            if not self.hands[seat]:
                self.finished_seats.append(seat)
        else:
            assert self.play_to_beat is not None
            self.passed.add(seat)
        if self.passed | {self.owner, *self.finished_seats} == {0, 1, 2, 3}:
            self.play_to_beat, self.turn = (
                None,
                (self.owner + 2) % 4 if self.owner in self.finished_seats else self.owner,
            )
        else:
            self.turn = next(other % 4 for other in range(seat + 1, seat + 4) if other % 4 not in self.finished_seats)
