"""What one line of a ledger may be: "Well-formed and canonical lines", "Types", "The envelope" and "Bodies" in docs/reference/ledger.md."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import accumulate
from typing import Any, NoReturn

Test = Callable[[Any], bool]

MAX_LINE, MAX_DEPTH = 1_048_576, 32
NOT_A_BRACKET = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[^][{}"]+')


class Refused(Exception):
    """Its argument is the reason."""


def not_json(_: str) -> NoReturn:
    raise ValueError


def read(line: bytes) -> Any:
    """The value of a well-formed, canonical line."""
    canonical = True

    def number(digits: str) -> int:
        nonlocal canonical
        fits = len(digits) < 18 and digits.lstrip("-").isdigit() and abs(int(digits)) < 2**53
        canonical &= fits
        return int(digits) if fits else 0

    def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        nonlocal canonical
        names = [name.encode("utf-16-be", "surrogatepass") for name, _ in pairs]
        canonical &= names == sorted(set(names))
        return dict(pairs)

    try:
        source = line.decode("utf-8")
        value = json.loads(source, parse_int=number, parse_float=number, parse_constant=not_json, object_pairs_hook=members)
    except (ValueError, RecursionError):
        raise Refused("malformed_json") from None
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in NOT_A_BRACKET.sub("", source))
    if len(line) > MAX_LINE or max(depths, default=0) > MAX_DEPTH:
        raise Refused("malformed_json")
    if not canonical or json.dumps(value, ensure_ascii=False, separators=(",", ":")) != source:
        raise Refused("not_canonical")
    return value


def matching(pattern: str) -> Test:
    compiled = re.compile(pattern)
    return lambda v: isinstance(v, str) and compiled.fullmatch(v) is not None


def between(low: int, high: int = 2**53) -> Test:
    return lambda v: type(v) is int and low <= v <= high


def of_type(kind: type) -> Test:
    return lambda v: isinstance(v, kind)


def list_of(test: Test) -> Test:
    return lambda v: isinstance(v, list) and all(map(test, v))


def shape(members: dict[str, Test]) -> Test:
    """An object with these members and no other. A name that ends in ? may be left out."""
    tests = {name.rstrip("?"): test for name, test in members.items()}
    required = {name for name in members if not name.endswith("?")}
    return lambda v: isinstance(v, dict) and required <= v.keys() and all(k in tests and tests[k](v[k]) for k in v)


text, name = matching(r"(?s).+"), matching(r"[a-z0-9][a-z0-9._@-]{0,63}")
digest, commit = matching(r"[0-9a-f]{64}"), matching(r"[0-9a-f]{40}|[0-9a-f]{64}")
count, positive, boolean, texts = between(0), between(1), of_type(bool), list_of(text)
time_pattern = matching(r"[0-9]{4}-[0-9]{2}-[0-9]{2}T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]\.[0-9]{3}Z")


def time(v: Any) -> bool:
    try:
        return time_pattern(v) and bool(date.fromisoformat(v[:10]))
    except ValueError:
        return False


def powers(v: Any) -> bool:
    return texts(v) and all(kind in BODIES and kind != "genesis" for kind in v) and v == sorted(set(v))


@dataclass(frozen=True)
class Ref:
    """A reference, or a list of them, to entries of a kind. None stands for any kind."""

    kind: str | None
    many: bool = False

    def __call__(self, v: Any) -> bool:
        return list_of(digest)(v) if self.many else digest(v)


DECLARATION: dict[str, Test] = {"id": name, "principal": name, "powers": powers, "pubkey": digest}
BODIES: dict[str, dict[str, Test]] = {
    "genesis": {"version": between(1, 1), "keys": list_of(shape(DECLARATION))},
    "key": DECLARATION,
    "wish": {"text": text},
    "draft": {"text": text, "price": positive, "wish?": Ref("wish")},
    "decline": {"draft": Ref("draft"), "reason": text},
    "instruction": {"title": text, "source": text, "sha256": digest, "draft?": Ref("draft")},
    "withdrawal": {"instruction": Ref("instruction"), "reason": text},
    "forecast": {"claim": text, "p": between(1, 999), "resolves_by": time, "type?": name, "subject?": text,
                 "commit?": commit, "role?": name, "model?": text, "session?": text},
    "resolution": {"forecast": Ref("forecast"), "outcome": between(0, 1), "evidence": text},
    "void": {"forecast": Ref("forecast"), "evidence": text},
    "draw": {"role": name, "subject": text, "method": name, "seed": count, "entrants": texts, "model": text,
             "ppm?": list_of(count)},
    "run": {"draw": Ref("draw"), "ok": boolean, "ms": count, "tokens": count, "micro_usd?": count, "session?": text,
            "note?": text},
    "work": {"commit": commit, "subject": text, "summary": text, "instruction?": Ref("instruction"),
             "answered?": texts, "standing?": texts},
    "pins": {"commit": commit, "subject": text, "green": boolean, "forecasts": Ref("forecast", many=True),
             "base?": digest, "detail?": text},
    "review": {"work": Ref("work"), "verdict": matching("accept|obligations|block"), "criterion?": text,
               "findings?": texts, "change?": digest},
    "approval": {"work": Ref("work"), "change?": digest},
    "merge": {"work": Ref("work"), "class": matching("object|procedure")},
    "ask": {"subject": text, "text": text, "price": positive},
    "chore": {"name": name, "subject": text},
    "repair": {"act": name, "reason": text, "subject?": text, "overturns?": Ref("chore")},
    "audit": {"cause": Ref(None), "findings": texts},
    "window": {"layer": name, "successes": positive, "items": positive, "basis": text, "paths": texts},
    "bet": {"window": Ref("window"), "instruction": Ref("instruction"), "number": positive, "success": boolean},
    "veto": {"window": Ref("window"), "reason": text},
    "promotion": {"window": Ref("window"), "wealth": text},
    "amendment": {"digest": digest, "measurement": text, "reason": text},
    "stop": {"reason": text},
    "verdict": {"judge": text, "sealed": boolean, "type": name, "result": text, "figures": of_type(dict),
                "commit?": commit},
}
SHAPES = {kind: shape(members) for kind, members in BODIES.items()}
CONDITIONS: dict[str, Test] = {
    "forecast": lambda e: e["body"]["resolves_by"] >= e["time"],
    "review": lambda e: e["body"]["verdict"] != "block" or "criterion" in e["body"],
    "window": lambda e: e["body"]["successes"] < e["body"]["items"],
}
is_envelope = shape({"body": of_type(dict), "by": name, "kind": name, "prev": digest, "seq": positive,
                     "sig": matching(r"[0-9a-f]{128}"), "time": time})


def body_is_sound(entry: dict[str, Any]) -> bool:
    kind = entry["kind"]
    return kind in SHAPES and SHAPES[kind](entry["body"]) and (kind not in CONDITIONS or CONDITIONS[kind](entry))


def references(entry: dict[str, Any]) -> Iterator[tuple[str, str | None]]:
    """Each hash that the entry refers to, with the kind that it must have."""
    for member, test in BODIES[entry["kind"]].items():
        value = entry["body"].get(member.rstrip("?"))
        if isinstance(test, Ref) and value is not None:
            yield from ((target, test.kind) for target in (value if test.many else [value]))
