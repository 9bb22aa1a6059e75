import json
import os
import re
import sys

import pytest

from paizhuo import PaizhuoError, agents, arena
from paizhuo.arena.digests import find_player_files, hash_object


@pytest.fixture(autouse=True)
def agent_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    (tmp_path / "settings.py").write_text("INDEX = 0\n")
    (tmp_path / "bot.py").write_text("from settings import INDEX\ndef act(view): return view.legal_moves[INDEX]\n")
    (tmp_path / "lines.py").write_text("import sys, settings\nfor _ in sys.stdin: print(settings.INDEX, flush=True)\n")


@pytest.mark.parametrize("spec", ["bot.py:act", "bot:act", f"cmd:{sys.executable} lines.py"])
def test_changed_import_is_refused(tmp_path, spec):
    report = arena.compare("doudizhu", spec, "random", 1, resume="journal")
    assert arena.compare("doudizhu", spec, "random", 1, resume="journal") == report
    (tmp_path / "settings.py").write_text("INDEX = -1\n")
    with pytest.raises(PaizhuoError, match="module settings has changed"):
        arena.compare("doudizhu", spec, "random", 1, resume="journal")


def test_version_1_journal_is_replayed_after_a_source_file_is_modified(tmp_path):
    journal = tmp_path / "journal"
    report = arena.compare("doudizhu", "bot.py:act", "random", 12, resume=journal)
    header, *deals = journal.read_text().splitlines(keepends=True)
    journal.write_text(json.dumps({**json.loads(header), "version": 1, "checkpoints": {}}) + "\n" + "".join(deals))
    os.utime(journal, (0, 0))
    assert arena.compare("doudizhu", "bot.py:act", "random", 12, resume=journal) == report
    (tmp_path / "settings.py").write_text("INDEX = -1\n")
    with pytest.raises(PaizhuoError, match="different result"):
        arena.compare("doudizhu", "bot.py:act", "random", 12, resume=journal)


def test_version_1_replay_tolerates_rare_tie_differences_of_rule_agent(tmp_path):
    journal = tmp_path / "journal"
    arena.compare("doudizhu", "bot.py:act", "rule", 12, resume=journal)
    header, *deals = journal.read_text().splitlines(keepends=True)

    def resume_with_changed_scores(changed_count):
        changed = [re.sub(r"\[-?\d+\]", "[64]", deal) for deal in deals[:changed_count]]
        old_header = json.dumps({**json.loads(header), "version": 1, "checkpoints": {}})
        journal.write_text("".join([old_header, "\n", *changed, *deals[changed_count:]]))
        os.utime(journal, (0, 0))
        return arena.compare("doudizhu", "bot.py:act", "rule", 12, resume=journal)

    assert resume_with_changed_scores(1)["deals"] == 12
    with pytest.raises(PaizhuoError, match="deal 1 has a different result"):
        resume_with_changed_scores(2)


def test_shipped_weights_and_both_njupt_scripts_are_found():
    assert list(find_player_files("guandan", "search:seed=1").values()) == [agents.get_weights_path("guandan")]
    assert find_player_files("guandan", "njupt:python {bot,lines}.py").keys() == {
        "bot.py",
        "lines.py",
        "module settings",
    }


def test_function_digest_depends_on_its_closure():
    def create_agent(index):
        return lambda view: view.legal_moves[index]

    assert hash_object(create_agent(0)) == hash_object(create_agent(0)) != hash_object(create_agent(-1))


@pytest.mark.parametrize("name", ["random", "rule", "net"])
def test_built_in_agent_object_resumes_after_playing(name):
    agent = agents.load("doudizhu", name)
    report = arena.compare("doudizhu", agent, "random", 1, resume="journal")
    for resumed_agent in (agent, agents.load("doudizhu", name)):
        assert arena.compare("doudizhu", resumed_agent, "random", 1, resume="journal") == report


def test_agent_object_with_different_state_is_refused():
    arena.compare("doudizhu", agents.load("doudizhu", "random"), "rule", 1, resume="journal")
    with pytest.raises(PaizhuoError, match="first agent has changed"):
        arena.compare("doudizhu", agents.load("doudizhu", "random", seed=1), "rule", 1, resume="journal")
