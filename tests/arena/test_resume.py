import json
import os
import re
import signal

import psutil
import pytest

from paizhuo import PaizhuoError, arena

RUN = ("doudizhu", "random", "random:seed=1")
SLOW = ("-m", "paizhuo", "arena", "doudizhu", "tests.arena.players:SlowAgent:seconds=0.05", "random", "--deals", 24)


def test_resumes_after_truncation_at_any_byte(tmp_path):
    journal = tmp_path / "run.jsonl"
    uninterrupted = arena.compare(*RUN, 4, resume=journal)
    saved = journal.read_bytes()
    for cut in [0, *range(saved.index(b"\n") + 1, len(saved) + 1, 17)]:
        journal.write_bytes(saved[:cut])
        assert arena.compare(*RUN, 4, resume=journal) == uninterrupted
        assert journal.read_bytes() == saved


def test_saved_deals_are_not_replayed_and_are_recorded(tmp_path):
    journal, record, uninterrupted = (tmp_path / name for name in ("run.jsonl", "games.jsonl", "whole.jsonl"))
    arena.compare(*RUN, 3, resume=journal, record=record)
    counts = []
    report = arena.compare(
        *RUN, 4, resume=journal, record=record, progress=lambda accumulator: counts.append(accumulator.deals)
    )
    assert counts == [4]
    assert report == arena.compare(*RUN, 4, record=uninterrupted)
    assert record.read_bytes() == uninterrupted.read_bytes()
    assert arena.compare(*RUN, 2, resume=journal, record=record) == arena.compare(*RUN, 2)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda saved: b"my notes\n", "not an arena journal"),
        (lambda saved: saved.replace(b'"seed":0', b'"seed":7'), "has seed 7, not 0"),
        (lambda saved: saved.replace(b"seed=1", b"seed=2"), "another run"),
        (lambda saved: saved.replace(b'"version":2', b'"version":3'), "newer paizhuo"),
        (lambda saved: saved + b"[]\n", "line 4 is damaged"),
        (lambda saved: saved + b'[[null,[1],[5,"crashed",""],[]]]\n', "line 4 is damaged"),
        (lambda saved: saved + b"[" * 100_000 + b"\n", "line 4 is damaged"),
    ],
)
def test_rejects_invalid_journal_without_modifying_it(tmp_path, damage, cause):
    journal = tmp_path / "run.jsonl"
    arena.compare(*RUN, 2, resume=journal)
    journal.write_bytes(damaged := damage(journal.read_bytes()))
    with pytest.raises(PaizhuoError, match=cause):
        arena.compare(*RUN, 5, resume=journal)
    assert journal.read_bytes() == damaged


def test_rejects_concurrent_journal_writer(tmp_path):
    journal = tmp_path / "run.jsonl"

    def start_second_run(accumulator):
        if accumulator.deals == 1:
            arena.compare(*RUN, 2, resume=journal)

    with pytest.raises(PaizhuoError, match="another run is writing"):
        arena.compare(*RUN, 5, resume=journal, progress=start_second_run)
    assert arena.compare(*RUN, 5, resume=journal) == arena.compare(*RUN, 5)


@pytest.mark.parametrize("stop_signal", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_interrupted_command_leaves_no_process_and_resumes(start_python, wait_until, tmp_path, stop_signal):
    process = start_python(*SLOW, "--workers", 2)
    wait_until(lambda: any(path.read_bytes().count(b"\n") > 2 for path in tmp_path.glob("paizhuo-arena-*")))
    descendants = psutil.Process(process.pid).children(recursive=True)
    (os.killpg if stop_signal == signal.SIGINT else os.kill)(process.pid, stop_signal)
    out, err = process.communicate(timeout=20)
    wait_until(lambda: not any(child.is_running() and child.status() != psutil.STATUS_ZOMBIE for child in descendants))
    [journal] = tmp_path.glob("paizhuo-arena-*")
    if stop_signal != signal.SIGKILL:
        assert (process.returncode, out) == (130, "")
        assert re.fullmatch(rf".*--resume {re.escape(str(journal))}\npaizhuo: interrupted\n", err)

    resumed = json.loads(start_python(*SLOW, "--workers", 1, "--resume", journal, "--json").communicate()[0])
    uninterrupted = arena.compare("doudizhu", lambda view: view.legal_moves[0], "random", 24)
    assert {**resumed, "agents": None} == {**uninterrupted, "agents": None}
