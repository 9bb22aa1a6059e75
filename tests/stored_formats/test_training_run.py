import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from safetensors import safe_open

RUN_DIRECTORY = Path(__file__).parent / "data" / "training_run_v2"


def read_training_metadata(directory):
    with safe_open(directory / "state.safetensors", "np") as file:
        return json.loads(file.metadata()["paizhuo"])["training"]


def test_format_2_run_continues_with_its_saved_recipe(tmp_path):
    pytest.importorskip("torch")
    directory = shutil.copytree(RUN_DIRECTORY, tmp_path / "run")
    before = read_training_metadata(directory)
    minutes = (before["progress"]["seconds"] + 0.001) / 60
    arguments = ["train", "doudizhu", "--minutes", str(minutes), "--output", str(directory), "--threads", "1"]
    subprocess.run([sys.executable, "-m", "paizhuo", *arguments], check=True)
    after = read_training_metadata(directory)
    assert after["recipe"] == before["recipe"]
    assert (after["recipe"]["tables"], after["recipe"]["keep"]) == (64, 0.6)
    assert after["legs"][:-1] == before["legs"]
    assert after["progress"]["decisions"] > before["progress"]["decisions"] > 0
