"""The rule sets and their options, and the game's `Kernels`."""

from __future__ import annotations

from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.ranks import RANK_NAMES, RANKS
from paizhuo.core.state import CURRENT_SEAT, Kernels
from paizhuo.doudizhu.counts import SMALL_JOKER
from paizhuo.doudizhu.dealing import conceal_state, deal_cards, redeal_hidden_cards, restore_previous_hands, start_game
from paizhuo.doudizhu.moves import ANY_KICKERS, DOUBLING, FOUR_WITH_TWO, FREE_BIDS, ROBBING, WILD
from paizhuo.doudizhu.state import (
    BID,
    REDEAL_COUNT,
    SEAT_COUNT,
    STATE_SIZE,
    compute_score,
    generate_legal_moves,
    get_team,
    play_cards,
    record_bid,
)
from paizhuo.doudizhu.wilds import FIRST_WILD_RULES, MAX_WILD_MOVES

RULE_SETS = {
    "standard": FOUR_WITH_TWO,
    "skill": ANY_KICKERS | FREE_BIDS,
    "douzero": FOUR_WITH_TWO | ANY_KICKERS | FREE_BIDS,
}
RULE_OPTIONS = {
    "free_bids": FREE_BIDS,
    "rob": ROBBING,
    "double": DOUBLING,
    "wild": WILD,
    **{
        f"wild={name}": WILD + FIRST_WILD_RULES * (index + 1)
        for index, rank in enumerate(RANKS[:SMALL_JOKER])
        for name in (rank, rank.lower(), RANK_NAMES[rank])
    },
}


@kernel
def apply_move(state: IntBuffer, move: int) -> None:
    if move < BID:
        play_cards(state, move)
    elif record_bid(state, move):
        state[REDEAL_COUNT] += 1
        deal_cards(state, (state[CURRENT_SEAT] + 1) % SEAT_COUNT)


KERNELS = Kernels(
    SEAT_COUNT,
    STATE_SIZE,
    MAX_WILD_MOVES,
    start_game,
    generate_legal_moves,
    apply_move,
    get_team,
    compute_score,
    conceal_state,
    redeal_hidden_cards,
    restore_previous_hands,
)
