"""The value of each bit-vector operator, from those of its arguments."""

from __future__ import annotations

from collections.abc import Callable
from math import prod

from .table import FOLDERS, SmtTerm


def signed(value: int, width: int) -> int:
    return value - (value >> width - 1 << width)


def _fold_concat(term: SmtTerm, values: list[int]) -> int:
    result = 0
    for part, value in zip(term.args, values, strict=True):
        result = result << part.width | value
    return result


def _fold_signed(term: SmtTerm, values: list[int]) -> int:
    x, y = signed(values[0], term.width), signed(values[1], term.width)
    if term.op == "srem":
        return (abs(x) % abs(y) if y else abs(x)) * (-1 if x < 0 else 1)
    return (abs(x) // abs(y) if y else -1) * (-1 if (x < 0) != (y < 0) else 1)


def _fold_all(combine: Callable[[int, int], int], start: int) -> Callable[[SmtTerm, list[int]], int]:
    def fold(term: SmtTerm, values: list[int]) -> int:
        result = start
        for value in values:
            result = combine(result, value)
        return result

    return fold


FOLDERS.update(
    {
        "const": lambda t, v: t.value,
        "not": lambda t, v: ~v[0],
        "and": _fold_all(int.__and__, -1),
        "or": _fold_all(int.__or__, 0),
        "xor": _fold_all(int.__xor__, 0),
        "sum": lambda t, v: sum(map(int.__mul__, v, t.detail[0])) + int(t.detail[1]),
        "mul": lambda t, v: prod(v),
        "udiv": lambda t, v: v[0] // v[1] if v[1] else -1,
        "urem": lambda t, v: v[0] % v[1] if v[1] else v[0],
        "sdiv": _fold_signed,
        "srem": _fold_signed,
        "shl": lambda t, v: v[0] << min(v[1], t.width),
        "lshr": lambda t, v: v[0] >> min(v[1], t.width),
        "ashr": lambda t, v: signed(v[0], t.width) >> min(v[1], t.width),
        "extract": lambda t, v: v[0] >> int(t.detail),
        "concat": _fold_concat,
        "sext": lambda t, v: signed(v[0], t.args[0].width),
        "ite": lambda t, v: v[1] if v[0] else v[2],
        "eq": lambda t, v: int(v[0] == v[1]),
        "ult": lambda t, v: int(v[0] < v[1]),
        "slt": lambda t, v: int(signed(v[0], t.args[0].width) < signed(v[1], t.args[0].width)),
    }
)
