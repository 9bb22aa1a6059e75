"""The registry of card games, for code that is written once for all of them."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any, Callable, Mapping, Protocol, Sequence

from paizhuo.core.errors import PaizhuoError, validate_int
from paizhuo.core.game import Game
from paizhuo.core.move import Move, Turn
from paizhuo.core.state import EndgameKernels, Features

if TYPE_CHECKING:
    from paizhuo.core.observation import Observation

GAME_NAMES = ("doudizhu", "guandan")
_FEATURE_MODULES = ("features", "features_v2")
LATEST_FEATURES = len(_FEATURE_MODULES)


class ActionSpace(Protocol):
    """The interface of a game's `action_space` module."""

    def list_action_names(self, rules: str, has_opening: bool) -> list[str]: ...

    def get_action_name(self, move: Move) -> str: ...


class HandAnalysis(Protocol):
    """The interface of a game's `hand_analysis` module. A `state` may be concealed for `seat`."""

    observe_game: Callable[..., Observation]
    """`(hand, seat, **history)`: the seat's view of a game that is played elsewhere."""

    def plan_plays(self, state: list[int], seat: int) -> list[Move]:
        """Return the fewest plays that empty the hand of `seat`."""

    def arrange_hand(self, state: list[int], seat: int, hand: Sequence[str]) -> list[Turn]:
        """Return the plays of `plan_plays` with their cards out of `hand`: by kind, weakest first, bombs last."""

    def list_unseen_replies(self, state: list[int], seat: int, move: Move) -> list[Move]:
        """Return the plays that beat `move`, of the cards that `seat` cannot see."""

    def get_hand_size(self, state: list[int], seat: int) -> int: ...


def get_game_class(name: str) -> type[Game]:
    """Return the `Game` class for `name`: `doudizhu` or `guandan`."""
    result: type[Game] = import_module(_get_package_name(name)).Game
    return result


def create_game(name: str, **setup: Any) -> Game:
    """Create a game. Every game accepts `seed`, `rules`, `number` and `opening`."""
    return get_game_class(name)(**setup)


def restore_game(name: str, setup: Mapping[str, Any], actions: Sequence[str] = ()) -> Game:
    """Reconstruct a game from its `name`, `setup` and `actions()`."""
    return get_game_class(name).restore(setup, actions)


def validate_rules(name: str, rules: str | None) -> str:
    """Return the rule-set name `rules` after validating it, or the game's default for None."""
    game = get_game_class(name)
    rules = game.default_rules if rules is None else rules
    game.rules_code(rules)
    return rules


def migrate_rules_v1(game_name: str, rules: str) -> str:
    """Return the current name of the rules that version 1 of a stored format calls `rules`.

    In those formats, Dou Dizhu's `standard` allows a bid that does not exceed the standing bid.
    """
    return "standard+free_bids" if (game_name, rules) == ("doudizhu", "standard") else rules


def get_features(name: str, version: int = 1) -> Features:
    """Return the feature encoding of the game `name`. Each version appends columns to the previous one's rows."""
    module = _FEATURE_MODULES[validate_int(version, "features", 1, LATEST_FEATURES) - 1]
    result: Features = import_module(f"{_get_package_name(name)}.{module}").FEATURES
    return result


def get_endgame_kernels(name: str) -> EndgameKernels:
    """Return the solver's kernels for the game `name`."""
    result: EndgameKernels = import_module(f"{_get_package_name(name)}.endgame").ENDGAME_KERNELS
    return result


def get_hand_analysis(name: str) -> HandAnalysis:
    """Return the coach's interface to the game `name`."""
    result: HandAnalysis = import_module(f"{_get_package_name(name)}.hand_analysis")
    return result


def get_action_space(name: str) -> ActionSpace:
    """Return the fixed action enumeration of the game `name`."""
    return import_module(f"{_get_package_name(name)}.action_space")


def _get_package_name(name: str) -> str:
    if not isinstance(name, str) or name not in GAME_NAMES:
        raise PaizhuoError(f"there is no game {name!r}; choose from {', '.join(GAME_NAMES)}", "unknown_game")
    return f"paizhuo.{name}"
