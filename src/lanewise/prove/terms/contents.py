"""The contents of memory as terms: a chain of guarded writes that ends in an unknown memory.

A read skips the writes that are a constant distance away, and otherwise stays a term of its own. Two
sides that write the same bytes in the same order therefore read the same terms, whatever may alias.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..limits import check_limits
from .bits import add, and_, concat, eq, extract, is_zero, ite, not_, sext, split_offset, sub, ult
from .paths import Given
from .provenance import PROVENANCE_BITS, no_provenance
from .table import BUILDERS, EXPANDERS, FALSE, FOLDERS, TRUE, SmtTerm, apply, const, make, unknown, walk

PLANES = BITS, POISON, PROVENANCE = 0, 1, 2
"""The planes of memory."""
DEFINED = "defined "
"""Starts the name of an unknown memory that holds no poison."""
MAYBE_UNDEF = "maybe undef "
"""Is in the name of an unknown memory in which any byte may be undef."""
Apart = Callable[[SmtTerm | None, SmtTerm | None, int], bool]
"""Whether one address is sure not to exceed another by some number. None stands for 0."""
CHANGES = ("write", "copy", "replace")


class SmtByte(NamedTuple):
    """`poison` has a bit for each bit, since the lanes of a packed vector share bytes."""

    bits: SmtTerm
    poison: SmtTerm
    provenance: SmtTerm


def unknown_memory(name: str, *args: SmtTerm) -> SmtTerm:
    """Contents that depend on `args` alone. If the name starts with `?`, they are not modelled."""
    return make("memory", 0, args, name)


def uniform(byte: SmtByte) -> SmtTerm:
    return make("uniform", 0, tuple(byte))


def blank() -> SmtTerm:
    """Memory that was never written. `SmtMemory` turns its bits into undef."""
    return make("blank", 0)


def write(
    before: SmtTerm, guard: SmtTerm, address: SmtTerm, byte: SmtByte, label: int | None = None
) -> SmtTerm:
    """A change's label has no bearing on what it does."""
    return before if guard is FALSE else make("write", 0, (before, guard, address, *byte), label)


def copy(
    before: SmtTerm,
    guard: SmtTerm,
    address: SmtTerm,
    size: SmtTerm,
    source: SmtTerm,
    start: SmtTerm,
    label: int | None = None,
) -> SmtTerm:
    """`size` bytes at `address` come from the contents `source`, from `start` on."""
    return before if guard is FALSE else make("copy", 0, (before, guard, address, size, source, start), label)


def replace(before: SmtTerm, guard: SmtTerm, after: SmtTerm, label: int | None = None) -> SmtTerm:
    if guard is FALSE or (guard is TRUE and label is None):
        return after if guard is TRUE else before
    return make("replace", 0, (before, guard, after), label)


def read(
    contents: SmtTerm,
    address: SmtTerm,
    planes: Sequence[int],
    given: Given | None = None,
    fully: bool = False,
    unwritten: SmtTerm | None = None,
    apart: Apart | None = None,
) -> list[SmtTerm]:
    """Some planes of one byte.

    With `fully`, no `read` term is made. `unwritten` stands for the bits of blank memory.
    """
    check_limits()
    base, offset = split_offset(address)
    layers: list[tuple[SmtTerm, list[SmtTerm]]] = []
    while (op := contents.op) in CHANGES:
        args = contents.args
        if op == "write":
            other_base, other_offset = split_offset(args[2])
            if other_offset != offset and other_base == base:
                contents = args[0]
                continue
        hit = given.reduce(args[1]) if given else args[1]
        if hit is FALSE:
            contents = args[0]
            continue
        if op == "write":
            if other_base != base:
                if apart and apart(base, other_base, other_offset - offset):
                    contents = args[0]
                    continue
                if not fully:
                    break
                hit = and_(hit, eq(args[2], address))
            found = [args[3 + plane] for plane in planes]
        elif op == "copy":
            distance = sub(address, args[2])
            within = ult(distance, args[3])
            if within.value < 0 and not fully:
                break
            hit = and_(hit, within)
            found = (
                [] if hit is FALSE else read(args[4], add(args[5], distance), planes, given, fully, unwritten)
            )
        elif hit is TRUE or fully:
            found = read(args[2], address, planes, given, fully, unwritten)
        else:
            break
        if hit is TRUE:
            return _layered(layers, found)
        if hit is not FALSE:
            layers.append((hit, found))
        contents = args[0]
    return _layered(layers, [_bottom(contents, address, plane, unwritten) for plane in planes])


