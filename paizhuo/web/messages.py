"""The schemas of client messages, and the encoding of responses."""

import secrets
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from paizhuo.core.errors import PaizhuoError
from paizhuo.web import limits

if TYPE_CHECKING:
    from typing_extensions import TypeForm

_HTTP_STATUSES = {
    "forbidden": 403,
    "not_found": 404,
    "table_full": 409,
    "too_large": 413,
    "too_fast": 429,
    "server_full": 503,
    "worker_lost": 503,
    "not_saved": 507,
}

Name = Annotated[str, Meta(max_length=limits.MAX_NAME_LENGTH)]
Language = Literal["en", "zh"]
Count = Annotated[int, Meta(ge=0, lt=1 << 31)]
Pace = Literal["slow", "normal", "fast", "instant"]
TurnSeconds = Annotated[int, Meta(ge=1, le=600)]
PhraseName = Literal[
    "hello", "hurry", "nice", "sorry", "thanks", "again", "smile", "laugh", "cry", "angry", "clap", "tea"
]


class Position(Struct):
    """A step of a finished deal, and the seat that continues play from it."""

    source: str
    record: Count
    round: Count
    step: Count
    seat: Count


class Join(Struct, kw_only=True):
    name: Name = ""
    token: Annotated[str, Meta(min_length=43, max_length=128)] = field(
        default_factory=lambda: secrets.token_urlsafe(32)
    )
    """A client that chooses its own token can repeat the request, with one effect."""


class NewTable(Join, kw_only=True):
    game: str
    agent: str = "rule"
    pace: Pace = "normal"
    friends: bool = False
    rules: Annotated[str, Meta(max_length=100)] | None = None
    level: str | None = None
    single_round: bool = False
    turn_seconds: TurnSeconds = 30
    position: Position | None = None


class Link(Struct):
    url: Annotated[str, Meta(max_length=limits.MAX_LINK_LENGTH)]


class Tokens(Struct):
    tokens: dict[str, str]
    """A seat's token for each table id."""


class MahjongHand(Struct):
    hand: str
    seen: str = ""
    discards: str = ""
    dora: str = ""
    ura: str = ""
    wild: str = ""
    win: str = ""
    rules: str | None = None
    conditions: dict[str, bool | int | str] = {}


class _AdviceRequest(Struct, tag_field="game", kw_only=True):
    """The keywords of the game's `observe_game`, for seat 0."""

    hand: str
    plays: list[str] = []
    language: Language = "en"


class DouDizhuAdviceRequest(_AdviceRequest, tag="doudizhu"):
    landlord: int | None = None
    kitty: str = ""
    bids: list[str] = []
    first_bidder: int = 0


class GuanDanAdviceRequest(_AdviceRequest, tag="guandan"):
    level: str = "2"
    leader: int = 0
    previous: list[int] = []
    refused: bool = False
    transfers: list[str] = []


AdviceRequest = DouDizhuAdviceRequest | GuanDanAdviceRequest


class PuzzleRequest(Struct):
    """The arguments of `Game.from_position`, and the turns since."""

    game: str
    hands: list[str]
    landlord: int | None = None
    beat: str | None = None
    level: str | None = None
    actions: list[str] = []


class Handshake(Struct):
    """A socket's first message."""

    token: str


class _Request(Struct, tag_field="type", tag=str.lower):
    id: Count


class Act(_Request):
    """A move. `deal` and `step` identify its turn, which makes a repeated request idempotent."""

    deal: Count
    step: Count
    action: str


class Check(_Request):
    cards: list[str]


class Hints(_Request):
    pass


class Arrange(_Request):
    cards: list[str] | None = None
    """Part of the hand, or None for all of it."""


class Flushes(_Request):
    pass


class Log(_Request):
    pass


class Ready(_Request):
    deal: Count
    """The number of deals so far, so that a late repetition is ignored."""


class Autoplay(_Request):
    on: bool


class Sit(_Request):
    seat: Count


class Unseat(_Request):
    number: Count


class Invite(_Request):
    """Opens a private table to whoever has its link."""


class Say(_Request):
    phrase: PhraseName


class Configure(_Request):
    agent: str
    pace: Pace
    turn_seconds: TurnSeconds


SeatQuery = Check | Hints | Arrange | Flushes | Log
SeatRequest = SeatQuery | Act | Ready | Autoplay | Sit | Unseat | Invite | Say | Configure


def decode_message(data: bytes | str, message_type: Any) -> Any:
    try:
        return msgspec.json.decode(data, type=message_type)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise PaizhuoError(f"cannot decode the message: {error}", "bad_message") from None


async def stream_body(request: Request, limit: int) -> AsyncIterator[bytes]:
    """Yield the body of `request` in chunks. Raise as soon as it is known to exceed `limit` bytes."""
    size_error = PaizhuoError(f"the request is larger than the limit of {limit:,} bytes", "too_large")
    if int(request.headers.get("content-length", 0)) > limit:
        raise size_error
    size = 0
    try:
        async for chunk in request.stream():
            size += len(chunk)
            if size > limit:
                raise size_error
            yield chunk
    except ClientDisconnect:
        raise PaizhuoError("the client disconnected before the request body was complete", "bad_message") from None


async def read_json_body[T](request: Request, message_type: TypeForm[T]) -> T:
    body: T = decode_message(
        b"".join([chunk async for chunk in stream_body(request, limits.MAX_BODY_BYTES)]), message_type
    )
    return body


def create_json_response(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")


def serialize_error(error: PaizhuoError) -> dict[str, Any]:
    return {"error": {"code": error.code, "message": str(error), "chinese": error.chinese}}


def create_error_response(error: PaizhuoError) -> Response:
    return create_json_response(serialize_error(error), _HTTP_STATUSES.get(error.code, 400))
