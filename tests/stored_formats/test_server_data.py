"""A data directory written by commit 735a279: `tables.sqlite` version 1 and an upload index.

Each game has one table, with one finished and one unfinished deal. The Dou Dizhu bids are 2, 2, 1 and 2, 1.
"""

import json
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import httpx
import pytest
from websockets.sync.client import connect

from paizhuo import records
from paizhuo.web.store import Store

FIXTURE_DIRECTORY = Path(__file__).parent / "data" / "server_v1"
EXPECTED = json.loads((FIXTURE_DIRECTORY / "expected.json").read_text(encoding="utf-8"))
SERVE_COMMAND = [sys.executable, "-m", "paizhuo", "serve", "--port", "0", "--data"]
TIMEOUT_SECONDS = 240


@pytest.fixture
def data_directory(tmp_path):
    return shutil.copytree(FIXTURE_DIRECTORY, tmp_path / "data")


@contextmanager
def run_server(root, data_directory):
    with subprocess.Popen([*SERVE_COMMAND, data_directory], cwd=root, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            with httpx.Client(base_url=f"{url}api/", timeout=TIMEOUT_SECONDS, trust_env=False) as client:
                yield client
        finally:
            process.terminate()


class SeatClient:
    def __init__(self, stack, client, table_id, token):
        url = f"{client.base_url.copy_with(scheme='ws')}tables/{table_id}/socket"
        self.socket, self.state = stack.enter_context(connect(url, proxy=None, max_queue=None)), None
        self.socket.send(json.dumps({"token": token}))
        self.wait_until(lambda state: state)

    def receive_message(self):
        message = json.loads(self.socket.recv(TIMEOUT_SECONDS))
        self.state = message.get("state", self.state)
        return message

    def wait_until(self, predicate):
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not predicate(self.state):
            assert time.monotonic() < deadline
            self.receive_message()

    def send_request(self, request_type, **fields):
        self.socket.send(json.dumps({"type": request_type, "id": 1, **fields}))
        while "id" not in (message := self.receive_message()):
            pass
        assert "error" not in message
        return message["answer"]


def format_turns(turns):
    return [" ".join(map(str, [turn["seat"], turn["kind"], turn["key"], *turn["cards"]])) for turn in turns]


def query_database(data_directory, sql):
    with closing(sqlite3.connect(data_directory / "tables.sqlite")) as database:
        return database.execute(sql).fetchall()


def read_rules(data_directory):
    sql = "SELECT json_extract(setup, '$.rules') FROM deals JOIN tables ON id = table_id ORDER BY game, deal"
    return [rules for (rules,) in query_database(data_directory, sql)]


def test_finished_deals_are_listed_replayed_and_downloaded(root, data_directory, tmp_path):
    sources = [("doudizhu", "table"), ("doudizhu", "upload"), ("guandan", "table")]
    with run_server(root, data_directory) as client:
        tokens = {table["table"]: table["tokens"][0] for table in EXPECTED.values()}
        summaries = client.post("tables/summaries", json={"tokens": tokens}).json()
        assert {row["game"]: (row["deals"], row["total"]) for row in summaries} == {
            game_name: (1, table["totals"][0]) for game_name, table in EXPECTED.items()
        }
        for game_name, source_key in sources:
            source, expected = EXPECTED[game_name][source_key], EXPECTED[game_name]["finished"]
            assert [row["game"] for row in client.get(f"records/{source}").json()["records"]] == [game_name]
            replay = client.get(f"records/{source}/1/1").raise_for_status().json()
            assert [" ".join(hand) for hand in replay["scenes"][0]["hands"]] == expected["hands"]
            assert format_turns(replay["turns"]) == expected["turns"]
            assert replay["scenes"][-1]["scores"] == expected["scores"]

            (tmp_path / "download.jsonl").write_bytes(client.get(f"records/{source}/1/kscb").content)
            [record] = records.read(tmp_path / "download.jsonl")
            [game] = record.games
            assert (list(game.scores), len(game.history)) == (expected["scores"], len(expected["turns"]))
            assert game.rules == ("standard+free_bids" if game_name == "doudizhu" else "standard")

            position = {"source": source, "record": 1, "round": 1, "step": 4, "seat": 0}
            assert client.post("tables", json={"game": game_name, "position": position}).status_code == 200


@pytest.mark.parametrize("game_name", EXPECTED)
def test_unfinished_deal_resumes(root, data_directory, game_name):
    table, expected = EXPECTED[game_name], EXPECTED[game_name]["unfinished"]
    with run_server(root, data_directory) as client, ExitStack() as stack:
        seats = [SeatClient(stack, client, table["table"], token) for token in table["tokens"]]
        state = seats[expected["current"]].state
        assert [player["name"] for player in state["players"]] == table["names"]
        assert [player["total"] for player in state["players"]] == table["totals"]
        assert [" ".join(seat.state["scene"]["hand"]) for seat in seats] == expected["hands"]
        assert format_turns(seats[0].send_request("log")) == expected["turns"]
        assert [bid["key"] for bid in state["scene"]["options"]["bids"]] == (
            [0, 1, 2, 3] if game_name == "doudizhu" else []
        )
        for seat in seats:
            seat.send_request("autoplay", on=True)
        seats[0].wait_until(lambda state: state["scene"]["phase"] == "finished")
        assert format_turns(seats[0].send_request("log"))[: len(expected["turns"])] == expected["turns"]


def test_migrated_database_has_the_schema_of_a_new_one(data_directory, tmp_path):
    sql = "SELECT m.name, c.name, c.type, c.pk FROM sqlite_master m, pragma_table_info(m.name) c ORDER BY 1, c.cid"
    for directory in (data_directory, tmp_path):
        Store(directory / "tables.sqlite").close()
    assert query_database(data_directory, sql) == query_database(tmp_path, sql)


def test_restart_does_not_migrate_new_deals(root, data_directory):
    with run_server(root, data_directory) as client:
        client.post("tables", json={"game": "doudizhu"}).raise_for_status()
    with run_server(root, data_directory):
        assert sorted(read_rules(data_directory)) == ["standard"] * 3 + ["standard+free_bids"] * 2


def test_failed_migration_changes_nothing(root, data_directory):
    trigger = (
        "CREATE TRIGGER fail_second_deal AFTER UPDATE ON deals WHEN new.deal = 2 AND new.setup LIKE '%free_bids%'"
        " BEGIN SELECT raise(FAIL, 'simulated write error'); END"
    )
    query_database(data_directory, trigger)
    command = [*SERVE_COMMAND, data_directory]
    result = subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    assert (result.returncode, "simulated write error" in result.stderr) == (1, True)
    assert read_rules(data_directory) == ["standard"] * 4
    assert query_database(data_directory, "PRAGMA user_version") == [(1,)]

    query_database(data_directory, "DROP TRIGGER fail_second_deal")
    with run_server(root, data_directory):
        assert read_rules(data_directory) == ["standard+free_bids"] * 2 + ["standard"] * 2
