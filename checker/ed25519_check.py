"""Ed25519 verification, exactly as "Signatures" in docs/reference/ledger.md gives it. It handles no secrets, so it need not be constant-time."""

from __future__ import annotations

import hashlib
from functools import lru_cache

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P
ROOT_OF_MINUS_ONE = pow(2, (P - 1) // 4, P)

Point = tuple[int, int, int, int]  # extended coordinates: x = X/Z, y = Y/Z, xy = T/Z
NEUTRAL: Point = (0, 1, 1, 0)
BASE = (4 * pow(5, -1, P) % P).to_bytes(32, "little")


def add(p: Point, q: Point) -> Point:
    a = (p[1] - p[0]) * (q[1] - q[0]) % P
    b = (p[1] + p[0]) * (q[1] + q[0]) % P
    c = 2 * D * p[3] * q[3] % P
    d = 2 * p[2] * q[2] % P
    e, f, g, h = b - a, d - c, d + c, b + a
    return e * f % P, g * h % P, f * g % P, e * h % P


def encode(p: Point) -> bytes:
    inverse = pow(p[2], -1, P)
    x, y = p[0] * inverse % P, p[1] * inverse % P
    return (y | (x & 1) << 255).to_bytes(32, "little")


@lru_cache(maxsize=1024)
def valid_point(data: bytes) -> Point | None:
    """The point that data encodes, unless there is none or it has small order."""
    number = int.from_bytes(data, "little")
    sign, y = number >> 255, number & (1 << 255) - 1
    if y >= P:
        return None
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    x = pow(square, (P + 3) // 8, P)
    if x * x % P != square:
        x = x * ROOT_OF_MINUS_ONE % P
    if x * x % P != square or (x == 0 and sign):
        return None
    if x & 1 != sign:
        x = P - x
    point = eightfold = (x, y, 1, x * y % P)
    for _ in range(3):
        eightfold = add(eightfold, eightfold)
    return None if encode(eightfold) == encode(NEUTRAL) else point


@lru_cache(maxsize=64)
def multiples(point: Point) -> list[list[Point]]:
    """Row i holds n * 64**i * point, for n below 64."""
    rows = []
    for _ in range(43):
        row = [NEUTRAL]
        for _ in range(64):
            row.append(add(row[-1], point))
        point = row.pop()
        rows.append(row)
    return rows


def times(scalar: int, point: Point) -> Point:
    total = NEUTRAL
    for row in multiples(point):
        total = add(total, row[scalar & 63])
        scalar >>= 6
    return total


@lru_cache(maxsize=4096)
def verifies(pubkey: bytes, message: bytes, signature: bytes) -> bool:
    r, s = signature[:32], int.from_bytes(signature[32:], "little")
    base, a = valid_point(BASE), valid_point(pubkey)
    if s >= L or base is None or a is None:
        return False
    k = int.from_bytes(hashlib.sha512(r + pubkey + message).digest(), "little") % L
    x, y, z, t = times(k, a)
    return encode(add(times(s, base), (-x, y, z, -t))) == r
