"""Attaches Crafter (danijar/crafter, 1.8) to the judge's world protocol.

Three changes make an episode repeatable from its seed. The map is generated from
the seed itself, not from a hash of it. Creatures are taken in order of position,
where Crafter iterates over a set. Nothing is rendered, since that draws random numbers.
"""

import hashlib
import importlib
import json
import pathlib
import sys
from typing import Any

# A library's print must not reach the judge.
replies, sys.stdout = sys.stdout, sys.stderr
crafter = importlib.import_module("crafter")

Message = dict[str, Any]

ADAPTER_VERSION = 1
TARGETS = ["health", "food", "drink", "energy", "wood", "stone"]
THINGS = [
    "void",
    *crafter.constants.materials,
    "player",
    "cow",
    "zombie",
    "skeleton",
    "arrow",
    "plant",
]
ACROSS, DOWN = 4, 3  # tiles seen each way, as in Crafter's own picture


class Repeatable(crafter.Env):  # type: ignore[misc, name-defined]
    def __init__(self) -> None:
        super().__init__()
        self.key = 0
        reset = self._world.reset
        self._world.reset = lambda seed: reset(seed=self.key)

    def _obs(self) -> None:
        return None

    def _balance_chunk(self, chunk: Any, objs: Any) -> None:
        super()._balance_chunk(chunk, sorted(objs, key=lambda obj: tuple(obj.pos)))

    def state(self, done: bool) -> Message:
        player, world = self._player, self._sem_view()
        x, y = map(int, player.pos)
        width, height = world.shape
        view = [
            [
                int(world[i, j]) if 0 <= i < width and 0 <= j < height else 0
                for i in range(x - ACROSS, x + ACROSS + 1)
            ]
            for j in range(y - DOWN, y + DOWN + 1)
        ]
        inventory = {name: int(count) for name, count in player.inventory.items()}
        return {
            "observation": {
                "view": view,
                "facing": [int(d) for d in player.facing],
                "sleeping": bool(player.sleeping),
                "daylight": round(float(self._world.daylight), 3),
                "inventory": inventory,
            },
            "outcomes": {name: inventory[name] for name in TARGETS},
            "score": sum(count > 0 for count in player.achievements.values()),
            "terminal": bool(player.health <= 0),
            "truncated": bool(done and player.health > 0),
        }


def manifest() -> Message:
    source = pathlib.Path(str(crafter.__file__)).parent
    rules = hashlib.sha256(
        b"".join(
            p.read_bytes() for p in sorted([*source.glob("*.py"), source / "data.yaml"])
        )
    )
    return {
        "protocol": 1,
        "name": "crafter",
        "version": f"{ADAPTER_VERSION}+{rules.hexdigest()[:16]}",
        "observation": {
            "view": "7 rows of 9 tiles, top first: "
            + ", ".join(f"{i} {name}" for i, name in enumerate(THINGS)),
            "facing": "[dx, dy]",
            "sleeping": "whether the player is asleep",
            "daylight": "from 0 to 1",
            "inventory": "each item's count, from 0 to 9",
        },
        "actions": crafter.constants.actions,
        "targets": dict.fromkeys(TARGETS, 10),
        "max_steps": 10000,
        "seed_bits": 32,
    }


def main() -> None:
    env = Repeatable()
    for line in sys.stdin:
        request = json.loads(line)
        if request["method"] == "reset":
            env.key = request["params"]["seed"]
            env.reset()
            result = env.state(done=False)
        elif request["method"] == "step":
            _, _, done, _ = env.step(
                env.action_names.index(request["params"]["action"])
            )
            result = env.state(done)
        else:
            result = manifest()
        reply = {"jsonrpc": "2.0", "id": request["id"], "result": result}
        print(json.dumps(reply, separators=(",", ":")), file=replies, flush=True)


main()
