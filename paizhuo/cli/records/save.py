"""`paizhuo records save`."""

import argparse
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from paizhuo import records
from paizhuo.cli.options import print_json
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.files import check_output_path
from paizhuo.skill.state_file import read_rounds


def run_command(options: argparse.Namespace) -> int:
    if options.sample_id is not None and len(options.files) > 1:
        raise PaizhuoError("--sample-id names one record, so it goes with one state file")
    sample_ids = [options.sample_id] if options.sample_id else _derive_sample_ids(options.files)
    saved = list(chain(*map(_load_records, options.files, sample_ids, strict=True)))
    check_output_path(options.output, overwrite=options.force, inputs=options.files)
    count = records.write(options.output, saved, overwrite=options.force)
    if options.json:
        print_json({"output": options.output, "records": count})
    else:
        print(f"{options.output}: saved {', '.join(record['sample_id'] for record in saved)}")
    return 0


def _derive_sample_ids(files: list[str]) -> list[str]:
    """Return each file's stem, with a numeric suffix on duplicates."""
    sample_ids: list[str] = []
    for file in files:
        sample_id = stem = Path(file).stem
        suffix = 1
        while sample_id in sample_ids:
            suffix += 1
            sample_id = f"{stem}_{suffix}"
        sample_ids.append(sample_id)
    return sample_ids


def _load_records(file: str, sample_id: str) -> list[dict[str, Any]]:
    """Return a record for each match in the state file. Those that `next` began get a numeric suffix."""
    finished = [game for game in read_rounds(file) if game.finished]
    if not finished:
        raise PaizhuoError(f"{file}: only a finished game can be saved, and this one is not over", "not_finished")
    matches = groupby(finished, lambda game: game.setup["number"])
    return [
        records.to_record(list(rounds), f"{sample_id}-{index + 1}" if index else sample_id)
        for index, (_, rounds) in enumerate(matches)
    ]
