import os
import subprocess
import sys
from importlib.util import find_spec
from types import SimpleNamespace

import numba
import pytest

from paizhuo import PaizhuoError, games
from paizhuo.batch.row_kernels import create_row_kernels
from paizhuo.envs import BatchedEnv
from tests.envs.cuda_checks import compare_devices

torch = pytest.importorskip("torch")

each_game = pytest.mark.parametrize("game", games.GAME_NAMES)
requires_compiler = pytest.mark.skipif(not find_spec("numba_cuda"), reason="the cuda extra is not installed")
requires_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


@requires_compiler
@each_game
def test_operations_compile_to_ptx(game, monkeypatch):
    from paizhuo.core.backends import cuda as backend

    # Device functions query the current device, even under `compile_ptx`.
    monkeypatch.setattr("numba.cuda.dispatcher.get_current_device", lambda: SimpleNamespace(compute_capability=(9, 0)))
    env, calls = BatchedEnv(game, 2), {}
    run_operation = env.operations._backend.run_operation

    def record_call(operation, row_count, *arguments):
        calls[operation] = numba.typeof(arguments)
        run_operation(operation, row_count, *arguments)

    monkeypatch.setattr(env.operations._backend, "run_operation", record_call)
    env.reset()
    assert calls.keys() == set(create_row_kernels(game))
    for operation, argument_types in calls.items():
        signature = numba.int64, numba.int64[:, ::1], numba.int64[:, ::1], argument_types
        ptx, _ = backend.cuda.compile_ptx(backend.compile_grid_loop(operation).py_func, signature, cc=(9, 0))
        assert ".entry" in ptx


@requires_compiler
def test_simulated_cuda_backend_equals_cpu(root):
    command = [sys.executable, "-m", "tests.envs.cuda_checks"]
    output = subprocess.check_output(command, cwd=root, env=os.environ | {"NUMBA_ENABLE_CUDASIM": "1"}, text=True)
    assert output.split() == list(games.GAME_NAMES)


@pytest.mark.gpu
@requires_gpu
@each_game
@pytest.mark.parametrize("options", [{}, {"features": 2, "hidden": True}])
def test_gpu_equals_cpu_byte_for_byte(game, options):
    assert compare_devices(game, 4096, 150, threads=4, **options) > 4096


def test_rejects_cuda_without_device(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(PaizhuoError, match="no CUDA device"):
        BatchedEnv("doudizhu", 2, device="cuda")
