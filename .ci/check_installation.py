"""Exercise an installed paizhuo as a user would: `check_installation.py KSCB_DIRECTORY`, in a scratch directory."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import urllib.request
from pathlib import Path

from websockets.sync.client import connect

PAIZHUO = shutil.which("paizhuo", path=sysconfig.get_path("scripts"))
TIMEOUT_SECONDS = 240  # includes the first compilation


def run_json_command(*command):
    return json.loads(subprocess.check_output(command, timeout=TIMEOUT_SECONDS))


def check_table():
    """Play one Dou Dizhu deal against `net` through the server's HTTP and WebSocket API."""
    command = [PAIZHUO, "serve", "--port", "0", "--data", "tables"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"<script" in opener.open(url).read()
            body = json.dumps({"game": "doudizhu", "agent": "net", "pace": "instant"}).encode()
            request = urllib.request.Request(f"{url}api/tables", body, {"Content-Type": "application/json"})
            seat = json.load(opener.open(request))
            with connect(f"ws{url.removeprefix('http')}api/tables/{seat['table']}/socket", proxy=None) as socket:
                socket.send(json.dumps({"token": seat["token"]}))
                step_count = play_deal(socket)
        finally:
            server.terminate()
    print(f"table: finished a deal in {step_count} steps")


def play_deal(socket):
    """Make the highest bid, then play the first hint at each turn. Return the deal's step count."""

    def send_action(action):
        socket.send(json.dumps({"type": "act", "id": 2, "deal": deal, "step": step, "action": action}))

    step = None
    while True:
        message = json.loads(socket.recv(TIMEOUT_SECONDS))
        assert "error" not in message, message
        if message.get("id") == 1:
            send_action(message["answer"][0]["action"] if message["answer"] else "pass")
        elif "state" in message:
            deal, scene = message["state"]["deal"], message["state"]["scene"]
            if scene["phase"] == "finished":
                return scene["step"]
            if scene["options"] and scene["step"] != step:
                step = scene["step"]
                if bids := scene["options"]["bids"]:
                    send_action(bids[-1]["action"])
                else:
                    socket.send(json.dumps({"type": "hints", "id": 1}))


def check_records(kscb_directory):
    report = run_json_command(PAIZHUO, "records", "validate", "--json", *kscb_directory.glob("*.jsonl"))
    assert report["valid"] == report["records"] > 0, report
    print(f"records: replayed {report['decisions']:,} decisions")


def check_skill():
    """Install the skill, and get advice from it on a Python without packages."""
    subprocess.run([PAIZHUO, "skill", "install", "skill"], check=True)
    assert Path("skill/SKILL.md").is_file() and list(Path("skill/references").iterdir())
    engine = [os.environ["PAIZHUO_BARE_PYTHON"], "-S", "skill/engine.py"]
    Path("game.json").write_bytes(subprocess.check_output([*engine, "new", "--view", "0"]))
    view = run_json_command(*engine, "view", "game.json", "0")
    assert len(view["hand"]) == 17, view
    assert "reason" in run_json_command(*engine, "suggest", "game.json", "0")
    print("skill: dealt a game")


if __name__ == "__main__":
    check_table()
    check_records(Path(sys.argv[1]))
    check_skill()
