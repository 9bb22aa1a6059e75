"""Playing over a seat's socket."""

import math
from collections import Counter

import pytest

from paizhuo import agents, doudizhu, games, guandan
from paizhuo.core.cards import CARD_RANKS
from paizhuo.web import agent_jobs
from paizhuo.web.snapshot import Snapshot, serialize_turn
from tests.web.server_client import play_one_move, play_to_end, start_next_deal


@pytest.mark.parametrize("name", games.GAME_NAMES)
def test_every_installed_agent_takes_its_turns(server, name):
    assert server.get("games")[name]["agents"] == list(agents.list_available_agents(name))
    for agent in agents.list_available_agents(name):
        seat = server.open_table(name, agent=agent)
        seat.has_turn()
        seat.play_move()
        seat.has_turn()
        seat.play_move()
        seat.has_turn()
        assert {turn["seat"] for turn in seat.send_request("log")["answer"]} == set(range(len(seat.state["players"])))


@pytest.mark.parametrize("name", games.GAME_NAMES)
def test_arrange_partitions_hand_into_plays(server, name):
    seat = server.open_table(name)
    seat.has_turn()
    groups = seat.send_request("arrange")["answer"]
    assert Counter(card for group in groups for card in group) == Counter(seat.scene["hand"])
    replies = [seat.send_request("check", cards=group) for group in groups]
    assert all("answer" in reply or reply["error"]["code"] == "does_not_beat" for reply in replies)


def test_move_is_applied_once_and_only_in_turn(server):
    first, second, _ = server.create_full_table("doudizhu")
    assert second.submit_action("bid 3")["error"]["code"] == "not_your_turn"
    assert first.submit_action("bid 4")["error"]["code"] == "bad_bid"
    for expected in ("answer", "error"):
        assert expected in first.send_request("act", deal=1, step=0, action="bid 3")
    first.wait_until(lambda: first.scene["step"] == 1)
    assert first.submit_action("pass")["error"]["code"] == "must_lead"
    assert len(first.send_request("log")["answer"]) == 1


def test_autoplay_totals_and_first_bidder_rotation(server):
    seat = server.open_table("doudizhu")
    seat.send_request("autoplay", on=True)
    totals = [0, 0, 0]
    for deal in range(3):
        seat.wait_until(lambda: seat.scene["phase"] == "finished")
        assert seat.send_request("log")["answer"][0]["seat"] == deal
        totals = [total + score for total, score in zip(totals, seat.scene["scores"])]
        assert [player["total"] for player in seat.state["players"]] == totals
        if deal < 2:
            start_next_deal([seat])
    [line] = server.post("tables/summaries", tokens={seat.table: seat.token, "other": "token"})
    assert (line["deals"], line["total"]) == (3, totals[0])
    assert server.post("tables/summaries", tokens={seat.table: "guess"}) == []


def test_friends_choose_seats_and_deal_waits_for_all(server):
    host = server.open_table("guandan", friends=True, name="甲")
    guest = server.join_table(host.table, "乙")
    assert (
        guest.send_request("sit", seat=0)["error"]["code"]
        == guest.send_request("sit", seat=4)["error"]["code"]
        == "seat_taken"
    )
    guest.send_request("sit", seat=2)
    host.send_request("ready", deal=0)
    assert host.send_request("log")["error"]["code"] == "wrong_phase"
    guest.send_request("ready", deal=0)
    host.wait_until(lambda: host.scene)
    assert [player.get("name") for player in host.state["players"]] == ["甲", None, "乙", None]


def test_full_or_private_table_rejects_joins(server):
    for table in (server.create_full_table("doudizhu")[0].table, server.open_table("doudizhu").table):
        assert server.http.post(f"api/tables/{table}/seats", json={}).json()["error"]["code"] == "table_full"


def test_last_turns_are_shown_until_next_lead(server):
    seats = server.create_full_table("doudizhu")
    play_one_move(seats)
    play_one_move(seats)
    for step, seat in enumerate(seats[1:], 2):
        seat.send_request("act", deal=1, step=step, action="pass")
    seats[0].wait_until(lambda: seats[0].scene["step"] == 4)
    assert [turn["step"] for turn in seats[0].scene["last"]] == [1, 2, 3]
    seats[0].play_move()
    assert [turn and turn["step"] for turn in seats[0].scene["last"]] == [4, None, None]


