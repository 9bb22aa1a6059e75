import os
import subprocess
import sys

import psutil

from paizhuo.agents.external.process import start_child, stop_child

PARTIAL_RESULT_SCRIPT = """
import gc, multiprocessing.queues, os, struct, time
from paizhuo.arena.executors import open_executor

def send_partial_result():
    [queue] = [item for item in gc.get_objects() if type(item) is multiprocessing.queues.SimpleQueue]
    os.write(queue._writer.fileno(), struct.pack("!i", 1000) + b"partial")
    open("sent", "w").close()
    time.sleep(600)

if __name__ == "__main__":
    with open_executor(2) as executor:
        executor.submit_job(send_partial_result)
        while not os.path.exists("sent"):
            time.sleep(0.01)
    print("closed")
"""


def test_pool_shuts_down_with_a_partially_sent_result(start_python, tmp_path):
    (tmp_path / "script.py").write_text(PARTIAL_RESULT_SCRIPT)
    assert start_python("script.py").communicate(timeout=60)[0] == "closed\n"


def test_process_tree_is_killed_without_process_groups(monkeypatch, wait_until):
    monkeypatch.delattr(os, "killpg")
    program = "import subprocess, time; print(subprocess.Popen(['sleep', '600']).pid, flush=True); time.sleep(600)"
    with start_child([sys.executable, "-c", program], stdout=subprocess.PIPE) as child:
        descendant = psutil.Process(int(child.stdout.readline()))
        stop_child(child)
    wait_until(lambda: not descendant.is_running() or descendant.status() == psutil.STATUS_ZOMBIE)
