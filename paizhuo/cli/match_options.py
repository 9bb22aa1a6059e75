"""The options that `arena` and `league` share."""

import argparse
from collections.abc import Sequence
from typing import Any

from paizhuo.agents.loader import DEFAULT_TIMEOUT_SECONDS, is_llm
from paizhuo.arena.executors import MAX_WORKERS
from paizhuo.cli.llm_options import LLM_CONCURRENCY, add_llm_options
from paizhuo.cli.options import create_int_parser
from paizhuo.core.cpu_count import get_cpu_count

_AGENT_HELP = """an agent is one of:
  random, rule, net, search   built in; options follow a colon, as in search:simulations=200
  FILE.safetensors            a checkpoint
  llm:MODEL                   a language model at OPENAI_BASE_URL, with OPENAI_API_KEY
  MODULE:OBJECT               a Python class, agent or function, also of DouZero or RLCard; also FILE.py:OBJECT
  douzero:DIR                 DouZero's three checkpoints
  rlcard:MODEL                an RLCard model's id, or a saved agent
  cmd:COMMAND                 a program that speaks JSON lines
  botzone:COMMAND             a Botzone bot
  njupt:COMMAND               two NJUPT GuanDan bots, as in "njupt:python ai4/client{1,3}.py"
  njupt                       wait for two such bots to connect to ws://127.0.0.1:23456
"""


def add_match_options(parser: argparse.ArgumentParser, max_deal_count: int) -> None:
    parser.epilog, parser.formatter_class = _AGENT_HELP, argparse.RawDescriptionHelpFormatter
    add = parser.add_argument
    add(
        "--deals",
        type=create_int_parser(1, max_deal_count),
        default=1000,
        metavar="N",
        help="each is played both ways (1,000)",
    )
    add("--opening", "--bidding", "--tribute", action="store_true", help="play the bidding or the tribute too")
    add("--matches", action="store_true", help="play each GuanDan deal on to the end of a match")
    add(
        "--timeout",
        type=float,
        default=DEFAULT_TIMEOUT_SECONDS,
        metavar="SECONDS",
        help=f"an outside agent's time a move ({DEFAULT_TIMEOUT_SECONDS:g})",
    )
    add(
        "--workers",
        type=create_int_parser(1, MAX_WORKERS),
        metavar="W",
        help=f"(one for each core, or {LLM_CONCURRENCY} with an llm player)",
    )
    add_llm_options(parser)


def get_match_options(options: argparse.Namespace, specs: Sequence[str]) -> dict[str, Any]:
    """Return the keywords of `compare` for a run among the players `specs`."""
    names = ("seed", "rules", "opening", "matches", "timeout", "scheduler", "transcript")
    default_worker_count = LLM_CONCURRENCY if any(map(is_llm, specs)) else get_cpu_count()
    return {**{name: getattr(options, name) for name in names}, "workers": options.workers or default_worker_count}
