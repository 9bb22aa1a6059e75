"""A recorded deal in the form that the replay kernel takes."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from paizhuo.core.game import Game
from paizhuo.records.replay_kernel import CARD_COUNT, CARDS, PATTERN, SEAT, STEP_TYPE


class Step(NamedTuple):
    """One decoded step of `ReplayInput.encoded_steps`."""

    step_type: int
    seat: int
    pattern: int
    codes: bytes


class ReplayInput(NamedTuple):
    """A recorded deal, encoded for the replay kernel."""

    encoded_steps: bytes
    setup_values: list[int]
    """The values that the game's state initializer needs besides the hands."""
    create_game: Callable[[list[list[str]]], Game]
    """Builds, from the hands, the `Game` before the first decision."""
    banker: int
    """The landlord's seat, or a seat of the team whose level is played."""
    transfer_count: int = 0
    """The number of steps that pay or return tribute."""
    bids: Sequence[tuple[int, int]] = ()
    """The seat and the move code of each bid, call, rob and double."""
    kitty: Sequence[int] = ()

    def decode_steps(self) -> Iterator[Step]:
        encoded_steps, offset = self.encoded_steps, 0
        while offset < len(encoded_steps):
            end = offset + CARDS + encoded_steps[offset + CARD_COUNT]
            yield Step(
                encoded_steps[offset + STEP_TYPE],
                encoded_steps[offset + SEAT],
                encoded_steps[offset + PATTERN],
                encoded_steps[offset + CARDS : end],
            )
            offset = end
