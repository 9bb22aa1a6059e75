"""Agents with DouZero's interface, `act(infoset)`, as players. They run in `python_worker`."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from douzero.env.game import GameEnv, InfoSet

from paizhuo import doudizhu
from paizhuo.agents.base import Agent
from paizhuo.agents.external.base import list_plain_plays
from paizhuo.core.cards import CARD_RANKS, RANKS
from paizhuo.core.move import View

POSITIONS = ("landlord", "landlord_down", "landlord_up")
_CARD_VALUES = dict(zip(RANKS, (*range(3, 15), 17, 20, 30)))
_RANKS_BY_VALUE = {value: rank for rank, value in _CARD_VALUES.items()}


class InfosetAgent(Agent):
    def __init__(self, create_agent: Callable[[str], Any]) -> None:
        """`create_agent(position)` returns the agent of one of `POSITIONS`."""
        self._agents = {position: create_agent(position) for position in POSITIONS}

    def act(self, view: View) -> Any:
        infoset = build_infoset(view)
        return _decode_action(self._agents[infoset.player_position].act(infoset)) or "pass"


class CheckpointAgent(InfosetAgent):
    """DouZero's own `DeepAgent`, on the three checkpoints in `directory`."""

    def __init__(self, directory: str) -> None:
        paths = {position: os.path.join(directory, f"{position}.ckpt") for position in POSITIONS}
        if missing_paths := [path for path in paths.values() if not os.path.isfile(path)]:
            raise FileNotFoundError(f"there is no checkpoint {missing_paths[0]}")
        from douzero.evaluation.deep_agent import DeepAgent

        super().__init__(lambda position: DeepAgent(position, paths[position]))


def build_infoset(view: View) -> Any:
    """Return the infoset that DouZero's environment would give, without what it reveals of the other hands.

    There `all_handcards` has every hand, and the order of `other_hand_cards` tells the two hands apart.
    """
    plays = list_plain_plays(view, "a DouZero agent")
    positions = [POSITIONS[(seat - view.facts["landlord"]) % len(POSITIONS)] for seat in range(len(POSITIONS))]
    position, env = positions[view.seat], GameEnv(players={})
    hand = _encode_ranks(CARD_RANKS[card] for card in view.hand)
    env.acting_player_position, env.info_sets[position].player_hand_cards = position, hand
    for turn in plays:
        env.card_play_action_seq.append(_encode_ranks(turn.move.ranks))
        env.last_move_dict[positions[turn.seat]] = _encode_ranks(turn.move.ranks)
        env.played_cards[positions[turn.seat]] += _encode_ranks(turn.move.ranks)
    # DouZero misclassifies a few long planes, and the smaller rule sets exclude some of its actions.
    legal_ranks = [move.ranks for move in view.legal_moves]
    actions = [action for action in env.get_legal_card_play_actions() if _decode_action(action) in legal_ranks]
    kitty = Counter(_encode_ranks(CARD_RANKS[card] for card in view.facts["kitty"]))
    infoset = InfoSet(position)
    vars(infoset).update(
        player_hand_cards=hand,
        num_cards_left_dict={name: view.hand_sizes[positions.index(name)] for name in env.info_sets},
        three_landlord_cards=list((kitty - Counter(env.played_cards["landlord"])).elements()),
        card_play_action_seq=env.card_play_action_seq,
        other_hand_cards=_encode_ranks(Counter(doudizhu.Game.count_unseen_ranks(view)).elements()),
        legal_actions=actions or list(map(_encode_ranks, legal_ranks)),
        last_move=env.get_last_move()[:],
        last_two_moves=[action[:] for action in env.get_last_two_moves()],
        last_move_dict=env.last_move_dict,
        played_cards=env.played_cards,
        all_handcards={position: hand[:]},
        last_pid=next((positions[turn.seat] for turn in reversed(plays) if turn.cards), "landlord"),
        bomb_num=view.facts["bombs"],
    )
    return infoset


def _encode_ranks(ranks: Iterable[str]) -> list[int]:
    return sorted(_CARD_VALUES[rank] for rank in ranks)


def _decode_action(action: Iterable[int]) -> str:
    return "".join(_RANKS_BY_VALUE[value] for value in sorted(action))
