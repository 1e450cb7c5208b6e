"""Whether two initializers, perhaps of different types, give a global the same bytes."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain

from ...ir import (
    VOID,
    Bytes,
    Constant,
    Float,
    Int,
    Null,
    Poison,
    StructType,
    Undef,
    Zero,
    function_type,
)
from ...ir.globals import VariableDefinition
from ...ir.signatures import Signature
from ..limits import check_limits
from ..semantics.constants import ConstantEvaluator
from ..semantics.encoding import encode
from ..semantics.machine import Machine
from ..semantics.memory import SmtMemory
from ..semantics.pair import ModulePair
from ..semantics.world import World
from ..terms.contents import SmtByte
from ..terms.provenance import no_provenance
from ..terms.table import CHOICE, UNDEF, fresh_terms

_PAGE = 256
_Span = tuple[int, int]


def keeps_contents(
    modules: ModulePair, old: VariableDefinition, new: VariableDefinition, seconds: float
) -> bool:
    """An undef or poison byte of `old` may become more defined. It raises Undecided."""
    if old.initializer is None or new.initializer is None:
        return old.initializer is new.initializer
    with fresh_terms(seconds):
        # Constants are evaluated as if in a function, which here has nothing in it.
        hosts = [
            module.unlisted_function(Signature(function_type(VOID, []), ()))
            for module in (modules.before, modules.after)
        ]
        world = World(hosts[0], hosts[1], modules)
        before = _Image(Machine(world, hosts[0]), old.initializer)
        after = _Image(Machine(world, hosts[1]), new.initializer)
        return after.refines(before)


class _Image:
    """The size of its text, not that of the global: zeros are left out, and undef and poison are spans."""

    def __init__(self, machine: Machine, initializer: Constant) -> None:
        self.machine = machine
        self.constants = ConstantEvaluator(SmtMemory(machine, holds_undef=True))
        self.pages: dict[int, bytearray] = {}
        self.terms: dict[int, SmtByte] = {}
        """By offset, the bytes that are no plain number."""
        self.open: list[_Span] = []
        """The bytes that are undef or poison."""
        self.poison: list[_Span] = []
        for offset, leaf in self._leaves(initializer, 0):
            self._add(offset, leaf)

    def _leaves(self, constant: Constant, offset: int) -> Iterator[tuple[int, Constant]]:
        lane_types, type = self.machine.lane_types, constant.type
        check_limits()
        is_packed = type.lanes and lane_types.width(type.scalar) % 8
        members = (
            None if is_packed or isinstance(constant, (Zero, Undef, Poison, Bytes)) else constant.members()
        )
        if members is None:
            yield offset, constant
        elif isinstance(type, StructType):
            for start, member in zip(lane_types.layout.field_offsets(type), members, strict=True):
                yield from self._leaves(member, offset + start)
        else:
            step = lane_types.width(type.scalar) // 8 if type.lanes else lane_types.size(type.parts[0])
            for at, member in enumerate(members):
                yield from self._leaves(member, offset + at * step)

    def _add(self, offset: int, leaf: Constant) -> None:
        layout = self.machine.lane_types.layout
        size = layout.store_size(leaf.type)
        number = leaf.value if isinstance(leaf, Int) else leaf.bits if isinstance(leaf, Float) else None
        if isinstance(leaf, (Undef, Poison)):
            self._add_open(offset, offset + size, isinstance(leaf, Poison))
        elif isinstance(leaf, Bytes):
            self._add_numbers(offset, leaf.data)
        elif number is not None:
            self._add_numbers(offset, number.to_bytes(size, "big" if layout.big_endian else "little"))
        elif not isinstance(leaf, (Zero, Null)):
            data = encode(self.machine, self.constants.lanes(leaf), leaf.type, is_initial=True)
            for at, byte in enumerate(data, offset):
                if byte.bits.value < 0 or byte.poison.value != 0 or byte.provenance is not no_provenance():
                    self.terms[at] = byte
                else:
                    self._add_numbers(at, bytes([byte.bits.value]))

    def _add_numbers(self, offset: int, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            page, start = divmod(offset, _PAGE)
            part = rest[: _PAGE - start]
            self.pages.setdefault(page, bytearray(_PAGE))[start : start + len(part)] = part
            offset, rest = offset + len(part), rest[len(part) :]

    def _byte(self, at: int) -> int | SmtByte:
        page = self.pages.get(at // _PAGE)
        return self.terms.get(at) or (page[at % _PAGE] if page else 0)

    def _add_open(self, start: int, end: int, is_poison: bool) -> None:
        for spans in (self.open, self.poison)[: 1 + is_poison]:
            spans.append((spans.pop()[0] if spans and spans[-1][1] == start else start, end))

    def refines(self, source: _Image) -> bool:
        pages = [
            each for each in {*self.pages, *source.pages} if self.pages.get(each) != source.pages.get(each)
        ]
        suspects = chain(
            self.terms, source.terms, *[range(each * _PAGE, (each + 1) * _PAGE) for each in pages]
        )
        return (
            set(self.machine.annotations) <= set(source.machine.annotations)
            and all(_covers(source.open, span) for span in self.open)
            and all(_covers(source.poison, span) for span in self.poison)
            and all(self._keeps(source, at) for at in suspects)
        )

    def _keeps(self, source: _Image, at: int) -> bool:
        check_limits()
        old, new = source._byte(at), self._byte(at)
        if _covers(source.poison, (at, at + 1)):
            return True
        if _covers(source.open, (at, at + 1)):
            return isinstance(new, int) or new.poison.value == 0
        if isinstance(old, SmtByte) and isinstance(new, int):
            return _allows(old, new)
        return old == new and not (isinstance(new, SmtByte) and new.bits.taint & CHOICE)


def _allows(byte: SmtByte, number: int) -> bool:
    """Whether a byte of packed lanes, some of them undef or poison, may be this number."""
    if byte.poison.value < 0 or byte.provenance is not no_provenance():
        return False
    low = 0
    for part in byte.bits.args[::-1] if byte.bits.op == "concat" else [byte.bits]:
        mask = (1 << part.width) - 1 & ~byte.poison.value >> low
        is_undef = part.op == "var" and part.taint == UNDEF
        if not is_undef and (part.value < 0 or (part.value ^ number >> low) & mask):
            return False
        low += part.width
    return True


def _covers(spans: list[_Span], inner: _Span) -> bool:
    at = bisect_right(spans, inner[0], key=lambda span: span[0])
    return inner[0] == inner[1] or (at > 0 and inner[1] <= spans[at - 1][1])
