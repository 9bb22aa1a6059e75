"""The value of each wait in an analysis, and furiten (振听)."""

from __future__ import annotations

from typing import Any

from paizhuo.mahjong.hand import Hand
from paizhuo.mahjong.notation import Tile
from paizhuo.mahjong.scoring.conditions import Conditions, create_state, parse_rules
from paizhuo.mahjong.scoring.scorer import add_drawn_tile, check_conflicts, create_conditions, score_parsed_hand

# The other conditions describe one particular win.
STANDING_CONDITIONS = "seat_wind round_wind riichi double_riichi flowers dora_indicators north honba sticks".split()


class WaitEvaluator:
    """Scores the waits of the hands that `hand` can become by a discard."""

    def __init__(self, hand: Hand, rules: str, conditions: dict[str, Any], discards: list[Tile]) -> None:
        self._rules, self._conditions = rules, create_conditions(conditions, STANDING_CONDITIONS)
        self._discards = {tile.tile_index for tile in discards}
        self._is_riichi = parse_rules(rules)[0] == "riichi"
        state, dora = create_state(hand, hand.tiles[0].tile_index, rules, self._conditions)
        check_conflicts(hand, state, self._is_riichi, dora)

    def add_values(self, hand: Hand, analysis: dict[str, Any], discard: int | None = None) -> None:
        """Add `by_discard` and `self_drawn` to each wait in the `analysis` of `hand`, and riichi's `furiten`."""
        for wait in analysis["waits"]:
            for field, is_self_drawn in (("by_discard", False), ("self_drawn", True)):
                conditions = self._conditions._replace(self_drawn=is_self_drawn)
                wait[field] = self._score_wait(hand, wait["index"], conditions) if wait["live"] else None
        if self._is_riichi:
            analysis["furiten"] = any(wait["index"] in (discard, *self._discards) for wait in analysis["waits"])

    def _score_wait(self, hand: Hand, win: int, conditions: Conditions) -> dict[str, Any]:
        result = score_parsed_hand(add_drawn_tile(hand, Tile(win)), win, self._rules, conditions)
        return {
            **result.serialize_total(),
            "total": result.format_total(),
            "items": [item._asdict() for item in result.items],
        }
