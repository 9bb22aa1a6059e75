"""`paizhuo records`: the arguments of its verbs."""

import argparse
from importlib import import_module

from paizhuo.cli.llm_options import LLM_CONCURRENCY, add_llm_options, add_prompt_options
from paizhuo.cli.options import add_force_option, add_json_option, add_test_share_option, create_int_parser
from paizhuo.cli.progress import interrupt_on_sigterm

_parse_positive_int = create_int_parser(1, 10**12)


def configure_parser(command: str, parser: argparse.ArgumentParser) -> None:
    verbs = parser.add_subparsers(dest="verb", metavar="VERB", required=True)

    def add_verb(
        name: str, summary: str, files: str = "KSCB JSON Lines, plain or compressed"
    ) -> argparse.ArgumentParser:
        subparser = verbs.add_parser(name, help=summary, description=summary)
        subparser.add_argument("files", nargs="+", metavar="FILE", help=files)
        add_json_option(subparser)
        return subparser

    add_verb("validate", "replay every record, and check all that it states")
    add_verb("stats", "count matches, rounds, decisions, wins and moves")

    show = add_verb("show", "print one record turn by turn; by default the first")
    show.add_argument("--line", type=_parse_positive_int, metavar="N", help="the record on this line")
    show.add_argument("--sample", "--sample-id", metavar="ID", help="the record or round with this sample_id")
    show.add_argument("--round", type=_parse_positive_int, metavar="N", help="only this round of a match")
    show.add_argument(
        "--review", "--agent", nargs="?", const="", metavar="AGENT", help="add an agent's opinion of each decision"
    )

    export = add_verb("export", "write one row for each decision, as a table or as conversations")
    export.add_argument("-o", "--output", metavar="FILE", help=".parquet, .csv or .jsonl (NAME.decisions.parquet)")
    add_force_option(export)
    export.add_argument("--format", choices=("table", "chat"), default="table", help="chat is for fine-tuning (table)")
    export.add_argument("--features", action="store_true", help="add the net's encoded inputs")
    export.add_argument("--columns", metavar="A,B", help="only these columns")
    add_prompt_options(export)

    score = add_verb("score", "measure how often an agent ranks the recorded move among its best")
    score.add_argument("--agent", default="net", metavar="NAME", help="any player that `arena` takes (net)")
    score.add_argument("--limit", type=_parse_positive_int, metavar="N", help="stop after so many records")
    add_llm_options(score)
    score.add_argument(
        "--workers",
        type=create_int_parser(1, 1024),
        default=LLM_CONCURRENCY,
        metavar="W",
        help="an llm's concurrent requests (%(default)s)",
    )
    for subparser in (export, score):
        subparser.add_argument("--split", choices=("train", "test"), help="only the rows of this split")
        add_test_share_option(subparser)
        subparser.add_argument(
            "--seed", type=int, default=0, metavar="S", help="the same seed gives the same split (0)"
        )

    save = add_verb("save", "write the skill's finished games as KSCB", "a state file that `new` began")
    save.add_argument("-o", "--output", required=True, metavar="FILE", help="the KSCB file to write")
    add_force_option(save)
    save.add_argument("--sample-id", metavar="ID", help="the record's id (the state file's name)")

    parser.set_defaults(run=_run_command)


@interrupt_on_sigterm()
def _run_command(options: argparse.Namespace) -> int:
    status: int = import_module(f"paizhuo.cli.records.{options.verb}").run_command(options)
    return status
