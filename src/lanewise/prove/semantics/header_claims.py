"""Check what a function's own attributes say of it, such as `memory(read)` and `nounwind`.

Accesses are checked on both sides. Calls are checked only for what the target gains: it must make the calls
of the source, so these break nothing that they did not break before.
"""

from __future__ import annotations

import re
from functools import cached_property

from ...ir import Instruction, Null
from ..terms.bits import and_, is_zero, ite, not_, or_, sub
from ..terms.table import FALSE, INEXACT, TRUE, SmtTerm, const
from .annotations import WHOLE, Annotation, named
from .behaviour import Breach, Doubt
from .callees import callee_of
from .lanes import Lanes, SmtLane, differ
from .memory import MemoryAccess, SmtMemory
from .memory_effects import (
    ARGUMENT_ACCESS,
    ARGUMENT_MEMORY,
    ERRNO_MEMORY,
    INACCESSIBLE_MEMORY,
    OTHER_MEMORY,
    READING,
    WRITING,
    access_through,
    effects_of,
    elsewhere,
    follows,
)
from .signatures import regroup
from .world import AllocatedObject

CHECKED = frozenset(
    "memory readnone readonly writeonly nounwind willreturn mustprogress noreturn nofree nosync norecurse "
    "nocallback returned initializes".split()
)
"""The target may gain these."""
_MAX_INITIALISED = 1 << 12


