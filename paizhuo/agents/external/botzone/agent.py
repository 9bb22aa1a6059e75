"""The `botzone:COMMAND` player: one process of the bot for each seat, on Botzone's JSON interaction."""

import json
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from paizhuo.agents.external.base import ILLEGAL, ExternalAgent, Forfeit
from paizhuo.agents.external.botzone.exchange import Exchange
from paizhuo.agents.external.subprocess_agent import ProcessChannel
from paizhuo.core.game import Game
from paizhuo.core.move import Turn, View

_KEEP_RUNNING = b">>>BOTZONE_REQUEST_KEEP_RUNNING<<<"


class _Session:
    """One seat's bot in one deal."""

    def __init__(self, command: Sequence[str], timeout_seconds: float) -> None:
        self._command, self._timeout_seconds = command, timeout_seconds
        self._channel: ProcessChannel | None = None
        self._data: dict[str, Any] = {}
        self.requests: list[dict[str, Any]] = []
        self.responses: dict[int, Any] = {}
        """The bot's own, by the index of the request."""

    def request_response(self, exchanges: Sequence[Exchange]) -> Any:
        """Send the requests that the bot has not had, and return its response to the last."""
        for index in range(len(self.requests), len(exchanges)):
            self.requests.append(exchanges[index].request)
            if exchanges[index].is_decision and index < len(exchanges) - 1:
                self.close()  # another agent made this decision, so the bot must read the history anew
                continue
            response = self.responses[index] = self._send_request([exchange.response for exchange in exchanges[:index]])
            if not exchanges[index].is_decision and response != []:
                raise Forfeit(f"the response {str(response)[:60]} must be the empty list", ILLEGAL)
        return response

    def close(self) -> None:
        channel, self._channel = self._channel, None
        if channel:
            channel.close(0)

    def _send_request(self, earlier_responses: Sequence[Any]) -> Any:
        whole_input = {"requests": self.requests, "responses": earlier_responses, **self._data}
        line = json.dumps(self.requests[-1] if self._channel else whole_input).encode() + b"\n"
        self._channel = channel = self._channel or ProcessChannel(self._command)
        output = channel.send_request(line, self._timeout_seconds)
        if channel.exchange_line(b"", self._timeout_seconds).strip() != _KEEP_RUNNING:
            self.close()
        if not (isinstance(output, dict) and "response" in output):
            return output
        self._data = {"data": output["data"]} if output.get("data") else {}
        return output["response"]


class BotzoneAgent(ExternalAgent):
    """Its requests are built from the view alone, so it can also take over a deal at any turn."""

    def __init__(self, game: str, name: str, command: Sequence[str], timeout_seconds: float) -> None:
        self.name, self._command, self._timeout_seconds = name, command, timeout_seconds
        self._protocol = import_module(f"{__package__}.{game}")
        self._sessions: dict[int, _Session] = {}
        self._last_turns: dict[int, tuple[tuple[Turn, ...], str]] = {}
        """By seat, the history at the last request, and the action that the bot chose."""
        ProcessChannel(command).close(0)  # a command that cannot run is an error, and not a forfeit

    def request_move(self, view: View) -> str:
        session = self._sessions.get(view.seat)
        exchanges = self._list_continuing_exchanges(view, session) if session else None
        if session is None or exchanges is None:
            if session:
                session.close()
            session = self._sessions[view.seat] = _Session(self._command, self._timeout_seconds)
            exchanges = self._protocol.list_exchanges(view, {})
        try:
            earlier_responses = dict(session.responses)
            action: str = self._protocol.parse_response(view, earlier_responses, session.request_response(exchanges))
        except BaseException:
            self._sessions.pop(view.seat).close()
            raise
        self._last_turns[view.seat] = view.history, action
        return action

    def _list_continuing_exchanges(self, view: View, session: _Session) -> list[Exchange] | None:
        """Return the exchanges of `view`, or None unless it follows from the bot's last action."""
        history, action = self._last_turns[view.seat]
        if view.history[: len(history)] != history or len(view.history) == len(history):
            return None
        turn = view.history[len(history)]
        if sorted(action.partition(" as ")[0].split()) != sorted(turn.cards or turn.move.text.split()):
            return None
        exchanges: list[Exchange] = self._protocol.list_exchanges(view, session.responses)
        requests = [exchange.request for exchange in exchanges[:-1]]
        return exchanges if requests[: len(session.requests)] == session.requests else None

    def end_game(self, game: Game) -> None:
        self.close()

    def close(self) -> None:
        while self._sessions:
            self._sessions.popitem()[1].close()
