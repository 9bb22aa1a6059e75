"""The state of an endgame position (残局) with two to four hands. The first to go out wins for its team."""

from __future__ import annotations

from typing import Sequence

from paizhuo.core.cards import assign_suits, join_cards, join_hands
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.move import Turn
from paizhuo.core.position import validate_position
from paizhuo.core.state import MOVE_TO_BEAT, PASS, TRICK_OWNER
from paizhuo.guandan import notation
from paizhuo.guandan.queries import classify, get_double_deck, parse_rule_options
from paizhuo.guandan.state import FINISH_POSITIONS, HAND_SIZE, SEAT_COUNT, add_cards, begin_play, reset_state

_SEATS_BY_LONE_HAND = ((0, 1, 3), (0, 1, 2), (0, 2, 3))
_ABSENT_POSITION = 3  # the turn order skips a seat that has a finishing position


def initialize_position(
    state: list[int], rules: str, hands: Sequence[str], landlord: int | None, beat: str | None, level: str | int | None
) -> Turn | None:
    """Write the position of `Game.from_position` into `state`, and return the play to beat."""
    rank = notation.parse_level(2 if level is None else level)
    specs = [notation.parse_hand(hand, rank) for hand in join_hands(hands)]
    landlord = validate_position(specs, landlord, SEAT_COUNT)
    for index, hand in enumerate(specs):
        if len(hand) > HAND_SIZE:
            raise PaizhuoError(f"hand {index} has {len(hand)} cards; the maximum is {HAND_SIZE}", "bad_position")
    if len(specs) == 3 and landlord is None:
        raise PaizhuoError("three hands need `landlord`, the index of the hand with no partner", "bad_position")
    seats = _SEATS_BY_LONE_HAND[landlord or 0] if len(specs) == 3 else tuple(range(len(specs)))
    move_to_beat = classify(beat or "", notation.format_level(rank), rules)
    table_specs = notation.parse_request(join_cards(beat or ""), rank).cards
    *cards, table_cards = assign_suits(get_double_deck(rank), [*specs, table_specs])
    reset_state(state, parse_rule_options(rules), 0, rank, rank)
    for seat, exact_hand in zip(seats, cards):
        add_cards(state, seat, *notation.pack_cards(exact_hand))
    for seat in set(range(SEAT_COUNT)).difference(seats):
        state[FINISH_POSITIONS + seat] = _ABSENT_POSITION
    begin_play(state, 0)
    if move_to_beat.code == PASS:
        return None
    state[MOVE_TO_BEAT], state[TRICK_OWNER] = move_to_beat.code, seats[-1]
    return Turn(seats[-1], move_to_beat, table_cards)
