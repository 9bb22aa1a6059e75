"""The state of an endgame position (残局) with two or three hands."""

from __future__ import annotations

from itertools import chain, islice
from typing import Sequence

from paizhuo.core.cards import CARD_RANKS, DECK, assign_suits, join_cards, join_hands
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.move import Turn
from paizhuo.core.position import validate_position
from paizhuo.core.state import CURRENT_SEAT, MOVE_TO_BEAT, PASS, TRICK_OWNER
from paizhuo.doudizhu.moves import TWO_SEATS
from paizhuo.doudizhu.notation import pack_ranks
from paizhuo.doudizhu.queries import classify, parse_play_rules, parse_rules_phrase
from paizhuo.doudizhu.setup import Deal
from paizhuo.doudizhu.state import HAND_SIZE, KITTY_SIZE, PLAYED, RULES, SEAT_COUNT, assign_landlord, reset_state


def initialize_position(
    state: list[int], rules: str, hands: Sequence[str], landlord: int | None, beat: str | None, level: object
) -> tuple[Deal, Turn | None]:
    """Write the position of `Game.from_position` into `state`. Return its exact cards and the play to beat."""
    rules_code = parse_play_rules(rules)
    specs = [parse_rules_phrase(hand, rules_code).cards for hand in join_hands(hands)]
    landlord = validate_position(specs, landlord, SEAT_COUNT)
    if level is not None:
        raise PaizhuoError("a Dou Dizhu position has no level", "bad_position")
    if landlord is None:
        if len(specs) == SEAT_COUNT:
            raise PaizhuoError("three hands need the index of the landlord's: 0, 1 or 2", "bad_position")
        landlord = int(len(specs[1]) > HAND_SIZE)
    dealt_sizes = [HAND_SIZE + KITTY_SIZE * (seat == landlord) for seat in range(SEAT_COUNT)]
    for seat, hand in enumerate(specs):
        if len(hand) > dealt_sizes[seat]:
            message = f"hand {seat} has {len(hand)} cards; the landlord holds at most 20, and a farmer 17"
            raise PaizhuoError(message, "bad_position")
    move_to_beat = classify(beat or "", rules)
    *cards, table_cards = assign_suits(DECK, [*specs, parse_rules_phrase(join_cards(beat or ""), rules_code).cards])
    cards += [()] * (SEAT_COUNT - len(cards))
    first, second, third = (pack_ranks(map(CARD_RANKS.__getitem__, hand)) for hand in cards)
    reset_state(state, first, second, third, 0, 0)
    assign_landlord(state, landlord, 1)
    state[CURRENT_SEAT] = 0
    state[RULES] |= TWO_SEATS * (len(specs) == 2)
    # A hand's public size is derived from its played cards, so the rest of the deck counts as played.
    held_cards = set(chain(*cards))
    played_ranks = (CARD_RANKS[card] for card in DECK if card not in held_cards)
    for seat, exact_hand in enumerate(cards):
        state[PLAYED + seat] = pack_ranks(islice(played_ranks, dealt_sizes[seat] - len(exact_hand)))
    if move_to_beat.code == PASS:
        return Deal(tuple(cards), ()), None
    state[MOVE_TO_BEAT], state[TRICK_OWNER] = move_to_beat.code, len(specs) - 1
    return Deal(tuple(cards), ()), Turn(len(specs) - 1, move_to_beat, table_cards)
