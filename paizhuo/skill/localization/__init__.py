"""Chinese text for players.

Each game has a module here, with `WILD_NAME`, `get_role`, `get_wilds`, `list_straight_flushes`, `format_header`,
`format_consequences` and `format_round_start`.
"""

from __future__ import annotations

from importlib import import_module
from types import ModuleType

from paizhuo.core.cards import RANK_NAMES
from paizhuo.core.game import Game
from paizhuo.core.move import TRANSFER_KINDS, Turn


def get_game_module(game: Game) -> ModuleType:
    return import_module(f"{__name__}.{game.name}")


def format_seat(game: Game, seat: int, view_seat: int | None) -> str:
    """`你`, or `玩家1（地主）`."""
    role = get_game_module(game).get_role(game, seat, view_seat)
    return format_player(seat, view_seat) + (f"（{role}）" if role else "")


def format_play(game: Game, turn: Turn) -> str:
    """`♦6 ♠6（对子）`."""
    top = (
        f"，最大{RANK_NAMES[game.get_top_rank(turn.move)]}" if " as " in turn.move.text and turn.move.length > 1 else ""
    )
    if " as " in turn.move.text and turn.move.length == 1:  # the wilds leave open which rank decides
        top = f"，按{RANK_NAMES[game.get_top_rank(turn.move)]}算"
    return f"{' '.join(turn.cards)}（{game.kind_names[turn.move.kind][1]}{top}）"


def format_action(game: Game, turn: Turn) -> str:
    """Format the action of `turn`, to follow its player's name."""
    kind = turn.move.kind
    if kind == "bid":
        return str(get_game_module(game).format_bid(turn.move))
    if kind == "pass":
        return "不要"
    if kind in TRANSFER_KINDS:
        return f"{game.kind_names[kind][1]} {turn.cards[0]}"
    return f"出 {format_play(game, turn)}"


def format_event(game: Game, current: Game, view_seat: int | None) -> str:
    """Format the last turn of `game` and its consequences. `current` is the round now in play."""
    turn = game.history[-1]
    role_known = turn.move.kind != "bid" or turn.move.text.endswith(
        "double"
    )  # a bid is made before anyone is the landlord
    subject = format_seat(game, turn.seat, view_seat) if role_known else format_player(turn.seat, view_seat)
    sentences = [subject + format_action(game, turn), *get_game_module(game).format_consequences(game, view_seat)]
    if game.finished:
        sentences.append(format_leftovers(game, view_seat))
    if current is not game:
        sentences += get_game_module(game).format_round_start(current, view_seat)
    elif turn.move.kind == "pass" and game.to_beat is None:
        is_lead_inherited = next(turn for turn in reversed(game.history) if turn.cards).seat != game.current_player
        leader = format_seat(game, game.current_player, view_seat)
        sentences.append(f"无人再压，{leader}{'接风，' if is_lead_inherited else ''}自由出牌")
    return "。".join(sentences) + "。"


def format_leftovers(game: Game, view_seat: int | None) -> str:
    """Format the cards that are left in a finished `game`."""
    hands = [f"{format_player(seat, view_seat)} {' '.join(hand)}" for seat, hand in enumerate(game.hands) if hand]
    return f"剩余手牌: {'；'.join(hands)}"


def format_player(seat: int, view_seat: int | None) -> str:
    return "你" if seat == view_seat else f"玩家{seat}"
