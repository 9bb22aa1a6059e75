"""Suits, ranks and a player's request: the definitions that `cards` and `grammar` share."""

from __future__ import annotations

from typing import Mapping, NamedTuple

SUITS = "♣♦♥♠"  # lowest first
RANKS = "3456789TJQKA2BR"  # T is ten, B the small (black) joker, R the big (red) one
RANK_NAMES = {**dict(zip(RANKS, RANKS)), "T": "10", "B": "小王", "R": "大王"}


class CardSpec(NamedTuple):
    """A card requested by a player. An empty `suit` matches any suit."""

    rank: str
    suit: str = ""

    def __str__(self) -> str:
        return self.suit + RANK_NAMES[self.rank]


class Phrase(NamedTuple):
    """A parsed move, before it is matched against a hand. A pass has no cards and is not open."""

    cards: list[CardSpec]
    types: Mapping[str, frozenset[str]] = {}
    """Each word that names a type of play, with the values of `Move.kind` that it allows in any game."""
    top: str = ""
    """The rank that must decide what the play beats."""
    wild_ranks: str = ""
    """The ranks that wilds must stand for."""
    is_transfer: bool = False
    is_open: bool = False
    """Whether it leaves cards unnamed, as `钢板` and `555带一对` do."""
    size: int = 0
    """The number of cards in the play, if that is stated."""
    suit: str = ""
    """A suit that is stated for the whole play."""

    def find_conflicting_word(self, kind: str, length: int) -> str | None:
        """Return a type word that does not allow a move of `kind` with `length` links."""
        kinds = {kind, "two_triples"} if (kind, length) == ("plane", 2) else {kind}
        return next((word for word, allowed_kinds in self.types.items() if kinds.isdisjoint(allowed_kinds)), None)
