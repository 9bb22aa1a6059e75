"""The counts of a language model's requests, their report, and the path of their transcript."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from paizhuo.core.errors import PaizhuoError

Usage = Mapping[str, float]
"""Totals by the names in `COUNT_NAMES`, and `seconds`. Usages are summed."""

_TRANSCRIPT_PREFIX = b'{"player": "llm:'
COUNT_NAMES = (
    "decisions",
    "replies",
    "illegal_replies",
    "timeouts",
    "failed_decisions",
    "prompt_tokens",
    "completion_tokens",
)


def build_usage_report(usage: Usage) -> dict[str, Any]:
    counts = {name: int(usage.get(name, 0)) for name in COUNT_NAMES}
    reply_count = counts["replies"]
    return {
        **counts,
        "illegal_rate": counts["illegal_replies"] / reply_count if reply_count else None,
        "mean_latency_seconds": usage["seconds"] / reply_count if reply_count else None,
    }


def format_usage_report(name: str, report: Mapping[str, Any]) -> Iterator[str]:
    yield (
        f"{name}: {report['decisions']:,} decisions, {report['failed_decisions']:,} without a legal reply, "
        f"{report['timeouts']:,} timed out"
    )
    if report["replies"]:
        yield (
            f"  {report['replies']:,} replies, {report['illegal_rate']:.1%} illegal, "
            f"{report['mean_latency_seconds']:.2f} s each; "
            f"{report['prompt_tokens']:,} prompt and {report['completion_tokens']:,} completion tokens"
        )


def check_transcript_path(path: str | os.PathLike[str]) -> str:
    """Return `path` as an absolute one. Raise if it is a file of another kind, which appending would damage."""
    if os.path.isfile(path) and os.path.getsize(path):
        with open(path, "rb") as file:
            if file.read(len(_TRANSCRIPT_PREFIX)) != _TRANSCRIPT_PREFIX:
                raise PaizhuoError(f"{os.fspath(path)} exists and is no transcript; name another file", "bad_output")
    return os.path.abspath(path)
