"""The fields that the records of both games share: seating, rules and the common part of the result."""

import json
import re
import reprlib
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from paizhuo.core.errors import PaizhuoError
from paizhuo.core.game import Game
from paizhuo.games import migrate_rules_v1
from paizhuo.records.schema import COMPLETE, PlayerResult, RecordError, Result, Sample

EXTENSION_KEY, EXTENSION_VERSION = "paizhuo", 2  # paizhuo's key in `game_rule`, which names the rule set
_ROUND_NUMBER = re.compile(r"_ROUND_([0-9]+)$")


def parse_seats(sample: Sample, seat_count: int) -> dict[str, int]:
    """Map each player's uid to a seat, in the order of play."""
    chairs = {player.chair_id: player.uid for player in sample.players}
    seats = {chairs[chair]: seat for seat, chair in enumerate(sorted(chairs))}
    if not sample.players:
        raise RecordError("it has no `players`; if this is the skill's state file, `records save` makes a record of it")
    if len(sample.players) != seat_count:
        raise RecordError(f"`players` lists {len(sample.players)} players, but the game has {seat_count}")
    if len(seats) != seat_count:
        raise RecordError("two of the `players` share a uid or a chair_id")
    return seats


def get_seat(seats: Mapping[str, int], uid: object, event: int | None = None, field: str = "uid") -> int:
    if isinstance(uid, str) and uid in seats:
        return seats[uid]
    raise RecordError(f"{field} {reprlib.repr(uid)} is none of the players", event)


def parse_result(sample: Sample, seats: Mapping[str, int]) -> tuple[Result, list[PlayerResult]]:
    """Return the result of a complete game, and its players' results by seat."""
    result = sample.result
    if result is None:
        raise RecordError("the record has no result")
    if result.result_type != COMPLETE:
        raise RecordError(f"result_type is {result.result_type}, not {COMPLETE}: the game was not played to its end")
    outcomes = {outcome.uid: outcome for outcome in result.players or ()}
    if len(result.players or ()) != len(seats) or outcomes.keys() != seats.keys():
        raise RecordError(f"the result does not list each of {', '.join(seats)} once")
    return result, [outcomes[uid] for uid in seats]


def create_mismatch_error(field: str, stated: object, replayed: object, event: int | None = None) -> RecordError:
    """Return the error for a `field` whose `stated` value differs from the `replayed` one."""
    stated_text = "missing" if stated is None else json.dumps(stated, ensure_ascii=False)
    return RecordError(
        f"{field} is {stated_text}, but the replay gives {json.dumps(replayed, ensure_ascii=False)}", event
    )


@lru_cache(maxsize=8)
def parse_rule_set(
    game_rule: str | None, game: type[Game], default: str, supported: tuple[tuple[str, int, str, *tuple[int, ...]], ...]
) -> tuple[str, int]:
    """Return the rule set's name and code. Each entry of `supported` is an option, its one valid value, a
    description, and any bit of the rules that allows other values.
    """
    try:
        options = json.loads(game_rule or "{}")
    except (ValueError, RecursionError) as error:
        raise RecordError(f"game_rule is not JSON: {error}") from None
    if not isinstance(options, dict):
        raise RecordError("game_rule is not a JSON object")
    if isinstance(options.get("extra"), dict):
        options.update(options["extra"])
    extension = options.get(EXTENSION_KEY)
    if extension is None:
        extension = {"version": EXTENSION_VERSION, "rules": default}
    if not isinstance(extension, dict) or extension.get("version") not in (1, EXTENSION_VERSION):
        raise RecordError(
            f"game_rule's `{EXTENSION_KEY}` version is not 1 or {EXTENSION_VERSION}: it may be from a newer paizhuo"
        )
    rules = str(extension.get("rules"))
    if extension["version"] == 1:
        rules = migrate_rules_v1(game.name, rules)
    try:
        rules_code = game.rules_code(rules)
    except PaizhuoError:
        raise RecordError(f"unsupported variant: there is no rule set {reprlib.repr(rules)}") from None
    for option, value, subject, *rule_bits in supported:
        if options.get(option) not in (None, value) and not rules_code & sum(rule_bits):
            raise RecordError(
                f"unsupported variant: game_rule has {option} {reprlib.repr(options[option])} ({subject})"
            )
    return rules, rules_code


def parse_round_number(sample_id: str | None) -> int | None:
    """Return the round number in an ID such as GD_MATCH_0002_ROUND_001."""
    match = _ROUND_NUMBER.search(sample_id or "")
    return int(match[1]) if match else None


def strip_round_number(sample_id: str | None) -> str | None:
    """Return `sample_id` without its round number."""
    return sample_id and _ROUND_NUMBER.sub("", sample_id)


@cache
def format_uid(seat: int) -> str:
    """Return the uid of `seat` in written records."""
    return f"P{seat + 1}"


def serialize_players(game: Game) -> list[dict[str, Any]]:
    return [{"chair_id": seat + 1, "uid": format_uid(seat)} for seat in range(game.seats)]


def serialize_game_rule(game: Game, options: Mapping[str, Any]) -> str:
    return json.dumps(
        {**options, EXTENSION_KEY: {"version": EXTENSION_VERSION, "rules": game.rules}}, separators=(",", ":")
    )
