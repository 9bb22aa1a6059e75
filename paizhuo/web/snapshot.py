"""Immutable game snapshots and their render state. A seat's render state is built from its view alone."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from paizhuo import games
from paizhuo.core.cards import RANK_NAMES
from paizhuo.core.game import Game
from paizhuo.core.move import TRANSFER_KINDS, Move, Turn, View
from paizhuo.web.game_presenters import PRESENTERS

Json = dict[str, Any]


class Snapshot(NamedTuple):
    """An immutable game state."""

    game: Game
    trick_start_step: int = 0
    """The index in the history of the current trick's first turn. Earlier turns are not displayed."""

    def apply_action(self, action: Move | str) -> Snapshot:
        previous_game, game = self.game, self.game.copy()
        game.play(action)
        if previous_game.phase == "playing":
            return Snapshot(game, self.trick_start_step if previous_game.to_beat else len(previous_game.history))
        is_redealt = game.facts().get("redeals") != previous_game.facts().get("redeals")
        return Snapshot(game, len(game.history) if is_redealt else self.trick_start_step)

    def apply_actions(self, actions: Iterable[str]) -> Snapshot:
        snapshot = self
        for action in actions:
            snapshot = snapshot.apply_action(action)
        return snapshot

    def render_seat_state(self, seat: int, is_dealt_in: bool = True) -> Json:
        """Return the render state of `seat`, or only its public part for a player who waits for the next deal."""
        view = self.game.view(seat)
        if not is_dealt_in:
            return {**self._render_public_state(view), "hand": (), "unseen": None, "options": None, "watching": True}
        revealed_seat = PRESENTERS[view.game].find_revealed_seat(view)
        return {
            **self._render_public_state(view),
            "hand": view.hand,
            "unseen": count_unseen_ranks(view),
            "options": self._list_options(view),
            **({} if revealed_seat is None else {"partner_hand": self.game.hand(revealed_seat)}),
        }

    def render_open_state(self) -> Json:
        """Return the render state with every hand, for the replay of a finished deal."""
        views = [self.game.view(seat) for seat in range(self.game.seats)]
        hands, unseen = [view.hand for view in views], [count_unseen_ranks(view) for view in views]
        stakes = list(map(self.game.get_score_factors, views))
        return {**self._render_public_state(views[0]), "hands": hands, "unseen": unseen, "seat_stakes": stakes}

    def serialize_playable_turn(self, turn: Turn) -> Json:
        """Serialize `turn`, with the action text that plays it."""
        return {**serialize_turn(self.game.name, turn), "action": self.game.notate(turn)}

    def _render_public_state(self, view: View) -> Json:
        last: list[Json | None] = [None] * len(view.hand_sizes)
        for step, turn in enumerate(view.history[self.trick_start_step :], self.trick_start_step):
            last[turn.seat] = {**serialize_turn(view.game, turn), "step": step}
        return {
            "phase": view.phase,
            "step": len(view.history),
            "current": view.current_player,
            "sizes": view.hand_sizes,
            "last": last,
            "to_beat": view.to_beat and view.to_beat.seat,
            "facts": view.facts,
            "marks": PRESENTERS[view.game].get_special_cards(view),
            "stakes": self.game.get_score_factors(view),
            "scores": self.game.scores,
        }

    def _list_options(self, view: View) -> Json | None:
        if not view.legal_moves:
            return None
        first, last = view.legal_moves[0], view.legal_moves[-1]
        is_transfer = first.kind in TRANSFER_KINDS
        bids = sorted((move for move in view.legal_moves if move.kind == "bid"), key=lambda move: move.key)
        return {
            "bids": [self.serialize_playable_turn(self.game.resolve(bid)) for bid in bids],
            "gift": first.kind if is_transfer else None,
            "giftable": [card for turn in self.game.legal_turns() for card in turn.cards] if is_transfer else [],
            "may_pass": last.kind == "pass",
            "stuck": first.kind == "pass",
        }


def serialize_turn(game: str, turn: Turn) -> Json:
    """A bid has its `text`. A play with wilds has `stands_for`, the rank or None of each card."""
    cards = PRESENTERS[game].order_cards(turn)
    result = {"seat": turn.seat, "kind": turn.move.kind, "key": turn.move.key, "cards": [card for card, _ in cards]}
    if turn.move.kind == "bid":
        result["text"] = turn.move.text
    if any(rank for _, rank in cards):
        result["stands_for"] = [rank for _, rank in cards]
    return result


def count_unseen_ranks(view: View) -> list[tuple[str, int]]:
    """Return the card counter (记牌器): each rank's count of cards neither played nor in hand, high to low."""
    counts = games.get_game_class(view.game).count_unseen_ranks(view)
    return [(RANK_NAMES[rank], count) for rank, count in reversed(counts.items())]
