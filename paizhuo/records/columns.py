"""The exported table: one row for each play or pass, built in Arrow arrays.

Text columns are dictionary-encoded while they are built, so each distinct text is made once.
"""

from array import array
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from paizhuo.core.state import CURRENT_SEAT, MOVE_TO_BEAT, PASS
from paizhuo.records import replay_kernel
from paizhuo.records.record import Round
from paizhuo.records.replayer import Replayer
from paizhuo.records.split import SplitRound
from paizhuo.records.traces import Int64Array, Trace, expand_ranges, trace_rounds

_STRING_LIST = pa.list_(pa.string())
_TURN = pa.struct({"seat": pa.int8(), "move": pa.string()})
_TRANSFER = pa.struct({"kind": pa.string(), "from": pa.int8(), "to": pa.int8(), "card": pa.string()})
_MAX_HAND_SIZE = 28

SCHEMA = pa.schema(
    {
        "game": pa.string(),
        "match_id": pa.string(),
        "sample_id": pa.string(),
        "split": pa.string(),
        "level": pa.string(),
        "step": pa.int16(),
        "seat": pa.int8(),
        "player": pa.string(),
        "role": pa.string(),
        "hand": _STRING_LIST,
        "hand_sizes": pa.list_(pa.int8()),
        "to_beat": pa.string(),
        "legal_moves": _STRING_LIST,
        "choice": pa.int16(),
        "move": pa.string(),
        "kind": pa.string(),
        "cards": _STRING_LIST,
        "score": pa.int32(),
        "won": pa.bool_(),
        "history": pa.list_(_TURN),
        "played_cards": pa.list_(_STRING_LIST),
        "bids": pa.list_(_TURN),
        "kitty": _STRING_LIST,
        "wild": pa.string(),
        "tribute": pa.list_(_TRANSFER),
    }
)
FEATURE_SCHEMA = pa.schema({"observation": pa.list_(pa.uint8()), "candidates": pa.list_(pa.list_(pa.uint8()))})


def build_table(replayer: Replayer, split_rounds: Sequence[SplitRound], names: Sequence[str]) -> Any:
    """Return the columns `names` of `split_rounds`, which are of one game."""
    builder = _ColumnBuilder(replayer, split_rounds)
    return pa.table({name: builder.factories[name]() for name in names})


class _ColumnBuilder:
    def __init__(self, replayer: Replayer, split_rounds: Sequence[SplitRound]) -> None:
        rounds, match_ids, splits = zip(*split_rounds)
        self._replayer, self._trace = replayer, (trace := trace_rounds(replayer, rounds))
        move_of, seat_count = replayer.adapter.game.move_of, replayer.adapter.game.kernels.seat_count
        seats = trace.states[:, CURRENT_SEAT].astype(np.int8)
        player_indexes = trace.round_indexes * seat_count + seats
        legal_codes, self._offsets = map(np.array, replayer.list_legal_moves(array("q", trace.states.tobytes())))
        scores = np.array([score for deal in rounds for score in deal.scores], np.int32)[player_indexes]
        moves = _map_move_codes(trace.moves, lambda code: move_of(code).text)
        cards, encoded = _CardColumns(replayer, rounds, trace), cache(self._encode_states)
        openings = [replayer.adapter.describe_opening(deal.state, deal.replay_input) for deal in rounds]

        def repeat_texts(texts: Sequence[object]) -> Any:
            return _take_strings(texts, trace.round_indexes)

        def repeat_opening(name: str) -> Any:
            return pa.array([opening.get(name, ()) for opening in openings], SCHEMA.field(name).type).take(
                trace.round_indexes
            )

        def build_history() -> Any:
            rows = expand_ranges(np.arange(len(seats)) - trace.steps, trace.steps)
            return _create_lists(trace.steps, pa.StructArray.from_arrays([seats[rows], moves.take(rows)], _TURN.names))

        def build_choices() -> Any:
            chosen_indexes = np.flatnonzero(legal_codes == np.repeat(trace.moves, np.diff(self._offsets)))
            return (chosen_indexes - self._offsets[:-1]).astype(np.int16)

        self.factories: dict[str, Callable[[], Any]] = {
            "game": lambda: repeat_texts([deal.name for deal in rounds]),
            "match_id": lambda: repeat_texts(match_ids),
            "sample_id": lambda: repeat_texts([deal.sample_id for deal in rounds]),
            "split": lambda: repeat_texts(splits),
            "level": lambda: repeat_texts([deal.facts.get("level") for deal in rounds]),
            "step": lambda: trace.steps.astype(np.int16),
            "seat": lambda: seats,
            "player": lambda: _take_strings([player for deal in rounds for player in deal.players], player_indexes),
            "role": lambda: _take_strings([role for deal in rounds for role in deal.roles], player_indexes),
            "hand": lambda: cards.build_hands(player_indexes),
            "hand_sizes": cards.build_hand_sizes,
            "to_beat": lambda: _map_move_codes(
                trace.states[:, MOVE_TO_BEAT], lambda code: None if code == PASS else move_of(code).text
            ),
            "legal_moves": lambda: _create_lists(
                np.diff(self._offsets), _map_move_codes(legal_codes, lambda code: move_of(code).text)
            ),
            "choice": build_choices,
            "move": lambda: moves,
            "kind": lambda: _map_move_codes(trace.moves, lambda code: move_of(code).kind),
            "cards": cards.build_turn_cards,
            "score": lambda: scores,
            "won": lambda: scores > 0,
            "history": build_history,
            "played_cards": cards.build_played_cards,
            "bids": lambda: repeat_opening("bids"),
            "kitty": lambda: repeat_opening("kitty"),
            "wild": lambda: repeat_texts([opening.get("wild") for opening in openings]),
            "tribute": lambda: repeat_opening("tribute"),
            "observation": lambda: _create_rows(encoded().observations),
            "candidates": lambda: _create_lists(np.diff(self._offsets), _create_rows(encoded().candidates)),
        }

    def _encode_states(self) -> Any:
        from paizhuo.batch.operations import BatchOperations

        return BatchOperations(self._replayer.adapter.game.name).encode(self._trace.states, np.diff(self._offsets))


