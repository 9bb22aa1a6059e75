import pytest


@pytest.mark.parametrize(
    "command",
    [("simulate", "doudizhu", "--games", 1, "--threads", 1), ("arena", "doudizhu", "random", "rule", "--deals", 1)],
)
def test_record_requires_force_and_a_supported_extension(run_cli, tmp_path, command):
    path = tmp_path / "games.jsonl"
    path.write_text("user data")
    status, _, error = run_cli(*command, "--record", path)
    assert (status, "--force" in error, path.read_text()) == (1, True, "user data")
    assert run_cli(*command, "--record", tmp_path / "games.csv")[0] == 1
    assert run_cli(*command, "--record", path, "--force")[0] == 0
    assert path.read_text().startswith("{")
