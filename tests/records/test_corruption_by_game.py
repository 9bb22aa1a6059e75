"""Damage to what only one game's records state."""

import pytest

from paizhuo import doudizhu, guandan, records
from tests.records import factories
from tests.records.factories import assert_rejected, find_events, get_event_cards, override_game_rule


def find_tribute_round(transfer_count):
    """A match, and the index of a round in it that has so many gifts."""
    match = factories.create_record("guandan")
    return match, next(
        index
        for index, sample in enumerate(match["rounds"])
        if index and len(find_events(sample, 6, 7)) == transfer_count
    )


class TestDouDizhu:
    @pytest.fixture
    def sample(self):
        game = doudizhu.Game(4)
        for amount in (1, 2, 0):
            game.bid(amount)
        return records.to_record(factories.play_to_end(game), "X")

    @pytest.mark.parametrize(
        ("index", "key", "value", "cause", "event"),
        [
            (3, "score", 7, "the bid is 7", 3),
            (3, "score", 3, "after the bidding is over", 4),
            (5, "score", 2, "banker", None),
            (3, "seatindex", 2, "names chair 2", 3),
            (6, "dzscore", 15, "dzscore is 15", 6),
            (6, "dipai", [19], "dipai is not 3", 6),
            (6, "laizicards", [19], "unsupported variant", 6),
            (7, "handcardcount", 20, "handcardcount is 20", 7),
        ],
    )
    def test_event_data(self, sample, index, key, value, cause, event):
        sample["events"][index]["data"][key] = value
        assert_rejected(sample, cause, event)

    def test_the_multiplier(self, sample):
        sample["events"][7]["bei_shu"] *= 2
        assert_rejected(sample, "bei_shu", 7)

    def test_the_order_of_the_opening(self, sample):
        events = sample["events"]
        assert_rejected({**sample, "events": [*events[:4], *events[5:]]}, "bids out of turn", 4)
        assert_rejected({**sample, "events": [*events[:5], *events[6:]]}, "stops before there is a landlord", 4)
        assert_rejected({**sample, "events": [*events[:8], events[3]]}, "a bid comes after a play", 8)
        assert_rejected({**sample, "events": events[1:]}, "each player one hand", 1)

    def test_a_deal_that_all_threw_in_is_skipped(self, sample):
        zeros = [{**bid, "data": {"score": 0}} for bid in sample["events"][3:6]]
        longer = {**sample, "events": factories.create_record("doudizhu")["events"][:3] + zeros + sample["events"]}
        assert factories.replay_data(longer).games[0].history == factories.replay_data(sample).games[0].history

    def test_a_play_that_does_not_beat(self):
        game = doudizhu.Game(0, opening=False)
        game.play(game.hand(0)[-1])
        data = records.to_record(factories.play_to_end(game), "X")
        lowest = min(get_event_cards(data["events"][1]), key=lambda card: (card > 80, card & 15))
        data["events"][5] = {"event_id": 9, "uid": "P2", "data": {"cardlist": [lowest]}}
        assert_rejected(data, "does not beat", 5)

    def test_wilds_are_an_unsupported_variant(self, sample):
        assert_rejected(
            override_game_rule(sample, laizi_count=1), "unsupported variant: game_rule has laizi_count 1 (wild"
        )

    def test_springs(self):
        hands = ["33344455566677789TJQ", "34567888999TTTJJJ", "QQQKKKKAAAA2222BR"]
        spring, anti = doudizhu.Game.from_deal(hands), doudizhu.Game.from_deal(hands)
        for move in ("333444555666777", "", "", "89TJQ"):
            spring.play(move)
        for move in ("3", "", "KKKK", "", "", "AAAA", "", "", "2222", "", "", "BR", "", "", "QQQ"):
            anti.play(move)
        for game, multiplier in ((spring, 2), (anti, 32)):
            data = records.to_record(game, "X")
            assert (data["result"]["is_spring"], data["events"][-1]["bei_shu"]) == (True, multiplier)
            assert factories.replay_data(data).problem is None
            data["result"]["is_spring"] = False
            data["events"][-1]["bei_shu"] //= 2
            assert (factories.replay_data(data).problem is None) == (game is anti)


