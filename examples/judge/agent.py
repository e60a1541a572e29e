import json
import random
import sys

for line in sys.stdin:
    request = json.loads(line)
    legal = request["params"].get("legal_actions")
    result = {"action": random.choice(legal)} if legal else {}
    reply = {"jsonrpc": "2.0", "id": request["id"], "result": result}
    print(json.dumps(reply), flush=True)
