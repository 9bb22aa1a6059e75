"""A league: every pair of players on the same paired deals."""

import hashlib
import os
from array import array
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from paizhuo.agents import Agent
from paizhuo.agents.loader import open_player, requires_fixed_port, validate_player
from paizhuo.arena.comparison import compare
from paizhuo.arena.journal import get_player_name
from paizhuo.arena.match_runner import Outcome
from paizhuo.arena.ratings import estimate_ratings
from paizhuo.arena.statistics import score_to_win_value
from paizhuo.core.errors import PaizhuoError, validate_int
from paizhuo.core.rng import derive_run_key

MAX_PLAYERS, MAX_DEALS = 200, 1_000_000


def league(
    game: str,
    players: Sequence[str | Agent],
    deals: int = 1000,
    *,
    seed: int = 0,
    resume: str | os.PathLike[str] | None = None,
    progress: Callable[[int], None] = lambda deal_count: None,
    **options: Any,
) -> dict[str, Any]:
    """Play every pairing, and return the ratings and the cross-table, as `league --json` does.

    The directory `resume` keeps a journal of each pairing, so a later call plays only what is missing. `options` are
    those of `compare`, and `progress` receives the number of deals so far.
    """
    deals = validate_int(deals, "the number of deals", 1, MAX_DEALS)
    if isinstance(players, str) or not 2 <= len(players) <= MAX_PLAYERS:
        raise PaizhuoError(f"a league takes a list of 2 to {MAX_PLAYERS} players")
    players = sorted(map(validate_player, players), key=get_player_name)  # the order of the arguments changes nothing
    names = list(map(get_player_name, players))
    if repeated_names := [name for name in names if names.count(name) > 1]:
        raise PaizhuoError(f"the player {repeated_names[0]} is named twice", "bad_player")
    for player in players:  # a misspelt player is reported before any play
        if isinstance(player, str) and not (requires_fixed_port(player) or options.get("scheduler")):
            with open_player(game, player):
                pass
    if resume:
        os.makedirs(resume, exist_ok=True)
    deal_wins, reports = array("f"), []

    def add_deal(outcomes: list[Outcome]) -> None:
        deal_wins.append(sum(score_to_win_value(outcome.scores[-1]) for outcome in outcomes))

    for first, second in combinations(players, 2):
        pairing = hashlib.sha256(repr([get_player_name(first), get_player_name(second)]).encode()).hexdigest()[:16]
        journal_path = resume and os.path.join(resume, f"{pairing}.jsonl")
        reports.append(
            compare(
                game,
                first,
                second,
                deals,
                seed=seed,
                resume=journal_path,
                progress=lambda _: progress(len(deal_wins)),
                on_deal=add_deal,
                **options,
            )
        )
    wins = np.array(deal_wins, np.float64).reshape(len(reports), deals)
    ratings, intervals = estimate_ratings(wins, reports[0]["games"] // deals, len(names), derive_run_key(seed))
    win_rates: dict[str, dict[str, float]] = {name: {} for name in names}
    for report in reports:
        first_name, second_name = report["agents"]
        win_rates[first_name][second_name] = report["win_rate"]
        win_rates[second_name][first_name] = 1 - report["win_rate"]
    order = np.argsort(-ratings, kind="stable").tolist()
    return {
        **{key: reports[0][key] for key in ("game", "rules", "seed", "deals")},
        "ratings": [
            {"player": names[index], "elo": float(ratings[index]), "elo_ci": intervals[index].tolist()}
            for index in order
        ],
        "cross_table": {names[index]: win_rates[names[index]] for index in order},
        "pairings": reports,
    }
