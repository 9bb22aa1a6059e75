"""What both of Botzone's games share."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from paizhuo.agents.external.base import ILLEGAL, Forfeit

SUITS = "♥♦♠♣"
JOKERS = ("小王", "大王")


class Exchange(NamedTuple):
    """A request to one seat. The last of a list has no response yet."""

    request: dict[str, Any]
    response: Any = None
    is_decision: bool = True
    """False if the only valid response is the empty list."""


Responses = Mapping[int, Any]
"""What the bot itself answered, by the index of the exchange."""


def list_card_names(ranks: str) -> list[str]:
    """Return the card of each id of one deck, in which the ranks come in the order `ranks`."""
    return [*(suit + rank for rank in ranks.split() for suit in SUITS), *JOKERS]


def validate_card_ids(response: Any, allowed_ids: Any) -> list[int]:
    is_valid = isinstance(response, list) and all(type(item) is int and item in allowed_ids for item in response)
    if not is_valid or len(set(response)) < len(response):
        raise Forfeit(f"the response {str(response)[:60]} is no list of the bot's cards", ILLEGAL)
    return list(response)
