"""Dou Dizhu's calls, robs and doubles, derived from the estimates of a net that is trained on bids of 0 to 3."""

from __future__ import annotations

from typing import Callable, List, Sequence, Tuple

from paizhuo.agents.network import SCORE, WIN
from paizhuo.core.move import View
from paizhuo.core.rng import derive_key
from paizhuo.core.state import CURRENT_SEAT, NO_SEAT, PHASE, PLAYING
from paizhuo.doudizhu import state as slots
from paizhuo.doudizhu.dealing import redeal_hidden_cards
from paizhuo.doudizhu.moves import ROBBING
from paizhuo.doudizhu.notation import decode_move

FIRST_STAKE_MOVE = slots.encode_stake_choice(slots.CALL, 0)  # no other move of either game has so high a code
_DEAL_COUNT = 24
# The equilibrium of the auction among three nets, by iterated best response on the critic's values of 40,000 deals.
_CALL_THRESHOLDS = (0.5, 0.41, 0.32)  # by the number of seats that have declined
_ROB_THRESHOLDS = {1: 0.66, 2: 0.8, 4: 0.83}  # by the stake

Evaluation = Tuple[List[float], List[float]]
"""Each move's merit, and the probability of winning after it."""
Critic = Callable[[Sequence[Sequence[int]]], Sequence[Sequence[Sequence[float]]]]
"""It returns the estimates of each state, for each seat."""


def evaluate_stake_choice(
    view_state: Sequence[int], policy: Callable[[View], Evaluation], critic: Critic
) -> Evaluation:
    """Evaluate accepting and declining, in a concealed state."""
    state = list(view_state)
    return _evaluate_claim(state, policy) if state[slots.LANDLORD] == NO_SEAT else _evaluate_double(state, critic)


def _evaluate_claim(state: list[int], policy: Callable[[View], Evaluation]) -> Evaluation:
    """Compare the policy's probability of winning after an opening bid of 3 with the threshold of this turn."""
    seat, bids = state[CURRENT_SEAT], slice(slots.BIDS, slots.BIDS + slots.SEAT_COUNT)
    threshold = _ROB_THRESHOLDS[state[slots.STAKE]] if state[slots.STAKE] else _CALL_THRESHOLDS[state[bids].count(0)]
    state[slots.RULES] &= ~ROBBING
    state[bids], state[slots.STAKE] = [slots.NO_BID] * slots.SEAT_COUNT, 0
    moves = tuple(decode_move(slots.encode_bid(amount)) for amount in (1, 2, 3, 0))
    view = View("doudizhu", "", seat, "bidding", seat, (), (), None, moves, (), {}, tuple(state))
    *_, as_landlord, as_farmer = policy(view)[1]
    return [as_landlord, threshold], [as_landlord, as_farmer]


def _evaluate_double(state: list[int], critic: Critic) -> Evaluation:
    """Double if the critic's mean score on sampled deals is positive."""
    seat, landlord, deals = state[CURRENT_SEAT], state[slots.LANDLORD], []
    state[PHASE], state[CURRENT_SEAT], state[slots.STAKE] = PLAYING, landlord, 1
    state[slots.BIDS : slots.BIDS + slots.SEAT_COUNT] = [slots.NO_BID] * slots.SEAT_COUNT
    for index in range(_DEAL_COUNT):
        deals.append(state[:])
        redeal_hidden_cards(deals[-1], seat, derive_key(state[slots.HANDS + seat], index))
    all_values = critic(deals)
    # A seat that wanted to be the landlord holds a better hand than a random one.
    weights = [1.0 if seat == landlord else (1 + values[landlord][WIN]) ** 2 for values in all_values]
    score, win = (
        sum(weight * values[seat][field] for weight, values in zip(weights, all_values)) / sum(weights)
        for field in (SCORE, WIN)
    )
    return [2 * score, score], [min(1.0, max(0.0, (1 + win) / 2))] * 2
