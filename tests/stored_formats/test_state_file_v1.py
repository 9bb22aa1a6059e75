"""Version 1 state files open with all their fields, and play continues."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("name", "rules"), [("doudizhu", "skill"), ("doudizhu_standard", "standard+free_bids"), ("guandan", None)]
)
def test_version_1_state_opens_and_continues(root, tmp_path, name, rules):
    path = Path(shutil.copy(Path(__file__).parent / "data" / "state_file_v1" / f"{name}.json", tmp_path))

    def run_command(verb, *arguments):
        return json.loads(subprocess.check_output([sys.executable, root / "engine.py", verb, path, *arguments]))

    expected = json.loads(path.read_bytes())
    if rules:
        expected["rules"] = expected["setup"]["rules"] = rules
    assert {**run_command("show"), "version": 1} == expected
    seat = str(expected["current_player"])
    advice = run_command("suggest", seat, "--agent", "rule")
    run_command(advice["action"], seat, *filter(None, [advice["argument"]]))
    assert run_command("show")["history"][:-1] == expected["history"]
