"""Calls.

The n-th event of an execution gets the n-th answer of an unknown world: a result, new memory, and whether
it comes back. That is sound because the proof shows both sides to make the same events in the same order.
"""

from __future__ import annotations

import re

from ...ir import DOUBLE, FLOAT, Constant, Expression, FloatType, Function, Instruction, Symbol, function_type
from ...ir.opcodes import FAST_MATH_FLAGS
from ...ir.types import METADATA
from ..limits import Undecided
from ..terms import contents
from ..terms.bits import and_, is_zero, not_, or_
from ..terms.table import FALSE, INEXACT, PLACEMENT, TRUE, SmtTerm, apply, unknown
from . import operations, signatures
from .annotations import ALIAS_METADATA, COPIES, MEMORY_EFFECTS, RESULT, WHOLE, Annotation, abi, named
from .constraints import constrain, constraints_at
from .escapes import is_volatile_transfer
from .float_operations import excluded
from .intrinsics import IntrinsicCall, Meaning, meaning_of
from .lanes import Lanes
from .machine import RUNNING, Machine
from .memory import PUBLIC, SmtMemory, space_of

_EXACT_MATH = re.compile(r"(fabs|floor|ceil|trunc|round|roundeven|rint|nearbyint|fmin|fmax|copysign)(f?)")
_NEVER_TRAP = ("llvm.x86.", "llvm.aarch64.neon.", "llvm.arm.neon.")
# These are true of every call that has a meaning here.
_ROUTINE = ("nounwind", "nofree", "nocallback", "norecurse", "mustprogress", "willreturn", "nosync")
_READS_NOTHING = (Annotation("readnone"), Annotation("memory", "none"))
_ONLY_READS = (Annotation("readonly"), Annotation("memory", "read"), Annotation("memory", "argmem: read"))
# Functions of the C and C++ libraries, which an optimiser may know better than their declarations say.
_LIBRARY = re.compile(
    r"_*(mem|str|stp|wcs|bcmp|bcopy|bzero|f?put|f?write|v?[fs]?n?printf|[mc]alloc|realloc|aligned_alloc|free$|"
    r"Z[nd][wal]|rust_|cxa_|is(digit|ascii)|toascii|ato[il]|ffs|fls|l*abs|exit$|(a?(sin|cos|tan)h?|atan2|exp(2|10|m1)?|"
    r"log(2|10|1p|b)?|pow|sqrt|cbrt|[cf]abs|floor|ceil|trunc|l*round|l*rint|nearbyint|fm(in|ax|od|a)|copysign|"
    r"ldexp|erf|hypot)[fl]?$)"
)


def is_value(call: Instruction, index: int) -> bool:
    """Whether an operand is one. Metadata is not, and an intrinsic or inline assembly has no address."""
    operand, site = call.operands[index], call.form.call
    if index == 0 and isinstance(operand, Symbol):
        return not call.callee.startswith("llvm.")
    if index == 0:
        return not (isinstance(operand, Constant) and operand.ref.startswith("asm"))
    assert site is not None
    return operand.type is not METADATA and not any(
        "metadata" in each for each in site.argument_attributes[index - 1 : index]
    )


def call(memory: SmtMemory, instruction: Instruction, operands: list[Lanes]) -> tuple[Lanes, SmtTerm]:
    """The result of a `call` or an `invoke`, and whether it unwinds."""
    machine, form, name = memory.machine, instruction.form, instruction.callee
    assert form.call is not None
    operations.check_flags(form)
    declared = machine.module.function(name) if name else None
    builtin = _builtin(machine, instruction, declared)
    meaning = _meaning(instruction, f"llvm.{builtin}" if builtin else name)
    # LLVM gives an intrinsic that it knows its own attributes, whatever the declaration says.
    if declared and (builtin or not meaning):
        _inherit(machine, instruction, declared)
    for at, type in enumerate(form.operand_types[1 : 1 + len(form.call.argument_attributes)], 1):
        if operands[at]:
            constraints = machine.model(constraints_at(machine.annotations, at))
            operands[at] = constrain(memory, operands[at], type, constraints, f"argument {at}")
    result = (
        _known_call(meaning, IntrinsicCall(memory, instruction, operands[1:], builtin)) if meaning else None
    )
    unwinds, outer = FALSE, None
    if result is None:
        if declared and meaning and not builtin:
            _inherit(machine, instruction, declared)
        result, unwinds = _UnknownCall(memory, instruction, operands, declared).run()
        # What is said of the result holds only if there is one.
        outer = machine.state[RUNNING][0].bits
        machine.set_state(RUNNING, and_(outer, not_(unwinds)))
        result = operations.with_fast_math(memory, form, result)
    _doubt_fast_math(machine, instruction, [result, *operands[1:]])
    constraints = machine.model(constraints_at(machine.annotations, RESULT))
    result = constrain(memory, result, form.type, constraints, "the result")
    if outer and form.opcode == "invoke":
        machine.set_state(RUNNING, outer)
    return result, unwinds


def _meaning(call: Instruction, name: str) -> Meaning | None:
    assert call.form.call is not None
    is_volatile = name.startswith("llvm.mem") and is_volatile_transfer(call)
    return None if call.form.call.bundles or call.opcode != "call" or is_volatile else meaning_of(name)


