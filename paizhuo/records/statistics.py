"""Summary statistics of a collection of records."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from paizhuo.records.game_adapter import get_game_adapter
from paizhuo.records.record import Record

_MAX_BUFFERED_CODES = 1 << 16  # moves are counted by code, and converted to kinds above this many codes


def stats(records: Iterable[Record]) -> dict[str, dict[str, Any]]:
    """Return the statistics of each game among `records`. Records with a problem are skipped."""
    accumulators: dict[str, _StatisticsAccumulator] = {}
    for record in records:
        if record.game is not None and record.problem is None:
            if record.game not in accumulators:
                accumulators[record.game] = _StatisticsAccumulator(record.game)
            accumulators[record.game].add_record(record)
    return {name: accumulators[name].build_report() for name in sorted(accumulators)}


class _StatisticsAccumulator:
    def __init__(self, name: str) -> None:
        self._adapter = get_game_adapter(name)
        self._records = self._matches = self._rounds = self._decisions = self._match_decisions = 0
        self._wins = dict.fromkeys(self._adapter.roles, 0)
        self._facts: Counter[tuple[str, int | str]] = Counter()
        self._codes: Counter[int] = Counter()
        self._kinds: Counter[str] = Counter()

    def add_record(self, record: Record) -> None:
        self._records += 1
        self._matches += record.is_match
        self._rounds += len(record.rounds)
        for deal in record.rounds:
            self._decisions += deal.decisions
            self._match_decisions += deal.decisions * record.is_match
            lost = self._adapter.game.kernels.compute_score(deal.state, deal.replay_input.banker) < 0
            self._wins[self._adapter.roles[lost]] += 1
            self._facts.update(deal.facts.items())
            self._codes.update(deal.moves[deal.replay_input.transfer_count :])
        if len(self._codes) > _MAX_BUFFERED_CODES:
            self._count_buffered_kinds()

    def build_report(self) -> dict[str, Any]:
        self._count_buffered_kinds()
        facts: dict[str, dict[str, int]] = {}
        for (fact, value), count in self._facts.most_common():
            facts.setdefault(fact, {})[str(value)] = count
        bombs = sum(self._kinds[kind] for kind in self._adapter.game.bomb_kinds)
        return {
            "records": self._records,
            "matches": self._matches,
            "rounds": self._rounds,
            "decisions": self._decisions,
            "decisions_per_match": self._match_decisions / self._matches if self._matches else None,
            "decisions_per_round": self._decisions / self._rounds,
            "win_rates": {role: wins / self._rounds for role, wins in self._wins.items()},
            "move_types": dict(self._kinds.most_common()),
            "bombs": bombs,
            "bombs_per_round": bombs / self._rounds,
            "rounds_by": dict(sorted(facts.items())),
        }

    def _count_buffered_kinds(self) -> None:
        for code, count in self._codes.items():
            self._kinds[self._adapter.game.move_of(code).kind] += count
        self._codes.clear()