class _CardColumns:
    """Each seat's cards in the order in which it played them, leftovers last, in one row of a matrix."""

    def __init__(self, replayer: Replayer, rounds: Sequence[Round], trace: Trace) -> None:
        card_names, seat_count = replayer.adapter.cards, replayer.adapter.game.kernels.seat_count
        self._names, self._trace = pa.array(card_names.values()), trace
        all_steps = [deal.replay_input.encoded_steps for deal in rounds]
        encoded_steps = np.frombuffer(b"".join(all_steps), np.uint8)
        offsets = np.array(replayer.find_step_offsets(encoded_steps.tobytes()))
        offsets = offsets[encoded_steps[offsets + replay_kernel.STEP_TYPE] >= replay_kernel.PLAY]
        round_indexes = np.searchsorted(np.cumsum([*map(len, all_steps)]), offsets, "right")
        counts = encoded_steps[offsets + replay_kernel.CARD_COUNT].astype(np.int64)
        is_decision = encoded_steps[offsets + replay_kernel.STEP_TYPE] != replay_kernel.LEFTOVER
        strengths = np.zeros(replay_kernel.CARD_CODE_COUNT, np.int8)
        strengths[list(card_names)] = range(len(card_names))
        cards = strengths[encoded_steps[expand_ranges(offsets + replay_kernel.CARDS, counts)]]
        self._turn_counts, self._turn_cards = counts[is_decision], cards[np.repeat(is_decision, counts)]

        owners = np.repeat(round_indexes * seat_count + encoded_steps[offsets + replay_kernel.SEAT], counts)
        self._dealt_counts = np.bincount(owners)
        self._sequences = np.full((len(self._dealt_counts), _MAX_HAND_SIZE), len(card_names), np.int8)
        self._sequences[np.arange(_MAX_HAND_SIZE) < self._dealt_counts[:, None]] = cards[owners.argsort(kind="stable")]
        # By row and seat: the owner's index, and the number of cards that it has played before the row.
        self._owners = trace.round_indexes[:, None] * seat_count + np.arange(seat_count)
        turn_counts = self._turn_counts[:, None] * (trace.states[:, [CURRENT_SEAT]] == np.arange(seat_count))
        totals = turn_counts.cumsum(0) - turn_counts
        self._played_counts = totals - totals[np.arange(len(totals)) - trace.steps]

    def build_turn_cards(self) -> Any:
        return self._create_card_lists(self._turn_counts, self._turn_cards)

    def build_hand_sizes(self) -> Any:
        return _create_rows((self._dealt_counts[self._owners] - self._played_counts).astype(np.int8))

    def build_hands(self, owners: Int64Array) -> Any:
        order = self._sequences.argsort(1, kind="stable").astype(np.int8)
        played_counts = self._played_counts[np.arange(len(owners)), self._trace.states[:, CURRENT_SEAT]]
        cards = np.take_along_axis(self._sequences, order, 1)[owners]
        is_held = (order[owners] >= played_counts[:, None].astype(np.int8)) & (cards < len(self._names))
        return self._create_card_lists(self._dealt_counts[owners] - played_counts, cards[is_held])

    def build_played_cards(self) -> Any:
        counts = self._played_counts.ravel()
        cards = self._sequences[self._owners.ravel()][np.arange(_MAX_HAND_SIZE, dtype=np.int8) < counts[:, None]]
        row_count, seat_count = self._owners.shape
        return _create_lists(np.full(row_count, seat_count), self._create_card_lists(counts, cards))

    def _create_card_lists(self, counts: Int64Array, cards: NDArray[np.int8]) -> Any:
        return _create_lists(counts, pa.DictionaryArray.from_arrays(cards, self._names, safe=False))


def _create_lists(counts: Int64Array, values: Any) -> Any:
    return pa.ListArray.from_arrays(np.concatenate([[0], counts.cumsum()]).astype(np.int32), values)


def _create_rows(matrix: NDArray[Any]) -> Any:
    return _create_lists(np.full(len(matrix), matrix.shape[1]), pa.array(matrix.ravel()))


def _take_strings(texts: Sequence[object], indices: Any) -> Any:
    return pa.array(texts, pa.string()).dictionary_encode().take(indices)


def _map_move_codes(codes: Int64Array, name: Callable[[int], str | None]) -> Any:
    """Return `name(code)` for each of `codes`, computed once per distinct code."""
    encoded = pa.array(codes).dictionary_encode()
    return _take_strings([name(code) for code in encoded.dictionary.to_pylist()], encoded.indices)
