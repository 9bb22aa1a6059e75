"""A stand-in for an OpenAI-compatible endpoint, on a loopback port."""

import json
import re
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

API_KEY = "sk-test-secret"


def get_first_listed_move(messages):
    return re.split(": |：", messages[1]["content"].splitlines()[-1])[1].split(", ")[0]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request, server = json.loads(self.rfile.read(int(self.headers["content-length"]))), self.server
        with server.lock:
            server.requests.append(request)
            server.active_count += 1
            server.max_active_count = max(server.max_active_count, server.active_count)
            action = server.script.pop(0) if server.script else server.default_action
        if isinstance(action, float):
            time.sleep(action)
        status, message = (
            200,
            {"content": action if isinstance(action, str) else get_first_listed_move(request["messages"])},
        )
        body = {"choices": [{"message": action if isinstance(action, dict) else message}]}
        body["usage"] = {"prompt_tokens": 100, "completion_tokens": 3}
        if isinstance(action, int):
            status, body = action, {"error": {"message": f"failed for {API_KEY} at {self.headers['host']}"}}
        with server.lock:
            server.active_count -= 1
        with suppress(OSError):
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.send_header("retry-after-ms", "1")
            self.end_headers()
            self.wfile.write(action if isinstance(action, bytes) else json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def serve_llm(monkeypatch):
    """Yield the server, and set the environment to use it.

    Each request takes the next item of `script`, or else `default_action`: a reply, a message, a raw body,
    an HTTP status, a delay in seconds, or None for the first listed move.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        vars(server).update(lock=threading.Lock(), requests=[], script=[], default_action=None)
        server.active_count = server.max_active_count = 0
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", API_KEY)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.setenv(name, "127.0.0.1")
        yield server
        server.shutdown()
