"""One seat's WebSocket: it sends the table's state, and receives the seat's requests."""

import asyncio
from contextlib import suppress

import msgspec
from starlette.websockets import WebSocket, WebSocketDisconnect

from paizhuo.core.errors import PaizhuoError
from paizhuo.web import limits, messages
from paizhuo.web.live_table import LiveTable
from paizhuo.web.seat_requests import handle_request
from paizhuo.web.snapshot import Json
from paizhuo.web.table_registry import TableRegistry

FATAL_CLOSE_CODE = 4000  # tells the client not to reconnect; the close reason is the error's code
HEARTBEAT_SECONDS = 1.5  # an empty message follows this much silence


async def handle_websocket(socket: WebSocket, table_registry: TableRegistry, table_id: str) -> None:
    """Serve `socket` until it closes. Its first message holds the seat's token."""
    await socket.accept()
    with suppress(WebSocketDisconnect):
        try:
            handshake = messages.decode_message(
                await asyncio.wait_for(_receive_message(socket), limits.HANDSHAKE_TIMEOUT_SECONDS), messages.Handshake
            )
            async with table_registry.acquire_table(table_id) as live_table:
                await _run_session(socket, live_table, handshake.token)
        except TimeoutError:
            await socket.close()
        except PaizhuoError as error:
            await _close_socket(socket, error.code)


async def _run_session(socket: WebSocket, live_table: LiveTable, token: str) -> None:
    update_event, token_bucket = asyncio.Event(), limits.TokenBucket(*limits.MESSAGE_RATE)
    player = live_table.attach_connection(token, update_event)

    async def send_states() -> None:
        # Only the latest state is sent, so a slow client blocks no other and builds no queue.
        with suppress(WebSocketDisconnect):
            while True:
                with suppress(TimeoutError):
                    await asyncio.wait_for(update_event.wait(), HEARTBEAT_SECONDS)
                if player.seat is None:
                    return await _close_socket(socket, "forbidden")
                message = {"state": live_table.serialize_state(player)} if update_event.is_set() else {}
                update_event.clear()
                await _send_message(socket, message)

    sender = asyncio.create_task(send_states())
    try:
        while True:
            data = await _receive_message(socket)
            token_bucket.consume_token()
            request = messages.decode_message(data, messages.SeatRequest)
            try:
                reply = {"answer": await handle_request(live_table, player, request)}
            except PaizhuoError as error:
                reply = messages.serialize_error(error)
            await _send_message(socket, {"id": request.id, **reply})
    finally:
        sender.cancel()
        live_table.detach_connection(player, update_event)


async def _receive_message(socket: WebSocket) -> str | bytes:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    data: str | bytes = message.get("text") or message.get("bytes") or ""
    return data


async def _send_message(socket: WebSocket, content: Json) -> None:
    try:
        await socket.send_text(msgspec.json.encode(content).decode())
    except RuntimeError:  # raised by a send after the socket's other task has seen it close
        raise WebSocketDisconnect from None


async def _close_socket(socket: WebSocket, error_code: str) -> None:
    with suppress(RuntimeError):  # the socket's other task has closed it
        await socket.close(FATAL_CLOSE_CODE, error_code)
