"""The server deletes and modifies only its own files under `--data`."""

import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from paizhuo import PaizhuoError, doudizhu, records
from paizhuo.web import limits
from paizhuo.web.store import SCHEMA_VERSION, Store
from tests.web.server_client import play_to_end


def create_foreign_database(path, version=0):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(f"CREATE TABLE notes (text); PRAGMA user_version = {version}")


def test_cleanup_deletes_only_server_files(own_server):
    directory = own_server.directory / "uploads"
    line = json.dumps(records.to_record(play_to_end(doudizhu.Game(seed=1)), "SAMPLE"))
    oldest_index = directory / f"{own_server.upload_file(line)}.v1.sqlite"
    own_server.stop()
    for name in ("essay.draft.txt", f"{'a' * 32}.draft", "notes.v1.sqlite", f"{'a' * 32}.v1.sqlite"):
        (directory / name).write_text("user data")
    create_foreign_database(directory / f"{'b' * 32}.v1.sqlite")
    shutil.copy(oldest_index, directory / "backup.v1.sqlite")
    (directory / f"{'c' * 32}.v1.sqlite").mkdir()
    user_paths = set(directory.iterdir()) - {oldest_index}
    for suffix in ("upload", "index", "index-journal"):
        (directory / f"paizhuo-{'d' * 32}.{suffix}").touch()
    for path in directory.iterdir():
        os.utime(path, (0, 0))

    own_server.start()
    new_indexes = {directory / f"{own_server.upload_file(line)}.v1.sqlite" for _ in range(limits.MAX_UPLOADS)}
    assert set(directory.iterdir()) == user_paths | new_indexes
    assert {path.stat().st_mtime for path in user_paths} == {0}


@pytest.mark.parametrize("version", range(SCHEMA_VERSION + 1))
def test_foreign_database_is_rejected_unmodified(tmp_path, version):
    path = tmp_path / "tables.sqlite"
    create_foreign_database(path, version)
    content = path.read_bytes()
    with pytest.raises(PaizhuoError, match="not a paizhuo database"):
        Store(path)
    assert path.read_bytes() == content
