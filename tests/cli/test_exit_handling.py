"""Exit status and messages when libraries are missing, stdout fails, or a signal arrives."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from paizhuo.cli import main
from tests.records import factories
from tests.skill.cli_client import SkillClient

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and signals")
BUFFERED = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}


@pytest.fixture
def run_engine(root, bare_python, tmp_path):
    def run_command_line(line, stdout=subprocess.PIPE, **options):
        arguments = [*bare_python, root / "engine.py", *line.split()]
        streams = {"stdout": stdout, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.run(arguments, cwd=tmp_path, env=BUFFERED, **streams, **options)

    return run_command_line


@pytest.mark.parametrize(
    ("line", "extra"),
    [
        *((f"records {verb} x", "") for verb in ("validate", "stats", "show", "score", "save -o y")),
        ("records export x", "[parquet]"),
        ("simulate doudizhu", ""),
        ("arena doudizhu rule rule", ""),
        ("train doudizhu --minutes 1", "[train]"),
        ("serve --port 0", ""),
    ],
)
def test_bare_python_prints_install_hint(run_engine, root, line, extra):
    process = run_engine(line)
    [message] = process.stderr.splitlines()
    assert process.returncode == 1 and message.endswith(f'pip install "{root}{extra}"')


def test_missing_agent_library_is_reported_as_json(run_engine, tmp_path):
    SkillClient(tmp_path).path.rename(tmp_path / "game.json")
    for agent in ("search", "other.safetensors"):
        printed_json = json.loads(run_engine(f"suggest game.json 0 --agent {agent}").stdout)
        assert printed_json["_code"] == "not_installed" and "pip install" in printed_json["_error"]


@pytest.mark.parametrize("line", ["--help", "new", "new --game go", "show missing", "mahjong analyze 123m --json"])
def test_closed_or_full_stdout_exits_cleanly(run_engine, line):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        process = run_engine(line, pipe)
    assert process.returncode == 141 and "Error:" not in process.stderr
    if os.path.exists("/dev/full"):
        with open("/dev/full", "wb") as full:
            process = run_engine(line, full)
        assert (process.returncode, process.stderr.splitlines()[-1]) == (1, "paizhuo: No space left on device")


def test_closed_stdout_prevents_move(run_engine, tmp_path):
    before = SkillClient(tmp_path).path.rename(tmp_path / "game.json").read_bytes()
    process = run_engine("bid game.json 0 1", preexec_fn=lambda: os.close(1))
    assert (process.stderr, (tmp_path / "game.json").read_bytes()) == ("paizhuo: standard output is closed\n", before)


def has_open_file(pid, directory):
    """Return whether process `pid` is writing in `directory`. On Linux, the temporary file has no name."""
    if sys.platform != "linux":
        return any(file.path.startswith(str(directory)) for file in psutil.Process(pid).open_files())
    descriptors = f"/proc/{pid}/fd"
    with suppress(FileNotFoundError):
        return any(os.readlink(f"{descriptors}/{name}").startswith(str(directory)) for name in os.listdir(descriptors))
    return False


def test_terminated_export_keeps_old_file(root, tmp_path):
    pytest.importorskip("pyarrow")
    output = tmp_path / "out.parquet"
    output.write_text("old")
    command = [sys.executable, "-m", "paizhuo", "records", "export", "/dev/stdin", "-o", output, "--force"]
    with subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(json.dumps(factories.create_record("doudizhu")).encode() + b"\n")
        process.stdin.flush()
        while process.poll() is None and not has_open_file(process.pid, tmp_path):
            time.sleep(0.02)
        process.send_signal(signal.SIGTERM)
        assert (process.communicate()[1], process.returncode) == (b"paizhuo: interrupted\n", 130)
    assert (list(tmp_path.iterdir()), output.read_text()) == ([output], "old")


def test_reports_out_of_memory(monkeypatch, capsys):
    monkeypatch.setattr("paizhuo.skill.commands.generate_seed", lambda: bytes(1 << 62))
    assert (main(["new"]), capsys.readouterr().err) == (1, "paizhuo: out of memory\n")


def test_arena_record_does_not_overwrite_agent_file(tmp_path, capsys):
    bot = tmp_path / "bot.py"
    bot.write_text("def first(view):\n    return view.legal_moves[0]\n")
    assert main(["arena", "doudizhu", f"{bot}:first", "random", "--deals", "1", "--record", str(bot)]) == 1
    assert "is also an input" in capsys.readouterr().err and bot.read_text().startswith("def first")
