"""Uploads, replays, reviews, downloads and playing on."""

import gzip
import json

import pytest

from paizhuo import doudizhu, games, guandan, records
from paizhuo.web import limits
from tests.web.server_client import play_to_end, start_next_deal


def generate_record_lines(count):
    game = play_to_end(doudizhu.Game(seed=2))
    return [json.dumps(records.to_record(game, f"GAME_{number}")) for number in range(count)]


@pytest.mark.parametrize("name", games.GAME_NAMES)
def test_finished_deal_replays_and_downloads_as_valid_record(server, tmp_path, name):
    seat = server.open_table(name, name="甲")
    seat.play_until_finished()
    deal = server.get(f"records/{seat.table}/1/1")
    assert deal["turns"] == seat.send_request("log")["answer"]
    assert deal["players"][0] == "甲"
    assert len(deal["scenes"]) == len(deal["turns"]) + 1
    assert deal["scenes"][-1]["hands"][0] == seat.scene["hand"]

    download = server.http.get(f"api/records/{seat.table}/1/kscb").content
    (tmp_path / "game.jsonl").write_bytes(download)
    [record] = records.read(tmp_path / "game.jsonl")
    assert record.problem is None
    assert list(record.games[0].scores) == seat.scene["scores"]
    assert seat.table.encode() not in download

    start_next_deal([seat])
    assert [row["record"] for row in server.get(f"records/{seat.table}")["records"]] == [1]


@pytest.mark.parametrize("name", games.GAME_NAMES)
def test_review_covers_every_turn_and_sorts_mistakes(server, name):
    game = play_to_end(games.create_game(name, seed=3, opening=False))
    deal_review = server.get(f"records/{server.upload_position(game)['source']}/1/1/review")
    reviews = deal_review["verdicts"]
    assert [sorted(turn_review["played"]["cards"]) for turn_review in reviews] == [
        sorted(turn.cards) for turn in game.history
    ]
    mistake_steps = [step for step, turn_review in enumerate(reviews) if turn_review["cost"]]
    disputed_steps = [step for step, turn_review in enumerate(reviews) if turn_review["place"]]
    assert sorted(deal_review["costliest"]) == mistake_steps
    assert set(mistake_steps) < set(disputed_steps)
    costs = [reviews[step]["cost"] for step in deal_review["costliest"]]
    assert costs == sorted(costs, reverse=True)
    assert costs[0] > 0


@pytest.mark.parametrize("name", games.GAME_NAMES)
def test_branching_starts_from_position(server, name):
    game = play_to_end(games.create_game(name, seed=4, opening=False))
    before = games.restore_game(name, game.setup, game.actions()[:9])
    position = server.upload_position(game, step=9, seat=before.current_player)
    seat = server.open_table(name, position=position)
    assert (seat.scene["step"], seat.scene["hand"]) == (9, list(before.hand(before.current_player)))
    seat.play_until_finished()
    for wrong in ({"step": len(game.history)}, {"seat": 4}):
        assert server.http.post("api/tables", json={"game": name, "position": position | wrong}).status_code == 400


def test_upload_listing_is_paginated_and_searchable(server):
    source = server.upload_file(gzip.compress("\n".join(generate_record_lines(130)).encode()))
    assert server.get(f"records/{source}?skip=100")["records"][-1] == {
        "record": 130,
        "id": "GAME_129",
        "game": "doudizhu",
    }
    assert server.get(f"records/{source}?search=game_12")["total"] == 11
    assert server.get(f"records/{source}?search=%25")["total"] == 0
    assert server.get(f"records/{source}/130/1")["id"] == "GAME_129"
    for missing in ("131/1", "1/2", "1/0", "x/1", f"{1 << 70}/1"):
        assert server.http.get(f"api/records/{source}/{missing}").status_code == 404


