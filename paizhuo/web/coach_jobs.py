"""The jobs of the advice and puzzle pages. Each runs in a worker process, and stores nothing."""

from msgspec.structs import asdict

from paizhuo import games
from paizhuo.agents.registry import select_available_agent
from paizhuo.coach.advice import DEFAULT_TOP_COUNT, advise_view
from paizhuo.coach.puzzles import generate_puzzle
from paizhuo.coach.wording import list_written_cards
from paizhuo.core.cards import RANK_NAMES
from paizhuo.core.errors import locate_errors
from paizhuo.core.game import Game
from paizhuo.solver import solve
from paizhuo.web import limits
from paizhuo.web.agent_jobs import load_cached_agent
from paizhuo.web.game_presenters import PRESENTERS
from paizhuo.web.messages import AdviceRequest, PuzzleRequest
from paizhuo.web.snapshot import Json, count_unseen_ranks, serialize_turn


def render_advice(request: AdviceRequest) -> Json:
    """Return what seat 0 knows of the game in `request`, with the best moves if it is to move."""
    history = asdict(request)
    game, language = type(request).__struct_config__.tag, history.pop("language")
    assert isinstance(game, str)
    view, notes = games.get_hand_analysis(game).observe_game(seat=0, **history)
    notes = tuple(note for note in notes if note.code != "wild_suit")  # the keypad has a key for the wild
    advice = advise_view(view, load_cached_agent(game, select_available_agent(game, None)))._replace(notes=notes)
    result = advice.to_json(language)
    return {
        **result,
        "choices": [
            {
                **choice,
                "kind": move.kind,
                "key": move.key,
                "cards": [RANK_NAMES.get(card, card) for card in list_written_cards(move)],
            }
            for choice, (move, *_) in zip(result["choices"][:DEFAULT_TOP_COUNT], advice.choices)
        ],
        "hand": view.hand,
        "sizes": view.hand_sizes,
        "unseen": count_unseen_ranks(view),
        "marks": PRESENTERS[game].get_special_cards(view),
        "facts": view.facts,
        "may_pass": view.to_beat is not None,
        "turns": [serialize_turn(game, turn) for turn in view.history],
    }


def create_puzzle(game: str, grade: str, seed: int) -> Json:
    return {"hands": [" ".join(hand) for hand in generate_puzzle(game, grade, seed).hands if hand]}


def play_puzzle(request: PuzzleRequest) -> Json:
    """Replay the position's `actions`, let the defence answer, and solve the result for the first hand's team."""
    game = games.get_game_class(request.game).from_position(
        request.hands, landlord=request.landlord, beat=request.beat, level=request.level
    )
    seats = [seat for seat, hand in enumerate(game.hands) if hand]
    for number, action in enumerate(request.actions, 1):
        with locate_errors(f"turn {number}"):
            game.play(action)
    result, hint = _find_result(game, seats), None
    if result is None:
        solution = solve(game, all_moves=False, max_seconds=limits.SOLVER_SECONDS)
        is_own_turn = game.teams[game.current_player] == game.teams[0]
        result = solution.result if is_own_turn else {"win": "loss", "loss": "win"}.get(solution.result, "unknown")
        for action in solution.line:
            if game.teams[game.current_player] == game.teams[0]:
                hint = serialize_turn(game.name, game.resolve(action))
                break
            game.play(action)
    return {
        "result": result,
        "finished": _find_result(game, seats) is not None,
        "hint": hint,
        "seats": seats,
        "is_own_seat": [team == game.teams[0] for team in game.teams],
        "current_player": game.current_player,
        "hands": game.hands,
        "marks": PRESENTERS[game.name].get_special_cards(game.view(0)),
        "to_beat": game.to_beat and serialize_turn(game.name, game.to_beat),
        "actions": game.actions(),
        "turns": [serialize_turn(game.name, turn) for turn in game.history],
    }


def _find_result(game: Game, seats: list[int]) -> str | None:
    """Return the result of seat 0's team if one of `seats` has gone out."""
    for turn in reversed(game.history):
        if turn.seat in seats and not game.hand(turn.seat):
            return "win" if game.teams[turn.seat] == game.teams[0] else "loss"
    return None
