"""Seats, scores and the clock at a table of several people."""

import secrets
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed

from paizhuo.web import limits
from tests.web.server_client import SeatClient, start_next_deal


def finish_on_autoplay(*seats):
    for seat in seats:
        seat.send_request("autoplay", on=True)
    for seat in seats:
        seat.wait_until(lambda seat=seat: seat.scene["phase"] == "finished")
        seat.send_request("autoplay", on=False)


def get_totals(seat):
    return [player["total"] for player in seat.state["players"]]


def test_repeated_request_makes_one_table_and_takes_one_seat(server):
    host_token, guest_token = secrets.token_hex(32), secrets.token_hex(32)
    with ThreadPoolExecutor() as pool:
        [table] = set(
            pool.map(lambda _: server.post("tables", game="guandan", friends=True, token=host_token)["table"], range(3))
        )
        list(pool.map(lambda _: server.post(f"tables/{table}/seats", token=guest_token), range(3)))
    assert [person["seat"] for person in SeatClient(server, table, host_token).state["people"]] == [0, 1]


def test_late_ready_does_not_count_for_the_next_deal(server):
    seat = server.open_table("doudizhu")
    finish_on_autoplay(seat)
    seat.send_request("ready", deal=0)
    seat.send_request("say", phrase="tea")
    seat.wait_until(lambda: seat.state["me"]["phrase"])
    assert (seat.state["deal"], seat.state["me"]["ready"]) == (1, False)


@pytest.mark.parametrize("is_connected", [True, False])
def test_clock_puts_idle_player_on_autoplay(server, is_connected):
    idle, second, _ = server.create_full_table("doudizhu", turn_seconds=1)
    assert 0 < second.state["clock"] <= 1
    if not is_connected:
        idle.socket.close()
    second.wait_until(lambda: second.scene["step"] >= 1)
    assert second.state["players"][0]["autoplay"]


def test_clock_does_not_run_for_a_lone_player_or_before_the_first_deal(server):
    lone = server.open_table("doudizhu", turn_seconds=1)
    host = server.open_table("doudizhu", friends=True, turn_seconds=1)
    guest = server.join_table(host.table)
    host.socket.close()
    guest.send_request("ready", deal=0)
    time.sleep(2.5)
    assert lone.send_request("log")["answer"] == [] and lone.state["clock"] is None
    assert guest.send_request("log")["error"]["code"] == "wrong_phase"
    assert "answer" in guest.send_request("unseat", number=1)
    guest.wait_until(lambda: guest.scene)
    assert guest.state["me"]["host"]


def test_idle_player_does_not_block_the_next_deal(server):
    host = server.open_table("doudizhu", friends=True)
    guest = server.join_table(host.table)
    start_next_deal([host, guest])
    finish_on_autoplay(host, guest)
    assert guest.send_request("configure", agent="rule", pace="fast", turn_seconds=1)["error"]["code"] == "not_host"
    assert host.send_request("configure", agent="net.safetensors", pace="fast", turn_seconds=1)["error"]
    host.send_request("configure", agent="random", pace="instant", turn_seconds=1)
    start_next_deal([host])
    assert (host.state["agent"], host.state["players"][1]["autoplay"]) == ("random", True)


def test_autoplay_continues_into_the_next_round(server):
    seat = server.open_table("guandan")
    seat.send_request("autoplay", on=True)
    seat.wait_until(lambda: seat.state["round"] == 2 and seat.scene["phase"] == "finished")
    assert seat.state["me"]["autoplay"]


def test_scores_follow_the_person_across_seats_and_a_restart(own_server):
    host = own_server.open_table("doudizhu")
    assert not own_server.get(f"tables/{host.table}")["has_free_seat"]
    host.send_request("invite")
    guest = own_server.join_table(host.table, "late")
    finish_on_autoplay(host)
    first_scores = host.scene["scores"]
    start_next_deal([host, guest])
    assert get_totals(guest) == [first_scores[0], 0, first_scores[2]]
    finish_on_autoplay(host, guest)
    guest_total = guest.scene["scores"][1]

    assert guest.send_request("unseat", number=1)["error"]["code"] == "not_host"
    host.send_request("unseat", number=2)
    with pytest.raises(ConnectionClosed, match="forbidden"):
        guest.wait_until(lambda: False)
    newcomer = own_server.join_table(host.table, "new")
    own_server.post(f"tables/{host.table}/seats", token=guest.token, name="back")
    own_server.stop(kill=True)
    own_server.start()
    for seat in (host, guest, newcomer):
        seat.connect()
    start_next_deal([host, guest, newcomer])
    assert [player["name"] for player in host.state["players"]] == ["", "new", "back"]
    assert get_totals(host)[1:] == [0, guest_total]
    [summary] = own_server.post("tables/summaries", tokens={host.table: guest.token})
    assert (summary["deals"], summary["total"]) == (1, guest_total)
    assert own_server.get(f"records/{host.table}/1/1")["players"] == ["", "", ""]


def test_agent_finishes_the_hand_of_a_player_who_leaves(server):
    leaver, second, _ = server.create_full_table("doudizhu")
    second.send_request("say", phrase="hurry")
    leaver.socket.send('{"type": "unseat", "id": 1, "number": 1}')
    second.wait_until(lambda: second.scene["step"] == 1)
    assert second.state["me"]["host"] and server.get(f"tables/{second.table}")["has_free_seat"]


def test_table_is_erased_when_its_last_player_deletes_it(server):
    seats = server.create_full_table("doudizhu")
    table = seats[0].table
    server.post(f"tables/{table}/deletion", token="guess")
    for seat in seats:
        assert server.http.get(f"api/tables/{table}").status_code == 200
        server.post(f"tables/{table}/deletion", token=seat.token)
        assert server.post("tables/summaries", tokens={table: seat.token}) == []
    server.sockets.close()
    assert server.http.get(f"api/tables/{table}").status_code == 404


def test_phrases_come_from_the_fixed_list_at_a_limited_rate(server):
    seat = server.open_table("doudizhu")
    replies = [seat.send_request("say", phrase="clap") for _ in range(limits.PHRASE_RATE[0] + 3)]
    assert "answer" in replies[0] and replies[-1]["error"]["code"] == "too_fast"
    with pytest.raises(ConnectionClosed, match="bad_message"):
        seat.send_request("say", phrase="any text")
