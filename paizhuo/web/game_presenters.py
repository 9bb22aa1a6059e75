"""The game-specific presentation logic of the table, beyond the `Game` interface."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence

from paizhuo import doudizhu, guandan
from paizhuo.core.cards import CARD_RANKS, RANK_NAMES, RANKS
from paizhuo.core.errors import IllegalMoveError, PaizhuoError
from paizhuo.core.game import Game
from paizhuo.core.move import Turn, View
from paizhuo.doudizhu import arrangement as doudizhu_arrangement
from paizhuo.doudizhu.notation import unpack_ranks
from paizhuo.doudizhu.wilds import MOVE_WILD_SHIFT, get_effective_cards
from paizhuo.guandan import notation
from paizhuo.guandan.arrangement import arrange
from paizhuo.guandan.moves import get_level, get_move_wild_count

Cards = Sequence[str]
DisplayedCard = tuple[str, str | None]
"""A card, and the rank that it stands for if it is a wild."""


class GamePresenter(ABC):
    @abstractmethod
    def create_game(self, rules: str, level: str | None, deal_count: int) -> Game:
        """Create a game for a table that has had `deal_count` deals."""

    @abstractmethod
    def list_leads(self, view: View, cards: Cards) -> list[Turn]:
        """Return the turns that `cards` would form as a lead. Raise if there is none."""

    @abstractmethod
    def arrange_cards(self, view: View, cards: Cards) -> list[Cards]:
        """Return `cards` grouped into their planned plays (理牌), bombs first."""

    @abstractmethod
    def get_special_cards(self, view: View) -> dict[str, str]:
        """Return the `level` rank, and the `wild` card or the `wild_rank`, where the deal has them."""

    @abstractmethod
    def order_cards(self, turn: Turn) -> list[DisplayedCard]:
        """Return the cards of `turn` in display order."""

    def list_straight_flushes(self, game: Game, seat: int) -> Sequence[Cards]:
        return []

    def find_revealed_seat(self, view: View) -> int | None:
        """Return the other seat whose cards the rules show to the view's seat."""
        return None


class DouDizhuPresenter(GamePresenter):
    def create_game(self, rules: str, level: str | None, deal_count: int) -> Game:
        """The first bidder rotates with each deal."""
        if level is not None:
            raise PaizhuoError("Dou Dizhu has no level", "bad_level")
        return doudizhu.Game(rules=rules, first_bidder=deal_count % doudizhu.Game.kernels.seat_count)

    def list_leads(self, view: View, cards: Cards) -> list[Turn]:
        wild_rank = view.facts.get("wild")
        options = [name for name in view.rules.split("+") if not name.startswith("wild")] or ["standard"]
        rules = "+".join([*options, f"wild={wild_rank}"] if wild_rank else options)
        return [Turn(view.seat, doudizhu.classify(cards, rules), tuple(cards))]

    def arrange_cards(self, view: View, cards: Cards) -> list[Cards]:
        turns = doudizhu_arrangement.arrange_cards(view.seat, cards)
        return [[card for card, _ in self.order_cards(turn)] for turn in reversed(turns)]

    def get_special_cards(self, view: View) -> dict[str, str]:
        return {"wild_rank": view.facts["wild"]} if view.facts.get("wild") else {}

    def order_cards(self, turn: Turn) -> list[DisplayedCard]:
        """The body goes before its kickers."""
        code = turn.move.code
        ranks = unpack_ranks(get_effective_cards(code)) if turn.cards and code >> MOVE_WILD_SHIFT else turn.move.ranks
        wild_ranks = Counter(turn.move.ranks) - Counter(ranks)
        cards, displayed_cards = list(turn.cards), []
        for rank in sorted(ranks, key=lambda rank: (-ranks.count(rank), RANKS.index(rank))):
            card = min(cards, key=lambda card: (CARD_RANKS[card] != rank, CARD_RANKS[card] not in wild_ranks))
            cards.remove(card)
            displayed_cards.append((card, None if CARD_RANKS[card] == rank else RANK_NAMES[rank]))
        return displayed_cards


class GuanDanPresenter(GamePresenter):
    def create_game(self, rules: str, level: str | None, deal_count: int) -> Game:
        return guandan.Game(rules=rules, level=level)

    def list_leads(self, view: View, cards: Cards) -> list[Turn]:
        if moves := guandan.readings(cards, view.facts["level"], view.rules):
            return [Turn(view.seat, move, notation.order_cards_by_reading(cards, move.code)) for move in moves]
        raise IllegalMoveError("these cards make no play", "not_a_play")

    def arrange_cards(self, view: View, cards: Cards) -> list[Cards]:
        return list(arrange(cards, view.facts["level"], view.rules)[::-1])

    def get_special_cards(self, view: View) -> dict[str, str]:
        return {"level": view.facts["level"], "wild": view.facts["wild"]}

    def order_cards(self, turn: Turn) -> list[DisplayedCard]:
        code = turn.move.code
        if not get_move_wild_count(code):
            return [(card, None) for card in turn.cards]
        wild, ranks = notation.get_wild_name(get_level(code)), iter(notation.get_wild_ranks(code))
        return [
            (card, RANK_NAMES.get(next(ranks, "")) if card == wild else None)
            for card in notation.order_cards_by_reading(turn.cards, code)
        ]

    def list_straight_flushes(self, game: Game, seat: int) -> Sequence[Cards]:
        assert isinstance(game, guandan.Game)
        return game.list_straight_flushes(seat)

    def find_revealed_seat(self, view: View) -> int | None:
        """A player who has gone out watches the partner's hand."""
        return None if view.hand else (view.seat + 2) % len(view.hand_sizes)


PRESENTERS = {"doudizhu": DouDizhuPresenter(), "guandan": GuanDanPresenter()}
