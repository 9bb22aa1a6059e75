"""Generates a GuanDan file with the size and composition of the full KSCB dataset, from simulated games.

The real file has 14,823 rounds, 2.5 million events and 1.2 million decisions in 344 MB, or 18 MB gzipped. Most of its
bytes are UI data: prompts (event 10), hand rearrangements (event 9), and the `melds` of the remaining hand on each
play. A pool of matches is repeated under new ids. The repetition benefits neither gzip, whose window is much shorter
than a match, nor the validator, which caches nothing.
"""

import gzip
import itertools
import json
import random
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import platformdirs

from paizhuo import guandan, records
from paizhuo.core.files import open_output
from paizhuo.core.game import Game

ROUND_COUNT = 14_823
CACHE_DIRECTORY = platformdirs.user_cache_path("paizhuo") / "benchmark-records-1"
_MATCH_POOL_SIZE = 40
_PROMPT_PROBABILITY, _REARRANGEMENT_PROBABILITY = 0.85, 0.07  # per decision
_PLACEHOLDER_ID = "GD_MATCH_XXXX"


def build_benchmark_file(copy_count: int = 1) -> Path:
    """Return the path of `copy_count` concatenated copies of the file, built on first use in CACHE_DIRECTORY."""
    path = CACHE_DIRECTORY / f"guandan_matches_x{copy_count}.jsonl.gz"
    if not path.exists():
        CACHE_DIRECTORY.mkdir(parents=True, exist_ok=True)
        with open_output(path, overwrite=True) as file:
            if copy_count == 1:
                with gzip.open(file, "wb", compresslevel=6) as stream:
                    stream.writelines(_generate_lines())
            else:
                for _ in range(copy_count):
                    with build_benchmark_file().open("rb") as source_file:
                        shutil.copyfileobj(source_file, file)
    return path


def _generate_lines() -> Iterator[bytes]:
    pool = [
        _add_ui_data(records.to_record(list(_play_match(seed)), _PLACEHOLDER_ID), random.Random(seed))
        for seed in range(_MATCH_POOL_SIZE)
    ]
    serialized_matches = [
        (match["round_count"], json.dumps(match, separators=(",", ":"), sort_keys=True)) for match in pool
    ]
    total_rounds = 0
    for match_number, (round_count, text) in enumerate(itertools.cycle(serialized_matches), 1):
        yield text.replace(_PLACEHOLDER_ID, f"GD_MATCH_{match_number:04}").encode() + b"\n"
        total_rounds += round_count
        if total_rounds >= ROUND_COUNT:
            return


def _play_match(seed: int) -> Iterator[Game]:
    """Yield the rounds of a match. Greedily playing the most cards gives rounds about as long as human ones."""
    game: Game | None = guandan.Game(seed)
    while game is not None:
        while not game.finished:
            game.play(max(game.legal_moves(), key=lambda move: len(move.ranks) % 6))
        yield game
        game = game.next_game()


def _add_ui_data(match: dict[str, Any], rng: random.Random) -> dict[str, Any]:
    for round_record in match["rounds"]:
        round_record["events"] = list(_insert_ui_events(round_record["events"], rng))
        round_record["result"] = json.loads(json.dumps(round_record["result"]), parse_int=float)
    return match


def _insert_ui_events(events: list[dict[str, Any]], rng: random.Random) -> Iterator[dict[str, Any]]:
    hands: dict[str, list[int]] = {}
    for event in events:
        event_id, uid = event["event_id"], event["uid"]
        if event_id == 2:
            hands[uid] = rng.sample(event["tiles"], len(event["tiles"]))
            event["tiles"] = hands[uid][:]
        elif event_id == 8:
            for transfer in event["data"]:
                hands[transfer["uid"]].append(transfer["tile"])
                hands[transfer["from"]].remove(transfer["tile"])
        elif event_id in (3, 4):
            if rng.random() < _REARRANGEMENT_PROBABILITY:
                yield {"event_id": 9, "uid": uid, "data": {"melds": _group_melds(hands[uid]), "mode": 1}}
            if rng.random() < _PROMPT_PROBABILITY:
                yield {
                    "event_id": 10,
                    "uid": uid,
                    "data": {"mustdiscard": event_id == 3, "succeed": False, "timeout": 45},
                }
        if event_id == 3:
            for tile in event["tiles"]:
                hands[uid].remove(tile)
            event["melds"] = _group_melds(hands[uid])
        yield event
        if event_id == 3 and rng.random() < 0.12:
            yield {"event_id": 11, "uid": "A5", "data": 6}


def _group_melds(hand: list[int]) -> list[dict[str, Any]]:
    groups = [
        list(group) for _, group in itertools.groupby(sorted(hand, key=_get_tile_rank, reverse=True), _get_tile_rank)
    ]
    return [
        {"pattern": (1, 2, 4, 8)[min(len(tiles), 4) - 1], "tiles": tiles, "value": _get_tile_rank(tiles[0])}
        for tiles in groups
    ]


def _get_tile_rank(tile: int) -> int:
    return tile & 15
