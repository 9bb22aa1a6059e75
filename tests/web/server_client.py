"""A real server on a free loopback port, and a seat's socket, as a program would use them."""

import json
import re
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import httpx
from websockets.sync.client import connect

from paizhuo import agents, records

ROOT = Path(__file__).resolve().parents[2]
TIMEOUT_SECONDS = 240  # seconds: a first run compiles
CARD = re.compile("[♣♦♥♠](?:10|[2-9JQKA])|[大小]王")


def build_serve_command(directory, port=0, *options):
    return [sys.executable, "-m", "paizhuo", "serve", "--port", str(port), "--data", str(directory), *options]


class ServerClient:
    def __init__(self, directory, *options):
        self.directory, self.options, self.port, self.sockets = directory, options, 0, ExitStack()
        self.start()

    def start(self):
        """Start, on the same port and directory as before."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        self.process = subprocess.Popen(
            build_serve_command(self.directory, self.port, *self.options), cwd=ROOT, **pipes
        )
        self.url = self.process.stdout.readline().strip()
        assert self.url, self.process.stderr.read()
        self.http = httpx.Client(base_url=self.url, timeout=TIMEOUT_SECONDS, trust_env=False)
        self.port = self.http.base_url.port

    def stop(self, kill=False):
        """Stop, and return what was written to stderr. That pipe ends only once every worker has too."""
        self.process.kill() if kill else self.process.terminate()
        messages = self.process.communicate(timeout=TIMEOUT_SECONDS)[1]
        self.sockets.close()
        self.http.close()
        return messages

    def get(self, path):
        return self.http.get(f"api/{path}").raise_for_status().json()

    def post(self, path, **fields):
        return self.http.post(f"api/{path}", json=fields).raise_for_status().json()

    def open_table(self, game, **options):
        return SeatClient(self, **self.post("tables", **{"game": game, "agent": "rule", "pace": "instant", **options}))

    def join_table(self, table, name=""):
        return SeatClient(self, **self.post(f"tables/{table}/seats", name=name))

    def create_full_table(self, game, **options):
        """A person in every seat, with the cards dealt."""
        host = self.open_table(game, friends=True, **options)
        seats = [host, *(self.join_table(host.table) for _ in host.state["players"][1:])]
        start_next_deal(seats)
        return seats

    def upload_file(self, content):
        return self.http.post("api/uploads", content=content).raise_for_status().json()["source"]

    def upload_position(self, game, step=0, seat=0):
        """A position from which to play on, in a game that the test has built."""
        line = json.dumps(records.to_record(play_to_end(game), "GIVEN"))
        return {"source": self.upload_file(line), "record": 1, "round": 1, "step": step, "seat": seat}

    def open_socket(self, table, **options):
        address = f"ws{self.url.removeprefix('http')}api/tables/{table}/socket"
        return self.sockets.enter_context(connect(address, proxy=None, max_queue=None, close_timeout=1, **options))


class SeatClient:
    def __init__(self, server, table, token):
        self.server, self.table, self.token = server, table, token
        self.received_messages = []
        self.connect()

    def connect(self):
        self.socket, self.state = self.server.open_socket(self.table), None
        self.socket.send(json.dumps({"token": self.token}))
        self.wait_until(lambda: self.state)

    @property
    def scene(self):
        return self.state["scene"]

    def receive_message(self):
        message = json.loads(self.socket.recv(TIMEOUT_SECONDS))
        self.received_messages += [message] * bool(message)  # a heartbeat is empty
        self.state = message.get("state", self.state)
        return message

    def wait_until(self, condition):
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not condition():
            assert time.monotonic() < deadline
            self.receive_message()

    def send_request(self, kind, **fields):
        """The server's reply: an `answer` or an `error`."""
        self.socket.send(json.dumps({"type": kind, "id": 1, **fields}))
        while "id" not in (message := self.receive_message()):
            pass
        return message

    def submit_action(self, action):
        return self.send_request("act", deal=self.state["deal"], step=self.scene["step"], action=action)

    def has_turn(self):
        """Wait for this seat's turn, and return False if the deal ends first."""
        self.wait_until(lambda: self.scene["options"] or self.scene["phase"] == "finished")
        return self.scene["phase"] != "finished"

    def play_move(self):
        """Bid the most, or play the first hint, and wait to see it made."""
        step = self.scene["step"]
        choices = self.scene["options"]["bids"][::-1] or self.send_request("hints")["answer"]
        assert self.submit_action(choices[0]["action"] if choices else "pass") == {"id": 1, "answer": None}
        self.wait_until(lambda: self.scene["step"] > step)

    def play_until_finished(self):
        while self.has_turn():
            self.play_move()


def start_next_deal(seats):
    deal = seats[0].state["deal"]
    for seat in seats:
        seat.send_request("ready", deal=deal)
    for seat in seats:
        seat.wait_until(lambda seat=seat: seat.state["deal"] > deal)


def play_one_move(seats):
    """Move for whoever has the turn at a full table, and wait until every seat has seen it."""
    mover = seats[seats[0].scene["current"]]
    mover.play_move()
    for seat in seats:
        seat.wait_until(lambda seat=seat: seat.scene["step"] == mover.scene["step"])


def play_to_end(game):
    """A copy of a game, finished by random moves."""
    game, agent = game.copy(), agents.load(game.name, "random")
    while not game.finished:
        game.play(agent.act(game.view(game.current_player)))
    return game