def _bottom(contents: SmtTerm, address: SmtTerm, plane: int, unwritten: SmtTerm | None) -> SmtTerm:
    if contents.op == "memory":
        found = _unknown_byte(contents, address, plane)
        is_loose = plane == BITS and MAYBE_UNDEF in contents.detail
        return maybe_undef(found, address, unwritten) if unwritten and is_loose else found
    if contents.op == "uniform":
        return contents.args[plane]
    if contents.op == "blank":
        return (unwritten or unknown("uninitialised memory", 8, address), const(8, 0), no_provenance())[plane]
    return make("read", PROVENANCE_BITS if plane == PROVENANCE else 8, (contents, address), plane)


def maybe_undef(bits: SmtTerm, address: SmtTerm, choice: SmtTerm) -> SmtTerm:
    """One use of a byte that stands for an unknown set of values, which may be `bits` alone."""
    return unknown("undef in an alloca", 8, bits, address, choice)


def _layered(layers: list[tuple[SmtTerm, list[SmtTerm]]], bottom: list[SmtTerm]) -> list[SmtTerm]:
    for hit, found in reversed(layers):
        bottom = [ite(hit, x, y) for x, y in zip(found, bottom, strict=True)]
    return bottom


def _unknown_byte(memory: SmtTerm, address: SmtTerm, plane: int) -> SmtTerm:
    name = memory.detail.removeprefix(DEFINED) + ("", " (poison)", " (provenance)")[plane]
    width = (8, 1, PROVENANCE_BITS - 1)[plane]
    if plane == POISON and memory.detail.startswith(DEFINED):
        return const(8, 0)
    args = (*memory.args, address)
    found = unknown(name[1:], width, *args) if name[0] == "?" else apply(name, width, *args)
    # A byte that the function did not write is poison as a whole or not at all.
    return concat([FALSE, found]) if plane == PROVENANCE else sext(found, 8)


def changes(contents: SmtTerm, given: Given) -> tuple[list[SmtTerm], SmtTerm]:
    """The changes that may have happened, in order, since all was surely replaced; and what was before."""
    found: list[SmtTerm] = []
    while contents.op in CHANGES:
        hit = given.reduce(contents.args[1])
        if hit is TRUE and contents.op == "replace":
            return found[::-1], contents.args[2]
        if hit is not FALSE:
            found.append(contents)
        contents = contents.args[0]
    return found[::-1], contents


def labels(contents: SmtTerm, earlier: SmtTerm) -> int | None:
    """Those of all the changes since some earlier contents, as one; None if a change has none."""
    found = 0
    while contents is not earlier:
        if contents.op not in CHANGES or contents.detail is None:
            return None
        found, contents = found | contents.detail, contents.args[0]
    return found


def poison_cases(contents: SmtTerm) -> list[SmtTerm]:
    """Conditions of which one holds if any byte is poison."""
    found = []
    for term in walk([contents], lambda term: not term.width):
        if term.op == "write":
            found.append(and_(term.args[1], not_(is_zero(term.args[3 + POISON]))))
        elif term.op == "uniform":
            found.append(not_(is_zero(term.args[POISON])))
        elif term.op == "memory" and not term.detail.startswith(DEFINED):
            return [TRUE]
    return [each for each in dict.fromkeys(found) if each is not FALSE]


def digest(contents: SmtTerm) -> SmtTerm:
    """A number that is equal for equal contents."""
    return make("digest", 64, (contents,))


def look_up(table: bytes, index: SmtTerm) -> SmtTerm:
    """A byte of a constant; 0 past its end."""
    if index.value >= 0:
        return const(8, table[index.value] if index.value < len(table) else 0)
    return make("table", 8, (index,), table)


def _expand_table(term: SmtTerm, args: list[SmtTerm]) -> SmtTerm:
    table, index = term.detail, args[0]
    level = [const(8, byte) for byte in table]
    for bit in range((len(table) - 1).bit_length()):
        test = extract(index, bit, 1)
        level = [ite(test, level[min(at + 1, len(level) - 1)], level[at]) for at in range(0, len(level), 2)]
    return ite(ult(index, const(index.width, len(table))), level[0], const(8, 0))


BUILDERS["read"] = lambda term, args: read(args[0], args[1], [term.detail])[0]
BUILDERS["table"] = lambda term, args: look_up(term.detail, args[0])
FOLDERS["table"] = lambda term, values: term.detail[values[0]] if values[0] < len(term.detail) else 0
EXPANDERS["read"] = lambda term, args: read(args[0], args[1], [term.detail], fully=True)[0]
EXPANDERS["table"] = _expand_table
EXPANDERS["digest"] = lambda term, args: unknown(
    "what a function reads from memory", 64, const(32, args[0].number)
)
