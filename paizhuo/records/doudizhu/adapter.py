"""The `GameAdapter` of Dou Dizhu."""

from typing import Any

from paizhuo.core.cards import RANK_NAMES
from paizhuo.core.kernel import IntBuffer
from paizhuo.doudizhu import Game
from paizhuo.doudizhu import state as slots
from paizhuo.doudizhu.queries import get_wild_rank
from paizhuo.records.doudizhu.codes import CARDS
from paizhuo.records.doudizhu.kernels import REPLAY_KERNEL
from paizhuo.records.game_adapter import GameAdapter
from paizhuo.records.replay_input import ReplayInput


def get_facts(state: IntBuffer, replay_input: ReplayInput) -> dict[str, int | str]:
    spring = "spring" if slots.is_spring(state) else "anti-spring" if slots.is_anti_spring(state) else "none"
    return {"bid": state[slots.STAKE], "spring": spring}


def describe_opening(state: IntBuffer, replay_input: ReplayInput) -> dict[str, Any]:
    return {
        "bids": [{"seat": seat, "move": Game.move_of(code).text} for seat, code in replay_input.bids],
        "kitty": [CARDS[code] for code in replay_input.kitty],
        "wild": RANK_NAMES.get(get_wild_rank(state[slots.RULES])),
    }


ADAPTER = GameAdapter(
    game=Game,
    title="DouDizhu",
    has_matches=False,
    cards=CARDS,
    decks=1,
    pattern_names={},
    roles=("landlord", "farmer"),
    get_facts=get_facts,
    describe_opening=describe_opening,
    kernel=REPLAY_KERNEL,
    extra_slot_count=0,
)
