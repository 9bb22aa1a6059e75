"""Each kind of corruption is rejected with its event index and cause."""

import json
import random

import pytest

from tests.records import factories
from tests.records.factories import assert_rejected, find_events, get_event_cards, override_game_rule


@pytest.fixture(params=["doudizhu", "guandan"])
def sample(request):
    return factories.list_samples(factories.create_record(request.param))[0]


@pytest.fixture
def plays(sample):
    return find_events(sample, factories.EVENTS[sample["game"]][0])


class TestEitherGame:
    def test_wrong_player(self, sample, plays):
        index, play = plays[0]
        play["uid"] = "P1" if play["uid"] != "P1" else "P2"
        play.get("data", {}).pop("seatid", None)
        assert_rejected(sample, "out of turn", index)

    @pytest.mark.parametrize("uid", ["P9", None, ["P1"]])
    def test_unknown_player(self, sample, plays, uid):
        plays[2][1]["uid"] = uid
        assert_rejected(sample, "is none of the players", plays[2][0])

    @pytest.mark.parametrize("code", [0, 16, 80, 96, 200, 999, -3])
    @pytest.mark.parametrize("bare", [False, True])
    def test_unknown_card(self, sample, code, bare):
        sample = factories.keep_documented_fields(sample) if bare else sample
        index, play = find_events(sample, factories.EVENTS[sample["game"]][0])[3]
        get_event_cards(play)[0] = code
        assert_rejected(sample, f"unknown card code {code}", index)

    @pytest.mark.parametrize("card", [19.5, "x", None, [19]])
    def test_a_card_that_is_no_number(self, sample, plays, card):
        get_event_cards(plays[1][1])[0] = card
        assert_rejected(sample, "cannot be read", plays[1][0])

    def test_a_card_of_another_hand(self, sample, plays):
        index, play = plays[0]
        deals = {deal["uid"]: get_event_cards(deal) for _, deal in find_events(sample, 1 if "banker" in sample else 2)}
        get_event_cards(play)[0] = min({card for hand in deals.values() for card in hand} - set(deals[play["uid"]]))
        assert_rejected(sample, "does not hold", index)

    def test_no_play(self, sample, plays):
        index, play = plays[0]
        deal = next(
            deal for _, deal in find_events(sample, 1 if "banker" in sample else 2) if deal["uid"] == play["uid"]
        )
        get_event_cards(play)[:] = list({card & 15: card for card in get_event_cards(deal) if card < 80}.values())[-4:]
        assert_rejected(sample, "is no play", index)

    def test_no_cards(self, sample, plays):
        get_event_cards(plays[1][1]).clear()
        assert_rejected(sample, "names no card", plays[1][0])

    def test_a_pass_on_the_lead(self, sample, plays):
        index, play = plays[0]
        play["event_id"] += 1
        assert_rejected(sample, "cannot pass", index)

    def test_events_that_stop_early(self, sample):
        sample["events"].pop()
        assert_rejected(sample, "stop before the game is over")

    def test_events_after_the_end(self, sample):
        sample["events"].append({"event_id": factories.EVENTS[sample["game"]][1], "uid": "P1"})
        assert_rejected(sample, "after the game is over", len(sample["events"]) - 1)

    def test_too_many_copies(self, sample):
        index, deal = find_events(sample, 1 if "banker" in sample else 2)[0]
        get_event_cards(deal)[:3] = [19, 19, 19]
        assert_rejected(sample, "than the deck has", index)

    def test_a_short_deal(self, sample):
        index, deal = find_events(sample, 1 if "banker" in sample else 2)[1]
        get_event_cards(deal).pop()
        assert_rejected(sample, "cards, not", index)

    def test_leftovers(self, sample):
        loser = next(player for player in sample["result"]["players"] if player["hand"])
        card = loser["hand"].pop()
        assert_rejected(sample, f"hand of {loser['uid']} omits")
        assert_rejected(factories.keep_documented_fields(sample), "the plays and leftovers give")
        loser["hand"] += [card] * 3
        assert_rejected(sample, "does not hold")

    def test_the_frame(self, sample):
        assert_rejected({**sample, "players": sample["players"][1:]}, "`players` lists")
        assert_rejected({**sample, "players": sample["players"][:1] * len(sample["players"])}, "share a uid")
        assert_rejected({**sample, "result": None}, "no result")
        assert_rejected({**sample, "result": {**sample["result"], "result_type": 2}}, "result_type is 2")
        assert_rejected({**sample, "result": {**sample["result"], "players": []}}, "does not list each")
        assert_rejected({**sample, "game": "Mahjong"}, "DouDizhu or GuanDan")
        assert_rejected({**sample, "game_rule": "{"}, "game_rule is not JSON")
        assert_rejected({**sample, "events": [*sample["events"][:2], {"uid": "P1"}]}, "event_id", 2)
        assert_rejected(override_game_rule(sample, paizhuo={"version": 3, "rules": "standard"}), "newer paizhuo")
        assert_rejected(override_game_rule(sample, paizhuo={"version": 1, "rules": "house"}), "unsupported variant")

    def test_unknown_events_and_keys_do_no_harm(self, sample):
        odd = {"event_id": 99, "uid": {"a": 1}, "tiles": "x", "pattern": [1], "data": [[]], "bei_shu": {}}
        sample["events"] = [shown for event in sample["events"] for shown in ({**event, "new": [1]}, odd)]
        sample["players"].reverse()
        assert factories.replay_data({**sample, "new": {"key": None}}).problem is None

    @pytest.mark.parametrize("convert_number", [float, str])
    def test_numbers_may_be_floats_or_text(self, sample, convert_number):
        converted = factories.replay_data(
            {**json.loads(json.dumps(sample), parse_int=convert_number), "game": sample["game"].upper()}
        )
        assert converted.rounds[0].moves == factories.replay_data(sample).rounds[0].moves


_JUNK = [
    None,
    True,
    0,
    1,
    2,
    3,
    4,
    5,
    6,
    7,
    9,
    13,
    19,
    95,
    130,
    -1,
    2**70,
    1.5,
    "",
    "P1",
    "P2",
    [],
    [19],
    [19] * 300,
    {},
]


def _list_slots(value):
    """Each container in a JSON value, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _list_slots(value[key])


@pytest.mark.parametrize("name", ["doudizhu", "guandan"])
@pytest.mark.parametrize("bare", [False, True])
def test_random_corruption_gives_problem_or_playable_game(name, bare, tries=400):
    rng, data = random.Random(1), factories.create_record(name)
    if name == "guandan":
        data.update(rounds=data["rounds"][1 - bare : 3 - bare], round_count=2)
    text, reviews = json.dumps(factories.keep_documented_fields(data) if bare else data), set()
    for _ in range(tries):
        data = json.loads(text)
        slots = list(_list_slots(data))
        for holder, key in rng.sample([slot for slot in slots if isinstance(slot[1], str) or slot[1] < 9], 2):
            holder[key] = rng.choice(_JUNK) if rng.random() < 0.7 else holder[key]
        actual = factories.replay_data(data)
        reviews.add(actual.problem is None)
        assert actual.problem is not None or all(game.finished for game in actual.games)
    assert reviews == {True, False}
