"""The index of every action of a game, as a `Discrete` space needs."""

from functools import cache

from paizhuo import games

NO_ACTION = -1  # for a play whose wilds stand for cards that make no play


class ActionIndex(dict[int, int]):
    """A map from move codes to action indexes, filled on first access."""

    def __init__(self, game: str, rules: str, has_opening: bool) -> None:
        self._action_space, self._decode_move = games.get_action_space(game), games.get_game_class(game).move_of
        self.names = tuple(self._action_space.list_action_names(rules, has_opening))
        self._indexes = {name: index for index, name in enumerate(self.names)}

    def __missing__(self, code: int) -> int:
        index = self[code] = self._indexes.get(self._action_space.get_action_name(self._decode_move(code)), NO_ACTION)
        return index


@cache
def get_action_index(game: str, rules: str, has_opening: bool) -> ActionIndex:
    return ActionIndex(game, rules, has_opening)
