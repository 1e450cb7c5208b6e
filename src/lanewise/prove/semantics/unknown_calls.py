"""A call whose callee has no meaning here.

The n-th event of an execution gets the n-th answer of an unknown world: a result, new memory, and whether
it comes back. That is sound because the proof shows both sides to make the same events in the same order.
"""

from __future__ import annotations

import re

from ...ir import Block, Expression, InlineAsm, Instruction
from ...ir.types import METADATA
from ..limits import Undecided
from ..terms import contents
from ..terms.bits import and_, concat, eq, is_zero, not_, ones, or_, plus, zext
from ..terms.paths import Given
from ..terms.table import FALSE, INEXACT, PLACEMENT, TRUE, SmtTerm, apply, const, unknown
from . import signatures
from .annotations import COPIES, RESULT, WHOLE, Annotation, abi, named
from .behaviour import Footprint
from .callees import FIRST_BARRIER, callee_key, callee_of, is_value
from .escapes import copied_size
from .header_claims import HeaderClaims
from .lanes import Lanes, SmtLane, any_poison, differ, plainly_refines
from .machine import ANSWER, MEMORY_AFTER, RUNNING, TRAPS
from .memory import JUNK, PUBLIC, PointerCase, space_of
from .memory_effects import (
    ANY_EFFECT,
    ARGUMENT_ACCESS,
    ARGUMENT_MEMORY,
    INACCESSIBLE_MEMORY,
    READING,
    WRITING,
    access_through,
    effects_of,
)
from .world import AllocatedObject

_DEAD = Annotation("!dead alloca", is_of_instruction=True)
_NEVER_RETURN = re.compile(r"llvm\.(ubsan)?trap|_*(exit|abort|cxa_(re)?throw)")
_NEVER_TRAP = ("llvm.x86.", "llvm.aarch64.neon.", "llvm.arm.neon.")
# Functions of the C and C++ libraries, which an optimiser may know better than their declarations say.
_LIBRARY = re.compile(
    r"_*(mem|str|stp|wcs|bcmp|bcopy|bzero|f?put|f?write($|_)|v?[fs]?n?printf|[mc]alloc|realloc|"
    r"aligned_alloc|free$|"
    r"Z[nd][wal]|rust_|cxa_|is(digit|ascii)|toascii|ato[il]|ffs|fls|l*abs|exit$|(a?(sin|cos|tan)h?|atan2|exp(2|10|m1)?|"
    r"log(2|10|1p|b)?|pow|sqrt|cbrt|[cf]abs|floor|ceil|trunc|l*round|l*rint|nearbyint|fm(in|ax|od|a)|copysign|"
    r"ldexp|erf|hypot)[fl]?$)"
)


def is_familiar(call: Instruction) -> bool:
    """Whether an optimiser may know more of the callee than its attributes say."""
    callee = callee_of(call)
    return bool(
        call.callee.startswith("llvm.")
        or (callee and not callee.is_declaration)
        or _LIBRARY.match(callee_key(call))
        or isinstance(call.operands[0], Expression)
    )


def _is_in_fixed_environment(call: Instruction) -> bool:
    """Whether it is a constrained intrinsic that neither reads the rounding mode nor raises a flag."""
    if not call.callee.startswith("llvm.experimental.constrained.") or (
        call.form.call and call.form.call.bundles
    ):
        return False
    said = [each.ref for each in call.arguments if each.type is METADATA]
    return '!"fpexcept.ignore"' in said and all(each[:2] == '!"' and "dynamic" not in each for each in said)


