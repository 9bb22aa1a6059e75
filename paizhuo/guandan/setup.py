"""The initial conditions of a round: the match standing and, optionally, user-supplied hands."""

from __future__ import annotations

from typing import Any, NamedTuple, Sequence, Sized

from paizhuo.core.cards import assign_suits
from paizhuo.core.errors import PaizhuoError, validate_int
from paizhuo.core.kernel import IntBuffer
from paizhuo.guandan import notation
from paizhuo.guandan.queries import get_double_deck
from paizhuo.guandan.state import ACE_FAILURE_COUNTS, HAND_SIZE, SEAT_COUNT, begin_play, reset_state
from paizhuo.guandan.tribute import begin_tribute

MAX_ROUNDS = 1_000_000


class Standing(NamedTuple):
    """The match state at the start of a round. `levels` are kernel ranks. The field names are stored JSON keys."""

    round: int
    host: int
    """The team whose level is played."""
    levels: tuple[int, ...]
    failures: tuple[int, ...]
    previous: tuple[int, ...]
    """The seats in the previous round's finishing order, or empty."""
    leader: int
    """The leading seat if there is no previous round."""

    def initialize_state(self, state: IntBuffer, rules: int) -> None:
        """Reset the kernel `state` to this standing, before the deal."""
        reset_state(state, rules, self.host, self.levels[self.host], self.levels[1 - self.host])
        state[ACE_FAILURE_COUNTS], state[ACE_FAILURE_COUNTS + 1] = self.failures

    def begin_round(self, state: IntBuffer) -> None:
        """Start the first turn, after the deal."""
        if self.previous:
            begin_tribute(state, *self.previous)
        else:
            begin_play(state, self.leader)

    def to_json(self) -> dict[str, Any]:
        return {
            **self._asdict(),
            "levels": [notation.format_level(level) for level in self.levels],
            "failures": list(self.failures),
            "previous": list(self.previous),
        }


def parse_standing(
    levels: Sequence[str | int],
    host: int | None = None,
    leader: int = 0,
    previous: Sequence[int] = (),
    failures: Sequence[int] = (0, 0),
    round: int = 1,
) -> Standing:
    """Validate user input or the output of `Standing.to_json`.

    `host` defaults to the team of the previous winner, or of `leader` if `previous` is empty.
    """
    if not _is_list(levels, 2):
        raise PaizhuoError(f"levels must be a list of two team levels, got {levels!r}", "bad_deal")
    if not _is_list(failures, 2):
        raise PaizhuoError(f"failures must be a list of two counts of failures at A, got {failures!r}", "bad_deal")
    if not _is_list(previous, 0) and not _is_list(previous, SEAT_COUNT):
        raise PaizhuoError(f"previous must list the four seats in finishing order, got {previous!r}", "bad_deal")
    failures = tuple(validate_int(count, "a team's failures at A", 0, MAX_ROUNDS - 1, "bad_deal") for count in failures)
    previous = tuple(validate_int(seat, "each seat in previous", 0, SEAT_COUNT - 1, "bad_deal") for seat in previous)
    if len(set(previous)) < len(previous):
        raise PaizhuoError(f"previous must list the four seats in finishing order, got {list(previous)}", "bad_deal")
    leader = validate_int(leader, "the leader's seat", 0, SEAT_COUNT - 1, "bad_deal")
    round = validate_int(round, "the round number", 1, MAX_ROUNDS - 1, "bad_deal")
    default_host = (previous[0] if previous else leader) % 2
    host = default_host if host is None else validate_int(host, "the host team", 0, 1, "bad_deal")
    if previous and host != default_host:
        raise PaizhuoError(
            f"the round must use the level of team {default_host}, which won the previous round, not of team {host}",
            "bad_deal",
        )
    return Standing(round, host, tuple(map(notation.parse_level, levels)), failures, previous, leader)


def parse_hands(hands: Sequence[str], level: int) -> list[tuple[int, int]]:
    """Parse `hands` into exact cards, assigning suits to the ranks that have none."""
    card_specs = [notation.parse_hand(hand, level) for hand in hands]
    if (sizes := [len(hand) for hand in card_specs]) != [HAND_SIZE] * SEAT_COUNT:
        raise PaizhuoError(f"hands must be {SEAT_COUNT} hands of {HAND_SIZE} cards, got sizes {sizes}", "bad_deal")
    return list(map(notation.pack_cards, assign_suits(get_double_deck(level), card_specs)))


def _is_list(items: Any, length: int) -> bool:
    return isinstance(items, Sized) and not isinstance(items, (str, bytes, dict, set)) and len(items) == length
