import pytest

from benchmarks.__main__ import BENCHMARK_NAMES
from benchmarks.measure import ROOT
from benchmarks.report import replace_table


def test_only_the_named_table_is_replaced():
    page = "## a\n\nText.\n\n| old |\n\n## ab\n\n| kept |\n"
    expected = "## a\n\nText.\n\n| What | paizhuo |\n|---|---|\n| x | 1 s |\n| y | |\n\n## ab\n\n| kept |\n"
    assert replace_table(page, "a", [("x", "1 s"), ("y",)]) == expected
    with pytest.raises(ValueError, match="no table under the heading 'a'"):
        replace_table("## a\n\n## b\n\n| kept |\n", "a", [("x", "1 s")])


@pytest.mark.parametrize("name", BENCHMARK_NAMES)
def test_each_benchmark_has_a_table_in_the_docs(name):
    assert "| x | 1 s |" in replace_table((ROOT / "docs/benchmarks.md").read_text("utf-8"), name, [("x", "1 s")])
