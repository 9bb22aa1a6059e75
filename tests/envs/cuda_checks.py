"""Comparison of the CUDA backend with the CPU's. As a program, it runs that comparison in Numba's CUDA simulator."""

import warnings
from types import SimpleNamespace
from unittest import mock

import numpy as np

from paizhuo.envs import BatchedEnv

RULES = {"doudizhu": "standard", "guandan": "random_level"}


def compare_devices(game, table_count, step_count, **options):
    """Assert that both devices return identical batches in random play, and return the number of finished games."""
    options |= {"seed": 5, "rules": RULES[game], "opening": 0.5, "skip_forced": True}
    envs = [BatchedEnv(game, table_count, device=device, **options) for device in ("cuda", "cpu")]
    rng, batches, finished_count = np.random.default_rng(0), [env.reset() for env in envs], 0
    for step in range(step_count):
        for field, actual, expected in zip(batches[0]._fields, *batches, strict=True):
            np.testing.assert_array_equal(actual.cpu().numpy(), expected, f"{field} at step {step}", strict=True)
        finished_count += int(batches[1].done.sum())
        choices = rng.integers(np.diff(batches[1].offsets))
        batches = [env.step(choices) for env in envs]
    return finished_count


def compare_in_simulator(game, step_count):
    """Run the CUDA backend's kernels and grid loop on host memory. It requires NUMBA_ENABLE_CUDASIM=1."""
    from paizhuo.core.backends import cuda as backend

    warnings.filterwarnings("ignore", "overflow encountered")  # `derive_key` relies on int64 wraparound
    properties = SimpleNamespace(multi_processor_count=1, total_memory=1 << 30)
    with (
        mock.patch.multiple("torch.cuda", is_available=lambda: True, get_device_properties=lambda: properties),
        mock.patch.multiple(backend, _BLOCK_SIZE=2, _WORKERS_PER_MULTIPROCESSOR=4),
        mock.patch.multiple(  # the simulator implements these two for 32 bits only
            "numba.cuda.simulator.kernelapi.FakeCUDAModule",
            clz=lambda _, mask: 64 - int(mask).bit_length(),
            ffs=lambda _, mask: int(mask & -mask).bit_length(),
        ),
        mock.patch.object(backend.CudaBackend, "device", "cpu"),
        mock.patch.object(backend.cuda, "as_cuda_array", lambda tensor, sync: tensor.numpy(), create=True),
    ):
        compare_devices(game, 2, step_count, hidden=True, features=2)


if __name__ == "__main__":
    for name in RULES:
        compare_in_simulator(name, 4)
        print(name)
