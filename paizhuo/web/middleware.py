"""ASGI middleware: Host, Origin and rate checks on every request, and security headers on every response."""

import re
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from paizhuo.core.errors import PaizhuoError
from paizhuo.web import limits
from paizhuo.web.messages import create_error_response

_HOST_PATTERN = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d+)?")
_MAX_TRACKED_ADDRESSES = 4096
_SECURITY_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),
]


class SecurityMiddleware:
    """Rejects cross-site requests (Origin), DNS rebinding (Host), and requests above the rate limit."""

    def __init__(self, app: ASGIApp, allowed_hosts: Iterable[str], is_public: bool) -> None:
        """A Host may be one of `allowed_hosts`, a loopback address, or any IP address if `is_public`."""
        self._app = app
        self._allowed_hosts = {"localhost", *(name.lower() for name in allowed_hosts)}
        self._is_public = is_public
        self._get_token_bucket = lru_cache(_MAX_TRACKED_ADDRESSES)(
            lambda address: limits.TokenBucket(*limits.REQUEST_RATE)
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_SECURITY_HEADERS]
            await send(message)

        try:
            if scope["type"] != "lifespan":
                self._check_headers(Headers(scope=scope))
                self._get_token_bucket(scope["client"] and scope["client"][0]).consume_token()
        except PaizhuoError as error:
            if scope["type"] == "websocket":
                await send({"type": "websocket.close"})
            else:
                await create_error_response(error)(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive, send_with_headers)

    def _check_headers(self, headers: Headers) -> None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        match = _HOST_PATTERN.fullmatch(host)
        if not match or not self._is_allowed_host(match["address"] or match["name"]):
            raise PaizhuoError(f"host {host!r} is not allowed; add it with --allow-host", "forbidden")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise PaizhuoError(f"origin {origin!r} is not allowed to use this server", "forbidden")

    def _is_allowed_host(self, name: str) -> bool:
        try:
            return name in self._allowed_hosts or ip_address(name).is_loopback or self._is_public
        except ValueError:
            return False
