"""A team of two competition bots as one player."""

import re
from collections.abc import Sequence
from contextlib import ExitStack

from paizhuo.agents.external.base import ExternalAgent, Forfeit
from paizhuo.agents.external.njupt import actions
from paizhuo.agents.external.njupt.messages import MessageBuilder, build_final_messages
from paizhuo.agents.external.njupt.server import BotConnection, accept_connections
from paizhuo.agents.external.process import split_command
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.game import Game
from paizhuo.core.move import Move, View

_ALTERNATIVES_PATTERN = re.compile(r"\{([^{},]*),([^{},]*)\}")


class NjuptAgent(ExternalAgent):
    """Bots never change seats on the competition's server, so these two are always given positions 0 and 2."""

    name = "njupt"

    def __init__(self, command: str | None, port: int, timeout: float) -> None:
        """`{a,b}` in the command is `a` for the first bot and `b` for its partner. With none, both are awaited."""
        self._commands = [
            None
            if command is None
            else [_ALTERNATIVES_PATTERN.sub(replacement, word) for word in split_command(command)]
            for replacement in (r"\1", r"\2")
        ]
        self._port, self._timeout = port, timeout
        self._bots: dict[int, BotConnection] = {}
        self._assignments: dict[int, tuple[int, MessageBuilder]] = {}
        self._match_wins = [0, 0]
        self._resources = ExitStack()
        self._connection_queue = self._resources.enter_context(accept_connections(port))
        try:
            self._connect_bots()
        except BaseException:
            self.close()
            raise

    def _connect_bots(self) -> None:
        for bot_index, command in enumerate(self._commands):
            if bot_index not in self._bots:
                self._bots[bot_index] = BotConnection(self._connection_queue, self._port, command)

    def start_game(self, game: Game, seats: Sequence[int]) -> None:
        self._connect_bots()
        self._game = game
        self._assignments = {
            seat: (bot_index, MessageBuilder(game.view(seat), 2 * bot_index)) for bot_index, seat in enumerate(seats)
        }
        for bot in self._bots.values():
            bot.clear_stderr()

    def request_move(self, view: View) -> Move | str:
        if view.seat not in self._assignments:
            raise PaizhuoError("njupt bots must follow a round from its start, so they play only in the arena")
        hand = actions.format_hand(view.hand, actions.format_level(view.facts["level"]))
        if view.phase == "playing":
            plays = actions.list_plays(hand, view.legal_moves)
            return actions.to_action_text(
                *plays[self._send_request(view, "play", hand, [action for action, _ in plays])]
            )
        stage = "tribute" if view.legal_moves[0].kind == "tribute" else "back"
        transfer_options = {actions.format_card(self._game.resolve(move).cards[0]): move for move in view.legal_moves}
        cards = sorted(transfer_options, key=hand.index)
        return transfer_options[
            cards[self._send_request(view, stage, hand, [(stage, stage, [card]) for card in cards])]
        ]

    def _send_request(self, view: View, stage: str, hand: Sequence[str], action_list: Sequence[actions.Action]) -> int:
        """Send the pending notifications and then the request. Batching them saves the bot a wake-up for every turn."""
        bot_index, message_builder = self._assignments[view.seat]
        bot = self._bots[bot_index]
        for message in message_builder.build_notifications(view):
            bot.send_message(message)
        try:
            return bot.send_request(
                message_builder.build_request(view, stage, hand, action_list), len(action_list), self._timeout
            )
        except Forfeit:
            self._bots.pop(bot_index).close()
            raise

    def end_game(self, game: Game) -> None:
        assignments, self._assignments, facts = self._assignments, {}, game.facts()
        for seat, (bot_index, message_builder) in assignments.items():
            if bot_index in self._bots:
                for message in (
                    *message_builder.build_notifications(game.view(seat)),
                    message_builder.build_round_end(facts["order"], game.hands),
                ):
                    self._bots[bot_index].send_message(message)
        if facts["match_winner"] >= 0:
            self._match_wins[facts["match_winner"] != game.teams[min(assignments)]] += 1

    def close(self) -> None:
        while self._bots:
            _, bot = self._bots.popitem()
            for message in build_final_messages(*self._match_wins):
                bot.send_message(message)
            bot.close(timeout_seconds=1)
        self._resources.close()