def _builtin(machine: Machine, call: Instruction, declared: Function | None) -> str:
    """The intrinsic that LLVM takes a call of the C library for, of those that never set `errno`."""
    found = _EXACT_MATH.fullmatch(call.callee)
    if not (found and declared and declared.is_declaration and _fits(machine, call, declared)):
        return ""
    around = machine.annotations + machine.reader.of_function(declared) + machine.header
    if any(re.match('"?(no-?builtin|strictfp)', each.name) for each in around):
        return ""
    if named(machine.reader.of_function(declared), "linkage"):
        return ""
    name, type = found[1], FLOAT if found[2] else DOUBLE
    fits = declared.type is function_type(type, [type] * (2 if name in ("fmin", "fmax", "copysign") else 1))
    return {"fmin": "minnum", "fmax": "maxnum"}.get(name, name) * fits


def _fits(machine: Machine, call: Instruction, declared: Function) -> bool:
    assert call.form.call is not None
    conventions = [named(each, "cc") for each in (machine.annotations, machine.reader.of_function(declared))]
    return declared.type is call.form.call.type and conventions[0] == conventions[1]


def _inherit(machine: Machine, call: Instruction, declared: Function) -> None:
    """Add what the callee says of every call. The rest of its header is compared with the module."""
    header = machine.reader.of_function(declared)
    if not _fits(machine, call, declared):
        header = [each for each in header if each.position == WHOLE]
        machine.annotations = [*machine.annotations, Annotation("a callee of another type or convention")]
    is_intrinsic = declared.name.startswith("llvm.")
    inherited = [
        each
        for each in header
        if each.position != WHOLE
        or is_intrinsic
        or (each.is_droppable and not each.name.endswith(("unnamed_addr", "personality")))
    ]
    machine.annotations, machine.inherited = machine.annotations + inherited, set(inherited)


def _known_call(meaning: Meaning, call: IntrinsicCall) -> Lanes | None:
    """None if the meaning does not cover this call."""
    machine, modelled = call.machine, set(call.machine.modelled)
    try:
        result = meaning(call)
    except NotImplementedError:
        machine.modelled = modelled
        return None
    except (LookupError, TypeError, ValueError):
        raise Undecided(f"@{call.instruction.callee} does not have the signature of that intrinsic") from None
    machine.model_named("notail", *_ROUTINE)
    if not any(each.may_be_in_frame for each in call.memory.accesses):
        machine.model_named("tail")
    if not call.memory.accesses:
        machine.model_named(*ALIAS_METADATA)
        if result:
            machine.model(_READS_NOTHING)
    return result


def _doubt_fast_math(machine: Machine, call: Instruction, values: list[Lanes]) -> None:
    """Flags that no meaning has read may make poison of a NaN or an infinity that goes in or comes out."""
    flags = [
        each.name for each in named(machine.annotations, *FAST_MATH_FLAGS) if each not in machine.modelled
    ]
    types = (call.type, *call.form.operand_types[1:])
    for lanes, type in zip(values, types, strict=False) if flags else ():
        if isinstance(type.scalar, FloatType):
            is_excluded = excluded(flags, [lane.bits for lane in lanes], type.scalar)
            machine.doubt("fast-math flags on this call are not modelled", is_excluded)


