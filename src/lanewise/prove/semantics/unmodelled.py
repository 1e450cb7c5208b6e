"""Turn the annotations that running an instruction did not read into footprints.

A footprint says where an annotation holds: on some bytes of memory, on the n-th event, or on some operands.
The target may have none that the source lacks, and must keep each that may not be dropped.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import chain, combinations, islice, product

from ...ir import Instruction
from ...ir.opcodes import BINARY, CASTS, COMPARES
from ..terms.bits import and_, eq, or_, plus, sub, ult, zext
from ..terms.table import FALSE, SmtTerm, apply, const, variable
from .alias_metadata import AliasClaims, AliasMetadata
from .annotations import ALIAS_METADATA, SCOPES, Annotation
from .behaviour import Doubt, Footprint
from .callees import callee_key
from .intrinsics import lanewise_name, meaning_of
from .lanes import Lanes
from .machine import DECLARED_SCOPES
from .memory import MemoryAccess, SmtMemory
from .memory_effects import follows

_MAX_LISTED = 64
_MAX_CONFLICTS = 1000
_LANEWISE = BINARY | COMPARES | CASTS - {"bitcast"} | {"select", "fneg"}


class Unmodelled:
    def __init__(self, memory: SmtMemory) -> None:
        self.memory = memory
        self.machine = memory.machine
        self._start = self.machine.path, self.machine.state, 0
        self._private: dict[str, list[tuple[Annotation, MemoryAccess, list[Footprint]]]] = {}
        """By alloca, the accesses to it under alias metadata."""
        self._claimed: dict[SmtTerm, dict[AliasClaims, list[MemoryAccess]]] = {}
        """By provenance, those of the source that are under any."""

    @cached_property
    def _has_scopes(self) -> bool:
        """If no access is in a scope, `!noalias` says nothing."""
        return any("alias.scope" in each.metadata for each in self.machine.function.instructions)

    def begin(self, instruction: Instruction) -> None:
        machine = self.machine
        machine.instruction = instruction
        machine.annotations, machine.modelled = machine.reader.of_instruction(instruction), set()
        machine.inherited, self.memory.accesses = set(), []
        self._start = machine.path, machine.state, len(machine.behaviour.events)

    def end(self, operands: list[Lanes], result: Lanes, loops: object = None) -> None:
        """`loops` tells which ones a branch continues."""
        machine = self.machine
        unread = [each for each in dict.fromkeys(machine.annotations) if each not in machine.modelled]
        if not unread:
            return
        instruction, (path, state, first_event) = machine.instruction, self._start
        assert instruction is not None
        events, accesses = machine.behaviour.events[first_event:], self.memory.accesses
        guard = machine.guard_at(path, state)
        if accesses and not machine.side and any(claims := machine.reader.alias_metadata.claims(unread)):
            for access in accesses:
                if access.place:
                    self._claimed.setdefault(access.place.provenance, {}).setdefault(claims, []).append(
                        access
                    )
        # A scope means another thing each time that it is declared.
        in_scope = eq(state[DECLARED_SCOPES][0].bits, variable("probe of the scopes", 64))
        subjects = [("event", zext(event.number, 64)) for event in events]
        if not (events or accesses):
            kind = f"{instruction.opcode} {loops}"
            subjects = [(kind, each) for each in _identities(instruction, operands, result)]
        # What both modules say of a callee holds of every call, wherever that stands.
        given, known = set(), []
        if machine.inherited or events:
            callees, key = machine.world.callees, callee_key(instruction) if instruction.form.call else ""
            given = machine.inherited & {*machine.world.modules.said_by_both(key), *callees.proved_of(key)}
        if instruction.form.call and not meaning_of(instruction.callee):
            known = machine.world.callees.known(instruction)
        for each in unread:
            when = [in_scope] * (each.name in SCOPES)
            if each.may_excuse:
                machine.behaviour.doubts.append(Doubt(guard, f"{each} is not modelled", each.bears_on))
            if each in given or follows(each, known) or (each.name == "!noalias" and not self._has_scopes):
                continue
            machine.world.has_alias_metadata |= each.name in ALIAS_METADATA
            for kind, subject in subjects:
                machine.behaviour.footprints.append(
                    self._footprint(each, kind, and_(guard, *when), subject, const(64, 1))
                )
            for access in accesses:
                self._record_access(each, access, and_(access.guard, *when))

    def _footprint(
        self, annotation: Annotation, kind: str, guard: SmtTerm, address: SmtTerm, size: SmtTerm
    ) -> Footprint:
        assert self.machine.instruction is not None
        return Footprint((annotation, kind), guard, address, size, self.machine.instruction)

    def _record_access(self, annotation: Annotation, access: MemoryAccess, guard: SmtTerm) -> None:
        kinds = [access.region] + [f"writing {access.region}"] * access.writes
        footprints = [
            self._footprint(each, kind, guard, plus(access.position, offset), size)
            for each, offset, size in self._implied(annotation, access.size)
            for kind in kinds
        ]
        if access.is_private and annotation.name in ALIAS_METADATA:
            self._private.setdefault(access.region, []).append((annotation, access, footprints))
        else:
            self.machine.behaviour.footprints += footprints

    def _implied(self, annotation: Annotation, size: SmtTerm) -> list[tuple[Annotation, int, SmtTerm]]:
        """An annotation, with an offset and a size; and for the source, each weaker one that it stands
        for."""
        found, metadata = [(annotation, 0, size)], self.machine.reader.alias_metadata
        if self.machine.side or annotation.node is None:
            return found
        if annotation.name == "!tbaa":
            found += [
                (Annotation("!tbaa", each, is_of_instruction=True), 0, size)
                for each in metadata.path(annotation.node)[1:]
            ]
        for offset, extent, path in (
            metadata.fields(annotation.node) if annotation.name == "!tbaa.struct" else ()
        ):
            if 0 <= offset + extent <= size.value:
                found += [
                    (Annotation("!tbaa", each, is_of_instruction=True), offset, const(64, extent))
                    for each in path
                ]
        return found

    def finish(self, is_whole: bool) -> None:
        """The source may have no such alloca, so the target needs no match for metadata that cannot fail."""
        machine = self.machine
        for found in self._private.values():
            if not (machine.side and is_whole) or _may_be_false(found, machine.reader.alias_metadata):
                machine.behaviour.footprints += [
                    footprint for _, _, footprints in found for footprint in footprints
                ]
        # Only a run without cuts gives counterexamples.
        conflicts = chain(*map(_conflicts, self._claimed.values())) if self.memory.holds_undef else ()
        if (broken := or_(*islice(conflicts, _MAX_CONFLICTS))) is not FALSE:
            machine.behaviour.doubts.append(Doubt(broken, "it may rest on alias metadata"))
        self._private, self._claimed = {}, {}


def _conflicts(claimed: dict[AliasClaims, list[MemoryAccess]]) -> Iterator[SmtTerm]:
    """For each two accesses to one object that are said not to alias, whether they do."""
    for one, other in combinations(claimed, 2):
        for x, y in product(claimed[one], claimed[other]) if one.rules_out(other) else ():
            meet = ult(sub(x.position, y.position), y.size), ult(sub(y.position, x.position), x.size)
            yield and_(or_(*meet), x.guard, y.guard) if x.writes or y.writes else FALSE


def _identities(instruction: Instruction, operands: list[Lanes], result: Lanes) -> list[SmtTerm]:
    """Terms that tell one use of an operation from another. Lanes that are computed apart each have one."""
    name = instruction.opcode if instruction.opcode in _LANEWISE else lanewise_name(instruction)
    if name:
        count = max(map(len, operands))
        rows = [
            [each[at % len(each)] for each in operands if each] + result[at::count] for at in range(count)
        ]
    else:
        rows = [[lane for each in operands for lane in each] + result]
    what = f"operands of {name or (instruction.form.call and callee_key(instruction))}"
    return [apply(what, 64, *[term for lane in row for term in lane if term]) for row in rows]


def _may_be_false(
    found: list[tuple[Annotation, MemoryAccess, list[Footprint]]], metadata: AliasMetadata
) -> bool:
    """Whether the metadata may say that two accesses to the same byte of an alloca do not alias."""
    anywhere: set[Annotation] = set()
    by_byte: dict[int, set[Annotation]] = {}
    for annotation, access, _ in found:
        start, size = access.position.value, access.size.value
        if start < 0 or not 0 <= size <= _MAX_LISTED:
            anywhere.add(annotation)
        else:
            for at in range(start, start + size):
                by_byte.setdefault(at, set()).add(annotation)
    return any(
        _may_conflict(each, metadata)
        for each in {frozenset(anywhere | each) for each in (set(), *by_byte.values())}
    )


def _may_conflict(annotations: Collection[Annotation], metadata: AliasMetadata) -> bool:
    claims = [metadata.claims([each]) for each in annotations]
    if not all(map(any, claims)):
        return True
    return any(x.rules_out(y) or x.scopes & y.excluded for x in claims for y in claims)
