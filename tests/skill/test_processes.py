"""The skill as a host runs it: real processes and shells, on a Python with no packages."""

import json
import os
import shlex
import shutil
import subprocess

import pytest

from paizhuo.core import file_lock
from tests.skill.cli_client import SkillClient

posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")


@pytest.fixture
def engine(root, bare_python):
    return [*bare_python, str(root / "engine.py")]


@pytest.fixture
def shell(engine, tmp_path):
    def run_shell(line, **variables):
        script = f'engine() {{ {shlex.join(engine)} "$@"; }}; {line}'
        return subprocess.run(script, shell=True, cwd=tmp_path, env=os.environ | variables, capture_output=True)

    return run_shell


@posix
@pytest.mark.parametrize("redirect", ["> game.json", "> game.json 2>&1"])
def test_redirected_move_is_recoverable(shell, redirect):
    saved = json.loads(
        shell("engine new --seed 1 > game.json; engine bid game.json 0 3 >&2; engine show game.json").stdout
    )
    redirected_move = shell(f"engine play game.json 0 44 {redirect}")
    assert redirected_move.returncode == 1
    assert b"game.json.last" in (shell("cat game.json").stdout if "2>&1" in redirect else redirected_move.stderr)
    message = json.loads(shell("engine view game.json 0").stdout)["_error"]
    repair = message[message.index("cp ") : message.index(" (in cmd")]
    assert json.loads(shell(f"{repair}; engine show game.json").stdout) == saved


@posix
def test_appended_output_does_not_corrupt_state(shell):
    state = shell("engine new > game.json; engine bid game.json 0 1 >> game.json; engine show game.json").stdout
    assert json.loads(state)["bids"] == [1, -1, -1]


@posix
@pytest.mark.parametrize("name", ["game.json", "state"])
def test_new_replaces_backup_copy(shell, name):
    shell(f"engine new --seed 1 > {name}; engine bid {name} 0 3; engine new --seed 2 > {name}")
    state = json.loads(shell(f"engine bid {name} 0 1 > {name}; engine show {name}.last").stdout)
    assert (state["setup"]["seed"], state["history"]) == (2, [])


@posix
def test_stale_backup_copy_is_not_restored(shell):
    shell("engine new --seed 1 > game.json; engine bid game.json 0 3; engine new --seed 2 | cat > game.json")
    printed_json = json.loads(shell("engine bid game.json 0 1 > game.json; engine show game.json").stdout)
    assert "hands" not in printed_json and "an earlier game if" in printed_json["_error"]


@posix
@pytest.mark.parametrize(
    "variables",
    [
        {"LC_ALL": "C"},
        {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        {"PYTHONIOENCODING": "cp936"},
        {"PYTHONIOENCODING": "cp1252"},
    ],
)
def test_works_in_any_locale(shell, variables):
    process = shell(
        "engine new --seed 1 > 局.json; engine bid 局.json 0 三分 >&2; engine play 局.json 0 ♦2 ♣2", **variables
    )
    assert json.loads(process.stdout.decode())["_move"]["cards"] == ["♣2", "♦2"]


@pytest.mark.parametrize("code_page", ["cp437", "cp936"])
def test_reads_powershell_redirection(engine, tmp_path, code_page):
    """Windows PowerShell decodes a program's output with the console's code page, and saves it as UTF-16."""
    printed_json = subprocess.run([*engine, "new"], capture_output=True, check=True).stdout
    client = SkillClient(tmp_path)
    client.path.write_bytes(printed_json.decode(code_page).replace("\n", "\r\n").encode("utf-16"))
    assert client("bid", 0, 1)["hands"] == json.loads(printed_json)["hands"]


def test_concurrent_commands_are_serialized(engine, tmp_path):
    client = SkillClient(tmp_path, "--seed", 1)
    with file_lock.lock_file(str(client.path)):  # so that all of them are under way before any can read
        bidders = [
            subprocess.Popen([*engine, "bid", client.path, seat, amount], stdout=subprocess.PIPE)
            for seat in "01"
            for amount in "012"
        ]
        with pytest.raises(subprocess.TimeoutExpired):
            bidders[0].wait(0.5)
    outputs = [json.loads(bidder.communicate()[0]) for bidder in bidders]
    accepted = sorted((output["_move"] for output in outputs if "_move" in output), key=lambda move: move["player"])
    assert accepted and client("show")["history"] == accepted
    assert {output["_code"] for output in outputs if "_move" not in output} == {"not_your_turn"}


@pytest.mark.parametrize("killed_function", ["fsync", "replace"])
def test_crash_during_save_keeps_state_and_releases_lock(bare_python, root, tmp_path, killed_function):
    client = SkillClient(tmp_path)
    before = client("show")
    script = f"import os; os.{killed_function} = lambda *_: os._exit(9); from paizhuo.cli import main; main()"
    assert subprocess.run([*bare_python, "-c", script, "bid", client.path, "0", "1"], cwd=root).returncode == 9
    assert client("show") == before and client("bid", 0, 2)["bids"][0] == 2


def test_closed_pipe_exits_quietly_after_save(engine, tmp_path):
    client, (reader, writer) = SkillClient(tmp_path), os.pipe()
    os.close(reader)
    process = subprocess.run([*engine, "bid", client.path, "0", "1"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (process.stderr, client("show")["bids"][0]) == (b"", 1)


@pytest.mark.parametrize("game", ["doudizhu", "guandan"])
def test_verbs_run_on_bare_python_and_only_suggest_imports_agents(engine, tmp_path, game):
    client = SkillClient(tmp_path, "--game", game)
    seat = str(client("show")["current_player"])

    def run_bare_verb(verb, *arguments):
        command = [engine[0], "-X", "importtime", *engine[1:], verb, client.path, *arguments]
        process = subprocess.run(command, capture_output=True, check=True)
        assert (b"paizhuo.agents" in process.stderr) == (verb == "suggest")
        return json.loads(process.stdout)

    advice = run_bare_verb("suggest", seat)
    assert advice["agent"] == "net" and run_bare_verb("hint", seat) == client("hint", seat)
    assert (
        run_bare_verb(advice["action"], seat, advice["argument"], "--view", "0")["board"] == client("view", 0)["board"]
    )


def test_skill_metadata_is_valid(root, tmp_path):
    validate = pytest.importorskip("skills_ref").validate
    (tmp_path / "paizhuo").mkdir()
    shutil.copy(root / "SKILL.md", tmp_path / "paizhuo")
    assert validate(tmp_path / "paizhuo") == []


@posix
def test_new_with_the_same_seed_keeps_the_replaced_game(shell):
    shell("engine new --seed 1 > game.json; engine bid game.json 0 3; engine new --seed 1 > game.json")
    assert json.loads(shell("engine show game.json.previous-1").stdout)["actions"] == ["bid 3"]
