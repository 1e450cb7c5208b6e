"""Turn the annotations that running an instruction did not read into footprints.

A footprint says where an annotation holds: on some bytes of memory, on the n-th event, or on some operands.
The target may have none that the source lacks, and must keep each that may not be dropped.
"""

from __future__ import annotations

from collections.abc import Iterable

from ...ir import Instruction
from ...ir.opcodes import BINARY, CASTS, COMPARES
from ..terms.bits import and_, eq, zext
from ..terms.table import SmtTerm, apply, const, variable
from .annotations import ALIAS_METADATA, SCOPES, Annotation
from .behaviour import Doubt, Footprint
from .intrinsics import lanewise_name
from .lanes import Lanes
from .machine import DECLARED_SCOPES
from .memory import MemoryAccess, SmtMemory

_MAX_LISTED = 64
_LANEWISE = BINARY | COMPARES | CASTS - {"bitcast"} | {"select", "fneg"}


class Unmodelled:
    def __init__(self, memory: SmtMemory) -> None:
        self.memory = memory
        self.machine = memory.machine
        self._start = self.machine.path, self.machine.state, 0
        self._private: dict[str, list[tuple[Annotation, MemoryAccess, list[Footprint]]]] = {}
        """By alloca, the accesses to it under alias metadata."""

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
        # A scope means another thing each time that it is declared.
        in_scope = eq(state[DECLARED_SCOPES][0].bits, variable("probe of the scopes", 64))
        subjects = [("event", zext(event.number, 64)) for event in events]
        if not (events or accesses):
            kind = f"{instruction.opcode} {loops}"
            subjects = [(kind, each) for each in _identities(instruction, operands, result)]
        # What both modules say of a callee holds of every call, wherever that stands.
        given = machine.world.modules.said_by_both(instruction.callee) & machine.inherited
        for each in unread:
            when = [in_scope] * (each.name in SCOPES)
            if each.may_excuse:
                machine.behaviour.doubts.append(Doubt(guard, f"{each} is not modelled"))
            if each in given:
                continue
            machine.world.has_alias_metadata |= each.name in ALIAS_METADATA
            for kind, subject in subjects:
                machine.behaviour.footprints.append(
                    self._footprint(each, kind, and_(guard, *when), subject, const(64, 1))
                )
            for access in accesses:
                self._note_access(each, access, and_(access.guard, *when))

    def _footprint(
        self, annotation: Annotation, kind: str, guard: SmtTerm, address: SmtTerm, size: SmtTerm
    ) -> Footprint:
        assert self.machine.instruction is not None
        return Footprint((annotation, kind), guard, address, size, self.machine.instruction)

    def _note_access(self, annotation: Annotation, access: MemoryAccess, guard: SmtTerm) -> None:
        kinds = [access.region] + [f"writing {access.region}"] * access.writes
        footprints = [
            self._footprint(annotation, kind, guard, access.position, access.size) for kind in kinds
        ]
        if access.is_private and annotation.name in ALIAS_METADATA:
            self._private.setdefault(access.region, []).append((annotation, access, footprints))
        else:
            self.machine.behaviour.footprints += footprints

    def finish(self) -> None:
        """The source may have no such alloca, so the target needs no match for metadata that cannot fail."""
        machine = self.machine
        for found in self._private.values():
            if machine.function is not machine.world.target or _may_be_false(found):
                machine.behaviour.footprints += [
                    footprint for _, _, footprints in found for footprint in footprints
                ]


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
    what = f"operands of {name or instruction.callee}"
    return [apply(what, 64, *[term for lane in row for term in lane if term]) for row in rows]


def _may_be_false(found: list[tuple[Annotation, MemoryAccess, list[Footprint]]]) -> bool:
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
    return any(map(_may_conflict, {frozenset(anywhere | each) for each in (set(), *by_byte.values())}))


def _may_conflict(annotations: Iterable[Annotation]) -> bool:
    tags, scopes = [], {name: set[str]() for name in SCOPES}
    for each in annotations:
        if each.name in SCOPES:
            scopes[each.name].update(each.members)
        elif each.name == "!tbaa" and not each.members[-1].endswith(" 1"):
            # A last operand of 1 may say that the memory is constant.
            tags.append(each)
        else:
            return True
    return len(tags) > 1 or bool(set.intersection(*scopes.values()))
