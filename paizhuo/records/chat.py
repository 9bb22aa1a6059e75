"""The export of records as conversations for fine-tuning a language model."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache

import msgspec

from paizhuo import agents
from paizhuo.agents.llm.prompt import build_messages, validate_prompt_options
from paizhuo.core.errors import PaizhuoError
from paizhuo.records.formats import check_record_path
from paizhuo.records.line_reader import Path
from paizhuo.records.record import Record
from paizhuo.records.split import DEFAULT_TEST_SHARE, split_records
from paizhuo.records.writer import open_compressed_output

_LOGGER = logging.getLogger(__name__)


def export(
    records: Iterable[Record],
    path: Path,
    *,
    test_share: float = DEFAULT_TEST_SHARE,
    seed: int = 0,
    split: str | None = None,
    language: str = "en",
    candidates: int = 0,
    overwrite: bool = True,
    warn: Callable[[str], object] = _LOGGER.warning,
) -> dict[str, int]:
    """Write the `llm` player's prompt and the recorded move of each decision with a choice, and count each split's.

    Without `split`, each line also names its split and its decision.
    """
    check_record_path(path)
    validate_prompt_options(language, candidates)
    row_counts: Counter[str] = Counter(train=0, test=0)
    load_net = cache(lambda game_name: agents.load(game_name, "net"))
    with open_compressed_output(path, overwrite=overwrite) as stream:
        for deal, _, deal_split in split_records(records, test_share, seed, split, warn):
            for step, (game, turn) in enumerate(deal.generate_positions()):
                if len(game.legal_moves()) == 1:
                    continue
                view = game.view(turn.seat)
                ranking = load_net(deal.name).rank(view)[:candidates] if candidates else []
                messages = build_messages(view, language, [choice.move for choice in ranking])
                labels = {} if split else {"split": deal_split, "sample_id": deal.sample_id, "step": step}
                row = {"messages": [*messages, {"role": "assistant", "content": turn.move.text}], **labels}
                stream.write(msgspec.json.encode(row) + b"\n")
                row_counts[deal_split] += 1
        if not row_counts.total():
            raise PaizhuoError("there is no valid record to export", "no_such_record")
    return dict(row_counts)
