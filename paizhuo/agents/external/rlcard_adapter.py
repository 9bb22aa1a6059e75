"""Agents with RLCard's interface, `eval_step(state)`, as players. They run in `python_worker`."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from types import SimpleNamespace
from typing import Any

import rlcard
from rlcard.games.doudizhu import Judger
from rlcard.games.doudizhu.utils import ACTION_2_ID, ID_2_ACTION, get_gt_cards

from paizhuo import doudizhu
from paizhuo.agents.base import Agent
from paizhuo.agents.external.base import list_plain_plays
from paizhuo.core.cards import CARD_RANKS, RANKS
from paizhuo.core.move import View

ACTION_COUNT = len(ID_2_ACTION)
_SEAT_COUNT = 3


class RlcardAgent(Agent):
    def __init__(self, agents: Sequence[Any]) -> None:
        """`agents` has one for each of RLCard's player ids, of which 0 is the landlord."""
        self._agents, self._env = agents, rlcard.make("doudizhu")

    def act(self, view: View) -> Any:
        state = self.build_state(view)
        agent = self._agents[state["raw_obs"]["self"]]
        action, _ = agent.eval_step(state)
        return str(action if agent.use_raw else ID_2_ACTION[action])

    def build_state(self, view: View) -> Any:
        """Return the state that RLCard's environment would give, encoded by that environment."""
        plays, landlord = list_plain_plays(view, "an RLCard agent"), view.facts["landlord"]
        seats = [(landlord + player_id) % _SEAT_COUNT for player_id in range(_SEAT_COUNT)]
        played_cards = [_join_ranks("".join(turn.move.ranks for turn in plays if turn.seat == seat)) for seat in seats]
        hand = _join_ranks(CARD_RANKS[card] for card in view.hand)
        kitty_ranks = (CARD_RANKS[card] for card in view.facts["kitty"])
        raw_state: dict[str, Any] = {
            "seen_cards": _join_ranks(rank for rank in kitty_ranks if rank not in played_cards[0]),
            "landlord": 0,
            "trace": [(seats.index(turn.seat), turn.move.text) for turn in plays],
            "played_cards": played_cards,
            "self": seats.index(view.seat),
            "current_hand": hand,
            "others_hand": _join_ranks(Counter(doudizhu.Game.count_unseen_ranks(view)).elements()),
            "num_cards_left": [view.hand_sizes[seat] for seat in seats],
            "actions": _list_actions(view, hand),
        }
        self._env.game.state, self._env.action_recorder = raw_state, raw_state["trace"][:]
        return self._env._extract_state(raw_state)


class SavedAgent(RlcardAgent):
    """A model of RLCard's zoo by its id, or agents that `torch.save` wrote: one file, or three joined by commas."""

    def __init__(self, source: str) -> None:
        from rlcard.models.registration import model_registry

        if source in model_registry.model_specs:
            super().__init__(model_registry.load(source).agents)
            return
        paths = source.split(",")
        if len(paths) not in (1, _SEAT_COUNT) or not all(map(os.path.isfile, paths)):
            raise FileNotFoundError(f"{source!r} is neither the id of a model, nor one or three files")
        import torch

        agents = [torch.load(path, map_location="cpu", weights_only=False) for path in paths]
        for agent in agents:
            agent.set_device("cpu")
        super().__init__(agents * (_SEAT_COUNT // len(agents)))


def _list_actions(view: View, hand: str) -> list[str]:
    """Return the legal moves that RLCard has, in its order. Its leads are a set, which is sorted here."""
    legal_texts = {move.text for move in view.legal_moves}
    if view.to_beat is None:
        actions = sorted(Judger.playable_cards_from_hand(hand), key=ACTION_2_ID.__getitem__)
    elif view.to_beat.move.ranks in ACTION_2_ID:
        player = SimpleNamespace(current_hand=[SimpleNamespace(rank=rank) for rank in hand])
        actions = get_gt_cards(player, SimpleNamespace(played_cards=view.to_beat.move.ranks))
    else:
        actions = sorted(legal_texts & ACTION_2_ID.keys())
    return [action for action in actions if action in legal_texts]


def _join_ranks(ranks: Iterable[str]) -> str:
    return "".join(sorted(ranks, key=RANKS.index))
