"""A JSON Lines subprocess agent: paizhuo arena doudizhu "cmd:python examples/shedder_lines.py" random"""

import json
import sys

for line in sys.stdin.buffer:
    plays = [move for move in json.loads(line)["legal_moves"] if move != "pass"]
    print(json.dumps({"move": max(plays, key=len, default="pass")}), flush=True)
