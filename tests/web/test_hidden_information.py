"""Nothing that a seat is sent tells it of another seat's cards."""

import json
import re
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from paizhuo import doudizhu, games
from paizhuo.core.cards import CARD_RANKS, DECK, RANK_NAMES
from tests.web.server_client import CARD, play_one_move, start_next_deal


def load_game_from_database(server, seat):
    """The deal in play, hidden cards and all, from the server's database."""
    with closing(sqlite3.connect(server.directory / "tables.sqlite")) as database:
        key = seat.table, seat.state["deal"]
        (setup,) = database.execute("SELECT setup FROM deals WHERE table_id = ? AND deal = ?", key).fetchone()
        moves = database.execute("SELECT action FROM moves WHERE table_id = ? AND deal = ? ORDER BY step", key)
        return games.restore_game(seat.state["game"], json.loads(setup), [action for (action,) in moves])


def find_leaked_cards(message, game, seat):
    """The cards in a message that the seat may not know. The card counter is checked, then set aside."""
    hand, facts = game.hand(seat), game.facts()
    message = json.loads(json.dumps(message))
    if scene := message.get("state", {}).get("scene"):
        assert scene["hand"] == list(hand)
        face_down = game.kitty if game.phase == "bidding" else ()
        others = [card for other in range(game.seats) if other != seat for card in game.hand(other)]
        if game.phase != "tribute":
            counted = {rank: count for rank, count in scene["unseen"] if count}
            assert counted == Counter(RANK_NAMES[CARD_RANKS[card]] for card in (*others, *face_down))
        del scene["unseen"]
        if "partner_hand" in scene:
            assert not hand and scene.pop("partner_hand") == list(game.hand((seat + 2) % 4))
    public = {*(card for turn in game.history for card in turn.cards), *facts.get("kitty", ()), facts.get("wild")}
    return set(CARD.findall(json.dumps(message, ensure_ascii=False))) - {*hand, *public}


@pytest.mark.parametrize("name", games.GAME_NAMES)
def test_no_message_contains_hidden_card_or_seed(server, name):
    deals = 2  # the second round of GuanDan has tribute
    seats, seeds, searched = server.create_full_table(name), set(), 0
    for _ in range(deals):
        game = load_game_from_database(server, seats[0])
        seeds.add(game.setup["seed"])
        while True:
            out_of_turn_seat = seats[game.current_player - 1]
            if len(game.history) % 8 == 0:
                out_of_turn_seat.send_request("check", cards=out_of_turn_seat.scene["hand"][:2])
                for kind in ("hints", "arrange", "flushes", "log"):
                    out_of_turn_seat.send_request(kind)
                assert "error" in out_of_turn_seat.submit_action("pass")
            for number, seat in enumerate(seats):
                for message in seat.received_messages:
                    if message.get("state", {}).get("deal", seat.state["deal"]) == seat.state["deal"]:
                        assert not find_leaked_cards(message, game, number)
                    text = json.dumps(message, ensure_ascii=False).replace(seat.table, "")
                    assert not re.search(r"\d{7}|seed", text), "a seed, or a kernel's packed cards"
                    assert not any(other.token in text for other in seats)
                    searched += 1
                seat.received_messages.clear()
            if game.finished:
                break
            mover = seats[game.current_player]
            play_one_move(seats)
            game = load_game_from_database(server, mover)
        start_next_deal(seats)
    assert len(seeds) == deals
    assert searched > 25 * deals


def test_leak_detector_finds_planted_leak():
    game = doudizhu.Game(seed=1)
    assert find_leaked_cards({"error": {"message": f"it holds {game.hand(1)[0]}"}}, game, 0) == {game.hand(1)[0]}
    assert find_leaked_cards({"answer": [game.kitty]}, game, 0) == set(game.kitty)


def test_messages_are_independent_of_hidden_cards(server):
    first, second, third = doudizhu.Game(seed=5, opening=False).hands
    transcripts = []
    for others in ((second, third), (third, second)):
        game = doudizhu.Game.from_deal([first, *others], first[:3])
        seat = server.open_table("doudizhu", position=server.upload_position(game))
        for card in DECK:
            seat.send_request("check", cards=[card])
        for kind in ("hints", "arrange", "log"):
            seat.send_request(kind)
        transcripts.append(json.dumps(seat.received_messages).replace(seat.table, ""))
    assert transcripts[0] == transcripts[1]


def test_out_of_turn_selection_does_not_query_current_hand(server):
    mover, waiting, _ = server.create_full_table("doudizhu")
    mover.play_move()
    replies = [waiting.send_request("check", cards=[card]) for card in mover.scene["hand"]]
    assert {reply["error"]["code"] for reply in replies} == {"not_in_hand"}
    assert waiting.send_request("check", cards=waiting.scene["hand"][:1])["answer"]["readings"][0]["kind"] == "single"


def test_live_deal_is_not_available_as_record(server):
    seat = server.open_table("guandan")
    for finished in range(2):
        live = f"api/records/{seat.table}/1/{finished + 1}"
        position = {"source": seat.table, "record": 1, "round": finished + 1, "step": 0, "seat": 1}
        assert server.http.get(live).status_code == 404
        assert server.http.get(f"{live}/review").status_code == 404
        assert server.http.post("api/tables", json={"game": "guandan", "position": position}).status_code == 404
        download = server.http.get(f"api/records/{seat.table}/1/kscb")
        if finished:
            assert download.json()["round_count"] == 1
        else:
            assert download.status_code == 404
            seat.play_until_finished()
            assert server.http.get(live).status_code == 200
            start_next_deal([seat])
            seat.has_turn()
            seat.play_move()


@pytest.mark.parametrize("name", games.GAME_NAMES)
def test_player_who_waits_for_next_deal_sees_only_public_cards(server, name):
    host = server.open_table(name, friends=True)
    start_next_deal([host])
    host.has_turn()
    guest, game = server.join_table(host.table), load_game_from_database(server, host)
    for seat in (2, 1):
        assert "answer" in guest.send_request("sit", seat=seat)
        for kind, fields in {
            "hints": {},
            "arrange": {},
            "flushes": {},
            "check": {"cards": game.hand(seat)[:1]},
        }.items():
            assert guest.send_request(kind, **fields)["error"]["code"] == "wrong_phase"
    public_cards = {*(card for turn in game.history for card in turn.cards), game.facts().get("wild")}
    assert set(CARD.findall(json.dumps(guest.received_messages, ensure_ascii=False))) <= public_cards
    assert guest.scene["watching"] and guest.scene["unseen"] is None


def test_opponent_moves_are_shown_identically_for_different_hidden_cards(server):
    landlord_hand, second, third = doudizhu.Game(seed=5, opening=False).hands
    transcripts = []
    for others in ((second, third), (third, second)):
        game = doudizhu.Game.from_deal([landlord_hand, *others], landlord_hand[:3])
        game.play([min(landlord_hand, key=CARD_RANKS.get)])
        game.play("pass")
        game.play("pass")
        seat = server.open_table("doudizhu", position=server.upload_position(game, step=3))
        assert [turn["kind"] for turn in seat.send_request("log")["answer"]] == ["single", "pass", "pass"]
        transcripts.append(json.dumps(seat.received_messages).replace(seat.table, ""))
    assert transcripts[0] == transcripts[1]
