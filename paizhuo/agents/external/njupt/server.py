"""The loopback server that bots connect to, and one bot's connection."""

import json
import logging
import os
import queue
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import msgspec
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection, serve

from paizhuo.agents.external.base import CRASHED, ILLEGAL, MAX_REPLY_BYTES, START_TIMEOUT_SECONDS, TIMED_OUT, Forfeit
from paizhuo.agents.external.process import ChildProcess, start_child, stop_child
from paizhuo.core.errors import PaizhuoError

HOST = "127.0.0.1"

# Browsers always send their page's origin, so this keeps web sites from taking a seat.
_ORIGINS = [None, re.compile(r"(http|ws)://(127\.0\.0\.1|localhost)(:\d+)?(/.*)?")]
_SILENT_LOGGER = logging.Logger("njupt", logging.CRITICAL)  # the arena's report lists lost connections

ConnectionQueue = queue.SimpleQueue[tuple[ServerConnection, threading.Event]]

_queues_by_port: dict[int, ConnectionQueue] = {}


@contextmanager
def accept_connections(port: int) -> Iterator[ConnectionQueue]:
    """Yield a queue of the connections to `port`, in order. The two players of a match may share it."""
    if port in _queues_by_port:
        yield _queues_by_port[port]
        return
    connection_queue: ConnectionQueue = queue.SimpleQueue()

    def handle_connection(connection: ServerConnection) -> None:
        released = threading.Event()
        connection_queue.put((connection, released))
        released.wait()

    options: dict[str, Any] = {
        "compression": None,
        "ping_interval": None,
        "close_timeout": 0.2,
        "max_size": MAX_REPLY_BYTES,
    }
    try:
        server = serve(handle_connection, HOST, port, origins=_ORIGINS, logger=_SILENT_LOGGER, **options)
    except (OSError, OverflowError) as error:
        raise PaizhuoError(f"cannot listen on {HOST}:{port} for njupt bots: {error}", "port_in_use") from None
    # The server's threads inherit the daemon flag, so none of them keeps the process alive.
    threading.Thread(target=server.serve_forever, daemon=True).start()
    _queues_by_port[port] = connection_queue
    try:
        yield connection_queue
    finally:
        del _queues_by_port[port]
        while not connection_queue.empty():
            connection_queue.get()[1].set()
        server.shutdown()


class BotConnection:
    """One connected client, and its process if the arena started it."""

    def __init__(self, connection_queue: ConnectionQueue, port: int, command: Sequence[str] | None) -> None:
        self._child: ChildProcess | None = None
        self._released = threading.Event()
        self._stderr_file = tempfile.TemporaryFile("a+b")  # noqa: SIM115 (`close` closes it)
        try:
            if command is None:
                print(f"paizhuo: waiting for a bot at ws://{HOST}:{port}/game/NAME", file=sys.stderr)
            else:
                self._start_process(command)
            self._connection, self._released = self._wait_for_connection(connection_queue, port)
        except BaseException:
            self.close()
            raise

    def _start_process(self, command: Sequence[str]) -> None:
        """Start the bot in its script's directory, where these bots keep their files. Its stdout is discarded."""
        words = [os.path.abspath(word) if os.path.isfile(word) else word for word in command]
        scripts = [word for word in words[1:] if os.path.isfile(word)]
        directory = os.path.dirname(scripts[0]) if scripts else None
        null_device = subprocess.DEVNULL
        self._child = start_child(words, cwd=directory, stdin=null_device, stdout=null_device, stderr=self._stderr_file)

    def _wait_for_connection(
        self, connection_queue: ConnectionQueue, port: int
    ) -> tuple[ServerConnection, threading.Event]:
        deadline = time.monotonic() + START_TIMEOUT_SECONDS
        while self._child is None or (self._child.poll() is None and time.monotonic() < deadline):
            with suppress(queue.Empty):
                return connection_queue.get(timeout=0.1)
        raise PaizhuoError(f"the bot did not connect to ws://{HOST}:{port}{self._read_last_error()}", "bad_player")

    def send_message(self, message: object) -> None:
        """Send `message`. A closed connection is detected at the next request."""
        with suppress(ConnectionClosed):
            self._connection.send(msgspec.json.encode(message), text=True)

    def send_request(self, message: object, action_count: int, timeout_seconds: float) -> int:
        """Send `message`, and return the action index of the bot's reply."""
        try:
            with suppress(TimeoutError):
                self._connection.recv(0)  # discard a duplicate reply to the previous request
            self.send_message(message)
            reply = self._connection.recv(timeout_seconds)
        except TimeoutError:
            raise Forfeit(f"no answer within {timeout_seconds:g} seconds", TIMED_OUT) from None
        except ConnectionClosed:
            raise Forfeit(f"the bot hung up{self._read_last_error()}", CRASHED) from None
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            index = json.loads(reply)["actIndex"]
            if type(index) is int and 0 <= index < action_count:
                return index
        raise Forfeit(f"the answer {reply[:60]!r} holds no actIndex from the list", ILLEGAL)

    def clear_stderr(self) -> None:
        self._stderr_file.truncate(0)

    def _read_last_error(self) -> str:
        """Return the last line of the bot's stderr, which after a traceback names the error."""
        if self._child is not None:
            stop_child(self._child, timeout_seconds=1)
        self._stderr_file.seek(max(0, self._stderr_file.seek(0, os.SEEK_END) - 2000))
        lines = self._stderr_file.read().decode(errors="replace").strip().splitlines()
        return f": {lines[-1][:300]}" if lines else ""

    def close(self, timeout_seconds: float = 0.0) -> None:
        """Close the connection, and give the bot `timeout_seconds` to read its last messages and exit."""
        self._released.set()
        if self._child is not None:
            stop_child(self._child, timeout_seconds)
        self._stderr_file.close()
