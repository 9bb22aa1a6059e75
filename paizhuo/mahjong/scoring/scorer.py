"""Scoring of one hand in plain Python."""

from __future__ import annotations

from bisect import insort
from typing import Any, Sequence

from paizhuo.core.errors import NotationError, PaizhuoError
from paizhuo.mahjong.hand import Hand, read_hand, validate_hand
from paizhuo.mahjong.notation import Tile
from paizhuo.mahjong.scoring import mcr, riichi
from paizhuo.mahjong.scoring import state as slots
from paizhuo.mahjong.scoring.conditions import Conditions, Dora, create_conflict_error, create_state, parse_rules
from paizhuo.mahjong.scoring.conflicts import CONFLICT_MESSAGES, find_conflict
from paizhuo.mahjong.scoring.result import McrScore, RiichiScore


def score(
    hand: Any, win: Any, rules: str, *, melds: Any = (), notation: str | None = None, **conditions: Any
) -> McrScore | RiichiScore:
    """Score a complete `hand` that the tile `win` finished, under `rules`: `mcr` or `riichi`.

    The hand includes `win`, which is added to a hand that is one tile short. `conditions` are the fields of
    `Conditions`, and docs/mahjong-scoring.md describes them.
    """
    parsed_hand = read_hand(hand, melds, None, notation)
    win_tiles = parsed_hand.parse_other_tiles(win)
    if len(win_tiles) != 1:
        raise NotationError(f"win must be one tile, not {win!r}", chinese="和的牌只能是一张")
    if not parsed_hand.must_discard:
        parsed_hand = validate_hand(add_drawn_tile(parsed_hand, win_tiles[0]))
    return score_parsed_hand(parsed_hand, win_tiles[0].tile_index, rules, create_conditions(conditions))


def create_conditions(fields: dict[str, Any], allowed_names: Sequence[str] = Conditions._fields) -> Conditions:
    for name in fields:
        if name not in allowed_names:
            raise PaizhuoError(f"{name} is no condition here; choose from {', '.join(allowed_names)}", "bad_conditions")
    return Conditions(**fields)


def add_drawn_tile(hand: Hand, tile: Tile) -> Hand:
    tiles = hand.tiles[:]
    insort(tiles, tile)
    return hand._replace(tiles=tiles)


def score_parsed_hand(hand: Hand, win: int, rules: str, conditions: Conditions) -> McrScore | RiichiScore:
    """Score a validated `hand` of 3n + 2 tiles."""
    is_riichi = parse_rules(rules)[0] == "riichi"
    state, dora = create_state(hand, win, rules, conditions)
    check_conflicts(hand, state, is_riichi, dora)
    (riichi if is_riichi else mcr).score_hand(state)
    if not state[slots.PATTERN]:
        message = f"{hand.format_text()} is not a complete hand under {rules}; `analyze` shows how far off it is"
        raise PaizhuoError(message, "not_complete", "这手牌还没有和")
    return (RiichiScore if is_riichi else McrScore)(hand, state, dora)


def check_conflicts(hand: Hand, state: list[int], is_riichi: bool, dora: Dora) -> None:
    if hand.unlisted_meld_count:
        message = f"{hand.unlisted_meld_count} of the hand's melds are not listed; a score needs all its tiles"
        raise NotationError(message, "wrong_count", "算番需要写出全部副露")
    if (conflict := find_conflict(state, is_riichi, dora.north > 0)) >= 0:
        raise create_conflict_error(*CONFLICT_MESSAGES[conflict])
