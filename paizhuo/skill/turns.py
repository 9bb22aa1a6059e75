"""The skill's verbs that change the state file: the moves, `auto`, `undo` and `next`."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache
from typing import Callable, NamedTuple

from paizhuo.core.errors import IllegalMoveError, NotationError, PaizhuoError
from paizhuo.core.game import MAX_LISTED_CHOICES, Game
from paizhuo.core.move import Move
from paizhuo.skill import state_file
from paizhuo.skill.commands import format_hints
from paizhuo.skill.error_messages import serialize_error
from paizhuo.skill.match import Json, Match, must_pass, serialize_turn
from paizhuo.skill.seats import check_turn, parse_seat, parse_visible_seat

# The phase of each verb that makes a move, and the name of its argument.
MOVE_VERBS = {
    "bid": ("bidding", "AMOUNT"),
    "play": ("playing", "CARD"),
    "pass": ("playing", ""),
    "give": ("tribute", "CARD"),
}
DEFAULT_OPPONENT = "net"


class Output(NamedTuple):
    """What a verb prints."""

    view_seat: int | str | None = None
    """None stands for the seat to which the match is bound, if any."""
    is_brief: bool = False


def make_move(
    path: str, verb: str | None, seat: int | str | None, text: str, output: Output, then_auto: bool = False
) -> dict[str, Json]:
    """Apply one of `MOVE_VERBS`, or for None the one that the phase takes. `seat` defaults to the user's."""

    def apply_move(match: Match, view_seat: int | None) -> dict[str, Json]:
        game = match.game
        action = _validate_action(game, verb, match.user_seat if seat is None else parse_seat(game, seat), text)
        event = _apply_action(match, action, view_seat)
        if then_auto:
            return {"_events": [event, *_play_until_choice(match)]}
        return {"_event": event} if output.is_brief else {"_event": event, "_move": serialize_turn(game.history[-1])}

    return _update_file(path, apply_move, output, needs_view=then_auto, move_text=text)


def play_automatic_turns(path: str, output: Output, is_single_turn: bool = False) -> dict[str, Json]:
    """Play the computer's seats and the user's forced passes, up to the user's next choice or for one turn."""

    def play_turns(match: Match, view_seat: int | None) -> dict[str, Json]:
        if not is_single_turn or not _is_automatic_turn(match):
            return {"_events": _play_until_choice(match)}
        from paizhuo.skill.advice import explain_publicly

        move, report = _create_move_selector(match)(), {}
        if match.game.current_player != match.user_seat:
            report["_reason"] = explain_publicly(match.game.view(match.game.current_player), move)
        return {"_events": [_apply_action(match, move, view_seat)], **report}

    return _update_file(path, play_turns, output, needs_view=True)


def undo_choice(path: str, output: Output) -> dict[str, Json]:
    """Take back the user's last choice, and every turn since."""

    def undo(match: Match, view_seat: int | None) -> dict[str, Json]:
        from paizhuo.skill.localization import format_action

        turn = match.undo_choice()
        return {"_events": [f"悔棋: 收回了“{format_action(match.game, turn)}”。"]}

    return _update_file(path, undo, output, needs_view=True)


def start_next_match(path: str, output: Output, then_auto: bool = False) -> dict[str, Json]:
    """Deal again after a finished match, keeping the running scores."""

    def deal(match: Match, view_seat: int | None) -> dict[str, Json]:
        from paizhuo.skill.localization import get_game_module

        match.start_rematch()
        event = "。".join(get_game_module(match.game).format_round_start(match.game, view_seat)) + "。"
        return {"_events": [event, *(_play_until_choice(match) if then_auto else [])]}

    return _update_file(path, deal, output, needs_view=True)


def _update_file(
    path: str,
    update: Callable[[Match, int | None], dict[str, Json]],
    output: Output,
    needs_view: bool,
    move_text: str = "",
) -> dict[str, Json]:
    """Apply `update` to the match, save it, and return the report of `update` with the state or a view.

    A rejected update returns the unchanged state with `_error` and `_code`. An invalid file or seat raises.
    """
    is_loaded, view_seat = False, None
    try:
        with state_file.update_match(path) as match:
            view_seat = match.view_seat
            if output.view_seat is not None or needs_view or output.is_brief:
                view_seat = parse_visible_seat(match, output.view_seat)
            is_loaded = True
            report = update(match, view_seat)
    except PaizhuoError as error:
        if not is_loaded:
            raise
        match, report = state_file.read_match(path), serialize_error(error)
        if view_seat in (None, match.game.current_player) and (choices := _list_choices(match.game, error, move_text)):
            report["_choices"] = choices[:MAX_LISTED_CHOICES]
            report["_message"] += f"。可以出: {' / '.join(report['_choices'])}{' …' * (choices != report['_choices'])}"
    if view_seat is None:
        return {**report, **match.to_json()}
    from paizhuo.skill.views import serialize_view

    return {**report, **serialize_view(match, view_seat, output.is_brief)}


def _list_choices(game: Game, error: PaizhuoError, move_text: str) -> list[str]:
    """Return the plays that the rejected `move_text` could mean."""
    if error.code in ("ambiguous_move", "no_such_reading", "not_a_play", "not_in_hand") and game.phase == "playing":
        with suppress(PaizhuoError):
            return format_hints(game, game.find_turns(move_text))
    return []


def _is_automatic_turn(match: Match) -> bool:
    return not match.game.finished and (match.game.current_player != match.user_seat or must_pass(match.game))


def _play_until_choice(match: Match) -> list[str]:
    select_move, events = _create_move_selector(match), []
    while _is_automatic_turn(match):
        events.append(_apply_action(match, select_move(), match.user_seat))
    return events


def _create_move_selector(match: Match) -> Callable[[], Move]:
    """Return a function that chooses the current player's move. It loads the agent at the first real choice."""
    from paizhuo.agents import registry

    load_agent = lru_cache(maxsize=None)(registry.load_for_few_moves)

    def select_move() -> Move:
        game = match.game
        if len(moves := game.legal_moves()) == 1:
            return moves[0]
        name = registry.validate_built_in_agent(game.name, match.agent_name or DEFAULT_OPPONENT)
        return load_agent(game.name, name).act(game.view(game.current_player))

    return select_move


def _apply_action(match: Match, action: Move | str, view_seat: int | None) -> str:
    """Apply `action` for the current player, and return its event."""
    game, seat = match.game, match.game.current_player
    try:
        match.apply_action(action)
    except PaizhuoError as error:
        if view_seat in (None, seat):
            raise
        # The full message may name the seat's cards.
        raise PaizhuoError(f"seat {seat} cannot do that; `suggest` gives a legal move", error.code) from None
    from paizhuo.skill.localization import format_event

    return format_event(game, match.game, view_seat)


def _validate_action(game: Game, verb: str | None, seat: int, text: str) -> str:
    """Return the text for `Game.play`, which by itself accepts `3` as a bid or a card, and no text as a pass."""
    verb_phase, argument_name = MOVE_VERBS[verb] if verb else (game.phase, "move")
    if not game.finished and game.phase != verb_phase:
        valid_verbs = " or ".join(f"`{other}`" for other, (phase, _) in MOVE_VERBS.items() if phase == game.phase)
        raise IllegalMoveError(f"the phase is {game.phase}, which takes {valid_verbs}, not `{verb}`", "wrong_phase")
    check_turn(game, seat)
    if verb == "pass":
        return "pass"
    if not text.strip():
        raise NotationError(f"`{verb or 'play'}` was given an empty {argument_name}")
    return text
