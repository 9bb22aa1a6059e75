"""`paizhuo records score`."""

import argparse
from contextlib import ExitStack
from functools import cache
from itertools import islice
from typing import Any

from paizhuo.agents.external.base import ExternalAgent
from paizhuo.agents.llm.usage import build_usage_report, check_transcript_path, format_usage_report
from paizhuo.agents.loader import is_llm, open_player
from paizhuo.cli.llm_options import apply_llm_options
from paizhuo.cli.options import print_json
from paizhuo.cli.records.inputs import RecordInputs
from paizhuo.cli.tables import format_table
from paizhuo.core.errors import PaizhuoError
from paizhuo.records.agreement import measure_agreement
from paizhuo.records.split import split_records

_GROUP_TITLES = {"all": "all decisions", "unforced": "decisions with a choice"}


def run_command(options: argparse.Namespace) -> int:
    inputs, spec = RecordInputs(options.files, options.json), apply_llm_options(options.agent, options)
    transcript = options.transcript and check_transcript_path(options.transcript)
    with ExitStack() as stack, inputs.open_valid_records(is_slow=True) as valid_records:
        get_agent = cache(lambda game_name: stack.enter_context(open_player(game_name, spec, transcript=transcript)))
        selected_records = islice(valid_records, options.limit)
        rounds = (
            item.deal for item in split_records(selected_records, options.test_share, options.seed, options.split)
        )
        reports = measure_agreement(rounds, get_agent, options.workers if is_llm(spec) else 1)
        usages = {
            name: build_usage_report(usage)
            for name in reports
            if isinstance(agent := get_agent(name), ExternalAgent) and (usage := agent.collect_usage())
        }
    if not inputs.records or (options.split and not reports):
        raise PaizhuoError(f"there is no record to score{' in that split' * bool(inputs.records)}", "no_such_record")
    if options.json:
        print_json({"agent": options.agent, **inputs.build_summary(), "games": reports, "llm": usages or None})
    else:
        for game_name, groups in reports.items():
            for group, report in groups.items():
                print_agreement(f"{game_name}, {_GROUP_TITLES[group]}", options.agent, report)
        for game_name, usage in usages.items():
            print(*format_usage_report(f"{game_name}, {spec}", usage), sep="\n")
    return inputs.get_exit_status()


def print_agreement(title: str, agent_name: str, report: dict[str, Any]) -> None:
    print(f"{title}: {report['decisions']:,} in {report['rounds']:,} rounds")
    rows = [
        (f"  top {k}", f"{rates['rate']:.1%}", "{:.1%} to {:.1%}".format(*rates["ci"]), f"{rates['random']:.1%}")
        for k, rates in report["top"].items()
    ]
    print(format_table(("", agent_name, "95% interval", "random"), rows, "<>>>"))
    if not report["ranked"]:
        print("  top 1 only: the agent did not rank the alternatives to its move")
