"""The decisions of many rounds as arrays, for the compiled agents, the export and imitation."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paizhuo.records.record import Round
from paizhuo.records.replayer import Replayer

Int64Array = NDArray[np.int64]


class Trace(NamedTuple):
    """One row for each play or pass."""

    states: Int64Array
    """The kernel state before the decision, with every hand."""
    moves: Int64Array
    round_indexes: Int64Array
    steps: Int64Array
    """The index of the decision in its round."""


def trace_rounds(replayer: Replayer, rounds: Sequence[Round]) -> Trace:
    states, moves = array("q"), array("q")
    for deal in rounds:
        states += replayer.trace_states(deal)
        moves += deal.moves[deal.replay_input.transfer_count :]
    counts = np.array([deal.decisions for deal in rounds])
    state_rows = np.frombuffer(states, np.int64).reshape(len(moves), -1)[:, : replayer.adapter.game.kernels.state_size]
    return Trace(
        np.ascontiguousarray(state_rows),
        np.array(moves),
        np.repeat(np.arange(len(rounds)), counts),
        expand_ranges(np.zeros_like(counts), counts),
    )


def expand_ranges(starts: Int64Array, counts: Int64Array) -> Int64Array:
    """Return the concatenation of each `range(start, start + count)`."""
    indexes = np.repeat(starts - counts.cumsum() + counts, counts)
    indexes += np.arange(len(indexes))
    return indexes


def batch_rounds[ItemT](
    items: Iterable[ItemT], get_round: Callable[[ItemT], Round], row_count: int
) -> Iterator[tuple[Replayer, list[ItemT]]]:
    """Group `items` into batches of one game and about `row_count` decisions. A full batch enables compilation."""
    batches: dict[str, tuple[Replayer, list[ItemT]]] = {}
    sizes: Counter[str] = Counter()
    for item in items:
        deal = get_round(item)
        if deal.name not in batches:
            batches[deal.name] = Replayer(deal.name), []
        replayer, batch = batches[deal.name]
        batch.append(item)
        sizes[deal.name] += deal.decisions
        if sizes[deal.name] >= row_count:
            replayer.enable_compilation()
            yield replayer, batch
            batches[deal.name], sizes[deal.name] = (replayer, []), 0
    yield from (batch for batch in batches.values() if batch[1])
