"""The agents' jobs at a live table. Each runs in a worker process, and receives one seat's view."""

from functools import cache

from paizhuo import games
from paizhuo.agents import Agent, registry
from paizhuo.core.move import Move, View

_ENDGAME_TURN_COUNT = 12


@cache
def load_cached_agent(game: str, name: str, may_compile: bool = True) -> Agent:
    if name not in registry.AGENT_NAMES:
        from paizhuo.agents.loader import load_player

        return load_player(game, name)
    return (registry.load if may_compile else registry.load_for_few_moves)(game, name)


def choose_move(agent: str, view: View, may_compile: bool) -> Move:
    return load_cached_agent(view.game, agent, may_compile).act(view)


def rank_hints(agent: str, view: View, may_compile: bool) -> list[Move]:
    """Return the legal moves that use cards, best first. A bomb that is not the best move follows the other plays."""
    moves = [choice.move for choice in load_cached_agent(view.game, agent, may_compile).rank(view)]
    bomb_kinds = games.get_game_class(view.game).bomb_kinds
    return sorted((move for move in moves if move.ranks), key=lambda move: move != moves[0] and move.kind in bomb_kinds)


def compile_agent(game_name: str, agent: str) -> None:
    """Compile the kernels of `agent`, by letting it choose at the start and at the end of a deal."""
    game, views = games.create_game(game_name, seed=0, opening=False), []
    while not game.finished:
        views.append(game.view(game.current_player))
        game.play(choose_move("net", views[-1], True))
    for view in (views[0], *views[-_ENDGAME_TURN_COUNT:]):
        choose_move(agent, view, True)
