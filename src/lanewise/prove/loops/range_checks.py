"""Run-time checks that two arrays are apart, and the alias scopes that a vectoriser adds behind them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

from ...ir import Instruction
from ..semantics.annotations import SCOPES
from ..semantics.behaviour import Footprint
from ..semantics.memory import PUBLIC
from ..semantics.reading import AnnotationReader
from ..terms.bits import and_, not_, sub, ule, ult
from ..terms.bounds import within
from ..terms.table import CHOICE, ITERATION, SmtTerm, walk

_MAX_TESTS = 32
_MAX_ACCESSES = 128


class AddressRange(NamedTuple):
    start: SmtTerm
    end: SmtTerm

    @property
    def size(self) -> SmtTerm:
        return sub(self.end, self.start)


class RangeCheck(NamedTuple):
    one: AddressRange
    other: AddressRange

    @property
    def ranges(self) -> tuple[AddressRange, AddressRange]:
        return self.one, self.other

    @property
    def overlap(self) -> SmtTerm:
        """As it is tested."""
        return and_(ult(self.one.start, self.other.end), ult(self.other.start, self.one.end))

    @property
    def are_apart(self) -> SmtTerm:
        """Whether they share no address. It follows from no `overlap` if each starts before it ends."""
        gaps = sub(self.other.start, self.one.start), sub(self.one.start, self.other.start)
        return and_(ule(self.one.size, gaps[0]), ule(self.other.size, gaps[1]))


def range_checks(guard: SmtTerm) -> list[RangeCheck]:
    tests = [term.args for term in walk([guard], lambda term: term.width == 1) if term.op == "ult"]
    tests = [each for each in tests if each[0].width == 64 and all(map(_base, each))][-_MAX_TESTS:]
    return [
        RangeCheck(AddressRange(start, end), AddressRange(other_start, other_end))
        for (start, other_end), (other_start, end) in combinations(tests, 2)
        if _base(start) is _base(end) and _base(other_start) is _base(other_end) is not _base(start)
    ]


def _base(address: SmtTerm) -> SmtTerm | None:
    """The oldest summand that is taken once, which is likely to be the array's address."""
    if address.op != "sum":
        return address if address.value < 0 else None
    parts = zip(address.args, address.detail[0], strict=True)
    return next((each for each, factor in parts if factor == 1 and each.op not in ("concat", "sext")), None)


def is_scoped(footprint: Footprint) -> bool:
    annotation = footprint.label[0]
    return annotation is not None and annotation.name in SCOPES


def scope_failures(footprints: list[Footprint], reader: AnnotationReader) -> list[SmtTerm] | None:
    """Conditions of which one holds if two accesses alias against their scopes; None if that is not known.

    Each access must stay in a range that is the same throughout the call, and the ranges must be apart.
    """
    accesses = list(dict.fromkeys(each._replace(label=(None, "")) for each in footprints))
    if len(accesses) > _MAX_ACCESSES or any(
        each.label[1] not in (PUBLIC, f"writing {PUBLIC}") for each in footprints
    ):
        return None
    homes = {each: next(_homes(each), None) for each in accesses}
    found = []
    for x, y in combinations_with_replacement(accesses, 2):
        if _may_conflict(reader, x.instruction, y.instruction):
            one, other = homes[x], homes[y]
            if one is None or other is None:
                return None
            found.append(and_(x.guard, not_(RangeCheck(one, other).are_apart)))
            found += [
                and_(each.guard, not_(within(sub(each.address, home.start), each.size, home.size)))
                for each, home in ((x, one), (y, other))
            ]
    return list(dict.fromkeys(found))


def _homes(access: Footprint) -> Iterator[AddressRange]:
    for check in range_checks(access.guard):
        for each in check.ranges:
            is_fixed = not (each.start.taint | each.end.taint) & (ITERATION | CHOICE)
            if is_fixed and _base(each.start) is _base(access.address):
                yield each


def _may_conflict(reader: AnnotationReader, *instructions: Instruction | None) -> bool:
    """A list of scopes that is not understood may conflict with any."""
    claims = []
    for each in instructions:
        said = [x for x in reader.of_instruction(each) if x.name in SCOPES] if each else []
        claims.append(reader.alias_metadata.claims(said))
        if not said or not all(any(reader.alias_metadata.claims([x])) for x in said):
            return True
    return bool(claims[0].scopes & claims[1].excluded or claims[1].scopes & claims[0].excluded)
