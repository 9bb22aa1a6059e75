"""Runs encoded deals through the replay kernel, plain or compiled, and describes its failures."""

from array import array
from collections.abc import Callable, Sequence
from functools import cache

from paizhuo.core.errors import IllegalMoveError
from paizhuo.core.state import CURRENT_SEAT, OPENING, PHASE
from paizhuo.records import replay_kernel
from paizhuo.records.game_adapter import get_game_adapter
from paizhuo.records.record import Round
from paizhuo.records.replay_input import ReplayInput
from paizhuo.records.replay_kernel import (
    CARD_CODE_COUNT,
    CARDS,
    DEAL,
    GIVE,
    LEFTOVER,
    PASS_TURN,
    PLAY,
    SUCCESS,
    ReplayResult,
)
from paizhuo.records.schema import RecordError, Sample

_STEP_DESCRIPTIONS = {DEAL: "is dealt", GIVE: "gives", PLAY: "plays", PASS_TURN: "passes", LEFTOVER: "is left with"}
_MAX_STEP_CARDS = 54


def encode_step(
    step_type: int, seat: int, codes: Sequence[int], event: int | None, pattern: int = 0, key: int = 0
) -> bytes:
    """Encode one step. `event` is the index to report if `codes` cannot be encoded."""
    if len(codes) > _MAX_STEP_CARDS:
        raise RecordError(f"{len(codes)} cards are more than any hand holds", event)
    try:
        return bytes((step_type, seat, pattern, key, len(codes), *codes))
    except ValueError:
        raise RecordError(f"unknown card code {max(codes) if min(codes) >= 0 else min(codes)}", event) from None


