"""Top-k agreement between an agent's rankings and recorded moves."""

import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from paizhuo.agents import Agent
from paizhuo.agents.base import BatchRanker, Choice, DecisionBatch, supports_batch_ranking
from paizhuo.core.move import Move
from paizhuo.core.statistics import ClusteredMean
from paizhuo.records.record import Round

if TYPE_CHECKING:
    from paizhuo.records.replayer import Replayer

TOP_K_VALUES = (1, 3, 5, 10)
MIN_COMPILED_ROUNDS = 100  # fewer take seconds, so they are not worth a compilation
_BATCH_ROW_COUNT = 1024
_NO_CHOICE = sys.maxsize  # the index of a move that is not in the ranking


class RankedDecision(NamedTuple):
    """An agent's ranking of one recorded decision."""

    choice_index: int
    """The index of the recorded move, or of one equal under the rules, in the ranking. The best is 0."""
    move_count: int
    """The number of legal moves."""
    is_ranked: bool
    """The result of `has_ranked_alternatives` for this decision."""


def has_ranked_alternatives(ranking: Sequence[Choice], legal_moves: Sequence[Move]) -> bool:
    """Return whether `ranking` differs from `Agent.rank`'s default: the best move, then the rest in listed order.

    The output is inspected because an agent in another process does not expose which methods it overrides.
    """
    alternatives = ranking[1:]
    if not alternatives:
        return False
    default_order = [move for move in legal_moves if move != ranking[0].move]
    return [choice.move for choice in alternatives] != default_order or alternatives[0].win_chance is not None


def rank_decisions(
    deal: Round, agent: Agent, map_views: Callable[..., Iterator[list[Choice]]] = map
) -> list[RankedDecision]:
    """Rank each play and pass of `deal`. `agent` receives only the seat's view, and is not called for forced moves."""
    positions = [(game.view(turn.seat), turn.move) for game, turn in deal.generate_positions()]
    rankings, decisions = map_views(agent.rank, [view for view, _ in positions if len(view.legal_moves) > 1]), []
    for view, move in positions:
        ranking = next(rankings) if len(view.legal_moves) > 1 else [Choice(move)]
        index = next((index for index, choice in enumerate(ranking) if choice.move == move), _NO_CHOICE)
        decisions.append(
            RankedDecision(index, len(view.legal_moves), has_ranked_alternatives(ranking, view.legal_moves))
        )
    return decisions


def rank_decisions_in_batch(
    replayer: Replayer, rounds: Sequence[Round], agent: BatchRanker
) -> Iterator[tuple[list[int], list[int]]]:
    """Yield the choice indices and the move counts of `rank_decisions` for each round, from one compiled batch."""
    import numpy as np

    from paizhuo.batch.hidden_cards import conceal_states
    from paizhuo.batch.operations import NO_MOVE, BatchOperations
    from paizhuo.records.traces import trace_rounds

    game, (states, moves, _, steps) = rounds[0].name, trace_rounds(replayer, rounds)
    move_counts, _ = BatchOperations(game).advance(states, np.full(len(states), NO_MOVE))
    conceal_states(game, states)
    rows, indices = np.flatnonzero(move_counts > 1), np.zeros_like(moves)
    indices[rows] = agent.find_choice_indices(
        DecisionBatch(game, states[rows], move_counts[rows], steps[rows]), moves[rows]
    )
    index_iterator, count_iterator = iter(indices.tolist()), iter(move_counts.tolist())
    for deal in rounds:
        yield list(islice(index_iterator, deal.decisions)), list(islice(count_iterator, deal.decisions))


class _AgreementAccumulator:
    """Top-k rates. The decisions of one deal are correlated, so the intervals treat each deal as one sample."""

    def __init__(self) -> None:
        self._hit_rates = {k: ClusteredMean() for k in TOP_K_VALUES}
        self._move_counts: Counter[int] = Counter()
        self.is_ranked = False

    def add_deal(self, choice_indices: Sequence[int], move_counts: Sequence[int]) -> None:
        self._move_counts.update(move_counts)
        sorted_indices = sorted(choice_indices)
        for k in TOP_K_VALUES if choice_indices else ():
            self._hit_rates[k].add_total(bisect_left(sorted_indices, k), len(sorted_indices))

    def build_report(self) -> dict[str, Any]:
        top_1 = self._hit_rates[1]
        rates = {
            str(k): {
                "rate": mean.value,
                "ci": mean.compute_rate_interval(),
                "random": sum(count * min(1, k / size) for size, count in sorted(self._move_counts.items()))
                / mean.count,
            }
            for k, mean in self._hit_rates.items()
            if mean.count and (k == 1 or self.is_ranked)
        }
        return {"rounds": top_1.group_count, "decisions": top_1.count, "ranked": self.is_ranked, "top": rates}


def measure_agreement(
    rounds: Iterable[Round], get_agent: Callable[[str], Agent], thread_count: int = 1
) -> dict[str, dict[str, Any]]:
    """Return each game's top-k rates for the agent `get_agent(game_name)`, over `all` and over `unforced` decisions.

    With more than one thread, the agent must be safe to call concurrently.
    """
    accumulators: defaultdict[str, defaultdict[str, _AgreementAccumulator]]
    accumulators = defaultdict(lambda: defaultdict(_AgreementAccumulator))

    def add_deal(game_name: str, indices: Sequence[int], move_counts: Sequence[int], is_ranked: bool) -> None:
        groups, unforced_counts = accumulators[game_name], [count for count in move_counts if count > 1]
        groups["all"].add_deal(indices, move_counts)
        groups["unforced"].add_deal([index for index, count in zip(indices, move_counts) if count > 1], unforced_counts)
        for accumulator in groups.values():
            accumulator.is_ranked |= is_ranked

    def rank_round(deal: Round) -> None:
        indices, move_counts, ranked_flags = zip(*rank_decisions(deal, get_agent(deal.name), map_views))
        add_deal(deal.name, indices, move_counts, any(ranked_flags))

    with ExitStack() as stack:
        map_views: Callable[..., Iterator[list[Choice]]] = map
        if thread_count > 1:
            executor = ThreadPoolExecutor(thread_count)
            stack.callback(executor.shutdown, wait=False, cancel_futures=True)
            map_views = executor.map
        remaining_rounds = iter(rounds)
        first_rounds = list(islice(remaining_rounds, MIN_COMPILED_ROUNDS + 1))
        if len(first_rounds) > MIN_COMPILED_ROUNDS and supports_batch_ranking(get_agent(first_rounds[0].name)):
            from paizhuo.records.traces import batch_rounds

            for replayer, batch in batch_rounds(
                chain(first_rounds, remaining_rounds), lambda deal: deal, _BATCH_ROW_COUNT
            ):
                agent = get_agent(batch[0].name)
                assert supports_batch_ranking(agent)
                for indices, move_counts in rank_decisions_in_batch(replayer, batch, agent):
                    add_deal(batch[0].name, indices, move_counts, max(move_counts) > 1)
        else:
            for deal in chain(first_rounds, remaining_rounds):
                rank_round(deal)
    return {
        game_name: {group: accumulator.build_report() for group, accumulator in groups.items()}
        for game_name, groups in accumulators.items()
    }
