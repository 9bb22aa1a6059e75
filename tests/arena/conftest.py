import json
import os
import subprocess
import sys
import time

import psutil
import pytest

from paizhuo import cli


@pytest.fixture
def run_cli(capsys):
    """Run a command in this process, and return its status, stdout and stderr."""

    def call_main(*arguments):
        try:
            status = cli.main([str(argument) for argument in arguments])
        except SystemExit as exit_request:
            status = exit_request.code
        return status, *capsys.readouterr()

    return call_main


@pytest.fixture
def run_json(run_cli):
    def call_with_json(*arguments):
        status, out, err = run_cli(*arguments, "--json")
        assert status == 0, err
        return json.loads(out)

    return call_with_json


@pytest.fixture
def start_python(root, tmp_path):
    """Start Python in a process group of its own, as a shell does. It is killed when the test ends."""
    started = []

    def start_process(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(root), "TMPDIR": str(tmp_path)}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, *map(str, arguments)]
        started.append(subprocess.Popen(command, cwd=tmp_path, env=environment, start_new_session=True, **pipes))
        return started[-1]

    yield start_process
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def wait_until():
    def poll_condition(condition, timeout_seconds=90):
        deadline = time.monotonic() + timeout_seconds
        while not condition():
            assert time.monotonic() < deadline, f"the condition was not met within {timeout_seconds} seconds"
            time.sleep(0.02)

    return poll_condition


@pytest.fixture(autouse=True)
def process_leak_check():
    def list_children():
        descendants = psutil.Process().children(recursive=True)
        return {child for child in descendants if "resource_tracker" not in " ".join(child.cmdline())}

    before = list_children()
    yield
    assert list_children() <= before