def test_invalid_line_reports_cause_without_affecting_others(server):
    good, bad = generate_record_lines(2)
    source = server.upload_file(f"\ufeff{good}\r\n\r\n{bad[:-40]}\r\n".encode())
    assert server.get(f"records/{source}/1/1")["id"] == "GAME_0"
    assert (
        ":3: the line is not one whole JSON" in server.http.get(f"api/records/{source}/3/1").json()["error"]["message"]
    )


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (b"a,b\n1,2\n", "line 1"), (b"\x1f\x8b\x08", "damaged")]
)
def test_rejects_file_without_records(server, content, cause):
    assert cause in server.http.post("api/uploads", content=content).json()["error"]["message"]


def test_only_newest_uploads_are_kept(server):
    [line] = generate_record_lines(1)
    sources = [server.upload_file(line) for _ in range(limits.MAX_UPLOADS + 1)]
    assert [server.http.get(f"api/records/{source}").status_code for source in sources[:2]] == [404, 200]
    assert len(list((server.directory / "uploads").iterdir())) == limits.MAX_UPLOADS


@pytest.mark.parametrize("file", ["doudizhu_games", "guandan_matches", "guandan_rounds"])
def test_human_records_replay_to_end(server, shared, file):
    source = server.upload_file((shared / "kscb" / f"{file}.jsonl").read_bytes())
    for row in server.get(f"records/{source}")["records"][:8]:
        rounds = server.get(f"records/{source}/{row['record']}/1")["rounds"]
        assert server.get(f"records/{source}/{row['record']}/{rounds}")["scenes"][-1]["phase"] == "finished"


def test_each_guandan_match_is_one_record(server, tmp_path):
    at_ace = guandan.Game.from_deal(guandan.Game(seed=1).hands, level="A")
    seat = server.open_table("guandan", position=server.upload_position(at_ace))
    seat.send_request("autoplay", on=True)
    while seat.state["record"] == 1:
        seat.wait_until(lambda: seat.scene["phase"] == "finished")
        rounds, winner = seat.state["round"], seat.scene["facts"]["match_winner"]
        start_next_deal([seat])
    assert winner in (0, 1)
    assert (seat.state["round"], seat.scene["facts"]["levels"]) == (1, ["2", "2"])
    (tmp_path / "match.jsonl").write_bytes(server.http.get(f"api/records/{seat.table}/1/kscb").content)
    [record] = records.read(tmp_path / "match.jsonl")
    assert (record.problem, len(record.rounds)) == (None, rounds)


def test_download_has_player_names_and_record_id(server):
    seats = server.create_full_table("doudizhu", name="P2")
    for seat in seats:
        seat.send_request("autoplay", on=True)
    seats[0].wait_until(lambda: seats[0].scene["phase"] == "finished")
    download = server.http.get(f"api/records/{seats[0].table}/1/kscb")
    assert f'filename="{download.json()["sample_id"]}.jsonl"' in download.headers["content-disposition"]
    assert server.get(f"records/{server.upload_file(download.content)}/1/1")["players"] == ["P2", "P2#2", "P3"]


def test_listing_reports_truncation_and_unreadable_lines(server):
    lines = generate_record_lines(40)
    lines[2] = lines[2][:50]
    content = gzip.compress("\n".join(lines).encode(), compresslevel=0)
    listing = server.get(f"records/{server.upload_file(content[: len(content) // 2])}")
    assert (listing["unreadable_count"], listing["unreadable_lines"]) == (1, [3])
    assert listing["total"] == listing["cut_at_line"] - 2 < 30


def test_invalid_round_leaves_other_rounds_of_match_open(server, shared):
    match = json.loads((shared / "kscb" / "guandan_matches.jsonl").read_bytes().splitlines()[0])
    intact_source = server.upload_file(json.dumps(match))
    del match["rounds"][2]["events"][-5:]
    source = server.upload_file(json.dumps(match))
    assert server.http.get(f"api/records/{source}/1/3").json()["error"]["code"] == "bad_record"
    for number in (1, 2, 4, 5):
        assert (
            server.get(f"records/{source}/1/{number}")["turns"]
            == server.get(f"records/{intact_source}/1/{number}")["turns"]
        )
    assert [index for index, row in enumerate(server.get(f"records/{source}/1/sheet")) if row is None] == [2]
    [row] = server.get(f"records/{source}?search={match['rounds'][3]['sample_id'].lower()}")["records"]
    assert (row["record"], row["round"]) == (1, 4)
