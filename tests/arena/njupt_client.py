"""A minimal NJUPT bot that asserts the consistency of every message: PORT NAME [FAULT]."""

import json
import random
import sys
import time
from collections import Counter
from pathlib import Path

from websockets.sync.client import connect

port, name, *fault = sys.argv[1:]
rng, stages = random.Random(name), Counter()
positions, hand = set(), None

with connect(f"ws://127.0.0.1:{port}/game/{name}", proxy=None, max_size=None) as socket:
    for message in map(json.loads, socket):
        stage, is_request = message["stage"], message["type"] == "act"
        stages[f"{message['type']} {stage}"] += 1
        if stage == "beginning":
            assert hand is None, "the last round never ended"
            own_position, hand, sizes, last = message["myPos"], Counter(message["handCards"]), [27] * 4, None
            positions.add(own_position)
            assert hand.total() == 27
        elif stage in ("tribute", "back") and not is_request:
            for giver, receiver, card in message["result"]:
                hand[card] += (receiver == own_position) - (giver == own_position)
                sizes[giver], sizes[receiver] = sizes[giver] - 1, sizes[receiver] + 1
        elif stage == "play" and not is_request:
            seat, action = message["curPos"], message["curAction"]
            if seat == own_position:
                assert action == chosen  # noqa: F821
            if action[0] != "PASS":
                last, sizes[seat] = (seat, action), sizes[seat] - len(action[2])
                hand.subtract(action[2] if seat == own_position else ())
            assert (message["greaterPos"], message["greaterAction"]) == last
        elif stage == "episodeOver":
            assert sorted(message["order"]) == [0, 1, 2, 3]
            assert {seat: len(cards) for seat, cards in message["restCards"]} == +Counter(dict(enumerate(sizes)))
            hand = None
        elif stage == "gameResult":
            summary = {"stages": stages, "positions": sorted(positions), "victories": message["victoryNum"]}
            Path(f"{name}.json").write_text(json.dumps(summary))
        if is_request:
            action_list = message["actionList"]
            assert Counter(message["handCards"]) == +hand
            assert message["indexRange"] == len(action_list) - 1
            if stage == "play":
                assert [seat["rest"] for seat in message["publicInfo"]] == sizes
                follows = action_list[0] == ["PASS"] * 3
                assert (message["greaterPos"], message["greaterAction"]) == (last if follows else (-1, [None] * 3))
            index = rng.randrange(len(action_list))
            chosen = action_list[index]
            if fault and not Path("failed").exists():
                Path("failed").touch()
                index = {"raise": lambda: {}["rank"], "stall": lambda: time.sleep(600), "range": action_list.__len__}[
                    fault[0]
                ]()
            socket.send(json.dumps({"actIndex": index}))
