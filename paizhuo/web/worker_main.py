"""The main loop of a worker process: it reads pickled jobs from stdin, and writes their results to stdout."""

import os
import pickle
import struct
import traceback
from contextlib import suppress

from paizhuo.core.errors import PaizhuoError
from paizhuo.core.worker_process import detach_standard_streams

LENGTH_PREFIX = struct.Struct("<Q")  # precedes each result
_NICENESS = 5  # the event loop has priority


def run_worker() -> None:
    """Run jobs until the server closes the pipe or dies."""
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    requests, replies = detach_standard_streams()
    with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError, KeyboardInterrupt):
        while True:
            job, arguments = pickle.load(requests)
            try:
                result = job(*arguments)
            except PaizhuoError as error:
                result = error
            except Exception:  # a bug, which the server logs with the worker's traceback
                result = RuntimeError(traceback.format_exc())
            data = pickle.dumps(result)
            replies.write(LENGTH_PREFIX.pack(len(data)) + data)
            replies.flush()
    os._exit(0)  # a normal exit would flush the broken pipe again
