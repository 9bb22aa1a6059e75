"""The `GameAdapter` of GuanDan."""

from itertools import islice
from typing import Any

from paizhuo.core.kernel import IntBuffer
from paizhuo.core.move import TRANSFER_KINDS
from paizhuo.core.state import NO_SEAT
from paizhuo.guandan import Game
from paizhuo.guandan import state as slots
from paizhuo.guandan.notation import format_level, get_wild_name
from paizhuo.guandan.state import SEAT_COUNT
from paizhuo.guandan.tribute import get_counterpart
from paizhuo.records.game_adapter import GameAdapter
from paizhuo.records.guandan.codes import CARDS, PATTERNS
from paizhuo.records.guandan.kernels import EXTRA_SLOT_COUNT, MATCH_WINNER, PROMOTION, REPLAY_KERNEL
from paizhuo.records.replay_input import ReplayInput
from paizhuo.records.replay_kernel import DEAL, GIVE, STEP_TYPE


def get_facts(state: IntBuffer, replay_input: ReplayInput) -> dict[str, int | str]:
    unpaid = "none" if replay_input.encoded_steps[STEP_TYPE] == DEAL else "not recorded"
    return {
        "level": format_level(state[slots.LEVEL]),
        "finish": f"1-{SEAT_COUNT + 1 - state[PROMOTION]}",
        "tribute": "refused" if state[slots.TRIBUTE_REFUSED] else "paid" if replay_input.transfer_count else unpaid,
        "match": "goes on" if state[MATCH_WINNER] == NO_SEAT else "won",
    }


def describe_opening(state: IntBuffer, replay_input: ReplayInput) -> dict[str, Any]:
    count = replay_input.transfer_count
    steps = islice((step for step in replay_input.decode_steps() if step.step_type == GIVE), count)
    transfers = [
        {
            "kind": TRANSFER_KINDS[2 * index // count],
            "from": step.seat,
            "to": get_counterpart(state, step.seat),
            "card": CARDS[step.codes[0]],
        }
        for index, step in enumerate(steps)
    ]
    return {"wild": get_wild_name(state[slots.LEVEL]), "tribute": transfers}


ADAPTER = GameAdapter(
    game=Game,
    title="GuanDan",
    has_matches=True,
    cards=CARDS,
    decks=2,
    pattern_names={number: kind.replace("_", " ") for number, kind in PATTERNS.items()},
    roles=("host", "guest"),
    get_facts=get_facts,
    describe_opening=describe_opening,
    kernel=REPLAY_KERNEL,
    extra_slot_count=EXTRA_SLOT_COUNT,
)
