"""Comparing two agents on paired deals."""

import math
import os
import pickle
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import chain, islice
from typing import Any

from threadpoolctl import ThreadpoolController

import paizhuo
from paizhuo import games
from paizhuo.agents import Agent
from paizhuo.agents.llm.usage import check_transcript_path
from paizhuo.agents.loader import DEFAULT_TIMEOUT_SECONDS, requires_fixed_port, validate_player
from paizhuo.arena.executors import MAX_WORKERS, map_chunks, open_executor
from paizhuo.arena.journal import Journal, get_player_name
from paizhuo.arena.match_runner import MatchConfig, MatchRunner, Outcome
from paizhuo.arena.statistics import ResultAccumulator
from paizhuo.core.errors import PaizhuoError, validate_int
from paizhuo.core.files import check_output_path
from paizhuo.core.game import Game
from paizhuo.core.rng import derive_run_key

MAX_DEALS = 10**9
_CHUNK_SECONDS = 1.0  # a shorter chunk has too few games for a net to evaluate them efficiently in a batch

# Loading a player can take seconds, so each worker caches a run's match runners between jobs.
_idle_runners: dict[bytes, list[tuple[MatchRunner, Any]]] = {}


def compare(
    game: str,
    first: str | Agent,
    second: str | Agent,
    deals: int = 1000,
    *,
    seed: int = 0,
    rules: str | None = None,
    opening: bool = False,
    openers: Sequence[str | Agent] | None = None,
    matches: bool = False,
    timeout: float = DEFAULT_TIMEOUT_SECONDS,
    workers: int = 1,
    scheduler: str | None = None,
    record: str | os.PathLike[str] | None = None,
    overwrite: bool = True,
    resume: str | os.PathLike[str] | None = None,
    transcript: str | os.PathLike[str] | None = None,
    progress: Callable[[ResultAccumulator], None] = lambda accumulator: None,
    on_deal: Callable[[list[Outcome]], None] = lambda outcomes: None,
) -> dict[str, Any]:
    """Play each deal with the sides swapped, and report on the first player, as `arena --json` does.

    A player is a name for `load_player`, or an agent. `opening` plays the bidding or tribute, which
    two `openers` can do for the players; `matches` plays each deal on to the end of a match.
    With `overwrite=False`, an existing `record` file is refused before any play. Without `record`, `on_deal`
    receives the outcomes of each deal.
    """
    game_class = games.get_game_class(game)
    rules, key = games.validate_rules(game, rules), derive_run_key(seed)
    deals = validate_int(deals, "the number of deals", 1, MAX_DEALS)
    workers = validate_int(workers, "the number of workers", 1, MAX_WORKERS)
    if not isinstance(timeout, int | float) or not 0 < timeout < math.inf:
        raise PaizhuoError(f"the timeout must be a positive number of seconds, not {timeout!r}")
    if matches and game_class.next_game is Game.next_game:
        raise PaizhuoError(f"{game} is played in single deals, and has no matches")
    if openers is not None and not (isinstance(openers, list | tuple) and len(openers) == 2):
        raise PaizhuoError("name two openers, one for each player")
    if record and resume and os.path.realpath(record) == os.path.realpath(resume):
        raise PaizhuoError("the record and the journal need a file each")
    if record:
        from paizhuo.records.writer import check_record_path

        check_record_path(record)
        check_output_path(record, overwrite=overwrite)
    players, opening = (validate_player(first), validate_player(second)), bool(opening or matches or openers)
    openers = tuple(map(validate_player, openers or players))
    if opening and not matches:
        _check_has_opening(game_class, rules)
    transcript = check_transcript_path(transcript) if transcript else None
    config = MatchConfig(game, rules, key, players, openers, opening, bool(matches), timeout, bool(record), transcript)

    accumulator = ResultAccumulator()
    journal = Journal(resume, config) if resume else None
    if journal:
        config = journal.config
        if journal.requires_replay:
            _verify_saved_deals(journal, workers, scheduler)

    def generate_outcomes() -> Generator[list[Outcome]]:
        for outcomes in islice(journal.read_deals(), deals) if journal else ():
            accumulator.add_deal(outcomes)
            yield outcomes
        with closing(_play_chunks(config, accumulator.deals, deals, workers, scheduler)) as chunks:
            for chunk in chunks:
                if journal:
                    journal.append_lines(chunk)
                for outcomes in chunk:
                    accumulator.add_deal(outcomes)
                    yield outcomes
                progress(accumulator)

    with closing(generate_outcomes()) as deal_outcomes:
        if record:
            paizhuo.records.write(record, _generate_records(config, deal_outcomes), overwrite=overwrite)
        else:
            for outcomes in deal_outcomes:
                on_deal(outcomes)
    return {
        "game": game,
        "rules": config.rules,
        "seed": int(seed),
        "agents": [get_player_name(player) for player in players],
        "openers": [get_player_name(opener) for opener in config.openers] if opening else None,
        **accumulator.build_report(matches),
    }


