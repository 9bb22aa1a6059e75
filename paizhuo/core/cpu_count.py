"""The number of CPUs available to this process."""

import os


def get_cpu_count() -> int:
    """Return the size of this process's CPU affinity set, or the machine's CPU count where there is none."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
