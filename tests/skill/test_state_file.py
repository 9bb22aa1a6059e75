"""Damaged state files, and files as other tools save them."""

import json
import random
import re
import shutil

import pytest

from paizhuo.core import file_lock
from paizhuo.skill import state_file
from tests.skill.cli_client import SkillClient, run_cli
from tests.skill.test_verbs import find_cards


@pytest.fixture
def client(tmp_path):
    client = SkillClient(tmp_path, "--seed", 1)
    client("bid", 0, 3), client("play", 0, "33")
    return client


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_reads_file_rewritten_by_another_tool(client, encoding):
    state = client("show")
    text = json.dumps({**state, "_event": "x"}, indent=2, sort_keys=True, ensure_ascii=False)
    text = re.sub(r"(?m)(\d)(,?)$", r"\1.0\2", text).replace("\n", "\r\n")
    client.path.write_bytes(f"{text}\r\n\r\n".encode(encoding))
    assert json.dumps(client("show")) == json.dumps(state)
    assert client("pass", 1)["pass_count"] == 1


def test_error_names_edited_field_but_no_card(client):
    valid_content, state = client.path.read_bytes(), client("show")
    for field, value in [*state.items(), ("note", "")]:
        for changed in ([value], 1.5, "x", {"x": None}, ...):
            edited = {**state, field: changed}
            client.path.write_text(json.dumps({name: value for name, value in edited.items() if value is not ...}))
            if (field, changed) != ("note", ...):
                printed_json = client.assert_rejected("view", 0)
                assert f"`{field}`" in printed_json["_error"] and not find_cards(printed_json), (field, changed)
    client.path.write_bytes(valid_content)
    client.edit_fields(hands=[state["hands"][0], state["hands"][2], state["hands"][1]])
    assert re.search("disagrees on `hands`[.]", client.assert_rejected("pass", 1)["_error"])


def test_error_names_invalid_action_index(client):
    client.edit_fields(actions=["bid 3", "♥A"])
    printed_json = client.assert_rejected("view", 1)
    assert "number 2 of `actions`" in printed_json["_error"] and not find_cards(printed_json)


@pytest.mark.parametrize(
    ("content", "code", "cause"),
    [
        (b"", "state_empty", "redirected"),
        (b"\xff\xfe", "state_empty", "redirected"),
        (b'{"version": 1, "game": "dou', "state_unreadable", "line 1, column 24"),
        (b"\x80\x81 not text", "state_unreadable", "decode"),
        (b"[" * 100_000, "state_unreadable", "nested"),
        (b" " * (state_file.MAX_BYTES + 1), "not_a_game", "limit"),
        (b"[]", "not_a_game", "version"),
        (b'{"_error": "x"}', "not_a_game", "redirected"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_corrupt_file_error_has_cause_and_recovery_hint(client, content, code, cause):
    state = client("show")
    client.path.write_bytes(content)
    printed_json = client.assert_rejected("pass", 1)
    assert printed_json["_code"] == code and cause in printed_json["_error"] and "2 actions" in printed_json["_error"]
    shutil.copy(*re.search('cp "(.*?)" "(.*?)"', printed_json["_error"]).groups())
    assert client("show") == state


def test_rejects_newer_version(client):
    client.edit_fields(version=3)
    printed_json = client.assert_rejected("show")
    assert printed_json["_code"] == "unknown_version" and "newer" in printed_json["_error"]


def test_missing_file_creates_no_files(tmp_path):
    for path in (tmp_path / "game.json", tmp_path):
        status, output = run_cli("bid", path, 0, 1)
        assert (status, json.loads(output)["_code"], list(tmp_path.iterdir())) == (1, "no_state_file", [])


def test_hint_identifies_copy_of_another_game(client):
    other = SkillClient(client.path.parent, "--seed", 2)
    other.edit_fields(pass_count=5)
    assert "another game" in other.assert_rejected("show")["_error"]


def test_first_read_refreshes_backup_copy(client):
    other = SkillClient(client.path.parent, "--seed", 2)
    other("view", 0)
    assert state_file.read_match(f"{other.path}.last").game.setup["seed"] == 2


def test_lock_timeout_is_reported(client, monkeypatch):
    monkeypatch.setattr(file_lock, "TIMEOUT_SECONDS", 0.02)
    with file_lock.lock_file(str(client.path)):
        assert client.assert_rejected("pass", 1)["_code"] == "file_busy"
    assert client("pass", 1)["pass_count"] == 1


def test_full_disk_keeps_state_and_reports_no_move(client, monkeypatch):
    def raise_disk_full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", raise_disk_full)
    printed_json = client.assert_rejected("pass", 1)
    assert (
        printed_json["_code"] == "file_error" and "No space" in printed_json["_error"] and "_event" not in printed_json
    )


@pytest.mark.parametrize("game", ["doudizhu", "guandan"])
def test_fuzzed_files_load_correctly_or_are_rejected(tmp_path, game):
    client, rng = SkillClient(tmp_path, "--game", game, "--seed", 1), random.Random(1)
    for _ in range(3):
        client.follow_advice(client("show")["current_player"])
    valid_content = client.path.read_text()
    invalid_values = [
        None,
        True,
        -1,
        2.5,
        1e308,
        10**30,
        "",
        "3",
        "\ud800",
        [],
        [[]],
        {},
        {"levels": 1},
        {"hands": 3},
        ["3"] * 4,
    ]
    for _ in range(150):
        state = json.loads(valid_content)
        state["setup"][rng.choice([*state["setup"], "deal", "standing"])] = rng.choice(invalid_values)
        index = rng.randrange(len(valid_content))
        client.path.write_text(
            rng.choice([json.dumps(state), valid_content[:index] + rng.choice('019"[,') + valid_content[index + 1 :]])
        )
        status, output = run_cli("show", client.path)
        assert (
            "_code" in json.loads(output)
            if status
            else json.loads(output)["hands"] == json.loads(valid_content)["hands"]
        )