class Replayer:
    """One game's replay kernel and its buffers. It is not thread-safe."""

    def __init__(self, name: str) -> None:
        self.adapter = adapter = get_game_adapter(name)
        kernels = adapter.game.kernels
        self._kernel, self._move_lister = adapter.kernel, _get_move_lister(name)
        self._step_finder: Callable[..., int] = replay_kernel.find_step_offsets
        self._deck = array("q", [adapter.decks * (code in adapter.cards) for code in range(CARD_CODE_COUNT)])
        self._zero_state, self._zero_hand_counts = (
            _create_zero_buffer(kernels.state_size + adapter.extra_slot_count),
            _create_zero_buffer((kernels.seat_count + 2) * CARD_CODE_COUNT),
        )
        self._scratch, self._empty_trace = _create_zero_buffer(kernels.max_moves), _create_zero_buffer(0)

    def enable_compilation(self) -> None:
        """Use the compiled kernels from now on, which is faster only for a large file."""
        if self._kernel is self.adapter.kernel:
            from paizhuo.core.backends.cpu import compile_kernel

            self._kernel = compile_kernel(self.adapter.kernel, self.adapter.game.name)
            self._step_finder = compile_kernel(self._step_finder, self.adapter.game.name)
            self._move_lister = compile_kernel(self._move_lister, self.adapter.game.name)

    def replay_round(
        self,
        sample: Sample,
        players: tuple[str, ...],
        replay_input: ReplayInput,
        get_event_indexes: Callable[[], Sequence[int | None]],
    ) -> Round:
        """Replay `replay_input`, or raise `RecordError`. `get_event_indexes()` gives each step's event."""
        replay_result, state, moves = self._run_kernel(replay_input, self._empty_trace)
        name = self.adapter.game.name
        if replay_result[0] == SUCCESS:
            del moves[replay_result[3] :]
            return Round(name, sample.sample_id, sample.match_id, players, replay_input, moves, state)
        partial_round = Round(name, None, None, players, replay_input, moves, state)
        events = get_event_indexes()
        event = events[replay_result[1]]
        if replay_result[0] == replay_kernel.WRONG_HAND_SIZE:
            dealt = (
                event_index
                for event_index, step in zip(events, replay_input.decode_steps())
                if step[:2] == (DEAL, replay_result[2])
            )
            event = next(dealt, None)
        raise RecordError(self._describe_failure(partial_round, replay_result), event)

    def trace_states(self, deal: Round) -> array[int]:
        """Return the concatenated states before each play and pass of `deal`."""
        trace = self._zero_state * len(deal.moves)
        self._run_kernel(deal.replay_input, trace)
        return trace[len(self._zero_state) * deal.replay_input.transfer_count :]

    def list_legal_moves(self, states: array[int]) -> tuple[array[int], array[int]]:
        """Return the concatenated legal moves of `states`, and the offsets that delimit each state's moves."""
        state = _create_zero_buffer(self.adapter.game.kernels.state_size)
        offsets = _create_zero_buffer(len(states) // len(state) + 1)
        self._move_lister(states, state, self._scratch, offsets, self._empty_trace)
        move_codes = _create_zero_buffer(offsets[-1])
        self._move_lister(states, state, self._scratch, offsets, move_codes)
        return move_codes, offsets

    def find_step_offsets(self, encoded_steps: bytes) -> array[int]:
        offsets = _create_zero_buffer(len(encoded_steps) // CARDS)
        return offsets[: self._step_finder(array("b", encoded_steps), offsets)]

    def _run_kernel(self, replay_input: ReplayInput, trace: array[int]) -> tuple[ReplayResult, array[int], array[int]]:
        state, moves = self._zero_state[:], _create_zero_buffer(len(replay_input.encoded_steps) // CARDS)
        steps, setup_values = array("b", replay_input.encoded_steps), array("q", replay_input.setup_values)
        replay_result = self._kernel(
            steps, self._deck, setup_values, state, self._zero_hand_counts[:], self._scratch, moves, trace
        )
        return replay_result, state, moves

    def _describe_failure(self, deal: Round, replay_result: ReplayResult) -> str:
        cause, step_index, seat, detail = replay_result
        player, steps = deal.players[seat], list(deal.replay_input.decode_steps())
        if cause == replay_kernel.UNKNOWN_CARD:
            return f"unknown card code {detail}" + (" in the result" if steps[step_index].step_type == LEFTOVER else "")
        if cause == replay_kernel.WRONG_HAND_SIZE:
            source = "the deal gives" if steps[0].step_type == DEAL else "the plays and leftovers give"
            return f"{source} {player} {detail} cards, not {deal.replay_input.setup_values[seat]}"
        if cause == replay_kernel.UNFINISHED:
            return f"the events stop before the game is over, on {player}'s turn"
        cards = [self.adapter.cards.get(code, str(code)) for code in steps[step_index].codes]
        action_text = " ".join([player, _STEP_DESCRIPTIONS[steps[step_index].step_type], *cards])
        if cause == replay_kernel.GAME_OVER:
            return f"{action_text} after the game is over"
        out_of_phase = (steps[step_index].step_type == GIVE) != (deal.state[PHASE] == OPENING)
        if out_of_phase and cause in (replay_kernel.OUT_OF_TURN, replay_kernel.NOT_IN_HAND, replay_kernel.ILLEGAL_MOVE):
            pending_tribute = f"{deal.players[deal.state[CURRENT_SEAT]]} has yet to pay or return tribute"
            return f"{action_text}, but {pending_tribute if deal.state[PHASE] == OPENING else 'no tribute is due'}"
        if cause == replay_kernel.OUT_OF_TURN:
            return f"{action_text} out of turn: it is {deal.players[detail]}'s turn"
        if cause == replay_kernel.ILLEGAL_MOVE:
            move_count = sum(step.step_type != DEAL for step in steps[:step_index])
            preceding_round = deal._replace(moves=deal.moves[:move_count])
            return f"{action_text}: {self._describe_illegal_move(preceding_round, step_index, cards)}"
        card = f"{self.adapter.cards[detail]} (code {detail})"
        if cause == replay_kernel.EXTRA_COPY:
            return f"{action_text}: there are more of {card} than the deck has"
        if cause == replay_kernel.MISSING_LEFTOVER:
            return f"the result's hand of {player} omits {card}"
        if steps[step_index].step_type == LEFTOVER:
            return f"the result's hand of {player} has {card}, which {player} does not hold"
        return f"{action_text}, but does not hold {card}"

    def _describe_illegal_move(self, preceding_round: Round, step_index: int, cards: list[str]) -> str:
        """Return the reason that `Game.play` gives, or else that the stated pattern is wrong."""
        game, step = preceding_round.game(), list(preceding_round.replay_input.decode_steps())[step_index]
        if not cards:
            return "a player with the lead cannot pass" if step.step_type == PASS_TURN else "the event names no card"
        try:
            game.play(cards)
        except IllegalMoveError as error:
            return f"{preceding_round.players[step.seat]} {error.requirement}" if error.requirement else str(error)
        pattern = self.adapter.pattern_names.get(step.pattern, "unknown")
        return f"these cards make no legal play of the stated pattern {step.pattern} ({pattern})"


@cache
def _get_move_lister(name: str) -> Callable[..., None]:
    return replay_kernel.build_move_lister(get_game_adapter(name).game.kernels.generate_legal_moves)


def _create_zero_buffer(count: int) -> array[int]:
    return array("q", bytes(8 * count))
