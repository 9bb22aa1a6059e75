"""The skill's verbs that change no game. Each takes values, and returns a JSON-serializable result."""

from __future__ import annotations

import sys

from paizhuo import games
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.game import Game
from paizhuo.core.move import Turn
from paizhuo.core.rng import generate_seed
from paizhuo.skill import state_file
from paizhuo.skill.match import Json, Match, get_verb
from paizhuo.skill.seats import check_turn, parse_seat, parse_visible_seat

_MAX_SAFE_INTEGER = (1 << 53) - 1  # jq and JavaScript would round a larger seed


def create_match(
    game_name: str,
    rules: str | None = None,
    seed: int | None = None,
    view_seat: int | str | None = None,
    agent_name: str | None = None,
    level: str | None = None,
) -> Match:
    """Deal a match. `rules` defaults to `skill` if the game has that rule set, and `seed` to a random one."""
    game_class = games.get_game_class(game_name)
    setup: dict[str, Json] = {
        "rules": rules or ("skill" if "skill" in game_class.rule_sets else game_class.default_rules),
        "seed": generate_seed() & _MAX_SAFE_INTEGER if seed is None else seed,
    }
    if level is not None:
        if not hasattr(game_class, "level"):
            raise PaizhuoError(f"{game_name} has no level; `--level` goes with `--game guandan`", "bad_level")
        setup["level"] = level
    if agent_name is not None:
        from paizhuo.agents.registry import validate_built_in_agent

        validate_built_in_agent(game_name, agent_name)
    game = game_class(**setup)
    return Match(game, view_seat=None if view_seat is None else parse_seat(game, view_seat), agent_name=agent_name)


def get_state(path: str) -> dict[str, Json]:
    """Return the whole state in the file `path`, hidden hands included."""
    return state_file.read_match(path).to_json()


def get_view(path: str, seat: int | str | None, is_brief: bool = False) -> dict[str, Json]:
    from paizhuo.skill.views import serialize_view

    match = state_file.read_match(path)
    return serialize_view(match, parse_visible_seat(match, seat), is_brief)


def list_hints(path: str, seat: int | str | None, description: str = "") -> list[str]:
    """Return the legal plays of `seat` that fit `description`, such as `顺子`, or all of them and then `PASS`."""
    match = state_file.read_match(path)
    game = match.game
    if parse_visible_seat(match, seat) != game.current_player or game.finished or game.phase == "bidding":
        return []
    return format_hints(game, game.find_turns(description) if description else game.legal_turns())


def format_hints(game: Game, turns: list[Turn]) -> list[str]:
    """Return text for each of `turns`: shortest first, then the bombs, then the pass."""
    plays = [turn for turn in turns if turn.cards]
    plays.sort(key=lambda turn: sys.maxsize if turn.move.kind in game.bomb_kinds else len(turn.cards))
    return [*map(game.notate, plays), *["PASS"] * (len(turns) - len(plays))]


def get_suggestion(path: str, seat: int | str, agent_name: str | None) -> dict[str, Json]:
    from paizhuo.skill.advice import suggest_move

    match = state_file.read_match(path)
    seat = parse_seat(match.game, seat)
    check_turn(match.game, seat)
    advice = suggest_move(match.game, seat, agent_name or (None if seat == match.user_seat else match.agent_name))
    if match.view_seat not in (None, seat):
        advice["win_chance"] = None  # computed from the seat's hidden hand
    return advice


def get_explanation(
    path: str, seat: int | str | None, move_text: str, agent_name: str | None, is_brief: bool = False
) -> dict[str, Json]:
    from paizhuo.skill.advice import explain_position

    match = state_file.read_match(path)
    seat = parse_visible_seat(match, seat)
    check_turn(match.game, seat)
    return explain_position(match.game, seat, move_text, agent_name, is_brief)


def get_review(path: str, seat: int | str | None, agent_name: str | None) -> dict[str, Json]:
    """Review the moves of `seat` in the latest round in which it has played cards."""
    from paizhuo.skill.advice import review_seat

    match = state_file.read_match(path)
    seat, game = parse_visible_seat(match, seat), match.game
    if match.earlier_rounds and not any(turn.seat == seat for turn in game.history if get_verb(turn) == "play"):
        game = match.replay_earlier_round(-1)
    return review_seat(game, seat, agent_name)


def count_unseen_cards(path: str, seat: int | str | None) -> dict[str, Json]:
    from paizhuo.skill.hand_tools import serialize_counter

    match = state_file.read_match(path)
    return serialize_counter(match.game.view(parse_visible_seat(match, seat)))


def arrange_hand(path: str, seat: int | str | None) -> dict[str, Json]:
    from paizhuo.skill.hand_tools import serialize_arrangement

    match = state_file.read_match(path)
    return serialize_arrangement(match.game, parse_visible_seat(match, seat))
