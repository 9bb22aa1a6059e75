"""Running the app under uvicorn."""

import asyncio
import gc
import logging
import os
import socket
from collections.abc import Callable, Sequence
from ipaddress import ip_address
from pathlib import Path

import uvicorn

from paizhuo.core.errors import PaizhuoError
from paizhuo.web import limits
from paizhuo.web.app import create_app

_SHUTDOWN_TIMEOUT_SECONDS = 2
_PING_SECONDS = 5  # a client that misses a ping is shown as away


def run_server(
    host: str,
    port: int,
    directory: Path,
    allowed_hosts: Sequence[str],
    on_listening: Callable[[str, bool], None],
    extra_agents: Sequence[str] = (),
) -> None:
    """Serve until interrupted. `on_listening` receives the URL, and whether other machines can connect."""
    with _create_listener(host, port) as listener:
        bound_address, port = ip_address(listener.getsockname()[0]), listener.getsockname()[1]
        is_public, hostname = not bound_address.is_loopback, socket.gethostname()
        app = create_app(
            directory,
            [host, *allowed_hosts, *([hostname, f"{hostname}.local"] if is_public else [])],
            is_public,
            extra_agents,
        )
        display_host = "localhost" if bound_address.is_unspecified else f"[{host}]" if ":" in host else host
        config = uvicorn.Config(
            app,
            # The default selects any installed third-party loop, and uvloop rejects the workers' `process_group`.
            loop="asyncio",
            log_level="warning",
            proxy_headers=False,
            ws_max_size=limits.MAX_MESSAGE_BYTES,
            ws_ping_interval=_PING_SECONDS,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=_SHUTDOWN_TIMEOUT_SECONDS,
        )
        logging.getLogger("uvicorn.error").addFilter(_is_not_cancellation)
        gc.freeze()  # else each full collection would pause every table to scan the imported modules
        on_listening(f"http://{display_host}:{port}/", is_public)
        uvicorn.Server(config).run([listener])


def _is_not_cancellation(log_record: logging.LogRecord) -> bool:
    """Filter out the tracebacks of requests that shutdown cancelled, which are not errors."""
    return not (log_record.exc_info and isinstance(log_record.exc_info[1], asyncio.CancelledError))


def _create_listener(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise PaizhuoError(f"cannot listen on {host} port {port}: {cause}; see --host and --port") from None
    # asyncio disables Nagle's algorithm only on sockets that it creates. Accepted sockets inherit this option.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
