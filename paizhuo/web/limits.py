"""The server's limits on size and rate. docs/server.md lists them."""

import time

from paizhuo.core.errors import PaizhuoError

MAX_NAME_LENGTH = 24
MAX_MESSAGE_BYTES = 4096
MAX_BODY_BYTES = 16 << 10
MAX_UPLOAD_BYTES = 512 << 20
MAX_DECOMPRESSED_BYTES = 1 << 30
MAX_LINES = 200_000
MAX_EARLIER_ROUNDS = 60  # the preceding lines searched for the level of a round on its own line
UPLOAD_TIMEOUT_SECONDS = 600
MAX_UPLOADS = 8
MAX_CONCURRENT_UPLOADS = 2
MAX_LIVE_TABLES = 1000
MAX_STORED_TABLES = 100_000
MAX_SOCKETS_PER_SEAT = 8
MAX_PEOPLE_PER_TABLE = 200  # counting those who have left
MAX_LINK_LENGTH = 300
SOLVER_SECONDS = 10
HANDSHAKE_TIMEOUT_SECONDS = 10

# Each rate is a token bucket's burst size and its refill rate per second.
MESSAGE_RATE = 400, 50.0  # per WebSocket
PHRASE_RATE = 5, 0.5  # per player
REQUEST_RATE = 2000, 100.0  # per client address
TABLE_RATE = 300, 1.0  # table creation, across all clients


class TokenBucket:
    """A token bucket."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._token_count, self._last_refill_time = float(burst), time.monotonic()

    def consume_token(self) -> None:
        now = time.monotonic()
        self._token_count, self._last_refill_time = (
            min(self._burst, self._token_count + (now - self._last_refill_time) * self._per_second),
            now,
        )
        if self._token_count < 1:
            raise PaizhuoError(f"too many requests; the limit is {self._per_second:g} a second", "too_fast")
        self._token_count -= 1
