#!/usr/bin/env python3
"""A second checker for the repository ledger, written from docs/reference/ledger.md alone.

usage: ledger_check.py FOLDER
       ledger_check.py --batch
"""

from __future__ import annotations

import base64
import hashlib
import json
import os
import sys
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from ed25519_check import valid_point, verifies
from ledger_schema import Refused, between, body_is_sound, is_envelope, read, references

KEY_FILE = "keys.jsonl"
JUDGES = {"resolution": "forecast", "void": "forecast", "review": "work", "approval": "work"}

Json = dict[str, Any]
Table = dict[str, Json]


def need(holds: bool, reason: str) -> None:
    if not holds:
        raise Refused(reason)


@lru_cache(maxsize=256)
def envelope(line: bytes) -> tuple[Json, str, bool]:
    """The line's entry, its hash, and whether its body is sound."""
    entry = read(line)
    need(is_envelope(entry), "schema")
    return entry, hashlib.sha256(line).hexdigest(), body_is_sound(entry)


@dataclass
class Placed:
    file: str
    entry: Json
    hash: str
    principal: str


@dataclass
class Checker:
    at: tuple[str, int] = ("", 0)
    entries: dict[str, Placed] = field(default_factory=dict)  # by hash, in file order
    tables: dict[str, Table] = field(default_factory=dict)  # after each line of the key file, by its hash
    owners: dict[str, str] = field(default_factory=dict)  # the id of every pubkey ever declared

    def declare(self, table: Table, declarations: list[Json]) -> Table:
        table = dict(table)
        need(len({d["id"] for d in declarations}) == len(declarations), "bad_key")
        for d in declarations:
            need(valid_point(bytes.fromhex(d["pubkey"])) is not None, "bad_key")
            need(self.owners.setdefault(d["pubkey"], d["id"]) == d["id"], "bad_key")
            need(table.get(d["id"], d)["principal"] == d["principal"], "bad_key")
            table[d["id"]] = d
        need(any("key" in d["powers"] for d in table.values()), "bad_key")
        return table

    def first_pass(self, file: str, data: bytes) -> None:
        self.at = (file, 1)
        need(data != b"", "empty")
        *lines, torn = data.split(b"\n")
        table: Table = {}
        last: Placed | None = None
        for number, line in enumerate(lines, 1):
            self.at = (file, number)
            entry, digest, sound = envelope(line)
            kind, body = entry["kind"], entry["body"]
            need(last is None or entry["time"] >= last.entry["time"], "time_decreased")
            need(entry["seq"] == number, "bad_seq")
            if last is None and file != KEY_FILE:
                need(entry["prev"] in self.tables, "prev_mismatch")
                need(file == f"{entry['time'][:10]}-{digest[:16]}.jsonl", "misnamed")
                table = self.tables[entry["prev"]]
            else:
                need(entry["prev"] == (last.hash if last else "0" * 64), "prev_mismatch")
            need(kind == ("key" if last else "genesis") if file == KEY_FILE else kind not in ("genesis", "key"), "misplaced")
            need(kind != "genesis" or not between(2)(body.get("version")), "newer_version")
            need(sound, "schema")
            if kind == "genesis":
                table = self.declare(table, body["keys"])
            need(entry["by"] in table, "unknown_key")
            signer = table[entry["by"]]
            need(("key" if kind == "genesis" else kind) in signer["powers"], "no_power")
            message = b"bailiff-ledger-v1\n" + line[: -34 - 137] + line[-34:]
            need(verifies(bytes.fromhex(signer["pubkey"]), message, bytes.fromhex(entry["sig"])), "bad_signature")
            if kind == "key":
                table = self.declare(table, [body])
            if file == KEY_FILE:
                self.tables[digest] = table
            last = self.entries[digest] = Placed(file, entry, digest, signer["principal"])
        self.at = (file, len(lines) + 1)
        need(torn == b"", "malformed_json")

    def second_pass(self) -> None:
        resolved: set[tuple[str, str]] = set()
        for placed in self.entries.values():
            self.at = (placed.file, placed.entry["seq"])
            for target, kind in references(placed.entry):
                need(target in self.entries and kind in (None, self.entries[target].entry["kind"]), "unknown_ref")
            member = JUDGES.get(placed.entry["kind"])
            if member is None:
                continue
            judged = placed.entry["body"][member]
            need(self.entries[judged].principal != placed.principal, "self_judged")
            if member == "forecast":
                need((placed.file, judged) not in resolved, "already_resolved")
                resolved.add((placed.file, judged))


def check(folder: dict[str, bytes]) -> Json:
    runs = sorted((name for name in folder if name.endswith(".jsonl") and name != KEY_FILE), key=os.fsencode)
    checker = Checker()
    try:
        for name in [KEY_FILE, *runs]:
            checker.first_pass(name, folder.get(name, b""))
        checker.second_pass()
    except Refused as refused:
        (file, line), reason = checker.at, str(refused)
        return {"ok": False, "file": file, "line": line, "reason": reason, "detail": f"{file}:{line}: {reason}"}
    return {"ok": True, "entries": len(checker.entries)}


def load(ledger: object) -> dict[str, bytes]:
    """The files of a folder given by its path, or by its content as --batch takes it."""
    if isinstance(ledger, dict):
        return {name: base64.b64decode(data, validate=True) for name, data in ledger.items()}
    if not isinstance(ledger, str):
        raise TypeError("a ledger is a path or an object")
    paths = [path for path in Path(ledger).iterdir() if path.name.endswith(".jsonl")]
    return {path.name: path.read_bytes() if path.is_file() and not path.is_symlink() else b"" for path in paths}


def report(ledger: object) -> bool:
    result = check(load(ledger))
    print(json.dumps(result, separators=(",", ":")), flush=True)
    return bool(result["ok"])


def main(args: list[str]) -> int:
    try:
        if args == ["--batch"]:
            for line in sys.stdin.buffer:
                report(json.loads(line))
            return 0
        if len(args) == 1 and not args[0].startswith("-"):
            return 0 if report(args[0]) else 1
        print(__doc__, file=sys.stderr)
    except (OSError, TypeError, ValueError) as error:
        print(f"ledger_check.py: {error}", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
