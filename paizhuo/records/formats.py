"""File formats: which one an output extension names, and which one an input that is not JSON Lines has."""

import os
import re
from typing import Literal

from paizhuo.core.errors import PaizhuoError

COMPRESSIONS: dict[str, Literal["gz", "bz2", "xz", "zst"]] = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}
NOT_JSON_LINES = "the file is not KSCB JSON Lines"

_TEXT_EXTENSIONS = {".jsonl", ".ndjson", ".json", ".txt"}
_PARQUET_EXTENSIONS = {".parquet", ".pq"}
_UNSUPPORTED_EXTENSIONS = {
    *(".arrow", ".feather", ".orc", ".avro", ".csv", ".tsv", ".xls", ".xlsx", ".ods"),
    *(".zip", ".tar", ".tgz", ".7z", ".rar", ".lz4", ".lzma", ".br", ".zstd", ".gzip", ".bzip2"),
    *(".db", ".sqlite", ".h5", ".npy", ".npz", ".pkl", ".pickle", ".pt", ".xml", ".yaml", ".yml", ".toml"),
    *(".md", ".html", ".pdf", ".docx", ".png", ".jpg", ".jpeg", ".gif", ".svg"),
}
_JSON_PREFIX = rb"(?:\xef\xbb\xbf)?\s*"
_SIGNATURES = {
    rb"PK(?:\x03\x04|\x05\x06)": "a zip archive or an Office document; extract the .jsonl file first",
    rb"7z\xbc\xaf|Rar!|.{257}ustar[\x00 ][0 ]": "a 7z, RAR or tar archive; extract the .jsonl file first",
    rb"PAR1": "a Parquet table; pass the .jsonl file that it was made from",
    rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|BM....\x00{4}|II\*\x00|MM\x00\*|....ftyp(?:hei|avif|mif1)": "an image",
    rb"%PDF": "a PDF document",
    rb"SQLite format": "an SQLite database",
    rb"\xff\xfe|\xfe\xff|\x00?\{\x00": "UTF-16 or UTF-32 text; save it as UTF-8",
    _JSON_PREFIX + rb"(?i:<!doctype html|<html)": "an HTML page",
    _JSON_PREFIX + rb"\[\s*[{\]]": "a JSON array; write one record per line, for example with `jq -c '.[]'`",
    _JSON_PREFIX + rb'\{[ \t\r]*\n\s*"': "pretty-printed JSON; write one record per line, for example with `jq -c .`",
}


def describe_foreign_format(prefix: bytes) -> str | None:
    """Return an error message if `prefix`, the start of a decompressed file, identifies another format."""
    for pattern, description in _SIGNATURES.items():
        if re.match(pattern, prefix, re.DOTALL):
            return f"{NOT_JSON_LINES}: it is {description}"
    return None


def check_record_path(path: str | os.PathLike[str]) -> None:
    """Raise if the extension of `path`, ignoring a compression extension, names a format other than JSON Lines."""
    extension = _split_extension(path)[1]
    if extension in _UNSUPPORTED_EXTENSIONS | _PARQUET_EXTENSIONS:
        raise PaizhuoError(
            f"cannot write {os.fspath(path)}: KSCB records are JSON Lines, not {extension}; use .jsonl, optionally "
            f"followed by one of {', '.join(COMPRESSIONS)}. `paizhuo records export` converts records to tables",
            "bad_output",
        )


def select_table_format(path: str | os.PathLike[str]) -> str:
    """Return `parquet`, `csv` or `jsonl` by the extension of `path`. One that names no format gives Parquet."""
    extension, last_extension = _split_extension(path)[1], os.path.splitext(path)[1].lower()
    if extension in (".csv", ".jsonl", ".ndjson"):
        return "csv" if extension == ".csv" else "jsonl"
    if last_extension in _UNSUPPORTED_EXTENSIONS | _TEXT_EXTENSIONS | COMPRESSIONS.keys():
        raise PaizhuoError(
            f"cannot write {os.fspath(path)}: export writes no {last_extension}; use .parquet, .csv or .jsonl. "
            f"The last two may be followed by one of {', '.join(COMPRESSIONS)}",
            "bad_output",
        )
    return "parquet"


def get_dataset_name(path: str | os.PathLike[str]) -> str:
    """Return the file name without its compression and JSON Lines extensions."""
    stem, extension = _split_extension(path)
    return stem if extension in _TEXT_EXTENSIONS else stem + extension


def _split_extension(path: str | os.PathLike[str]) -> tuple[str, str]:
    """Return the file name's stem and lowercase extension, ignoring a compression extension."""
    stem, extension = os.path.splitext(os.path.basename(path))
    if extension.lower() in COMPRESSIONS:
        stem, extension = os.path.splitext(stem)
    return stem, extension.lower()
