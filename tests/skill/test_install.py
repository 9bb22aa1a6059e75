"""`skill install`."""

import json
import subprocess

from tests.skill.cli_client import run_cli


def test_installed_skill_runs_without_libraries(bare_python, tmp_path):
    assert run_cli("skill", "install", tmp_path / "skill")[0] == 0
    command = [*bare_python, tmp_path / "skill" / "engine.py"]
    (tmp_path / "game.json").write_bytes(subprocess.check_output([*command, "new"], cwd=tmp_path))
    assert json.loads(subprocess.check_output([*command, "suggest", "game.json", "0"], cwd=tmp_path))["action"] == "bid"
    result = subprocess.run([*command, "show", "missing.json"], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert 'engine.py" new >' in result.stderr
    assert (tmp_path / "skill" / "references" / "guandan.md").is_file()


def test_existing_file_requires_force(tmp_path):
    path = tmp_path / "engine.py"
    path.write_text("existing")
    assert run_cli("skill", "install", tmp_path)[0] == 1
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "existing")
    assert run_cli("skill", "install", tmp_path, "--force")[0] == 0
    assert "import main" in path.read_text()
