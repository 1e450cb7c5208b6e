"""The values of terms under several inputs at once, for guessing which are equal. They prove nothing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from random import Random
from zlib import crc32

from .queries import is_poison_flag
from .table import CHOICE, EXPANDERS, FOLDERS, SmtTerm, spend, walk

Signature = tuple[int, ...]
# Bytes come from few values in some samples, so that comparisons go both ways and sums overflow.
_ALPHABETS = (None, None, (0, 1), None, (0, 255), (0x7F, 0x80, 0xFF, 1), None, (0x41, 0x5A, 0x5B, 0x61))
_MIXER = 0x9E3779B97F4A7C15F39CC0605CEDC835


class Samples:
    """`fixed` has, for each sample, the terms that are given a value. No input is poison, and a read from
    memory depends only on its address."""

    def __init__(self, fixed: Sequence[Mapping[SmtTerm, int]]) -> None:
        self.count = len(fixed)
        self._values: dict[SmtTerm, Signature] = {}
        self._fixed = fixed
        self._given = {term for each in fixed for term in each}
        self._bytes: dict[tuple[int, int], int] = {}
        """By sample and address, those that are given."""
        for term in sorted(filter(_is_byte, self._given), key=lambda term: term.number):
            for at, (each, address) in enumerate(zip(fixed, self[term.args[-1]], strict=True)):
                self._bytes.update({(at, address): each[term]} if term in each else {})

    def __getitem__(self, root: SmtTerm) -> Signature:
        values = self._values
        if root not in values:
            for term in walk([root], lambda term: term.width and term not in values):
                found = self._evaluate(term)
                if term in self._given:
                    found = [each.get(term, value) for each, value in zip(self._fixed, found, strict=True)]
                mask = (1 << term.width) - 1
                values[term] = tuple([value & mask for value in found])
        return values[root]

    def _evaluate(self, term: SmtTerm) -> list[int]:
        op, count = term.op, self.count
        spend(count)
        if op == "const":
            return [term.value] * count
        if op == "nan":
            return list(self._values[term.args[0]])
        if op in ("inside", "aligned"):
            return [1] * count
        if op == "extreme":
            return list(self[EXPANDERS[op](term, list(term.args))])
        columns = [self._values[arg] for arg in term.args if arg.width]
        if op in FOLDERS and (op != "float" or term.detail[0] == "toint"):
            fold = FOLDERS[op]
            return [fold(term, list(row)) for row in zip(*columns, strict=True)]
        if (
            is_poison_flag(term)
            or (op == "var" and term.taint & CHOICE)
            or (op == "read" and term.detail == 1)
        ):
            return [0] * count
        is_byte = op == "read" or _is_byte(term)
        name, columns = ("byte", columns[-1:]) if is_byte else (repr(term.detail), columns)
        rows = list(zip(*columns, strict=True)) or [()] * count
        if op == "float" and term.detail[0] in ("fadd", "fmul"):
            rows = [tuple(sorted(row)) for row in rows]
        seed = crc32(name.encode())
        values = [_any_value(at, hash((seed, at, row)), term.width) for at, row in enumerate(rows)]
        if self._bytes and _is_byte(term):
            return [self._bytes.get((at, row[0]), values[at]) for at, row in enumerate(rows)]
        return values


def _is_byte(term: SmtTerm) -> bool:
    return (
        term.width == 8
        and bool(term.args)
        and (term.op == "apply" or (term.op == "read" and not term.detail))
    )


def _any_value(sample: int, seed: int, width: int) -> int:
    alphabet, bits = _ALPHABETS[sample % len(_ALPHABETS)], (seed * _MIXER >> 32) % (1 << 96)
    if alphabet is None:
        return bits if width <= 96 else Random(seed).getrandbits(width)
    if width <= 8 or width % 8:
        return alphabet[bits % len(alphabet)]
    return int.from_bytes(
        bytes(alphabet[(bits >> 2 * at % 90) % len(alphabet)] for at in range(width // 8)), "little"
    )
