"""The train/test split of each game's rounds, by match."""

import hashlib
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from paizhuo.core.errors import PaizhuoError
from paizhuo.records.fields import strip_round_number
from paizhuo.records.record import Record, Round

DEFAULT_TEST_SHARE = 0.1
SPLITS = ("train", "test")


class SplitRound(NamedTuple):
    deal: Round
    match_id: str | None
    split: str


def split_records(
    records: Iterable[Record],
    test_share: float = DEFAULT_TEST_SHARE,
    seed: int = 0,
    split: str | None = None,
    warn: Callable[[str], object] = lambda message: None,
) -> Iterator[SplitRound]:
    """Return the valid rounds, or those of one `split`. `warn` is called for each game that lacks one of the splits."""
    if not 0 <= test_share <= 1:
        raise PaizhuoError(f"the test share is {test_share!r}, not 0 to 1")
    if split not in (None, *SPLITS):
        raise PaizhuoError(f"the split is {split!r}, not train or test")
    return (item for item in _assign_splits(records, test_share, seed, warn) if split in (None, item.split))


def _assign_splits(
    records: Iterable[Record], test_share: float, seed: int, warn: Callable[[str], object]
) -> Iterator[SplitRound]:
    splitters: defaultdict[str, Splitter] = defaultdict(lambda: Splitter(test_share, seed))
    for record in records:
        if record.rounds:
            yield from splitters[record.rounds[0].name].add_record(record)
    for game_name, splitter in splitters.items():
        yield from splitter.flush_rounds()
        for split in splitter.missing_splits:
            warn(f"{game_name} has no {split} rows: its records share one match id, and a match is never divided")


class Splitter:
    """Assigns a match to `test` if its hash, scaled to [0, 1), is below `test_share`.

    Rounds are buffered until both splits have a match, so that `flush_rounds` can still reassign one match.
    """

    def __init__(self, test_share: float, seed: int) -> None:
        self._test_share, self._seed = test_share, seed
        self._buffer: deque[tuple[Round, str | None, float]] = deque()
        self._reassigned_hash: float | None = None
        self.missing_splits = {"train", "test"} if 0 < test_share < 1 else set()

    def add_record(self, record: Record) -> Iterator[SplitRound]:
        """Yield the rounds whose split is final, in input order."""
        for deal in record.rounds:
            match_id = record.sample_id if record.is_match else deal.match_id or strip_round_number(deal.sample_id)
            key = record.rounds[0].replay_input.encoded_steps if match_id is None else match_id.encode()
            match_hash = int.from_bytes(hashlib.sha256(b"%d:%b" % (self._seed, key)).digest()[:6]) / 2**48
            self._buffer.append((deal, match_id, match_hash))
            self.missing_splits.discard(self._get_split(match_hash))
        if not self.missing_splits:
            yield from self._drain_buffer()

    def flush_rounds(self) -> Iterator[SplitRound]:
        """Yield the remaining rounds. An empty split gets the match whose hash is nearest to `test_share`."""
        hashes = {match_hash for _, _, match_hash in self._buffer}
        if len(hashes) > 1:
            self._reassigned_hash = min(hashes) if "test" in self.missing_splits else max(hashes)
            self.missing_splits.clear()
        yield from self._drain_buffer()

    def _drain_buffer(self) -> Iterator[SplitRound]:
        while self._buffer:
            deal, match_id, match_hash = self._buffer.popleft()
            yield SplitRound(deal, match_id, self._get_split(match_hash))

    def _get_split(self, match_hash: float) -> str:
        return "test" if (match_hash < self._test_share) != (match_hash == self._reassigned_hash) else "train"
