#!/usr/bin/env python3
"""A whole world: call ten tosses of a bent coin. Run it with --world exec:./world.py."""

import json
import random
import sys
from typing import Any

SIDES = ["heads", "tails"]
MANIFEST = {
    "protocol": 1,
    "name": "coin",
    "version": "1",
    "actions": SIDES,
    "targets": {"side": 2},
    "max_steps": 10,
}

coin, score = random.Random(), 0
for line in sys.stdin:
    request = json.loads(line)
    result: dict[str, Any] = MANIFEST
    if request["method"] == "reset":
        coin, score = random.Random(request["params"]["seed"]), 0
        result = {"observation": {"last": None}, "score": score}
    elif request["method"] == "step":
        side = int(coin.random() < 0.2)
        score += request["params"]["action"] == SIDES[side]
        result = {
            "observation": {"last": SIDES[side]},
            "outcomes": {"side": side},
            "score": score,
        }
    print(
        json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}),
        flush=True,
    )
