"""`paizhuo records export`."""

import argparse
import hashlib
import os
import sys
from importlib import import_module

from paizhuo.cli.options import print_json
from paizhuo.cli.records.inputs import RecordInputs
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.files import check_output_path
from paizhuo.records.formats import get_dataset_name

_MAX_STEM_BYTES = 200  # file systems limit a name to 255 bytes


def run_command(options: argparse.Namespace) -> int:
    inputs = RecordInputs(options.files, options.json)
    is_chat = options.format == "chat"
    columns = options.columns and options.columns.replace(",", " ").split()
    table_options = {"columns": columns, "features": options.features}
    chat_options = {"language": options.language, "candidates": options.candidates}
    for name, value in (table_options if is_chat else chat_options).items():
        if value:
            raise PaizhuoError(f"--{name} does not apply to --format {options.format}")
    export = import_module(f"paizhuo.records.{'chat' if is_chat else 'parquet'}").export
    output = options.output or _derive_output_stem(options.files) + (".chat.jsonl" if is_chat else ".decisions.parquet")
    check_output_path(output, overwrite=options.force, inputs=options.files)
    warnings: list[str] = []
    with inputs.open_valid_records(is_slow=is_chat) as valid:
        rows = export(
            valid,
            output,
            test_share=options.test_share,
            seed=options.seed,
            split=options.split,
            overwrite=options.force,
            warn=warnings.append,
            **{name: value for name, value in (table_options | chat_options).items() if value},
        )
    for warning in warnings:
        print(f"paizhuo: {warning}", file=sys.stderr)
    if options.json:
        print_json({**inputs.build_summary(), "output": output, "rows": rows, "warnings": warnings})
    else:
        print(f"{output}: {sum(rows.values()):,} rows, {rows['train']:,} to train and {rows['test']:,} to test")
    return inputs.get_exit_status()


def _derive_output_stem(files: list[str]) -> str:
    """Join the names of all inputs. A stem over `_MAX_STEM_BYTES` is truncated and gets a hash of the whole."""
    stem = "+".join(map(get_dataset_name, files))
    if len(encoded_stem := os.fsencode(stem)) > _MAX_STEM_BYTES:
        stem = f"{stem[:40]}+{hashlib.sha256(encoded_stem).hexdigest()[:12]}"
    return stem
