"""The `random` agent."""

from __future__ import annotations

from typing import TYPE_CHECKING

from paizhuo.agents.base import BatchAgent, Choice, DecisionBatch, require_legal_moves
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.move import Move, View
from paizhuo.core.rng import KEY_MASK, derive_key, derive_run_key, random_below
from paizhuo.doudizhu import state as doudizhu_slots
from paizhuo.doudizhu.moves import FREE_BIDS
from paizhuo.guandan import state as guandan_slots

if TYPE_CHECKING:
    from paizhuo.batch.operations import Int64Array

# Stored arena journals fix the keys, so the hashes omit FREE_BIDS and the history masks that end each state.
_DOUDIZHU_SLOT_COUNT, _RULES_SLOT = doudizhu_slots.DECLINED_MASKS, doudizhu_slots.RULES
_GUANDAN_SLOT_COUNT = guandan_slots.DECLINED_MASKS


@kernel
def _hash_doudizhu_state(seed: int, turn_count: int, state: IntBuffer) -> int:
    key = derive_key(seed, turn_count)
    for slot in range(_DOUDIZHU_SLOT_COUNT):
        key = derive_key(key, state[slot] & (KEY_MASK & ~FREE_BIDS if slot == _RULES_SLOT else KEY_MASK))
    return key


@kernel
def _hash_guandan_state(seed: int, turn_count: int, state: IntBuffer) -> int:
    key = derive_key(seed, turn_count)
    for slot in range(_GUANDAN_SLOT_COUNT):
        key = derive_key(key, state[slot] & KEY_MASK)
    return key


_STATE_HASHERS = {"doudizhu": _hash_doudizhu_state, "guandan": _hash_guandan_state}


def derive_view_key(seed: int, view: View) -> int:
    """Return an RNG key that depends only on `seed` and `view`, so that results are reproducible."""
    return _STATE_HASHERS[view.game](seed & KEY_MASK, len(view.history), list(view.state))


class RandomAgent(BatchAgent):
    """Picks uniformly among the legal moves."""

    name = "random"

    def __init__(self, game: str, seed: int = 0) -> None:
        self._seed = derive_run_key(seed)

    def act(self, view: View) -> Move:
        moves = require_legal_moves(view)
        return moves[random_below(derive_view_key(self._seed, view), 0, len(moves))]

    def rank(self, view: View) -> list[Choice]:
        moves, key = list(require_legal_moves(view)), derive_view_key(self._seed, view)
        return [Choice(moves.pop(random_below(key, draw_index, len(moves)))) for draw_index in range(len(moves))]

    def select_moves(self, batch: DecisionBatch) -> Int64Array:
        from paizhuo.batch.policies import select_random_moves

        return select_random_moves(batch.game, batch.states, batch.turn_counts, _STATE_HASHERS[batch.game], self._seed)
