"""Features version 1: `BatchedEnv` yields the arrays whose digests were recorded from commit 735a279."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest

from paizhuo.envs import BatchedEnv

FIXTURE_PATH = Path(__file__).parent / "data" / "features_v1.json"
CASES = [
    ("doudizhu", "standard", False),
    ("doudizhu", "douzero", True),
    ("guandan", "standard", False),
    ("guandan", "random_level", True),
]


def compute_digests(game, rules, opening):
    """The SHA-256 digest of each array of a batch, over 200 steps of a fixed policy."""
    env = BatchedEnv(game, 8, seed=12, rules=rules, opening=opening, hidden=True)
    digests = {name: hashlib.sha256() for name in ("observations", "offsets", "candidates", "hidden", "rewards")}
    batch = env.reset()
    for step in range(200):
        for name, digest in digests.items():
            array = getattr(batch, name)
            digest.update(f"{array.dtype}{array.shape}".encode() + array.tobytes())
        batch = env.step((7 * step + np.arange(8)) % np.diff(batch.offsets))
    return {name: digest.hexdigest() for name, digest in digests.items()}


@pytest.mark.parametrize(("game", "rules", "opening"), CASES)
def test_features_match_version_1(game, rules, opening):
    expected = json.loads(FIXTURE_PATH.read_text(encoding="utf-8"))
    assert compute_digests(game, rules, opening) == expected[f"{game} {rules}"]
