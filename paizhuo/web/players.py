"""The people at a table. A person keeps their number and score when they change seats, leave or return."""

import asyncio
import hashlib
from dataclasses import dataclass, field

from paizhuo.web import limits
from paizhuo.web.snapshot import Json


@dataclass(eq=False)
class HumanPlayer:
    """A row of `players`, and its state in memory."""

    number: int
    """The order of arrival, from 1."""
    token_hash: str
    """Empty once the person has deleted the table."""
    name: str
    seat: int | None
    """The seat for the next deal, or None after leaving."""
    autoplay: bool = False
    ready: bool = False
    total: int = 0
    phrase: tuple[int, str] | None = None
    """The serial number and the name of the last quick phrase."""
    phrase_bucket: limits.TokenBucket = field(default_factory=lambda: limits.TokenBucket(*limits.PHRASE_RATE))
    update_events: set[asyncio.Event] = field(default_factory=set)
    """One for each open WebSocket, set when there is a new state to send."""

    @property
    def is_connected(self) -> bool:
        return self.seat is not None and bool(self.update_events)

    def to_json(self) -> Json:
        return {
            "human": True,
            "number": self.number,
            "seat": self.seat,
            "name": self.name,
            "total": self.total,
            "present": self.is_connected,
            "autoplay": bool(self.autoplay),
            "ready": self.ready,
            "phrase": self.phrase,
        }


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
