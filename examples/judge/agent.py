#!/usr/bin/env python3
import json
import random
import sys

for line in sys.stdin:
    request = json.loads(line)
    legal = request["params"].get("legal_actions")
    result = {"action": random.choice(legal)} if legal else {}
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
