"""`paizhuo train --from-records`."""

import argparse
import os

from paizhuo.cli.options import print_json
from paizhuo.cli.progress import interrupt_on_sigterm, show_progress
from paizhuo.cli.records.inputs import RecordInputs
from paizhuo.cli.records.score import print_agreement
from paizhuo.learn.imitation import imitate


@interrupt_on_sigterm()
def run_imitation(options: argparse.Namespace) -> int:
    inputs = RecordInputs(options.from_records, options.json)
    names = ("epochs", "minutes", "initial_weights", "test_share", "seed", "device", "threads")
    with inputs.open_valid_records(shows_progress=False) as records, show_progress(100, "percent") as update_progress:
        report = imitate(
            options.game,
            records,
            options.output or os.path.join("runs", f"{options.game}-imitation"),
            overwrite=options.force,
            on_progress=lambda fraction: update_progress(int(100 * fraction), ""),
            **{name: getattr(options, name) for name in names},
        )
    if options.json:
        print_json({**inputs.build_summary(), **report})
    else:
        print(f"{report['decisions']:,} decisions, {report['epochs']:.3g} epochs, {report['seconds']:.0f} seconds")
        for key, name in (("test_before", "before"), ("test", "after")):
            if report[key]:
                print_agreement("held-out decisions with a choice", name, report[key])
        print(f"net: {report['net']}")
    return inputs.get_exit_status()