class TestGuanDan:
    def test_a_problem_names_the_round(self):
        match = factories.create_record("guandan")
        index, play = find_events(match["rounds"][2], 3)[0]
        play["pattern"] = 1 if play["pattern"] > 1 else 2
        problem = assert_rejected(match, "stated pattern", index)
        assert problem.round == 3
        assert str(problem).startswith(f"file:1: GUANDAN_0: events[{index}]: round 3 (GUANDAN_0_ROUND_003): ")

    def test_the_match(self):
        match = factories.create_record("guandan")
        rounds = match["rounds"]

        def build_match(*chosen):
            return {**match, "rounds": chosen, "round_count": len(chosen)}

        assert_rejected({**match, "round_count": 1}, "round_count is 1")
        assert_rejected(build_match(), "no rounds")
        assert_rejected(build_match(*rounds, rounds[0]), "the match was over")
        assert_rejected(build_match(rounds[0], {**rounds[1], "match_id": "Y"}), "match_id")
        assert_rejected(build_match(rounds[0], {**rounds[1], "host_team_level": 9}), "the round before gives")
        moved = [{**player, "chair_id": 5 - player["chair_id"]} for player in rounds[1]["players"]]
        assert_rejected(build_match(rounds[0], {**rounds[1], "players": moved}), "the players sit as")
        assert factories.replay_data(build_match(*rounds[:3])).problem is None
        assert factories.replay_data(build_match(rounds[0], *rounds[2:])).problem.round == 2

    def test_rounds_on_lines_of_their_own_must_follow(self, tmp_path):
        first, second, third = factories.create_record("guandan")["rounds"][:3]
        path = factories.save_lines(
            tmp_path / "rounds.jsonl", first, {**third, "sample_id": second["sample_id"]}, first, third
        )
        assert [actual.problem is None for actual in records.read(path)] == [True, False, True, True]

    def test_the_end_of_the_match_is_marked(self):
        match = factories.create_record("guandan")
        del match["rounds"][-1]["result"]["pass_ending"]
        assert_rejected(match, "pass_ending is missing")
        match["rounds"][0]["result"]["pass_ending"] = True
        assert_rejected(match, "pass_ending is true")

    @pytest.mark.parametrize("transfer_count", [2, 4])
    def test_gifts_may_come_in_any_order(self, transfer_count):
        match, number = find_tribute_round(transfer_count)
        events = match["rounds"][number]["events"]
        events[6 : 6 + transfer_count] = reversed(events[6 : 6 + transfer_count])
        assert factories.replay_data(match).problem is None

    def test_a_tribute_that_is_not_the_highest_card(self):
        match, number = find_tribute_round(2)
        sample = match["rounds"][number]
        [(index, paid)] = find_events(sample, 6)
        dealt = next(deal["tiles"] for _, deal in find_events(sample, 2) if deal["uid"] == paid["uid"])
        paid["tiles"] = [next(card for card in dealt if card & 15 != paid["tiles"][0] & 15)]
        assert_rejected(match, f"{paid['uid']} must pay its highest card", index)

    def test_a_missing_tribute(self):
        match, number = find_tribute_round(2)
        del match["rounds"][number]["events"][6:9]
        assert_rejected(match, "has yet to pay", 6)
        assert_rejected(match["rounds"][number], "neither tribute nor its refusal", 0)

    def test_a_transfer_to_the_wrong_player(self):
        match, number = find_tribute_round(4)
        [(index, listed)] = find_events(match["rounds"][number], 8)
        first, second = listed["data"][:2]
        first["uid"], second["uid"] = second["uid"], first["uid"]
        assert_rejected(match, "list of transfers", index)

    def test_refusal(self):
        match, number = find_tribute_round(2)
        match["rounds"][number]["events"].insert(6, {"event_id": 5})
        assert_rejected(match, "no payers hold both big jokers", 6)
        match, number = find_tribute_round(0)
        del match["rounds"][number]["events"][6]
        assert_rejected(match, "no event records that they refused")

    def test_a_late_tribute(self):
        sample = factories.create_record("guandan")["rounds"][0]
        sample["events"].insert(9, {"event_id": 6, "uid": "P1", "tiles": [19]})
        assert_rejected(sample, "comes after the first play", 9)

    def test_levels(self):
        sample = factories.create_record("guandan")["rounds"][0]
        assert_rejected({**sample, "host_team_level": 3}, "the round also states")
        sample["events"][1] = {"event_id": 1, "uid": "P1", "tiles": [15, 2]}
        assert_rejected(sample, "unknown level 15", 1)

    def test_the_losers_may_swap_only_on_a_tie(self):
        ties = []
        for seed in range(120):
            data = records.to_record(factories.play_to_end(guandan.Game(seed), seed), "X")
            losers = [player for player in data["result"]["players"] if player["hand"]]
            if len(losers) == 2:
                losers[0]["win_index"], losers[1]["win_index"] = losers[1]["win_index"], losers[0]["win_index"]
                ties.append(len(losers[0]["hand"]) == len(losers[1]["hand"]))
                assert (factories.replay_data(data).problem is None) == ties[-1]
        assert set(ties) == {True, False}

    def test_other_rules_are_an_unsupported_variant(self):
        assert_rejected(
            override_game_rule(factories.create_record("guandan")["rounds"][0], extra={"tribute": 0}),
            "unsupported variant",
        )