class _UnknownCall:
    def __init__(
        self, memory: SmtMemory, call: Instruction, operands: list[Lanes], declared: Function | None
    ) -> None:
        assert call.form.call is not None
        self.memory = memory
        self.machine = machine = memory.machine
        self.call = call
        self.site = call.form.call
        self.operands = operands
        self.declared = declared
        self.is_intrinsic = call.callee.startswith("llvm.")
        header = machine.reader.of_function(declared) if declared else []
        self.attributes = {each for each in machine.annotations + header if each.position == WHOLE}
        self.names = {each.name for each in self.attributes}
        kind = "an indirect call" if operands[0] else "inline assembly"
        self.what = f"@{call.callee}" if call.callee else kind

    def run(self) -> tuple[Lanes, SmtTerm]:
        machine, operands, form = self.machine, self.operands, self.call.form
        if "returns_twice" in self.names:
            raise Undecided("a call that returns twice is not modelled")
        # An alloca stays private when it is given to an intrinsic that is expected to have a meaning.
        if self.is_intrinsic and any(
            x.provenance and x.bits.taint & PLACEMENT for each in operands for x in each
        ):
            raise Undecided(f"what {self.what} does to an alloca is not modelled")
        if not self.memory.shares_frame:
            machine.model_named("tail")
        if any(each.name in COPIES for each in machine.annotations):
            machine.doubt("an argument that is copied is not modelled")
        if "convergent" in self.names:
            # Threads meet at such a call, so it must stay the same one of the function's.
            which = machine.occurrence(("convergent", self.what))
            machine.annotations = [*machine.annotations, Annotation("convergent", f"call {which}")]
        label = self._label()
        if operands[0]:
            operands[0] = [machine.defined(operands[0][0], "the callee")]
            if not (self.call.callee or machine.null_is_valid or space_of(form.operand_types[0])):
                machine.undefined_if(is_zero(operands[0][0].bits), "the callee is null")
        arguments, reads = [lane for each in operands for lane in each], self._only_reads()
        if reads is not None:
            return self._compute(f"{self.what} ({label})", arguments, reads), FALSE
        self._doubt_effects()
        index = machine.event(label, arguments, self.memory.regions[PUBLIC])
        self.memory.forget(PUBLIC, machine.world.outside_memory("memory after event", index))
        stops, unwinds = apply("never returns", 1, index), apply("unwinds", 1, index)
        own = {each.name for each in machine.header}
        broken = [stops] * ("willreturn" in self.names | own)
        broken += [unwinds] * ("nounwind" in self.names or ("nounwind" in own and form.opcode == "call"))
        broken += [not_(or_(stops, unwinds))] * ("noreturn" in self.names)
        machine.doubt("willreturn, noreturn and nounwind are not modelled", or_(*broken))
        machine.set_state(RUNNING, and_(machine.state[RUNNING][0].bits, not_(stops)))
        return machine.world.outside_value("result of event", form.type, index), unwinds

    def _label(self) -> tuple[object, ...]:
        """All that is no value, and that makes it another call if it differs."""
        machine, call, site = self.machine, self.call, self.site
        label: list[object] = ["" if self.operands[0] else call.operands[0].ref, site.bundles]
        for at, operand in enumerate(call.operands[1:], 1):
            if not is_value(call, at):
                if operand.type is not METADATA:
                    raise Undecided("a value passed as metadata is not modelled")
                label.append(machine.reader.digest_node(operand.ref))
        types = (call.type, *call.form.operand_types[1 : 1 + len(site.argument_attributes)])
        if call.callee and machine.world.modules.is_regrouped(call.callee):
            machine.annotations = signatures.by_lane(machine.lane_types, types, machine.annotations)
            # Those of the arguments have been applied, under their old positions.
            machine.model(each for each in machine.annotations if each.numbers is not None)
        else:
            label += map(machine.reader.digest_type, types)
            label.append(len(site.type.parameters) if site.type.variadic else None)
        label += [(each.name, each.value, each.position) for each in machine.model(abi(machine.annotations))]
        return (*label, *map(machine.lane_types.width, machine.lane_types.scalars(call.type)))

    def _only_reads(self) -> bool | None:
        """For a call that only gives a result, whether it reads memory; None for any other."""
        names, call = self.names, self.call
        if call.opcode != "call" or self.site.bundles or call.operands[0].ref.startswith("asm sideeffect"):
            return None
        returns = "nounwind" in names and (self.is_intrinsic or "willreturn" in names)
        if not returns or "convergent" in names or "noreturn" in names:
            return None
        if self.attributes.intersection(_READS_NOTHING):
            return False
        return (
            True if self.attributes.intersection(_ONLY_READS) and "inaccessiblememonly" not in names else None
        )

    def _compute(self, identity: str, arguments: Lanes, reads: bool) -> Lanes:
        """The result of a call that is no event."""
        machine = self.machine
        terms = [term for lane in arguments for term in lane if term is not None]
        if reads:
            terms.append(contents.digest(self.memory.regions[PUBLIC]))
        if reads or machine.world.may_set_rounding:
            terms.append(machine.events)
        if "speculatable" not in self.names and (reads or not self.call.callee.startswith(_NEVER_TRAP)):
            machine.undefined_if(unknown(f"{identity} (traps)", 1, *terms), f"{self.what} may trap")
        return machine.world.outside_value(f"?{identity}", self.call.type, *terms, taint=INEXACT)

    def _doubt_effects(self) -> None:
        """Note what an optimiser may know of the callee, and the model does not."""
        machine, declared = self.machine, self.declared
        if (
            self.is_intrinsic
            or (declared and not declared.is_declaration)
            or _LIBRARY.match(self.call.callee)
            or isinstance(self.call.operands[0], Expression)
            or not self.names.isdisjoint(MEMORY_EFFECTS)
        ):
            machine.doubt(f"what {self.what} does is not modelled")
        machine.doubt(f"which memory {self.what} can reach is not modelled", self._hides_memory())
        if named(machine.annotations, "noalias", position=RESULT):
            machine.doubt("a noalias result is not modelled")

    def _hides_memory(self) -> SmtTerm:
        """Whether an optimiser may know some memory to be out of the callee's reach."""
        machine = self.machine
        limited = {each.position for each in machine.annotations if each not in machine.modelled}
        for at, lanes in enumerate(self.operands[1:], 1):
            for lane in () if at in limited else lanes:
                if lane.provenance and lane.provenance.value >= 0:
                    machine.set_state(("passed", lane.provenance), TRUE)
        if (
            machine.world.unaliased
            or named(machine.header, *MEMORY_EFFECTS)
            or "nocallback" in self.names
            or any(each.name == "initializes" for each in machine.annotations)
        ):
            return TRUE
        kept = [
            each for each in machine.world.shared_allocas if ("passed", each.provenance) not in machine.state
        ]
        return or_(*map(self.memory.alive, kept))
