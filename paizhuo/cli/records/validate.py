"""`paizhuo records validate`."""

import argparse
import sys
from functools import partial

from paizhuo.cli.options import print_json
from paizhuo.cli.records.inputs import RecordInputs


def run_command(options: argparse.Namespace) -> int:
    # The bar takes over sys.stdout to print above itself, on stderr, which suits only a terminal.
    inputs = RecordInputs(
        options.files, options.json, print if sys.stdout.isatty() else partial(print, file=sys.stdout)
    )
    with inputs.open_valid_records() as valid:
        for _ in valid:
            pass
    summary = inputs.build_summary()
    if options.json:
        print_json(summary)
    else:
        print(
            "records: {records:,}, valid: {valid:,}, invalid: {invalid:,}, decisions: {decisions:,}".format(**summary)
        )
    return inputs.get_exit_status()