def test_redeal_clears_bids():
    snapshot = Snapshot(doudizhu.Game(seed=1)).apply_actions(["bid 0"] * 3)
    assert snapshot.render_seat_state(0)["last"] == [None] * 3


def test_score_factors_multiply_to_score():
    spring = doudizhu.Game.from_deal(["333444555666777888BR", "34599TTJJQQKKAA22", "67899TTJJQQKKAA22"], bid=2)
    for action in ("BR", "pass", "pass", "333444555666777888"):
        spring.play(action)
    assert Snapshot(spring).render_seat_state(0)["stakes"] == {"bid": 2, "bombs": 2, "spring": 2, "landlord": 2}
    for game in [spring, *(play_to_end(doudizhu.Game(seed=seed)) for seed in range(60))]:
        for seat, score in enumerate(game.scores):
            assert math.prod(Snapshot(game).render_seat_state(seat)["stakes"].values()) == abs(score)


def test_worker_jobs_run_with_uvloop_installed(server):
    pytest.importorskip("uvloop")
    seat = server.open_table("doudizhu")
    assert sorted(card for group in seat.send_request("arrange")["answer"] for card in group) == sorted(
        seat.scene["hand"]
    )


@pytest.mark.parametrize(
    ("name", "rules"), [("doudizhu", "standard+rob+double+wild"), ("guandan", "standard+random_level")]
)
def test_wilds_are_shown_with_the_ranks_that_complete_the_play(name, rules):
    substitution_count = 0
    for seed in range(30):
        game = play_to_end(games.create_game(name, seed=seed, rules=rules))
        for turn in game.history:
            shown = serialize_turn(name, turn)
            assert sorted(shown["cards"]) == sorted(turn.cards)
            if ranks := shown.get("stands_for"):
                ranks = [rank or CARD_RANKS[card] for card, rank in zip(shown["cards"], ranks)]
                plain_moves = [doudizhu.classify(ranks, "douzero")] if name == "doudizhu" else guandan.readings(ranks)
                assert len(plain_moves[0].ranks) == len(ranks)
                assert name == "guandan" or turn.move.length > 2 or plain_moves[0].key == turn.move.key
                substitution_count += 1
    assert substitution_count > 20


def test_house_rules_reach_the_table(server):
    seat = server.open_table("doudizhu", rules="standard+rob+double+wild")
    assert [bid["text"] for bid in seat.scene["options"]["bids"]] == ["no call", "call"]
    assert "answer" in seat.send_request("check", cards=seat.scene["hand"][:1])
    seat.play_until_finished()
    assert seat.scene["marks"] == {"wild_rank": seat.scene["facts"]["wild"]} and seat.scene["facts"]["doubled"][0]

    seat = server.open_table("guandan", level="K", single_round=True)
    seat.send_request("autoplay", on=True)
    seat.wait_until(lambda: seat.scene["phase"] == "finished")
    start_next_deal([seat])
    assert (seat.state["record"], seat.state["round"], seat.scene["facts"]["levels"]) == (2, 1, ["K", "K"])
    for fields in ({"rules": "go"}, {"level": "1"}, {"game": "doudizhu", "level": "2"}):
        assert server.http.post("api/tables", json={"game": "guandan", **fields}).status_code == 400


def test_hints_offer_bombs_last_unless_one_is_best():
    reordered_count = 0
    for seed in range(6):
        finished_game, game = play_to_end(guandan.Game(seed)), guandan.Game(seed)
        for turn in finished_game.history[:20]:
            view = game.view(game.current_player)
            ranking = [choice.move for choice in agent_jobs.load_cached_agent("guandan", "rule").rank(view)]
            hints = agent_jobs.rank_hints("rule", view, True)
            are_bombs = [move.kind in game.bomb_kinds for move in hints if move != ranking[0]]
            assert are_bombs == sorted(are_bombs) and set(hints) == {move for move in ranking if move.ranks}
            reordered_count += hints != [move for move in ranking if move.ranks]
            game.play(turn)
    assert reordered_count
