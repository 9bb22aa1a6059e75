import json
import shutil
from pathlib import Path

import pytest

from paizhuo import arena

DATA_DIRECTORY = Path(__file__).parent / "data" / "arena_journal_v1"
EXPECTED = json.loads((DATA_DIRECTORY / "expected.json").read_text())


@pytest.mark.parametrize(
    ("name", "opponent", "options", "expected_rules"),
    [
        ("play", "rule", {}, "standard"),
        ("bidding", "random:seed=1", {"rules": "standard", "opening": True}, "standard+free_bids"),
    ],
)
def test_version_1_journal_opens_and_continues(tmp_path, name, opponent, options, expected_rules):
    journal = Path(shutil.copy(DATA_DIRECTORY / f"{name}.jsonl", tmp_path))
    original = journal.read_bytes()

    def resume_run(deal_count):
        return arena.compare("doudizhu", "random", opponent, deal_count, seed=5, resume=journal, **options)

    assert resume_run(3) == {**EXPECTED[name]["saved"], "rules": expected_rules}
    report = resume_run(6)
    assert (report["games"], report["rules"]) == (EXPECTED[name]["finished"]["games"], expected_rules)
    assert report == resume_run(6)
    assert report == EXPECTED[name]["finished"] or name == "bidding"  # `random` is keyed on the rule set
    assert journal.read_bytes().startswith(original)
