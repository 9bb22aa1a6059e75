"""Agents that run in a subprocess, which isolates the run from their crashes and timeouts."""

import json
import math
import pickle
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any, cast

from paizhuo.agents.base import Choice, require_legal_moves
from paizhuo.agents.external.base import (
    CRASHED,
    ILLEGAL,
    MAX_REPLY_BYTES,
    START_TIMEOUT_SECONDS,
    TIMED_OUT,
    ExternalAgent,
    Forfeit,
)
from paizhuo.agents.external.process import start_child, stop_child
from paizhuo.agents.external.python_worker import run_worker
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.move import Move, Turn, View
from paizhuo.core.worker_process import build_worker_command

PROTOCOL_VERSION = 1


class ProcessChannel:
    """A subprocess that replies to each request with one line of JSON."""

    def __init__(self, command: Sequence[str]) -> None:
        self._child = start_child(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._requests, self._replies = cast(IO[bytes], self._child.stdin), cast(IO[bytes], self._child.stdout)
        self._deadline = math.inf
        self._closed = threading.Event()
        threading.Thread(target=self._enforce_deadline, daemon=True).start()

    def _enforce_deadline(self) -> None:
        """Kill the process at the deadline, which ends a blocked write as well as a blocked read on any platform."""
        while not self._closed.wait(0.1):
            if time.monotonic() > self._deadline:
                stop_child(self._child)

    def exchange_line(self, request: bytes, timeout_seconds: float) -> bytes:
        """Write `request`, and return the next line that is not blank, or nothing if the process has ended."""
        self._deadline = deadline = time.monotonic() + timeout_seconds
        line = b""
        with suppress(OSError):
            self._requests.write(request)
            self._requests.flush()
            while (line := self._replies.readline(MAX_REPLY_BYTES)).isspace():
                pass
        self._deadline = math.inf
        if time.monotonic() > deadline:
            raise Forfeit(f"no answer within {timeout_seconds:g} seconds", TIMED_OUT)
        return line

    def send_request(self, request: bytes, timeout_seconds: float) -> Any:
        if not (line := self.exchange_line(request, timeout_seconds)):
            raise Forfeit(f"the program ended with status {stop_child(self._child, 1)}", CRASHED)
        try:
            return json.loads(line)
        except ValueError, RecursionError:
            raise Forfeit(f"the answer is not a line of JSON under 1 MiB: {line[:60]!r}", ILLEGAL) from None

    def close(self, timeout_seconds: float) -> None:
        self._closed.set()
        with suppress(OSError):
            self._requests.close()
        stop_child(self._child, timeout_seconds)
        self._replies.close()


class CommandAgent(ExternalAgent):
    """A program that reads a view as a line of JSON, and writes its move as another."""

    def __init__(self, name: str, command: Sequence[str], timeout: float) -> None:
        self.name, self._command, self._timeout = name, command, timeout
        self._lock = threading.Lock()
        self._channel: ProcessChannel | None = self._open_channel()

    def request_move(self, view: View) -> Move | str:
        reply = self._send_request(self._encode_request(view))
        choice = reply.get("move", reply.get("index")) if isinstance(reply, dict) else reply
        if isinstance(choice, str):
            return choice
        if isinstance(choice, list) and all(isinstance(card, str) for card in choice):
            return " ".join(choice)
        if not isinstance(choice, bool) and choice in range(len(view.legal_moves)):
            return view.legal_moves[int(choice)]  # type: ignore[arg-type]
        raise Forfeit(f"the answer names no move: {json.dumps(reply)[:60]}", ILLEGAL)

    def close(self) -> None:
        self._close_channel(timeout_seconds=1)

    def _encode_request(self, view: View) -> bytes:
        return json.dumps(serialize_view(view), ensure_ascii=False).encode() + b"\n"

    def _open_channel(self) -> ProcessChannel:
        return ProcessChannel(self._command)

    def _close_channel(self, timeout_seconds: float) -> None:
        channel, self._channel = self._channel, None
        if channel is not None:
            channel.close(timeout_seconds)

    def _send_request(self, request: bytes) -> Any:
        with self._lock:
            try:
                self._channel = self._channel or self._open_channel()
                reply = self._channel.send_request(request, self._timeout)
            except BaseException:
                self._close_channel(timeout_seconds=0)  # a late reply must not be read as the next one
                raise
        if isinstance(reply, dict) and reply.get("error"):
            raise Forfeit(str(reply["error"]), CRASHED)
        return reply


class PythonAgent(CommandAgent):
    """A Python `module:object`, which `python_worker` runs. It gets real `View` objects."""

    def __init__(self, game: str, target: str, options: dict[str, Any], timeout: float, name: str = "") -> None:
        self._handshake = pickle.dumps((game, target, options))
        super().__init__(name or target, build_worker_command(run_worker), timeout)

    def rank(self, view: View) -> list[Choice]:
        moves, ranking = require_legal_moves(view), self._send_request(pickle.dumps(("rank", view)))
        return [Choice(moves[move_index], *estimates) for move_index, *estimates in ranking] or super().rank(view)

    def _encode_request(self, view: View) -> bytes:
        return pickle.dumps(("act", view))

    def _open_channel(self) -> ProcessChannel:
        channel = super()._open_channel()
        try:
            error_message = channel.send_request(self._handshake, START_TIMEOUT_SECONDS).get("error")
        except Forfeit as failure:
            error_message = str(failure)
        if error_message:
            channel.close(0)
            raise PaizhuoError(f"cannot load the agent {self.name}: {error_message}", "bad_player")
        return channel


def serialize_view(view: View) -> dict[str, Any]:
    """Return the JSON request that a `cmd:` agent reads."""
    return {
        "version": PROTOCOL_VERSION,
        "game": view.game,
        "rules": view.rules,
        "seat": view.seat,
        "phase": view.phase,
        "hand": view.hand,
        "hand_sizes": view.hand_sizes,
        "to_beat": view.to_beat and _serialize_turn(view.to_beat),
        "legal_moves": [move.text for move in view.legal_moves],
        "history": [_serialize_turn(turn) for turn in view.history],
        "facts": view.facts,
    }


def _serialize_turn(turn: Turn) -> dict[str, Any]:
    return {"seat": turn.seat, "move": turn.move.text, "kind": turn.move.kind, "cards": turn.cards}
