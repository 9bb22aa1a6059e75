import json

import pytest

from paizhuo import arena
from paizhuo.cli import main

pytest.importorskip("torch")


def test_clone_agrees_with_its_teacher_on_held_out_games(tmp_path, capsys):
    path, output_directory = tmp_path / "games.jsonl.gz", tmp_path / "clone"
    arena.compare("doudizhu", "rule", "rule:seed=1", 250, record=path)
    arguments = f"train doudizhu --from-records {path} --output {output_directory} --threads 1 --json".split()
    assert main([*arguments, "--epochs", "2"]) == 0
    report = json.loads(capsys.readouterr().out)
    top_1 = report["test"]["top"]["1"]
    assert top_1["rate"] > 0.55 > 1.5 * top_1["random"]

    assert main(f"records score {path} --agent {report['net']} --split test --json".split()) == 0
    assert json.loads(capsys.readouterr().out)["games"]["doudizhu"]["unforced"] == report["test"]
    assert main(arguments) == 1 and "--force" in capsys.readouterr().err
    assert main([*arguments, "--force", "--from", "net", "--epochs", "1"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["test"]["top"]["1"]["rate"] > report["test_before"]["top"]["1"]["rate"]
    assert main(["train", "guandan", *arguments[2:], "--force"]) == 1 and "no valid guandan" in capsys.readouterr().err
