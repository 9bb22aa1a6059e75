"""Host, Origin, tokens, limits and malformed messages."""

import asyncio
import gzip
import json

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed, InvalidStatus

from paizhuo.core.errors import PaizhuoError
from paizhuo.web import limits, mahjong_analysis, messages, uploads
from paizhuo.web.app import create_app
from tests.web.server_client import TIMEOUT_SECONDS


def post_in_process(app, *paths, host="localhost"):
    """Post a new table to each path of an app that has no socket, and return the last answer."""

    async def post_requests():
        client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost/api/")
        async with app.router.lifespan_context(app), client:
            return [await client.post(path, json={"game": "doudizhu"}, headers={"host": host}) for path in paths]

    *earlier, last = asyncio.run(post_requests())
    assert all(answer.is_success for answer in earlier)
    return last


def receive_close_frame(socket):
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            socket.recv(TIMEOUT_SECONDS)
    return closed.value.rcvd


def test_listens_on_loopback_with_content_security_policy(server):
    assert server.url == f"http://127.0.0.1:{server.port}/"
    assert "default-src 'self'" in server.http.get("").headers["content-security-policy"]


@pytest.mark.parametrize(
    ("public", "host", "status"),
    [
        (False, "localhost:1", 200),
        (False, "[::1]:1", 200),
        (False, "Table.Example", 200),
        (False, "other.example", 403),
        (False, "localhost.other.example", 403),
        (False, "localhost@other.example", 403),
        (False, "192.0.2.1", 403),
        (False, "", 403),
        (True, "192.0.2.1:1", 200),
        (True, "other.example", 403),
    ],
)
def test_host_header_validation(tmp_path, public, host, status):
    assert post_in_process(create_app(tmp_path, ["table.example"], public), "tables", host=host).status_code == status


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1"])
def test_rejects_foreign_origin(server, origin):
    assert server.http.post("api/tables", json={"game": "doudizhu"}, headers={"origin": origin}).status_code == 403
    with pytest.raises(InvalidStatus, match="403"):
        server.open_socket(server.open_table("doudizhu").table, origin=origin)


def test_seat_requires_token_and_stores_only_its_hash(server):
    seat, other = server.open_table("doudizhu"), server.open_table("doudizhu")
    for table, token, reason in ((seat.table, other.token, "forbidden"), ("none", seat.token, "not_found")):
        socket = server.open_socket(table)
        socket.send(json.dumps({"token": token}))
        assert receive_close_frame(socket).reason == reason
    assert len(seat.token) >= 43
    assert not any(seat.token.encode() in path.read_bytes() for path in server.directory.glob("tables.*"))


@pytest.mark.parametrize(
    "text", ["", "[]", '{"type": "act", "id": 1}', '{"type": "sit", "id": 1, "seat": -1}', "[" * 4000]
)
def test_malformed_message_closes_only_its_socket(server, text):
    seat = server.open_table("doudizhu")
    seat.socket.send(text)
    assert receive_close_frame(seat.socket).reason == "bad_message"
    seat.connect()
    assert seat.scene["step"] == 0


def test_socket_limits(server):
    seat = server.open_table("doudizhu")
    seat.socket.send(" " * (limits.MAX_MESSAGE_BYTES + 1))
    assert receive_close_frame(seat.socket).code == 1009
    seat.connect()
    with pytest.raises(ConnectionClosed, match="too_fast"):
        for _ in range(20 * limits.MESSAGE_RATE[0]):
            seat.send_request("log")
    with pytest.raises(ConnectionClosed, match="many_windows"):
        for _ in range(limits.MAX_SOCKETS_PER_SEAT + 1):
            seat.connect()


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"game": "go"}, 400, "no game 'go'"),
        ({"game": "doudizhu", "agent": "weights.safetensors"}, 400, "no agent"),
        ({"game": "doudizhu", "name": "名" * (limits.MAX_NAME_LENGTH + 1)}, 400, "$.name"),
        ({"game": "doudizhu", "name": "\ud800"}, 400, "cannot decode"),
        ({"game": "x" * limits.MAX_BODY_BYTES}, 413, "limit"),
    ],
)
def test_rejects_invalid_table_with_cause(server, body, status, cause):
    answer = server.http.post("api/tables", content=iter([json.dumps(body).encode()]))
    assert answer.status_code == status
    assert cause in answer.json()["error"]["message"]


@pytest.mark.parametrize(
    ("limit", "path", "code"),
    [
        (("MAX_STORED_TABLES", 1), "tables", "server_full"),
        (("TABLE_RATE", (1, 0.001)), "tables", "too_fast"),
        (("REQUEST_RATE", (1, 0.001)), "tables", "too_fast"),
        (("MAX_LIVE_TABLES", 0), "tables/any/seats", "server_full"),
        (("MAX_UPLOAD_BYTES", 5), "uploads", "too_large"),
        (("MAX_CONCURRENT_UPLOADS", 0), "uploads", "too_fast"),
    ],
)
def test_request_limits(tmp_path, monkeypatch, limit, path, code):
    monkeypatch.setattr(limits, *limit)
    assert post_in_process(create_app(tmp_path), "tables", path).json()["error"]["code"] == code


@pytest.mark.parametrize(("filler", "cause"), [(b" ", "decompresses to more"), (b"\n", "lines")])
def test_rejects_decompression_bomb(tmp_path, filler, cause):
    member = gzip.compress(filler * (1 << 24))
    (tmp_path / "upload").write_bytes(member * (2 * limits.MAX_DECOMPRESSED_BYTES >> 24))
    with pytest.raises(PaizhuoError, match=cause):
        uploads.build_index(tmp_path / "upload", tmp_path / "index")
    assert not (tmp_path / "index").exists()


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.text('0123456789mpsz[]万东 "{}:,', max_size=30))
def test_fuzzed_text_is_parsed_or_rejected(text):
    for read in (
        lambda: mahjong_analysis.analyze_request(messages.MahjongHand(text, text[:4])),
        lambda: messages.decode_message(text, messages.SeatRequest),
    ):
        try:
            assert {"analysis", "error"} & read().keys()
        except PaizhuoError as error:
            assert error.code in ("bad_notation", "bad_message")
