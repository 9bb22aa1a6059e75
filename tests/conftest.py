import importlib
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.arena.llm_server import serve_llm

# With a test process on each core, more BLAS threads only contend.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

ROOT = Path(__file__).resolve().parent.parent

# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """Have RLCard unpack its tables before the workers start, since two that do so at once fail."""
    with suppress(ImportError):
        importlib.import_module("rlcard.games.doudizhu")


def pytest_addoption(parser):
    parser.addoption("--forbid-skips", action="store_true", help="fail every skipped test that is not marked `gpu`")


def pytest_configure(config):
    config.addinivalue_line("markers", "gpu: needs a CUDA device, so it may be skipped under --forbid-skips")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    return report if item.get_closest_marker("gpu") else fail_if_skipped(report, item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return fail_if_skipped((yield), collector.config)


def fail_if_skipped(report, config):
    if report.skipped and config.getoption("--forbid-skips"):
        report.outcome, report.longrepr = "failed", f"skipped under --forbid-skips: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def root():
    """The repository root."""
    return ROOT


@pytest.fixture(scope="session")
def shared():
    """The directory of third-party specifications and data. A dependent test is skipped if it is absent."""
    directory = ROOT.parent / "shared"
    if not directory.is_dir():
        pytest.skip("../shared is absent")
    return directory


@pytest.fixture(scope="session")
def bare_python(pytestconfig):
    """The command prefix of a Python without site-packages: PAIZHUO_BARE_PYTHON, or the current interpreter."""
    command = [os.environ.get("PAIZHUO_BARE_PYTHON", sys.executable), "-S"]
    if pytestconfig.getoption("--forbid-skips"):
        version = subprocess.check_output([*command, "--version"], text=True)
        assert version.startswith("Python 3.8."), f"PAIZHUO_BARE_PYTHON must be Python 3.8, not {version}"
    return command


@pytest.fixture
def llm_server(monkeypatch):
    with serve_llm(monkeypatch) as server:
        yield server
