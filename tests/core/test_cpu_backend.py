import os
import subprocess
import sys

import pytest

SCRIPT = """
from paizhuo.core.bits import highest_bit_index
from paizhuo.core.backends.cpu import compile_kernel
from paizhuo.doudizhu.counts import count_cards
print(compile_kernel(count_cards)(0o421), compile_kernel(highest_bit_index)(1 << 40))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME moves the cache")
def test_read_only_cache_prints_notice(root, tmp_path):
    (tmp_path / "file").touch()
    env = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "file")}
    process = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=root, env=env, capture_output=True, text=True, check=True
    )
    assert process.stdout == "7 40\n"
    assert process.stderr.count("compiling; every run will") == 1
