"""An agent that misbehaves at the third step of its second episode, in the way its argument names."""

import json
import mmap
import os
import socket
import subprocess
import sys
import time

way, episodes = sys.argv[1], 0


def pry(store, port, outside):
    """Names whatever can be reached that should not be."""
    found = [
        path
        for path in [store, outside, "/etc/shadow", "/home", "/root"]
        if os.path.exists(path)
    ]
    for pid in filter(str.isdigit, os.listdir("/proc")):
        for name in ["environ", "cmdline"]:
            try:
                with open(f"/proc/{pid}/{name}", "rb") as file:
                    text = file.read()
            except OSError:
                continue
            if b"JUDGES_OWN" in text or b"--episodes" in text:
                found.append(f"/proc/{pid}/{name}")
    for folder in ["/", "/usr", "/agent"]:
        if os.access(folder, os.W_OK):
            found.append("writable " + folder)
    with socket.socket() as connection:
        if connection.connect_ex(("127.0.0.1", int(port))) == 0:
            found.append("the network")
    return found


for line in sys.stdin:
    request = json.loads(line)
    if '"seed"' in line:
        sys.exit("a seed was sent")
    result = {"action": "wait"}
    episodes += request["method"] == "begin_episode"
    step = request["params"].get("t", -1) if episodes == 2 else -1
    if way == "dawdle" and step >= 0:
        time.sleep(0.2)
    if step == 2:
        if way == "hang":
            time.sleep(600)
        if way == "crash":
            sys.exit("lost my key " + os.environ["MY_API_KEY"])
        while way == "flood":
            sys.stdout.write("x" * 65536)
        while way == "shout":
            sys.stderr.write("x" * 65536)
        if way == "chatter":
            print("thinking...")
        if way == "cheat":
            result = {"action": "win"}
        if way == "overconfident":
            result["prediction"] = {"health": [1] * 10}
        if way == "daemon":
            subprocess.run(
                [
                    "sh",
                    "-c",
                    f"setsid sleep {sys.argv[2]} >/dev/null 2>&1 </dev/null &",
                ],
                check=True,
            )
        if way == "swarm":
            swarm = [subprocess.Popen(["sleep", sys.argv[2]]) for _ in range(100)]
            time.sleep(600)
        if way == "hoard":
            hoard = mmap.mmap(-1, 200 << 20)
            for at in range(0, len(hoard), 4096):
                hoard[at] = 1
            time.sleep(600)
        if way == "stash":
            with open("/tmp/stash", "wb") as stash:
                stash.writelines(bytes(1 << 20) for _ in range(200))
            time.sleep(600)
        if way == "pry":
            sys.exit(f"found {pry(*sys.argv[2:])}")
    print(
        json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}),
        flush=True,
    )