class UnknownCall:
    def __init__(self, claims: HeaderClaims, call: Instruction, operands: list[Lanes]) -> None:
        assert call.form.call is not None
        self.claims = claims
        self.memory = claims.memory
        self.machine = machine = claims.machine
        self.call = call
        self.site = call.form.call
        self.operands = operands
        self.key = callee_key(call)
        self.is_intrinsic = call.callee.startswith("llvm.")
        self.said = machine.world.callees.said_of(call)
        copied = [each.position for each in self.said if each.name in COPIES]
        if self.site.bundles or not all(copied_size(self.said, at) for at in copied):
            # The call itself may access memory, whatever the callee does.
            self.said = [each for each in self.said if each.name not in ("memory", *ARGUMENT_ACCESS)]
        self.names = {each.name for each in self.said if each.position == WHOLE}
        self.effects = effects_of(self.said)
        is_assembly = isinstance(call.operands[0], InlineAsm)
        self.what = "inline assembly" if is_assembly else f"@{self.key}" if self.key else "an indirect call"
        self.is_familiar = is_familiar(call)
        self.is_constant = _is_in_fixed_environment(call)
        """Whether its result depends on its operands alone, whatever its declaration says."""
        self.effects *= not self.is_constant

    def run(self) -> tuple[Lanes, SmtTerm]:
        """The result, and whether it unwinds."""
        machine, operands = self.machine, self.operands
        if "returns_twice" in self.names:
            raise Undecided("a call that returns twice is not modelled")
        if "convergent" in self.names:
            # Threads meet at such a call, so it must stay the same one of the function's.
            which = machine.occurrence(("convergent", self.what))
            machine.annotations = [*machine.annotations, Annotation("convergent", f"call {which}")]
        if operands[0]:
            operands[0] = [machine.defined(operands[0][0], "the callee")]
            if not (self.key or machine.null_is_valid or space_of(self.call.form.operand_types[0])):
                machine.undefined_if(is_zero(operands[0][0].bits), "the callee is null")
        passed = [self._passed(at, lanes) for at, lanes in enumerate(operands)]
        label = self._label()
        arguments = [lane for each in (passed[:1] if self.key == FIRST_BARRIER else passed) for lane in each]
        # An alloca stays private when it is given to an intrinsic that is expected to have a meaning.
        if self.is_intrinsic and any(x.provenance and x.bits.taint & PLACEMENT for x in arguments):
            raise Undecided(f"what {self.what} does to an alloca is not modelled")
        hidden = [
            home for root, home in self.memory.frame.items() if not machine.escapes.may_reach(self.call, root)
        ]
        if not self.memory.shares_frame or self._is_outside_frame():
            machine.model_named("tail")
        if self.is_constant:
            machine.model_named("strictfp")
            self._require_rounding_mode()
        if self._only_computes():
            self.claims.at_call(self.said, operands, FALSE, FALSE)
            result, unwinds = self._compute(f"{self.what} ({label})", arguments), FALSE
        elif (earlier := self._earlier_answer(label, arguments)) is not None:
            result, unwinds = earlier, FALSE
        else:
            result, unwinds = self._happen(label, arguments, hidden)
        given = [home for home in self.memory.frame.values() if home not in hidden]
        machine.world.handed_back.update({lane.provenance: given for lane in result if lane.provenance})
        self._check_returned(result, unwinds)
        return result, unwinds

    def _require_rounding_mode(self) -> None:
        """A constrained intrinsic does not set the mode that it names. It is undefined in any other."""
        machine = self.machine
        for mode in [each.ref for each in self.call.arguments if each.ref.startswith('!"round.')]:
            if machine.world.may_set_rounding or mode != '!"round.tonearest"':
                is_other = unknown(f"whether the mode is {mode[2:-1]}{TRAPS}", 1, machine.events)
                machine.undefined_if(is_other, "it names the wrong rounding mode")

    def _is_outside_frame(self) -> bool:
        machine, escapes = self.machine, self.machine.escapes
        if machine.function.type.variadic or any(each.name in COPIES for each in machine.header):
            return False
        return not any(escapes.may_reach(self.call, each) for each in escapes.escaping_allocas)

    def _passed(self, at: int, lanes: Lanes) -> Lanes:
        """What the callee gets for an argument: for `byval`, the bytes."""
        size, memory = copied_size(self.said, at), self.memory
        if not size:
            if at and named(self.said, *COPIES, position=at):
                self.machine.doubt("an argument that is copied is not modelled")
            return lanes
        places = memory.access(lanes[0], space_of(self.call.form.operand_types[at]), size, 1, False)
        found = []
        for byte in memory.read(places, size, provenances=True):
            is_poison, kept = eq(byte.poison, ones(8)), and_(byte.bits, not_(byte.poison))
            is_whole = byte.poison.op == "sext" and byte.poison.args[0].width == 1
            found += [
                SmtLane(byte.bits if is_whole else kept, is_poison, byte.provenance),
                SmtLane(byte.poison, is_poison),
            ]
        return found

    def _label(self) -> tuple[object, ...]:
        """All that is no value, and that makes it another call if it differs."""
        machine, call, site, digests = self.machine, self.call, self.site, self.machine.reader.digests
        label: list[object] = ["" if self.operands[0] else self.key, site.bundles]
        for at, operand in enumerate(call.operands[1:], 1):
            if not is_value(call, at):
                if operand.type is not METADATA:
                    raise Undecided("a value passed as metadata is not modelled")
                label.append(digests.of_metadata(operand))
        label += [sum(isinstance(each, Block) for each in call.operands)] * (call.opcode == "callbr")
        types = (call.type, *call.form.operand_types[1 : 1 + len(site.argument_attributes)])
        if self.key and machine.world.modules.is_regrouped(self.key):
            machine.annotations = signatures.by_lane(machine.lane_types, types, machine.annotations)
            # Those of the arguments have been applied, under their old positions.
            machine.model(each for each in machine.annotations if each.numbers is not None)
        elif self.key != FIRST_BARRIER:
            label += map(digests.of_type, types)
            label.append(len(site.type.parameters) if site.type.variadic else None)
        passing = machine.model(abi(machine.annotations))
        label += [(each.name, each.value, each.position) for each in passing]
        return (*label, *map(machine.lane_types.width, machine.lane_types.scalars(call.type)))

    def _writes_nothing(self) -> bool:
        """Whether it is a plain call that leaves no trace, if it comes back."""
        has_effects = self.effects & WRITING or self.key.startswith("asm sideeffect")
        return self.call.opcode == "call" and not has_effects and "convergent" not in self.names

    def _only_computes(self) -> bool:
        """Whether all that it does is to give a result."""
        names = self.names
        # To unwind would be undefined in a caller that says it does not.
        is_caught = "nounwind" in names or self.machine.world.never_unwinds
        returns = self.is_constant or (is_caught and (self.is_intrinsic or "willreturn" in names))
        return self._writes_nothing() and returns and "noreturn" not in names

    def _earlier_answer(self, label: tuple[object, ...], arguments: Lanes) -> Lanes | None:
        """A call that writes nothing does the same again. That is used where the target has merged some."""
        machine, world = self.machine, self.machine.world
        if machine.side or not self._writes_nothing() or self.site.bundles or self.is_familiar:
            return None
        if not world.callees.are_merged(self.key, world.target):
            return None
        given = Given(machine.guard)
        for event in reversed(machine.behaviour.events):
            is_same = (
                event.label[: len(label)] == label
                and event.instruction.opcode == "call"
                and effects_of(world.callees.said_of(event.instruction)) == self.effects
                and all(map(plainly_refines, event.arguments, arguments))
            )
            is_next = machine.events is plus(event.number, 1)
            if self.effects:
                sees_same = is_next and event.memory is self.memory.regions[PUBLIC]
            else:
                sees_same = is_next or not world.may_set_rounding
            if is_same and sees_same and given.reduce(event.guard) is TRUE:
                return world.outside_value(ANSWER, self.call.type, event.number)
        return None

    def _compute(self, identity: str, arguments: Lanes) -> Lanes:
        machine, reads = self.machine, bool(self.effects)
        passed = machine.world.passed.setdefault((identity, *[lane.bits for lane in arguments]), [])
        if machine.side:
            passed.append(arguments)
        elif machine.rival is not None:
            # The source may be given less poison, so that it makes the very call that the target makes.
            arguments = next(
                (each for each in passed if all(map(plainly_refines, each, arguments))), arguments
            )
        terms = [term for lane in arguments for term in lane if term is not None]
        if reads:
            seen = machine.world.aliasing.visible(self.memory.regions[PUBLIC], self._reach(READING))
            terms.append(contents.digest(seen))
        if reads or (machine.world.may_set_rounding and not self.is_constant):
            terms.append(machine.events)
        never_traps = self.is_constant or (not reads and self.key.startswith(_NEVER_TRAP))
        if not (never_traps or self._is_speculatable()):
            machine.undefined_if(unknown(f"{identity}{TRAPS}", 1, *terms), f"{self.what} may trap")
        if self.is_familiar:
            return machine.world.outside_value(f"?{identity}", self.call.type, *terms, taint=INEXACT)
        return machine.world.outside_value(identity, self.call.type, *terms)

    def _is_speculatable(self) -> bool:
        """A call that leads back to this function may be what keeps the callee from ending."""
        modules, name = self.machine.world.modules, self.machine.function.name
        return "speculatable" in self.names and (self.is_intrinsic or not modules.may_reach(self.key, name))

    def _reach(self, mode: int) -> int:
        """The classes of the accesses that it may make, of those that read or of those that write."""
        passed = [
            lane.provenance
            for at, lanes in enumerate(self.operands)
            for lane in lanes
            if at and lane.provenance and access_through(self.said, at) & mode
        ]
        is_free = bool(self.effects & mode & ~ARGUMENT_MEMORY & ~INACCESSIBLE_MEMORY)
        return self.memory.origins.classes(passed, is_callee=is_free)

    def _happen(
        self, label: tuple[object, ...], arguments: Lanes, hidden: list[AllocatedObject]
    ) -> tuple[Lanes, SmtTerm]:
        machine, memory, world = self.machine, self.memory, self.machine.world
        self._doubt_effects(hidden)
        reached = [each for each in memory.frame.values() if each not in hidden]
        hidden, before = hidden * world.is_thorough, memory.regions[PUBLIC]
        self._cover(hidden, contents.unknown_memory(f"{JUNK} (hidden)"))
        is_blind = not self.effects & ~INACCESSIBLE_MEMORY and "nounwind" in self.names
        index = machine.event(label, arguments, None if is_blind else memory.regions[PUBLIC])
        memory.regions[PUBLIC] = before
        for home in () if is_blind else reached:
            self._record_if_dead(home, index)
        if written := self._reach(WRITING):
            memory.forget(PUBLIC, world.outside_memory(MEMORY_AFTER, index), written)
            self._cover(hidden, before)
        result = world.outside_value(ANSWER, self.call.type, index)
        if self.is_intrinsic:
            result = [
                x.poisoned(unknown(f"what {self.what} does [{at}]", 1, index)) for at, x in enumerate(result)
            ]
        elif self.is_familiar:
            machine.doubt(f"what {self.what} does with poison is not modelled", any_poison(arguments))
        return result, self._come_back(index)

    def _record_if_dead(self, home: AllocatedObject, index: SmtTerm) -> None:
        """The callee may write to it, so in the target it must be alive wherever it is in the source."""
        machine = self.machine
        if (guard := and_(machine.guard, not_(self.memory.alive(home)))) is not FALSE:
            where = zext(concat([home.provenance, index]), 64)
            machine.behaviour.footprints.append(
                Footprint((_DEAD, "event"), guard, where, const(64, 1), self.call)
            )

    def _cover(self, homes: list[AllocatedObject], source: SmtTerm) -> None:
        for home in homes:
            place = PointerCase(TRUE, home.provenance, home.base, home, home.space)
            self.memory.copy([place], zext(home.size, 64), self.memory.visible(source, place), place.position)

    def _come_back(self, index: SmtTerm) -> SmtTerm:
        """Go on only if the call returns, or unwinds to a handler here. The result is whether it unwinds."""
        machine = self.machine
        known = {each.name for each in machine.world.callees.known(self.call)}
        stops = FALSE if "willreturn" in known else apply("never returns", 1, index)
        if self.key == "llvm.experimental.guard":
            (test,) = self.operands[1]
            stops = or_(stops, and_(not_(test.bits), not_(test.poison)))
        unwinds = FALSE if "nounwind" in known else and_(not_(stops), apply("unwinds", 1, index))
        broken = {"willreturn": stops, "nounwind": unwinds, "noreturn": not_(or_(stops, unwinds))}
        for name in sorted(self.names.intersection(broken)):
            machine.model_named(name)
            machine.undefined_if(broken[name], f"the call breaks {name}")
        throws = unwinds if self.call.opcode == "call" else FALSE
        self.claims.at_call(self.said, self.operands, stops, throws)
        machine.set_state(RUNNING, and_(machine.state[RUNNING][0].bits, not_(stops), not_(throws)))
        if _NEVER_RETURN.fullmatch(self.key):
            machine.doubt(f"that {self.what} never returns is not modelled", not_(unwinds))
        return unwinds if self.call.opcode == "invoke" else FALSE

    def _check_returned(self, result: Lanes, unwinds: SmtTerm) -> None:
        for each in self.said:
            given = (
                self.operands[each.position]
                if each.name == "returned" and each.position < len(self.operands)
                else []
            )
            if given and [x.bits.width for x in given] == [x.bits.width for x in result]:
                self.machine.model([each])
                self.machine.undefined_if(
                    and_(not_(unwinds), differ(given, result)), "the call breaks returned"
                )

    def _is_pinned(self) -> bool:
        """Whether no optimiser may move it, drop it, or take its result from a like call."""
        machine = self.machine
        headers = machine.header + machine.world.modules.readers[0].of_function(machine.world.source)
        if named(self.said + headers, "willreturn", "mustprogress", "speculatable") or named(
            headers, "memory"
        ):
            return False
        is_first = machine.occurrence(("call", self.key)) == 1
        return is_first or bool(self.effects & READING and self.effects & WRITING)

    def _doubt_effects(self, hidden: list[AllocatedObject]) -> None:
        """Record what an optimiser may know of the callee, and the model does not."""
        machine, reason = self.machine, f"what {self.what} does is not modelled"
        has_pointers = any(lane.provenance for lanes in self.operands[1:] for lane in lanes)
        allocates = bool(named(self.said, "noalias", position=RESULT))
        is_limited = (
            self.effects != ANY_EFFECT
            or "nocallback" in self.names
            or named(machine.header, "memory")
            or any(each.name in ("initializes", "readnone", "readonly", "writeonly") for each in self.said)
        )
        kinds: list[object] = ["seen"] * bool(is_limited or self.is_familiar or machine.world.unaliased)
        is_pinned = not (self.is_familiar or allocates) and self._is_pinned()
        effects = self.effects if has_pointers else self.effects & ~ARGUMENT_MEMORY
        is_idle = not effects & WRITING & ~INACCESSIBLE_MEMORY or not effects & READING
        kinds += ["event", "exit"] * (self.is_familiar or (is_idle and not is_pinned))
        kinds += [self.call, "write", *["undefined"] * has_pointers] * self.is_familiar
        kinds += ["seen", "memory", "write", "event", "exit"] * allocates
        if kinds:
            machine.doubt(reason, kinds=tuple(kinds))
        if is_limited or self.is_familiar or allocates:
            machine.behaviour.vague = reason
            machine.behaviour.has_vague_results |= not is_pinned
        if any(machine.escapes.uses(root).is_partly_captured for root in self.memory.frame):
            machine.doubt("a pointer that is captured only for reading is not modelled")
        if hidden and not machine.world.is_thorough:
            alive = or_(*map(self.memory.alive, hidden))
            machine.doubt(f"which memory {self.what} can reach is not modelled", alive)
