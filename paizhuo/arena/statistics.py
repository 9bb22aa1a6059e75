"""Win rates and mean scores, with 95% intervals that treat each deal as one sample."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from paizhuo.agents.external.base import CRASHED, ILLEGAL, TIMED_OUT
from paizhuo.agents.llm.usage import build_usage_report
from paizhuo.arena.match_runner import Outcome
from paizhuo.core.statistics import ClusteredMean

_MAX_REPORTED_FORFEITS = 5


class _Metrics:
    """The first player's results over a subset of the games."""

    def __init__(self) -> None:
        self.wins, self.round_wins, self.scores = ClusteredMean(), ClusteredMean(), ClusteredMean()

    def add_deal(self, outcomes: Sequence[Outcome]) -> None:
        scores = [score for outcome in outcomes for score in outcome.scores]
        self.wins.add_group([score_to_win_value(outcome.scores[-1]) for outcome in outcomes])
        self.round_wins.add_group([score_to_win_value(score) for score in scores])
        self.scores.add_group(scores)

    def build_report(self, matches: bool) -> dict[str, Any]:
        rounds = {
            "rounds": self.round_wins.count,
            "round_win_rate": self.round_wins.value,
            "round_win_rate_ci": self.round_wins.compute_rate_interval(),
        }
        return {
            "games": self.wins.count,
            "win_rate": self.wins.value,
            "win_rate_ci": self.wins.compute_rate_interval(),
            "mean_score": self.scores.value,
            "mean_score_ci": self.scores.compute_mean_interval(),
            **(rounds if matches else {}),
        }


def score_to_win_value(score: int) -> float:
    return 0.5 if score == 0 else float(score > 0)


class ResultAccumulator:
    """A run's running results, in constant memory."""

    def __init__(self) -> None:
        self.deals = self._undecided = 0
        self._all, self._without_forfeits = _Metrics(), _Metrics()
        self._roles: defaultdict[str, _Metrics] = defaultdict(_Metrics)
        self._forfeits: Counter[tuple[int, str]] = Counter()
        self._causes: tuple[list[dict[str, Any]], ...] = ([], [])
        self._usages: tuple[Counter[str], ...] = (Counter(), Counter())

    @property
    def win_rate(self) -> float:
        return self._all.wins.value

    def add_deal(self, outcomes: Sequence[Outcome]) -> None:
        """Add the games of the next deal."""
        self._all.add_deal(outcomes)
        for role in {outcome.role for outcome in outcomes if outcome.role}:
            self._roles[role].add_deal([outcome for outcome in outcomes if outcome.role == role])
        self._undecided += sum(outcome.scores[-1] == 0 for outcome in outcomes)
        forfeits = [outcome.forfeit for outcome in outcomes if outcome.forfeit]
        for player, kind, message in forfeits:
            self._forfeits[player, kind] += 1
            causes = self._causes[player]
            if len(causes) < _MAX_REPORTED_FORFEITS and all(cause["message"] != message for cause in causes):
                causes.append({"deal": self.deals, "kind": kind, "message": message})
        for outcome in outcomes:
            for side, usage in (outcome.usages or {}).items():
                self._usages[bool(side)].update(usage)
        if not forfeits:
            self._without_forfeits.add_deal(outcomes)
        self.deals += 1

    def build_report(self, matches: bool) -> dict[str, Any]:
        counts = [{kind: self._forfeits[player, kind] for kind in (CRASHED, TIMED_OUT, ILLEGAL)} for player in (0, 1)]
        usages = [build_usage_report(usage) if usage else None for usage in self._usages]
        return {
            "deals": self.deals,
            **self._all.build_report(matches),
            "roles": {role: self._roles[role].build_report(matches) for role in sorted(self._roles, reverse=True)},
            "undecided": self._undecided,
            "forfeits": [sum(count.values()) for count in counts],
            "forfeit_details": [{**count, "first": causes} for count, causes in zip(counts, self._causes)],
            **({"llm": usages} if any(usages) else {}),
            "without_forfeits": self._without_forfeits.build_report(matches)
            if self._forfeits and self._without_forfeits.wins.count
            else None,
        }
