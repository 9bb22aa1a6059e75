"""Backups of replaced games, state files bound to a seat, and moves whose output cannot be written."""

import json
import os
import subprocess
import sys

import pytest

from tests.skill.cli_client import SkillClient, run_cli


def test_replaced_unfinished_games_are_kept_up_to_a_limit(tmp_path):
    states = []
    for seed in range(12):
        client = SkillClient(tmp_path, "--seed", seed)
        states.append(client("bid", 0, 1)["hands"])
    backups = sorted(tmp_path.glob("*.previous-*"))
    assert [json.loads(run_cli("show", path)[1])["hands"] for path in backups] == states[-2:1:-1]


def test_bound_file_prints_only_the_bound_seat(tmp_path):
    client = SkillClient(tmp_path, "--view", 0)
    assert "hands" not in client("bid", 0, 0)
    assert "hands" not in client.assert_rejected("bid", 0, 1)
    for arguments in [("view", 1), ("hint", 1), ("bid", 1, 3, "--view", 1)]:
        assert client.assert_rejected(*arguments)["_code"] == "hidden_seat"
    assert client("suggest", 1, "--agent", "rule")["win_chance"] is None
    assert client("bid", 1, 3)["seat"] == 0
    assert len(client("show")["hands"]) == 3


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_saved_move_exits_zero_when_stdout_is_full(root, tmp_path):
    client = SkillClient(tmp_path)
    with open("/dev/full", "wb") as output:
        command = [sys.executable, root / "engine.py", "bid", client.path, "0", "1"]
        result = subprocess.run(command, stdout=output, stderr=subprocess.PIPE)
    assert (result.returncode, len(client("show")["history"])) == (0, 1)
    assert b"was saved" in result.stderr
