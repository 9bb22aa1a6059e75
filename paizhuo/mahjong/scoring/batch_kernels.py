"""The loop that scores each row of arrays."""

from __future__ import annotations

from typing import Any, Callable

from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.mahjong.scoring import state as slots
from paizhuo.mahjong.scoring.conflicts import find_conflict
from paizhuo.mahjong.scoring.readings import CHOW_STARTS

BAD_TILES = -2  # other failures are indices into CONFLICT_MESSAGES
INPUT_SLOTS = range(slots.WIN, slots.PATTERN)
OUTPUT_SLOTS = (slots.PATTERN, slots.TOTAL, slots.FU, slots.POINTS, slots.ITEMS, slots.MINOR_ITEMS)


@kernel
def _load_tiles(state: IntBuffer, counts: Any, melds: Any) -> bool:
    """Reset `state` to these tiles, and return whether they are a hand of 14."""
    for slot in range(slots.READINGS):
        state[slot] = 0
    odd = twos = fours = 0
    for tile in range(slots.TILE_COUNT):
        odd |= (counts[tile] & 1) << tile
        twos |= (counts[tile] >> 1 & 1) << tile
        fours |= (counts[tile] >> 2) << tile
    for multiset in (slots.CONCEALED, slots.ALL_TILES):
        state[multiset], state[multiset + 1] = odd | twos | fours, twos | fours
        state[multiset + 2], state[multiset + 3] = odd & twos | fours, fours
    size = slots.count_tiles(state, slots.CONCEALED)
    for index in range(len(melds)):
        kind, tile = melds[index, 0], melds[index, 1]
        if kind:
            is_meld = 0 < kind <= slots.CONCEALED_KONG and 0 <= tile < slots.TILE_COUNT
            if not is_meld or (kind == slots.CHOW and not CHOW_STARTS >> tile & 1):
                return False
            if not slots.add_meld(state, kind, tile):
                return False
            size += 3
    return size == 14


def create_row_loop(score_hand: Callable[[IntBuffer], None], is_riichi: bool) -> Callable[..., tuple[int, int]]:
    first_slot = INPUT_SLOTS.start

    def score_rows(state: IntBuffer, counts: Any, melds: Any, inputs: Any, outputs: Any) -> tuple[int, int]:
        """Return the first invalid row and its failure, or -1 and 0. `inputs` and `outputs` have a column a row."""
        for row in range(len(counts)):
            if not _load_tiles(state, counts[row], melds[row]):
                return row, BAD_TILES
            for index in range(len(inputs)):
                state[first_slot + index] = inputs[index, row]
            conflict = find_conflict(
                state, is_riichi, state[slots.OPTIONS] & slots.THREE_PLAYERS != 0 and state[slots.BONUS] > 0
            )
            if conflict >= 0:
                return row, conflict
            score_hand(state)
            for index, slot in enumerate(OUTPUT_SLOTS):
                outputs[index, row] = state[slot]
        return -1, 0

    return score_rows