def _verify_saved_deals(journal: Journal, worker_count: int, scheduler: str | None) -> None:
    """Replay the journal's deals, and raise unless the current players reproduce their scores."""
    deal_count = sum(1 for _ in journal.read_deals())
    config = journal.config
    # In version 1, rounding errors broke the ties between the `rule` agent's moves. They decided about 1% of deals.
    tolerance = (deal_count + 15) // 20 if "rule" in (*config.players, *config.openers) else 0
    mismatch_count = 0
    with closing(_play_chunks(config, 0, deal_count, worker_count, scheduler)) as chunks:
        for index, (saved, replayed) in enumerate(zip(journal.read_deals(), chain.from_iterable(chunks))):
            mismatch_count += [outcome.scores for outcome in saved] != [outcome.scores for outcome in replayed]
            if mismatch_count > tolerance:
                raise PaizhuoError(
                    f"the version 1 journal belongs to another run: deal {index} has a different result with the "
                    "current players; restore them, or use a new journal",
                    "other_run",
                )


def _check_has_opening(game: type[Game], rules: str) -> None:
    """Raise unless a first round has an opening. Several deals are checked, since tribute may be refused."""
    if all(games.create_game(game.name, seed=seed, rules=rules).phase == "playing" for seed in range(20)):
        raise PaizhuoError(
            f"a first round has no {game.opening_name} under the {rules} rules: "
            "play whole matches, or use the rules random_level"
        )


def _play_chunks(
    config: MatchConfig, first: int, last: int, worker_count: int, scheduler: str | None
) -> Generator[list[list[Outcome]]]:
    if first == last:
        return
    if any(map(requires_fixed_port, (*config.players, *config.openers))):
        if scheduler is not None:
            raise PaizhuoError("njupt bots connect to one port on this machine, so they cannot play on a cluster")
        worker_count = 1
    if worker_count != 1 and scheduler is None:
        try:
            pickle.dumps(config)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise PaizhuoError(f"an agent cannot be sent to the workers; name it as module:object ({error})") from None
    run_id = os.urandom(8)
    with open_executor(min(worker_count, last - first), scheduler) as executor:
        try:
            job = partial(_play_deals, run_id, config, last - first)
            yield from map_chunks(executor, job, first, last, _CHUNK_SECONDS)
        finally:
            with suppress(OSError):
                executor.run_on_each_host(_close_runners, run_id)


def _play_deals(run_id: bytes, config: MatchConfig, deal_count: int, first: int, last: int) -> list[list[Outcome]]:
    idle_runners = _idle_runners.setdefault(run_id, [])
    try:
        runner, thread_controller = idle_runners.pop()
    except IndexError:
        runner, thread_controller = MatchRunner(config, deal_count), ThreadpoolController()
    try:
        with thread_controller.limit(limits=1):
            return runner.play_deals(first, last)
    finally:
        if run_id in _idle_runners:
            idle_runners.append((runner, thread_controller))
        else:
            runner.close()


def _close_runners(run_id: bytes) -> None:
    for runner, _ in _idle_runners.pop(run_id, ()):
        runner.close()


def _generate_records(config: MatchConfig, deals: Iterator[list[Outcome]]) -> Iterator[dict[str, Any]]:
    """Yield a record of each finished game, or of each match's finished rounds."""
    for number, outcomes in enumerate(deals):
        for seating, outcome in enumerate(outcomes):
            if rounds := [games.restore_game(config.game, setup, actions) for setup, actions in outcome.rounds]:
                sample_id = f"arena-{config.seed}-{number}-{seating}"
                yield paizhuo.records.to_record(rounds if config.matches else rounds[0], sample_id)
