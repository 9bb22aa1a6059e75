"""The options of the commands that prompt a language model."""

import argparse

from paizhuo.cli.options import create_int_parser

LLM_CONCURRENCY = 8
_PLAYER_OPTION_NAMES = ("retries", "fallback", "language", "candidates")


def add_prompt_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", choices=("en", "zh"), help="of the prompts (en)")
    parser.add_argument(
        "--candidates",
        type=create_int_parser(0, 100),
        metavar="K",
        help="list the net's top K moves, not all legal ones",
    )


def add_llm_options(parser: argparse.ArgumentParser) -> None:
    add_prompt_options(parser)
    add = parser.add_argument
    add(
        "--retries",
        type=create_int_parser(0, 20),
        metavar="N",
        help="how often an llm's illegal reply is sent back (2)",
    )
    add("--fallback", choices=("random", "rule", "net", "forfeit"), help="what follows its last illegal reply (random)")
    add("--transcript", metavar="FILE", help="append each llm decision's prompts and replies to this file")


def apply_llm_options(spec: str, options: argparse.Namespace) -> str:
    """Return `spec` with the command's llm options, if it is an llm player that does not set them itself."""
    from paizhuo.agents.loader import is_llm, parse_agent_spec

    own_options = parse_agent_spec(spec)[1]
    additions = [
        f"{name}={getattr(options, name)}"
        for name in _PLAYER_OPTION_NAMES
        if getattr(options, name) is not None and name not in own_options
    ]
    return f"{spec}{',' if own_options else ':'}{','.join(additions)}" if additions and is_llm(spec) else spec
