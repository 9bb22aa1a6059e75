"""Playing cards as strings (`♠3`, `♥10`, `小王`), and cards as people type them."""

from __future__ import annotations

import unicodedata
from itertools import chain
from operator import itemgetter
from typing import Iterable, Sequence

from paizhuo.core.errors import IllegalMoveError, NotationError, PaizhuoError, UnderspecifiedError
from paizhuo.core.ranks import RANK_NAMES as RANK_NAMES
from paizhuo.core.ranks import RANKS as RANKS
from paizhuo.core.ranks import SUITS as SUITS
from paizhuo.core.ranks import CardSpec as CardSpec
from paizhuo.core.ranks import Phrase as Phrase

MAX_TEXT_LENGTH = 1000
_INVISIBLE = dict.fromkeys(map(ord, "\ufe0e\ufe0f\ufeff\u200b"))

DECK = (*(suit + RANK_NAMES[rank] for rank in RANKS[:13] for suit in SUITS), "小王", "大王")
CARD_RANKS = dict(zip(DECK, [*(rank for rank in RANKS[:13] for _ in SUITS), "B", "R"]))


_EXACT_SPECS = {card: CardSpec(rank, "" if rank in "BR" else card[0]) for card, rank in CARD_RANKS.items()}
RANK_SPECS = {rank: CardSpec(rank) for rank in RANKS}


def normalize_text(text: str) -> str:
    """Return `text` in upper case, without differences of character width or emoji presentation."""
    if len(text) > MAX_TEXT_LENGTH:
        raise NotationError(f"the text has {len(text)} characters; the limit is {MAX_TEXT_LENGTH}")
    return unicodedata.normalize("NFKC", text).translate(_INVISIBLE).upper().strip()


def parse_phrase(text: str, deck_count: int = 1, wild: CardSpec | None = None, allow_open: bool = False) -> Phrase:
    """Parse exact cards (`♠3 ♥3`), ranks (`33`, `5678910j`) or a phrase (`对6`, `从3到7`, `不要`).

    `wild` is the card that `W` and `配` denote. Unless `allow_open`, the text must name every card.
    """
    normalized_text = normalize_text(text)
    words = [] if normalized_text == "PASS" else normalized_text.split()
    if all(map(_EXACT_SPECS.__contains__, words)):  # a replay's only form, so it never imports the grammar
        return Phrase(list(map(_EXACT_SPECS.__getitem__, words)))
    if all(map(RANK_SPECS.__contains__, normalized_text)):  # as in the text of a move
        return Phrase(list(map(RANK_SPECS.__getitem__, normalized_text)))
    from paizhuo.core.grammar import parse_text

    phrase = parse_text(normalized_text, text, deck_count, wild)
    if phrase.is_open and not allow_open:
        raise UnderspecifiedError(f"{text!r} does not name all of its cards", chinese=f"“{text}”没有说全是哪几张牌")
    return phrase


def parse_cards(text: str, deck_count: int = 1) -> list[CardSpec]:
    """Return the cards of `parse_phrase`. A pass (`pass`, `不要`, or nothing at all) is the empty list."""
    return parse_phrase(text, deck_count).cards


def format_ranks(ranks: str) -> str:
    """Format `ranks` for display: `33`, but `9 10 J` and `3 小王` for `9TJ` and `3B`."""
    names = [RANK_NAMES.get(rank, rank) for rank in ranks]
    return ("" if "".join(names) == ranks else " ").join(names)


def join_cards(cards: str | Iterable[str]) -> str:
    """Return `cards`, a string or an iterable of strings, as one string."""
    if isinstance(cards, str):
        return cards
    try:
        return " ".join(cards)
    except TypeError:
        raise NotationError(f"cards must be strings, such as '33' or ['♠3', '♥3'], not {cards!r}") from None


def join_hands(hands: Iterable[str | Iterable[str]]) -> list[str]:
    """Return one string for each of `hands`."""
    if isinstance(hands, (str, dict, set)) or not hasattr(hands, "__iter__"):
        raise PaizhuoError(f"a deal must be a list with a hand for each seat, not {hands!r}", "bad_deal")
    return list(map(join_cards, hands))


def take_cards(hand: Sequence[str], specs: Sequence[CardSpec], holder: str = "the hand") -> tuple[str, ...]:
    """Return the cards of `hand` that match `specs`, in hand order. A spec without a suit takes the first match."""
    available = list(map(CARD_RANKS.__getitem__, hand))
    indexes = []
    for spec in sorted(specs, key=itemgetter(1), reverse=True):  # specs with a suit first
        try:
            index = available.index(spec.rank)
            while not hand[index].startswith(spec.suit):
                index = available.index(spec.rank, index + 1)
        except ValueError:
            copy_count = sum(CARD_RANKS[card] == spec.rank and card.startswith(spec.suit) for card in hand)
            cause = f"only {copy_count} of {spec}" if copy_count else f"no {spec}"
            chinese = f"手里只有{copy_count}张{spec}" if copy_count else f"手里没有{spec}"
            raise IllegalMoveError(f"{holder} holds {cause}", "not_in_hand", chinese) from None
        available[index] = ""
        indexes.append(index)
    return tuple([hand[index] for index in sorted(indexes)])


def take_from_deck(deck: Sequence[str], specs: Sequence[CardSpec]) -> tuple[str, ...]:
    """Apply `take_cards` to a game's full `deck`. Requesting too many copies is a `NotationError`."""
    try:
        return take_cards(deck, specs, "one deck" if len(deck) == len(DECK) else "a double deck")
    except IllegalMoveError as error:
        raise NotationError(str(error), "too_many_copies") from None


def assign_suits(deck: Sequence[str], spec_groups: Sequence[Sequence[CardSpec]]) -> list[tuple[str, ...]]:
    """Return exact cards for each of `spec_groups`, in `deck` order. Specs with a suit are assigned first."""
    take_from_deck(deck, [spec for group in spec_groups for spec in group])
    card_groups, available = [[str(spec) for spec in group if spec.suit] for group in spec_groups], list(deck)
    for card in chain(*card_groups):
        available.remove(card)
    for cards, group in zip(card_groups, spec_groups):
        for card in take_cards(available, [spec for spec in group if not spec.suit]):
            available.remove(card)
            cards.append(card)
    return [tuple(sorted(cards, key=deck.index)) for cards in card_groups]
