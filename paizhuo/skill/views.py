"""One seat's view as JSON, with the board rendered as Chinese text."""

from __future__ import annotations

from itertools import groupby

from paizhuo.core.cards import CARD_RANKS
from paizhuo.core.game import Game
from paizhuo.skill import localization
from paizhuo.skill.match import Json, Match, get_verb, must_pass, serialize_public_state, serialize_turn

_MAX_BOARD_FLUSHES = 3
_GROUP_NAMES = {"singles": "单张", "pairs": "对子", "triples": "三张", "bombs": "炸弹"}


def serialize_view(match: Match, seat: int, is_brief: bool = False) -> dict[str, Json]:
    """Return the information available to `seat`, and nothing from which a hidden card could be derived."""
    game = match.game
    hand, to_beat = game.hand(seat), game.to_beat
    groups, is_forced = _group_hand(game, hand), seat == game.current_player and must_pass(game)
    board = _render_board(match, seat, groups)
    if is_brief:
        flags = {"must_pass": True} if is_forced else {}
        return {"phase": game.phase, "current_player": game.current_player, **flags, "board": board}
    return {
        "seat": seat,
        **serialize_public_state(game),
        "total_scores": match.total_scores,
        **({"leftover_hands": game.hands} if game.finished else {}),
        "hand": hand,
        "groups": groups,
        "hand_sizes": list(map(len, game.hands)),
        "to_beat": localization.format_play(game, to_beat) if to_beat else None,
        "must_pass": is_forced,
        "played": [_format_played_cards(game, player) for player in range(game.seats)],
        "recent": list(map(serialize_turn, game.history[-game.seats :])),
        "board": board,
    }


def _format_played_cards(game: Game, seat: int) -> str:
    """Format the plays of `seat` compactly, since a host reads them after every move."""
    turns = [turn for turn in game.history if turn.seat == seat and get_verb(turn) == "play"]
    return ", ".join(" ".join(turn.cards) for turn in turns)


def _group_hand(game: Game, hand: tuple[str, ...]) -> dict[str, list[str]]:
    wilds = localization.get_game_module(game).get_wilds(game)
    groups: dict[str, list[str]] = {"singles": [], "pairs": [], "triples": [], "bombs": []}
    jokers = [card for card in hand if CARD_RANKS[card] in "BR"]
    joker_bomb = jokers if len(jokers) == (4 if "four_jokers" in game.bomb_kinds else 2) else []
    for _, same in groupby([card for card in hand if card not in (*wilds, *joker_bomb)], CARD_RANKS.get):
        cards = list(same)
        groups[list(groups)[min(len(cards), 4) - 1]].append(" ".join(cards))
    if joker_bomb:
        groups["bombs"].append(" ".join(joker_bomb))
    if wilds:
        groups["wilds"] = [card for card in hand if card in wilds]
    return groups


def _render_board(match: Match, seat: int, groups: dict[str, list[str]]) -> list[str]:
    game = match.game
    game_text, sizes = localization.get_game_module(game), list(map(len, game.hands))
    others = [(seat + step) % game.seats for step in range(1, game.seats)]
    role = game_text.get_role(game, seat, seat)
    lines: list[str] = [
        *game_text.format_header(game, seat),
        "｜".join(f"{localization.format_seat(game, other, seat)}: {sizes[other]}张" for other in others),
        f"你的手牌（{role}{'，' if role else ''}{sizes[seat]}张）:",
        *(
            f"  {_GROUP_NAMES.get(kind, game_text.WILD_NAME)}: {' / '.join(sets)}"
            for kind, sets in groups.items()
            if sets
        ),
    ]
    if flushes := game_text.list_straight_flushes(game, seat):
        lines.append(
            f"  可组同花顺: {' / '.join(flushes[:_MAX_BOARD_FLUSHES])}{' …' * (len(flushes) > _MAX_BOARD_FLUSHES)}"
        )
    if game.finished:
        lines += [*game_text.format_consequences(game, seat), localization.format_leftovers(game, seat)]
    if game.setup["number"]:
        totals = [
            f"{localization.format_player(other, seat)} {total:+}" for other, total in enumerate(match.total_scores)
        ]
        lines.insert(
            len(lines) if game.finished else 0, f"第{game.setup['number'] + 1}盘｜累计得分: {'，'.join(totals)}"
        )
    if game.finished:
        return lines
    first_move = game.legal_moves()[0] if game.phase != "playing" else None
    task = game.kind_names[first_move.kind][1] if first_move else "出牌"
    if first_move and first_move.kind == "bid" and not first_move.text.startswith("bid"):
        task = f"选择: {' / '.join(map(game_text.format_bid, game.legal_moves()))}"
    turn = f"轮到{localization.format_seat(game, game.current_player, seat)}{task}"
    if game.to_beat:
        owner = localization.format_seat(game, game.to_beat.seat, seat)
        turn += f"，要压过{owner}的 {localization.format_play(game, game.to_beat)}"
    elif game.phase == "playing":
        turn += "，自由出牌"
    elif game.phase == "tribute" and seat == game.current_player:
        turn += f"，可选: {' '.join(card for choice in game.legal_turns() for card in choice.cards)}"
    return [*lines, turn]
