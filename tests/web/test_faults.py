"""A killed server, a full disk, a stuck or lost worker, and a friend who has gone."""

import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from paizhuo import games
from paizhuo.web.store import SCHEMA_VERSION
from tests.web.server_client import ROOT, TIMEOUT_SECONDS, build_serve_command, play_one_move


def test_killed_server_resumes_after_last_acknowledged_move(own_server):
    tables = [own_server.create_full_table(name) for name in games.GAME_NAMES]
    alone = own_server.open_table("doudizhu")
    alone.play_move()
    for seats in tables:
        for _ in range(3):
            play_one_move(seats)
    before = [seat.scene for seats in tables for seat in seats]
    last = tables[0][tables[0][0].scene["current"]]
    assert "answer" in last.submit_action("pass")
    own_server.stop(kill=True)

    own_server.start()
    for seat in (alone, *tables[0], *tables[1]):
        seat.connect()
    assert [seat.scene for seat in tables[1]] == before[3:]
    assert [seat.scene["hand"] for seat in tables[0]] == [scene["hand"] for scene in before[:3]]
    assert [turn["kind"] for turn in last.send_request("log")["answer"][3:]] == ["pass"]
    alone.play_until_finished()
    assert own_server.get(f"records/{alone.table}/1/1")["turns"][0]["text"] == "bid 3"


@pytest.mark.skipif(sys.platform != "linux", reason="it limits the file size of a running process")
def test_unsaved_move_is_not_applied(own_server):
    resource = pytest.importorskip("resource")
    seats = own_server.create_full_table("doudizhu")
    pid, unlimited = own_server.process.pid, resource.RLIM_INFINITY
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, unlimited))
    assert seats[0].submit_action("bid 3")["error"]["code"] == "not_saved"
    assert own_server.http.post("api/uploads", content=b"{}").json()["error"]["code"] == "not_saved"
    assert seats[1].send_request("log")["answer"] == []
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    play_one_move(seats)
    assert seats[1].scene["facts"]["landlord"] == 0


def test_stalled_worker_is_isolated_and_dead_worker_is_replaced(own_server):
    psutil = pytest.importorskip("psutil")
    stuck = own_server.open_table("doudizhu", agent="random")
    stuck.submit_action("bid 3")
    stuck.wait_until(lambda: stuck.scene["step"] == 1)
    stuck.submit_action(stuck.scene["hand"][0])
    stuck.wait_until(lambda: stuck.scene["step"] == 4)
    worker_pool = psutil.Process(own_server.process.pid).children()
    assert worker_pool
    for worker in worker_pool:
        worker.suspend()
    try:
        stuck.send_request("autoplay", on=True)
        other = own_server.open_table("doudizhu")
        other.send_request("autoplay", on=True)
        other.wait_until(lambda: other.scene["phase"] == "finished")
        stuck.send_request("log")
        assert stuck.scene["phase"] == "playing"
    finally:
        for worker in worker_pool:
            worker.kill()
    stuck.wait_until(lambda: stuck.scene["phase"] == "finished")


def get_startup_error(directory, port=0):
    done = subprocess.run(
        build_serve_command(directory, port), cwd=ROOT, capture_output=True, text=True, timeout=TIMEOUT_SECONDS
    )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    return done.stderr


def test_rejects_newer_or_corrupt_database_without_modifying_it(tmp_path):
    path = tmp_path / "tables.sqlite"
    with closing(sqlite3.connect(path)) as database:
        database.execute(f"PRAGMA user_version = {SCHEMA_VERSION + 1}")
    for content, cause in ((path.read_bytes(), "upgrade paizhuo"), (b"notes" * 99, "not a database")):
        path.write_bytes(content)
        assert cause in get_startup_error(tmp_path)
        assert path.read_bytes() == content


def test_error_for_uncreatable_data_directory_names_option(tmp_path):
    (tmp_path / "file").touch()
    assert "Not a directory; pass another directory to --data" in get_startup_error(tmp_path / "file" / "games")


def test_error_names_port_in_use(server, tmp_path):
    assert f"port {server.port}: Address already in use" in get_startup_error(tmp_path, server.port)


def test_sigint_exits_cleanly_with_connected_seat(own_server):
    own_server.open_table("doudizhu").send_request("arrange")
    own_server.process.send_signal(signal.SIGINT)
    assert own_server.process.wait(TIMEOUT_SECONDS) == 130
    assert [line for line in own_server.process.stderr if "compiling" not in line][1:] == ["paizhuo: interrupted\n"]


def test_sigint_during_upload_leaves_no_traceback_or_temporary_file(own_server):
    with socket.create_connection(("127.0.0.1", own_server.port)) as upload:
        upload.sendall(
            b"POST /api/uploads HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\nExpect: 100-continue\r\n\r\n"
        )
        assert b"100 Continue" in upload.recv(99)
        own_server.process.send_signal(signal.SIGINT)
        assert own_server.process.wait(TIMEOUT_SECONDS) == 130
    assert "Traceback" not in own_server.process.stderr.read()
    assert not list((own_server.directory / "uploads").iterdir())
