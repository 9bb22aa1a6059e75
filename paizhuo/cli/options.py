"""Argument types and output that several commands share."""

from __future__ import annotations

import argparse
import json
from contextlib import suppress
from typing import Callable, TypeVar

_Number = TypeVar("_Number", int, float)


def create_int_parser(minimum: int, maximum: int) -> Callable[[str], int]:
    """Return an argparse type for an integer from `minimum` to `maximum`."""
    return _create_range_parser(lambda text: int(text.replace(",", "")), "a whole number", minimum, maximum)


def create_float_parser(minimum: float, maximum: float) -> Callable[[str], float]:
    """Return an argparse type for a number from `minimum` to `maximum`."""
    return _create_range_parser(float, "a number", minimum, maximum)


def _create_range_parser(
    parse: Callable[[str], _Number], noun: str, minimum: _Number, maximum: _Number
) -> Callable[[str], _Number]:
    def parse_in_range(text: str) -> _Number:
        with suppress(ValueError):
            if minimum <= (value := parse(text)) <= maximum:
                return value
        raise argparse.ArgumentTypeError(f"{text!r} is not {noun} from {minimum:,} to {maximum:,}")

    return parse_in_range


def add_force_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace the output file if it exists")


def add_test_share_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--test-share", type=create_float_parser(0, 1), default=0.1, metavar="P", help="of matches, 0 to 1 (0.1)"
    )


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def print_json(result: object) -> None:
    print(json.dumps(result, ensure_ascii=False))


def escape_unprintable(text: object) -> str:
    """Return untrusted `text` with every character escaped that a terminal could interpret."""
    return "".join([letter if letter.isprintable() else ascii(letter)[1:-1] for letter in str(text)])
