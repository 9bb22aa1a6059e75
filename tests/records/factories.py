"""Games and files for the tests."""

import json
import random
from functools import cache

from paizhuo import doudizhu, guandan, records

EVENTS = {"DouDizhu": (9, 10), "GuanDan": (3, 4)}


def play_to_end(game, seed=0):
    """Play to the end, mostly shedding many cards, which keeps games short, and sometimes at random."""
    rng = random.Random(seed)
    while not game.finished:
        moves = game.legal_moves()
        game.play(rng.choice(moves) if rng.random() < 0.3 else max(moves, key=lambda move: len(move.ranks) % 7))
    return game


def play_match(game, most=200):
    rounds = []
    while game is not None and len(rounds) < most:
        rounds.append(play_to_end(game, len(rounds)))
        game = game.next_game()
    return rounds


@cache
def _serialize_sample_record(name, seed):
    games = play_to_end(doudizhu.Game(seed), seed) if name == "doudizhu" else play_match(guandan.Game(seed))
    return json.dumps(records.to_record(games, f"{name.upper()}_{seed}"))


def create_record(name, seed=0):
    """A fresh copy of a Dou Dizhu game or a whole GuanDan match."""
    return json.loads(_serialize_sample_record(name, seed))


def replay_data(data):
    return records.replay(records.Line("file", 1, json.dumps(data).encode()))


def save_lines(path, *dicts):
    records.write(path, dicts)
    return path


def list_samples(data):
    return data.get("rounds", [data])


def find_events(sample, *kinds):
    """Each event of these kinds, with its index."""
    return [(index, event) for index, event in enumerate(sample["events"]) if event["event_id"] in kinds]


def keep_documented_fields(data):
    """A record with only the fields and events that the dataset's description shows."""
    if "rounds" in data:
        return {**data, "rounds": [keep_documented_fields(sample) for sample in data["rounds"]]}
    keys = ("game", "sample_id", "match_id", "players", "banker", "game_rule")
    events = [event for _, event in find_events(data, *EVENTS[data["game"]])]
    result = {key: value for key, value in data["result"].items() if key not in ("pass_ending", "fan")}
    return {**{key: data[key] for key in keys if key in data}, "events": events, "result": result}


def assert_rejected(data, cause, event=None):
    actual = replay_data(data)
    assert actual.problem is not None
    assert cause in actual.problem.message
    assert (actual.problem.event, actual.problem.sample_id, actual.rounds) == (event, data["sample_id"], ())
    return actual.problem


def get_event_cards(event):
    return event["tiles"] if "tiles" in event else event["data"].get("cardlist") or event["data"]["handcards"]


def override_game_rule(sample, **options):
    return {**sample, "game_rule": json.dumps({**json.loads(sample["game_rule"]), **options})}
