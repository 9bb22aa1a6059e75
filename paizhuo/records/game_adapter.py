"""The game-specific parts of the KSCB format."""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from paizhuo.core.game import Game
from paizhuo.core.kernel import IntBuffer
from paizhuo.records.replay_input import ReplayInput
from paizhuo.records.replay_kernel import ReplayResult


class GameAdapter(NamedTuple):
    """One game's card codes and replay kernel. The modules `reader` and `writer` beside its `adapter` use them."""

    game: type[Game]
    title: str
    """The value of a record's `game`."""
    has_matches: bool
    cards: Mapping[int, str]
    """The card for each code, from low to high."""
    decks: int
    pattern_names: Mapping[int, str]
    """The types of play that a record may state, by their number."""
    roles: tuple[str, str]
    """The names of the two sides in a deal."""
    get_facts: Callable[[IntBuffer, ReplayInput], dict[str, int | str]]
    """`(final_state, replay_input)`: the value of `Round.facts`."""
    describe_opening: Callable[[IntBuffer, ReplayInput], dict[str, Any]]
    """`(final_state, replay_input)`: the export's `bids`, `kitty`, `wild` and `tribute`, where the game has them."""
    kernel: Callable[..., ReplayResult]
    extra_slot_count: int
    """The number of slots that the kernel needs after the game's state."""


@cache
def get_game_adapter(name: str) -> GameAdapter:
    """Return the adapter of the game `name`. Only that game's rules are imported."""
    adapter: GameAdapter = import_module(f"paizhuo.records.{name}.adapter").ADAPTER
    return adapter
