"""The validation that the endgame positions of all games share."""

from __future__ import annotations

from typing import Sequence, Sized

from paizhuo.core.errors import PaizhuoError, validate_int


def validate_position(hands: Sequence[Sized], landlord: int | None, max_hand_count: int) -> int | None:
    """Raise unless `hands` are enough and not empty. Return `landlord`, which only three hands can have."""
    if not 2 <= len(hands) <= max_hand_count:
        raise PaizhuoError(f"a position has 2 to {max_hand_count} hands, not {len(hands)}", "bad_position")
    for index, hand in enumerate(hands):
        if not len(hand):
            raise PaizhuoError(f"hand {index} has no cards", "bad_position")
    if landlord is None:
        return None
    if len(hands) > 3:
        raise PaizhuoError("four hands are two pairs of partners, so none is the landlord", "bad_position")
    return validate_int(landlord, "the index of the landlord's hand", 0, len(hands) - 1, "bad_position")