class HeaderClaims:
    def __init__(self, memory: SmtMemory) -> None:
        self.memory = memory
        self.machine = machine = memory.machine
        self._claims = [each for each in machine.header if each.name in CHECKED]
        self._about_accesses = [
            each for each in self._claims if each.name in ("memory", "initializes", *ARGUMENT_ACCESS)
        ]
        for claim in self._claims:
            if claim.name == "initializes":
                machine.set_state(claim, const(_ranges(claim).bit_length() or 1, 0))

    @cached_property
    def _arguments(self) -> list[Lanes]:
        machine = self.machine
        return regroup(machine.lane_types, machine.world.arguments, machine.function)

    @cached_property
    def gained(self) -> list[Annotation]:
        world = self.machine.world
        before = world.modules.readers[0].of_function(world.source)
        is_regrouped = len(world.source.arguments) != len(world.target.arguments)
        claims = [each for each in self._claims if each.position == WHOLE or not is_regrouped]
        return [each for each in claims if self.machine.side and not follows(each, before)]

    def _pointer(self, claim: Annotation) -> SmtLane:
        return SmtLane(FALSE) if claim.position <= 0 else self._arguments[claim.position - 1][0]

    def _breach(self, claim: Annotation, condition: SmtTerm, is_sure: bool = True) -> None:
        """`condition` says by itself that control gets here."""
        machine = self.machine
        if condition is not FALSE:
            name = "access" if claim.name in ARGUMENT_ACCESS else claim.name
            if name == "initializes":
                # That of the source may only be unproved, so it excuses no other ranges and no new read.
                is_exit = machine.instruction is not None and machine.instruction.opcode == "ret"
                name += claim.value + " on return" * is_exit
            breach = Breach(
                (name, self._pointer(claim).provenance), condition, machine.instruction, str(claim), is_sure
            )
            machine.behaviour.breaches.append(breach)
            if is_sure and not machine.side and not condition.taint & INEXACT:
                machine.behaviour.doubts.append(Doubt(condition, f"the original breaks its own {claim}"))

    def _breach_named(self, condition: SmtTerm, *names: str) -> None:
        for claim in named(self._claims, *names):
            self._breach(claim, and_(self.machine.guard, condition), claim.name != "mustprogress")

    def after_accesses(self) -> None:
        """For those that the instruction has made."""
        for access in self.memory.accesses if self._about_accesses else ():
            home = access.place and access.place.home
            if access.place is None:
                self._read_anything(access.guard)
            elif not (home and (self._is_own(home) or home.is_constant)):
                for claim in self._about_accesses:
                    self._access(claim, access, access.place.provenance)

    def _is_own(self, home: AllocatedObject) -> bool:
        """A `byval` copy belongs to the caller."""
        return home.is_on_stack and home.provenance not in self.machine.copies

    def _read_anything(self, guard: SmtTerm) -> None:
        for claim in self.gained:
            is_barred = claim.name == "memory" and READING & ~INACCESSIBLE_MEMORY & ~effects_of([claim])
            if is_barred or claim.name in ("readnone", "writeonly", "initializes"):
                self._breach(claim, guard, False)

    def _access(self, claim: Annotation, access: MemoryAccess, provenance: SmtTerm) -> None:
        origins, mode = self.memory.origins, WRITING if access.writes else READING
        if claim.name == "memory":
            allowed = effects_of([claim]) & mode
            by_argument, by_other = (const(1, not allowed & each) for each in (ARGUMENT_MEMORY, OTHER_MEMORY))
            if by_argument is not by_other:
                by_other = ite(origins.is_based_on(provenance, None), by_argument, by_other)
            self._breach(claim, and_(access.guard, by_other))
            if allowed & OTHER_MEMORY and not allowed & ERRNO_MEMORY and claim in self.gained:
                self._breach(claim, and_(access.guard, not_(origins.is_based_on(provenance, None))), False)
        elif (pointer := self._pointer(claim)).provenance and claim.name == "initializes":
            assert access.place is not None
            through = and_(access.guard, origins.is_based_on(provenance, pointer.provenance))
            touched = _bytes(sub(access.place.address, pointer.bits), access.size.value)
            if not access.writes:
                self._require_initialised(claim, through, touched)
            elif provenance is pointer.provenance and touched > 0:
                self._initialise(claim, access.place.condition, touched)
        elif pointer.provenance and not access_through([claim], claim.position) & mode:
            self._breach(claim, and_(access.guard, origins.is_based_on(provenance, pointer.provenance)))

    def _initialise(self, claim: Annotation, condition: SmtTerm, touched: int) -> None:
        written = self.machine.state[claim][0].bits
        self.machine.set_state(claim, ite(condition, or_(written, const(written.width, touched)), written))

    def _require_initialised(self, claim: Annotation, guard: SmtTerm, touched: int = -1) -> None:
        written, ranges = self.machine.state[claim][0].bits, _ranges(claim)
        missing = and_(const(written.width, ranges & touched), not_(written))
        self._breach(claim, and_(guard, not_(is_zero(missing)) if ranges > 0 else TRUE), is_sure=False)

    def at_call(self, said: list[Annotation], operands: list[Lanes], stops: SmtTerm, throws: SmtTerm) -> None:
        """`said` is all that is known of the call. `operands` starts with the callee."""
        self._breach_named(stops, "willreturn", "mustprogress")
        self._breach_named(throws, "nounwind")
        if not self.machine.side and named(self._claims, "nounwind"):
            self.machine.undefined_if(throws, "it breaks its own nounwind")
        pointers = [
            (at, lane) for at, lanes in enumerate(operands) for lane in lanes if at and lane.provenance
        ]
        for claim in self.gained:
            self._breach(claim, and_(self.machine.guard, self._call_may_break(claim, said, pointers)), False)
        # A callee that unwinds need not have initialised anything.
        is_call = self.machine.instruction is not None and self.machine.instruction.opcode == "call"
        for claim in [each for each in self._claims if each.name == "initializes" and is_call]:
            own = self._pointer(claim)
            for at, lane in pointers:
                offset = sub(lane.bits, own.bits).value if lane.provenance is own.provenance else -1
                for each in named(said, claim.name, position=at) if 0 <= offset < _MAX_INITIALISED else ():
                    self._initialise(claim, TRUE, max(_ranges(each), 0) << offset)

    def _call_may_break(
        self, claim: Annotation, said: list[Annotation], pointers: list[tuple[int, SmtLane]]
    ) -> SmtTerm:
        machine, name, effects = self.machine, claim.name, effects_of(said)
        assert machine.instruction is not None
        if name == "memory":
            allowed = effects_of([claim])
            through = [self._passing(lane, access_through(said, at), allowed) for at, lane in pointers]
            # What the callee reaches by other ways may be based on an argument that was stored.
            other = elsewhere(effects) & ~allowed and self._any_is_captured
            return TRUE if effects & ~ARGUMENT_MEMORY & ~allowed or other else or_(*through)
        if name in (*ARGUMENT_ACCESS, "initializes"):
            own = self._pointer(claim).provenance
            barred = ARGUMENT_MEMORY & ~access_through([claim], claim.position)
            if name == "initializes":
                written = machine.state[claim][0].bits
                barred = ARGUMENT_MEMORY * (written is not const(written.width, _ranges(claim)))
            if own is None or not barred:
                return FALSE
            if elsewhere(effects) & barred and self._is_captured(own):
                return TRUE
            passed = [lane.provenance for at, lane in pointers if access_through(said, at) & barred]
            return or_(*[self.memory.origins.is_based_on(each, own) for each in passed if each])
        if name == "nounwind" and machine.instruction.opcode == "invoke":
            return const(1, not (named(said, name) or _catches_all(machine.instruction)))
        if name == "nosync" and not effects and not named(said, "convergent"):
            return FALSE
        if name == "norecurse":
            callee = callee_of(machine.instruction)
            is_closed = callee is not None and callee.is_declaration and bool(named(said, "nocallback"))
            return const(1, callee is machine.function or not (is_closed or named(said, name)))
        return const(1, name in ("nofree", "nosync", "nocallback") and not follows(Annotation(name), said))

    def _passing(self, pointer: SmtLane, access: int, allowed: int) -> SmtTerm:
        """Whether it goes beyond the effects that are allowed to let a callee have some access by a
        pointer."""
        assert pointer.provenance is not None
        home = self.machine.world.objects.get(pointer.provenance.value)
        if home and (self._is_own(home) or (home.is_constant and not access & WRITING)):
            return FALSE
        by_argument, by_other = (const(1, bool(access & ~each)) for each in (allowed, elsewhere(allowed)))
        return ite(self.memory.origins.is_based_on(pointer.provenance, None), by_argument, by_other)

    def _is_captured(self, provenance: SmtTerm) -> bool:
        machine = self.machine
        return bool(machine.escapes.uses(machine.world.argument_with(provenance, machine.side)).leaks)

    @property
    def _any_is_captured(self) -> bool:
        return any(map(self._is_captured, self.machine.world.given))

    def at_special_access(self, stops: SmtTerm) -> None:
        """A volatile or atomic one, or a fence."""
        self._breach_named(stops, "willreturn")
        for claim in self.gained:
            is_touched = claim.name in ("memory", "nosync", "initializes", *ARGUMENT_ACCESS)
            self._breach(claim, self.machine.guard if is_touched else FALSE, False)

    def at_exit(self, opcode: str, result: Lanes) -> None:
        """For a `ret` or a `resume`."""
        guard = self.machine.guard
        self._breach_named(TRUE, "noreturn" if opcode == "ret" else "nounwind")
        for claim in self._claims if opcode == "ret" else ():
            if claim.name == "initializes":
                self._require_initialised(claim, guard)
            elif claim in self.gained and claim.name == "returned":
                given = self._arguments[claim.position - 1]
                self._breach(claim, and_(guard, differ(given, result)), False)


def _catches_all(invoke: Instruction) -> bool:
    """If not, the unwinder may pass the handler by."""
    assert invoke.block is not None
    pads = [each for each in invoke.block.successors[1].instructions if each.opcode == "landingpad"]
    clauses = [clause for each in pads for clause in each.operands]
    return any(isinstance(each, Null) or each.type.text.startswith("[0 x") for each in clauses)


def _ranges(claim: Annotation) -> int:
    """A bit for each byte that `initializes` lists; -1 if they are not all near the pointer."""
    ends = [int(each) for each in re.findall(r"-?\d+", claim.value)]
    if not all(0 <= each <= _MAX_INITIALISED for each in ends):
        return -1
    return sum((1 << high) - (1 << low) for low, high in zip(ends[::2], ends[1::2], strict=False))


def _bytes(offset: SmtTerm, size: int) -> int:
    """A bit for each byte of an access; -1, which has all, if they are not known."""
    is_known = 0 <= offset.value <= _MAX_INITIALISED and 0 <= size <= _MAX_INITIALISED
    return (1 << size) - 1 << offset.value if is_known else -1
